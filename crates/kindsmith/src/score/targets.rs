//! The places that a Score file (`score.dev/v1b1`) has.

use serde_json::Value;

use crate::diagnostic::did_you_mean;
use crate::model::{Node, Type};

/// The `apiVersion` of a Score file.
pub const API_VERSION: &str = "score.dev/v1b1";

/// What one place of a Score file holds.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Text,
    /// Text that Score restricts as it does the keys of [`Slot::Named`].
    Name,
    Integer,
    Boolean,
    Anything,
    List(&'static Slot),
    /// A map with free keys.
    Map(&'static Slot),
    /// A map whose keys are names: 2 to 63 lower-case letters, digits and inner dashes.
    Named(&'static Slot),
    Fields(&'static [(&'static str, Slot)]),
}

use Slot::{Anything, Boolean, Fields, Integer, List, Map, Name, Named, Text};

const AMOUNTS: Slot = Fields(&[("cpu", Text), ("memory", Text)]);
const HEADER: Slot = Fields(&[("name", Text), ("value", Text)]);
const HTTP_GET: Slot = Fields(&[
    ("host", Text),
    ("scheme", Text),
    ("path", Text),
    ("port", Integer),
    ("httpHeaders", List(&HEADER)),
]);
const PROBE: Slot = Fields(&[
    ("httpGet", HTTP_GET),
    ("exec", Fields(&[("command", List(&Text))])),
]);
const FILE: Slot = Fields(&[
    ("mode", Text),
    ("source", Text),
    ("content", Text),
    ("binaryContent", Text),
    ("noExpand", Boolean),
]);
const CONTAINER: Slot = Fields(&[
    ("image", Text),
    ("command", List(&Text)),
    ("args", List(&Text)),
    ("variables", Map(&Text)),
    ("files", Map(&FILE)),
    (
        "volumes",
        Map(&Fields(&[
            ("source", Text),
            ("path", Text),
            ("readOnly", Boolean),
        ])),
    ),
    ("before", Named(&Fields(&[("ready", Text)]))),
    (
        "resources",
        Fields(&[("requests", AMOUNTS), ("limits", AMOUNTS)]),
    ),
    ("livenessProbe", PROBE),
    ("readinessProbe", PROBE),
]);
const PORT: Slot = Fields(&[
    ("port", Integer),
    ("protocol", Text),
    ("targetPort", Integer),
]);
const RESOURCE: Slot = Fields(&[
    ("type", Text),
    ("class", Text),
    ("id", Text),
    ("metadata", Map(&Anything)),
    ("params", Map(&Anything)),
]);

pub(super) const DOCUMENT: Slot = Fields(&[
    (
        "metadata",
        Fields(&[("name", Name), ("annotations", Map(&Text))]),
    ),
    ("containers", Named(&CONTAINER)),
    ("service", Fields(&[("ports", Named(&PORT))])),
    ("resources", Named(&RESOURCE)),
]);

/// Why Score has no such place, and what to do.
pub(super) struct Refusal {
    pub(super) message: String,
    pub(super) hint: Option<String>,
}

impl Slot {
    /// The place at `keys` below this one. A `*` stands for any key of a map.
    pub(super) fn at(self, keys: &[&str]) -> Result<Self, Refusal> {
        let mut slot = self;
        for (depth, &key) in keys.iter().enumerate() {
            let missing = |hint| Refusal {
                message: format!("Score has no `{}`", keys[..=depth].join(".")),
                hint,
            };
            slot = match slot {
                Anything => Anything,
                Map(values) => *values,
                Named(values) => {
                    if key != "*" {
                        check_name(key)?;
                    }
                    *values
                }
                Fields(fields) => match fields.iter().find(|(name, _)| *name == key) {
                    Some(&(_, field)) => field,
                    None => return Err(missing(Some(field_hint(fields, key)))),
                },
                Text | Name | Integer | Boolean | List(_) => return Err(missing(None)),
            };
        }
        Ok(slot)
    }

    /// Where the field `key` comes among this place's. What it does not list comes first.
    pub(super) fn position(self, key: &str) -> Option<usize> {
        let Fields(fields) = self else { return None };
        fields.iter().position(|&(name, _)| name == key)
    }

