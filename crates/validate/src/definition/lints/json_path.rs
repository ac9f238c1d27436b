//! Follows the JSONPath of a printer column or of the scale subresource through a schema.

use kindsmith::diagnostic::{Code, Diagnostic, Focus, did_you_mean};
use kindsmith::model::{Node, Type};

use super::finding;
use crate::definition::crd_path::is_resource_field;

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

/// Where a path leads.
pub(super) enum Target<'a> {
    Field(&'a Node),
    /// To nothing, with the finding that says why.
    Nothing(Box<Diagnostic>),
}

enum Selector {
    Field(String),
    /// An index or a filter.
    Items,
}

/// `None` if that cannot be told: the schema is open there, or the path is too complex.
pub(super) fn follow<'a>(path: &str, root: &'a Node) -> Option<Target<'a>> {
    if !path.starts_with('.') {
        return None;
    }

    let mut node = root;
    let mut rest = path;
    while !rest.is_empty() {
        let start = path.len() - rest.len();
        let (selector, after) = first_selector(rest)?;
        rest = after;
        let nothing = |problem: &str, suggestion: Option<String>| {
            let message = format!("the path leads to nothing: {problem}");
            let hint = "the server prunes what the schema does not declare";
            let found = finding(Code::DanglingPath, message, hint)
                .hint(suggestion)
                .focus(Focus::Text(start..path.len() - after.len()));
            Some(Target::Nothing(Box::new(found)))
        };

        let Selector::Field(name) = selector else {
            match node.item() {
                Some(item) => node = item,
                None if node.ty.is_none() || node.is(Type::Object) => return None,
                None => return nothing("this is no list", None),
            }
            continue;
        };

        let is_implicit = (start == 0 || node.embedded_resource) && is_resource_field(&name);
        if is_implicit && name == "metadata" {
            let field = unknown_metadata_field(rest)?;
            let suggestion = did_you_mean(&field, METADATA_FIELDS);
            return nothing(&format!("metadata has no field `{field}`"), suggestion);
        }

        let is_open = node.preserves_unknown_fields() || node.additional_properties.is_some();
        match node.entry(&name) {
            Some(entry) => node = entry,
            None if is_implicit || is_open => return None,
            None => {
                let suggestion = did_you_mean(&name, node.properties.keys().map(String::as_str));
                return nothing(&format!("there is no field `{name}`"), suggestion);
            }
        }
    }
    Some(Target::Field(node))
}

/// The field that `path` starts with, if object metadata has no such field.
fn unknown_metadata_field(path: &str) -> Option<String> {
    match first_selector(path)? {
        (Selector::Field(name), _) if !METADATA_FIELDS.contains(&name.as_str()) => Some(name),
        _ => None,
    }
}

/// The selector that `path` starts with, and what follows it.
fn first_selector(path: &str) -> Option<(Selector, &str)> {
    let field = |name: &str| Selector::Field(name.replace('\\', ""));
    if let Some(quoted) = path.strip_prefix("['") {
        let (name, rest) = quoted.split_once("']")?;
        return (!name.contains('\'')).then(|| (field(name), rest));
    }
    if path.starts_with('[') {
        let close = if path.starts_with("[?(") { ")]" } else { "]" };
        let (_, rest) = path.split_once(close)?;
        return Some((Selector::Items, rest));
    }

    let path = path.strip_prefix('.')?;
    let mut delimiters = path.match_indices(['.', '[']).map(|(at, _)| at);
    let end = delimiters.find(|&at| !path[..at].ends_with('\\'));
    let (name, rest) = path.split_at(end.unwrap_or(path.len()));
    let is_plain = !name.is_empty() && !name.contains(['*', ' ', ',', '{', '}', '@', '$']);
    is_plain.then(|| (field(name), rest))
}
