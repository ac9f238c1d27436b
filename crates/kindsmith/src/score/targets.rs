//! The places that a Score file (`score.dev/v1b1`) has.

use serde_json::Value;

use crate::diagnostic::did_you_mean;
use crate::model::{Node, Type};

/// The `apiVersion` of a Score file.
pub const API_VERSION: &str = "score.dev/v1b1";

/// What a place holds.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Text,
    /// Text that Score restricts as it does the keys of [`Place::Named`].
    Name,
    Integer,
    Boolean,
    Anything,
    List(&'static Place),
    /// A map with free keys.
    Map(&'static Place),
    /// A map whose keys are names: 2 to 63 lower-case letters, digits and inner dashes.
    Named(&'static Place),
    Fields(&'static [(&'static str, Place)]),
}

use Place::{Anything, Boolean, Fields, Integer, List, Map, Name, Named, Text};

const AMOUNTS: Place = Fields(&[("cpu", Text), ("memory", Text)]);
const HEADER: Place = Fields(&[("name", Text), ("value", Text)]);
const HTTP_GET: Place = Fields(&[
    ("host", Text),
    ("scheme", Text),
    ("path", Text),
    ("port", Integer),
    ("httpHeaders", List(&HEADER)),
]);
const PROBE: Place = Fields(&[
    ("httpGet", HTTP_GET),
    ("exec", Fields(&[("command", List(&Text))])),
]);
const FILE: Place = Fields(&[
    ("mode", Text),
    ("source", Text),
    ("content", Text),
    ("binaryContent", Text),
    ("noExpand", Boolean),
]);
const CONTAINER: Place = Fields(&[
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
const PORT: Place = Fields(&[
    ("port", Integer),
    ("protocol", Text),
    ("targetPort", Integer),
]);
const RESOURCE: Place = Fields(&[
    ("type", Text),
    ("class", Text),
    ("id", Text),
    ("metadata", Map(&Anything)),
    ("params", Map(&Anything)),
]);

pub(super) const DOCUMENT: Place = Fields(&[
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

impl Place {
    /// The place at `keys` below this one. A `*` stands for any key of a map.
    pub(super) fn at(self, keys: &[&str]) -> Result<Self, Refusal> {
        keys.iter()
            .enumerate()
            .try_fold(self, |place, (depth, &key)| {
                let missing = |hint| Refusal {
                    message: format!("Score has no `{}`", keys[..=depth].join(".")),
                    hint,
                };
                match place {
                    Anything => Ok(Anything),
                    Map(values) => Ok(*values),
                    Named(values) if key == "*" => Ok(*values),
                    Named(values) => check_name(key).map(|()| *values),
                    Fields(fields) => fields
                        .iter()
                        .find(|(name, _)| *name == key)
                        .map(|&(_, place)| place)
                        .ok_or_else(|| {
                            let names: Vec<_> = fields.iter().map(|&(name, _)| name).collect();
                            missing(
                                did_you_mean(key, names.clone())
                                    .or_else(|| Some(format!("it has `{}`", names.join("`, `")))),
                            )
                        }),
                    _ => Err(missing(None)),
                }
            })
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
            List(item) => node.item().is_some_and(|it| item.fits(it)),
            Map(values) | Named(values) => {
                node.is(Type::Object)
                    && node
                        .properties
                        .values()
                        .chain(node.map_values())
                        .all(|it| values.fits(it))
            }
            Fields(_) => {
                node.is_struct()
                    && node
                        .properties
                        .iter()
                        .all(|(name, it)| self.at(&[name]).is_ok_and(|place| place.fits(it)))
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

fn check_name(name: &str) -> Result<(), Refusal> {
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