    /// Whether every value of `node` has this place's shape.
    pub(super) fn fits(self, node: &Node) -> bool {
        match self {
            Anything => true,
            Text | Name => node.is(Type::String),
            Integer => node.is(Type::Integer),
            Boolean => node.is(Type::Boolean),
            List(item) => node.item().is_some_and(|inner| item.fits(inner)),
            Map(values) | Named(values) => {
                node.is(Type::Object)
                    && node
                        .properties
                        .values()
                        .chain(node.map_values())
                        .all(|inner| values.fits(inner))
            }
            Fields(_) => {
                node.is_struct()
                    && node
                        .properties
                        .iter()
                        .all(|(name, field)| self.at(&[name]).is_ok_and(|slot| slot.fits(field)))
            }
        }
    }

    /// Checks the shape of `value`, and the names in it.
    pub(super) fn admits(self, value: &Value) -> Result<(), Refusal> {
        match (self, value) {
            (Name, Value::String(name)) => check_name(name),
            (Anything, _) | (Text, Value::String(_)) | (Boolean, Value::Bool(_)) => Ok(()),
            (Integer, Value::Number(number)) if !number.is_f64() => Ok(()),
            (List(item), Value::Array(items)) => {
                items.iter().try_for_each(|value| item.admits(value))
            }
            (Map(_) | Named(_) | Fields(_), Value::Object(entries)) => entries
                .iter()
                .try_for_each(|(key, value)| self.at(&[key])?.admits(value)),
            _ => Err(Refusal {
                message: format!("Score needs {} here", self.in_words()),
                hint: None,
            }),
        }
    }

    pub(super) fn in_words(self) -> &'static str {
        match self {
            Text | Name => "a string",
            Integer => "an integer",
            Boolean => "a boolean",
            Anything => "any value",
            List(Text) => "a list of strings",
            List(_) => "a list of objects",
            Map(Text) => "a map of strings",
            Map(_) | Named(_) => "a map",
            Fields(_) => "an object with its own fields",
        }
    }
}

/// Whether `node` is a list of names and values, such as variables, for the map at `keys`.
pub(super) fn is_list_for_map(node: &Node, keys: &[&str]) -> bool {
    let has_text = |item: &Node, name| {
        let field = item.properties.get(name);
        field.is_some_and(|field| field.is(Type::String))
    };
    matches!(DOCUMENT.at(keys), Ok(Map(Text)))
        && node
            .item()
            .is_some_and(|item| has_text(item, "name") && has_text(item, "value"))
}

/// Checks that the place `keys` is at or below one of a field's `targets`.
pub(super) fn check_declared(targets: &[&str], keys: &[&str]) -> Result<(), Refusal> {
    let covers = |target: &&str| {
        let mut keys = keys.iter();
        target
            .split('.')
            .all(|step| keys.next().is_some_and(|&key| step == "*" || step == key))
    };
    if targets.iter().any(covers) {
        return Ok(());
    }
    Err(Refusal {
        message: format!("`{}` is no target of this field", keys.join(".")),
        hint: Some("add it as a `path` of its `#[score]`".to_owned()),
    })
}

fn field_hint(fields: &[(&str, Slot)], wrong: &str) -> String {
    let names: Vec<_> = fields.iter().map(|&(name, _)| name).collect();
    did_you_mean(wrong, names.clone()).unwrap_or_else(|| format!("it has `{}`", names.join("`, `")))
}

pub(super) fn check_name(name: &str) -> Result<(), Refusal> {
    let is_letter_or_digit = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_name = (2..=63).contains(&name.len())
        && name.chars().all(|c| is_letter_or_digit(c) || c == '-')
        && name.starts_with(is_letter_or_digit)
        && name.ends_with(is_letter_or_digit);
    is_name.then_some(()).ok_or_else(|| Refusal {
        message: format!("Score refuses the name {name:?}"),
        hint: Some("its names have 2 to 63 lower-case letters, digits and inner dashes".to_owned()),
    })
}
