//! Printer columns, and the JSONPaths that they and the scale subresource use.

use kindsmith::diagnostic::{Code, Diagnostic, Focus, did_you_mean};
use kindsmith::model::{Column, Node, Type};

use super::mistake;
use super::place::{Place, is_resource_field};
use crate::cause::{invalid, required};

const COLUMNS: &str = "additionalPrinterColumns";
const TYPES: [&str; 5] = ["boolean", "date", "integer", "number", "string"];
const FORMATS: [&str; 8] = [
    "byte",
    "date",
    "date-time",
    "double",
    "float",
    "int32",
    "int64",
    "password",
];
const METADATA_FIELDS: [&str; 15] = [
    "annotations",
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "finalizers",
    "generateName",
    "generation",
    "labels",
    "managedFields",
    "name",
    "namespace",
    "ownerReferences",
    "resourceVersion",
    "selfLink",
    "uid",
];

pub(super) fn check(columns: &[Column], at: &Place<'_>, out: &mut Vec<Diagnostic>) {
    let one_of = |words: &[&str]| format!("must be one of {}", words.join(","));
    for (
        index,
        Column {
            name,
            ty,
            format,
            json_path,
            ..
        },
    ) in columns.iter().enumerate()
    {
        let at = at.nth(COLUMNS, index);
        if name.is_empty() {
            out.push(at.key("name").blame(required("")));
        }
        if ty.is_empty() {
            out.push(at.key("type").blame(required(one_of(&TYPES))));
        }
        for (key, word, known) in [("type", ty, &TYPES[..]), ("format", format, &FORMATS)] {
            if !word.is_empty() && !known.contains(&word.as_str()) {
                out.push(at.key(key).blame(invalid(word, one_of(known))));
            }
        }
        out.extend(
            path_fault(json_path).map(|fault| at.renamed(&["jsonPath"], "JSONPath").blame(fault)),
        );
    }
}

/// All that the server asks of a path.
pub(super) fn path_fault(path: &str) -> Option<Diagnostic> {
    match path {
        "" => Some(required("")),
        _ if path.starts_with('.') => None,
        _ => Some(invalid(path, "must be a simple json path starting with .")),
    }
}

/// Warns of columns that would always be empty.
pub(super) fn advise(columns: &[Column], root: &Node, at: &Place<'_>, out: &mut Vec<Diagnostic>) {
    for (index, column) in columns.iter().enumerate() {
        let shown: &[Type] = match column.ty.as_str() {
            "boolean" => &[Type::Boolean],
            "date" => &[Type::String],
            "integer" | "number" => &[Type::Integer, Type::Number],
            _ => &[],
        };
        let warning = target_mistake(&column.json_path, root, shown);
        out.extend(warning.map(|warning| at.nth(COLUMNS, index).key("jsonPath").blame(warning)));
    }
}

/// Why `path` can never find a value of one of the `wanted` types, or of any if there are none.
pub(super) fn target_mistake(path: &str, root: &Node, wanted: &[Type]) -> Option<Diagnostic> {
    match follow(path, root)? {
        Ok(Node {
            ty: Some(found),
            int_or_string: false,
            ..
        }) if !wanted.contains(found) => {
            let message = format!(
                "the path leads to a field of type {found}, not {}",
                wanted.first()?
            );
            Some(mistake(
                Code::PathTypeMismatch,
                message,
                "make the types agree, or the value is never read",
            ))
        }
        Ok(_) => None,
        Err(dead_end) => Some(*dead_end),
    }
}

/// The schema that `path` leads to. Nothing where the schema or our grasp of JSONPath ends.
fn follow<'a>(path: &str, root: &'a Node) -> Option<Result<&'a Node, Box<Diagnostic>>> {
    let (mut node, mut rest) = (root, path.starts_with('.').then_some(path)?);
    while !rest.is_empty() {
        let start = path.len() - rest.len();
        let (name, after) = first_step(rest)?;
        rest = after;
        let dead_end = |problem: String, hint: Option<String>| {
            let warning = mistake(
                Code::DanglingPath,
                format!("the path leads to nothing: {problem}"),
                "the server prunes what the schema does not declare",
            );
            Some(Err(Box::new(
                warning
                    .hint(hint)
                    .focus(Focus::Text(start..path.len() - after.len())),
            )))
        };
        let Some(name) = name else {
            match node.item() {
                Some(item) => node = item,
                None if node.ty.is_none() || node.is(Type::Object) => return None,
                None => return dead_end("this is no list".into(), None),
            }
            continue;
        };
        let is_implicit = (start == 0 || node.embedded_resource) && is_resource_field(&name);
        match node.entry(&name) {
            _ if is_implicit && name == "metadata" => {
                let field = first_step(rest)?
                    .0
                    .filter(|field| !METADATA_FIELDS.contains(&field.as_str()))?;
                return dead_end(
                    format!("metadata has no field `{field}`"),
                    did_you_mean(&field, METADATA_FIELDS),
                );
            }
            Some(entry) => node = entry,
            None if is_implicit
                || node.preserves_unknown_fields()
                || node.additional_properties.is_some() =>
            {
                return None;
            }
            None => {
                let hint = did_you_mean(&name, node.properties.keys().map(String::as_str));
                return dead_end(format!("there is no field `{name}`"), hint);
            }
        }
    }
    Some(Ok(node))
}

/// The field that `path` starts with, or none for an index or a filter, and what follows.
fn first_step(path: &str) -> Option<(Option<String>, &str)> {
    if let Some(quoted) = path.strip_prefix("['") {
        let (name, rest) = quoted.split_once("']")?;
        return (!name.contains('\'')).then(|| (Some(name.replace('\\', "")), rest));
    }
    if path.starts_with('[') {
        let close = if path.starts_with("[?(") { ")]" } else { "]" };
        return Some((None, path.split_once(close)?.1));
    }
    let path = path.strip_prefix('.')?;
    let mut ends = path.match_indices(['.', '[']).map(|(at, _)| at);
    let (name, rest) = path.split_at(
        ends.find(|&at| !path[..at].ends_with('\\'))
            .unwrap_or(path.len()),
    );
    let is_plain = !name.is_empty() && !name.contains(['*', ' ', ',', '{', '}', '@', '$']);
    is_plain.then(|| (Some(name.replace('\\', "")), rest))
}
