//! Refuses each part of a Score file that no field has taken.

use serde_json::{Value, json};

use super::Reader;
use super::file::{self, mapped_names};
use crate::diagnostic::{Diagnostic, Focus, Path, Reason};
use crate::model::Node;
use crate::score::targets::{DOCUMENT, Refusal};
use crate::score::{Mapping, mapped_fields};

pub(super) fn refuse(reader: &mut Reader<'_>, root: &Node) {
    let too_long = |path: &Path| error("this name is too long".to_owned(), path);
    let mut errors: Vec<_> = reader.file.overlong.iter().map(too_long).collect();
    let leftovers = Leftovers { reader, root };
    leftovers.find(&reader.file.document, &Path::default(), &mut errors);
    reader.findings.extend(errors);
}

fn error(message: String, path: &Path) -> Diagnostic {
    let error = Diagnostic::error(Reason::FieldValueForbidden, message);
    error.at(path.clone()).focus(Focus::Key)
}

struct Leftovers<'a> {
    reader: &'a Reader<'a>,
    root: &'a Node,
}

impl Leftovers<'_> {
    fn find(&self, value: &Value, path: &Path, errors: &mut Vec<Diagnostic>) {
        let file = &self.reader.file;
        let keys = file::keys(path).unwrap_or_default();
        let is_empty = value.is_null() || *value == json!({}) || *value == json!([]);
        if is_empty || file.is_taken(path) || self.is_implied(&keys, value) {
            return;
        }

        if !file.is_touched(path) && keys != ["resources"] {
            errors.push(self.explain(&keys, path));
        } else if let Some(entries) = value.as_object() {
            for (key, entry) in entries {
                self.find(entry, &path.join(key.as_str()), errors);
            }
        } else {
            errors.push(error("must be a map".to_owned(), path).focus(Focus::Value));
        }
    }

    /// Whether the file would mean the same without `value`.
    fn is_implied(&self, keys: &[&str], value: &Value) -> bool {
        let document = &self.reader.file.document;
        match *keys {
            ["service", "ports", port, "targetPort"] => {
                *value == document["service"]["ports"][port]["port"]
            }
            _ => default(keys).is_some_and(|default| value == default),
        }
    }

    fn explain(&self, keys: &[&str], path: &Path) -> Diagnostic {
        if let Err(Refusal { message, hint }) = DOCUMENT.at(keys) {
            return error(message, path).hint(hint);
        }
        if let Some(default) = default(keys) {
            let message = format!("the platform allows only {default} here");
            return error(message, path).focus(Focus::Value);
        }

        let subject = &self.reader.subject;
        let has_one = |map| mapped_names(self.root, map).len() == 1;
        let types = Vec::from_iter(self.reader.resource_types.iter().map(String::as_str));
        let message = match keys {
            ["containers", _] if has_one(&["containers"]) => {
                format!("{subject} has only one container")
            }
            ["service", "ports", _] if has_one(&["service", "ports"]) => {
                format!("{subject} has only one port")
            }
            ["resources", _] if !types.is_empty() => {
                format!("the platform provides only the types {}", types.join(", "))
            }
            _ => format!("the platform does not allow this: {subject} has no place for it"),
        };
        error(message, path).hint(self.one_way_hint(path))
    }

    /// Names the field that is written to `path`, but cannot be read from it.
    fn one_way_hint(&self, path: &Path) -> Option<String> {
        let overlaps = |target: &&str| {
            let keys: Vec<_> = target.split('.').take_while(|&key| key != "*").collect();
            let target = self.reader.file.path(&keys);
            target.steps().iter().zip(path.steps()).all(|(a, b)| a == b)
        };
        let field = mapped_fields(self.root).into_iter().find(|field| {
            matches!(
                field.node.notes.score,
                Some(Mapping::Computed { inverse: None, .. })
            ) && field.targets().iter().any(overlaps)
        })?;
        let name = field.path.join(".");
        Some(format!(
            "{name} is written here, but its `#[score]` has no `back` function"
        ))
    }
}

/// What Score assumes at `keys` where a file says nothing.
fn default(keys: &[&str]) -> Option<&'static str> {
    match keys {
        ["service", "ports", _, "protocol"] => Some("TCP"),
        ["containers", _, _, "httpGet", "scheme"] => Some("HTTP"),
        ["resources", _, "class"] => Some("default"),
        _ => None,
    }
}
