//! One node of an `openAPIV3Schema`.

use indexmap::IndexMap;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, value};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::wire::{bound, is_unset};
use super::{ListType, MapType, Notes, RuleNotes, RuleReason, Type};

/// The schema of one value, with the schemas of everything inside it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Node {
    /// What the value means, for whoever writes it.
    #[serde(skip_serializing_if = "is_unset")]
    pub description: Option<String>,
    /// A short name for the value.
    #[serde(skip_serializing_if = "is_unset")]
    pub title: Option<String>,
    /// `type`; absent for int-or-string, for any value, and inside combinators.
    #[serde(rename = "type", skip_serializing_if = "is_unset")]
    pub ty: Option<Type>,
    /// A named format, such as `date-time`.
    #[serde(skip_serializing_if = "is_unset")]
    pub format: Option<String>,
    /// Whether `null` is kept, rather than pruned.
    #[serde(skip_serializing_if = "is_unset")]
    pub nullable: bool,
    /// What the server fills in when the value is absent.
    #[serde(skip_serializing_if = "is_unset")]
    pub default: Option<Value>,
    /// A value to show in documentation.
    #[serde(skip_serializing_if = "is_unset")]
    pub example: Option<Value>,
    /// `enum`: the only values allowed; empty allows any.
    #[serde(rename = "enum", skip_serializing_if = "is_unset")]
    pub allowed: Vec<Value>,
    /// The least number.
    #[serde(serialize_with = "bound", skip_serializing_if = "is_unset")]
    pub minimum: Option<f64>,
    /// Whether `minimum` itself is refused.
    #[serde(skip_serializing_if = "is_unset")]
    pub exclusive_minimum: bool,
    /// The greatest number.
    #[serde(serialize_with = "bound", skip_serializing_if = "is_unset")]
    pub maximum: Option<f64>,
    /// Whether `maximum` itself is refused.
    #[serde(skip_serializing_if = "is_unset")]
    pub exclusive_maximum: bool,
    /// What a number must be a multiple of.
    #[serde(serialize_with = "bound", skip_serializing_if = "is_unset")]
    pub multiple_of: Option<f64>,
    /// The fewest characters of a string.
    #[serde(skip_serializing_if = "is_unset")]
    pub min_length: Option<i64>,
    /// The most characters of a string.
    #[serde(skip_serializing_if = "is_unset")]
    pub max_length: Option<i64>,
    /// An unanchored regular expression in Go's dialect.
    #[serde(skip_serializing_if = "is_unset")]
    pub pattern: Option<String>,
    /// The fewest items of a list.
    #[serde(skip_serializing_if = "is_unset")]
    pub min_items: Option<i64>,
    /// The most items of a list.
    #[serde(skip_serializing_if = "is_unset")]
    pub max_items: Option<i64>,
    /// The fewest entries of an object.
    #[serde(skip_serializing_if = "is_unset")]
    pub min_properties: Option<i64>,
    /// The most entries of an object.
    #[serde(skip_serializing_if = "is_unset")]
    pub max_properties: Option<i64>,
    /// The properties that must be present.
    #[serde(skip_serializing_if = "is_unset")]
    pub required: Vec<String>,
    /// An object's fields, in the order of their declaration.
    #[serde(skip_serializing_if = "is_unset")]
    pub properties: IndexMap<String, Node>,
    /// What an object's other keys may hold; see [`Node::map_values`].
    #[serde(skip_serializing_if = "is_unset")]
    pub additional_properties: Option<Additional>,
    /// What a list holds; see [`Node::item`].
    #[serde(skip_serializing_if = "is_unset")]
    pub items: Option<Items>,
    /// Schemas that must all hold.
    #[serde(skip_serializing_if = "is_unset")]
    pub all_of: Vec<Node>,
    /// Schemas of which at least one must hold.
    #[serde(skip_serializing_if = "is_unset")]
    pub any_of: Vec<Node>,
    /// Schemas of which exactly one must hold.
    #[serde(skip_serializing_if = "is_unset")]
    pub one_of: Vec<Node>,
    /// A schema that must not hold.
    #[serde(skip_serializing_if = "is_unset")]
    pub not: Option<Box<Node>>,
    /// A link to further documentation.
    #[serde(skip_serializing_if = "is_unset")]
    pub external_docs: Option<ExternalDocs>,
    /// How a list's items are told apart.
    #[serde(rename = "x-kubernetes-list-type", skip_serializing_if = "is_unset")]
    pub list_type: Option<ListType>,
    /// The fields that identify an item of a map list.
    #[serde(
        rename = "x-kubernetes-list-map-keys",
        skip_serializing_if = "is_unset"
    )]
    pub list_map_keys: Vec<String>,
    /// How server-side apply merges an object.
    #[serde(rename = "x-kubernetes-map-type", skip_serializing_if = "is_unset")]
    pub map_type: Option<MapType>,
    /// Whether the value is an integer or a string.
    #[serde(
        rename = "x-kubernetes-int-or-string",
        skip_serializing_if = "is_unset"
    )]
    pub int_or_string: bool,
    /// Whether the value is a whole object, with `apiVersion`, `kind` and `metadata`.
    #[serde(
        rename = "x-kubernetes-embedded-resource",
        skip_serializing_if = "is_unset"
    )]
    pub embedded_resource: bool,
    /// See [`Node::preserves_unknown_fields`]. The server refuses an explicit `false`.
    #[serde(
        rename = "x-kubernetes-preserve-unknown-fields",
        skip_serializing_if = "is_unset"
    )]
    pub preserve_unknown_fields: Option<bool>,
    /// CEL rules on the value.
    #[serde(rename = "x-kubernetes-validations", skip_serializing_if = "is_unset")]
    pub rules: Vec<Rule>,
    /// Refused by the server; use a set.
    #[serde(skip_serializing_if = "is_unset")]
    pub unique_items: bool,
    /// `$ref`, refused by the server.
    #[serde(rename = "$ref", skip_serializing_if = "is_unset")]
    pub reference: Option<String>,
    /// `$schema`, refused by the server.
    #[serde(rename = "$schema", skip_serializing_if = "is_unset")]
    pub dialect: Option<String>,
    /// Refused by the server.
    #[serde(skip_serializing_if = "is_unset")]
    pub id: Option<String>,
    /// Refused by the server.
    #[serde(skip_serializing_if = "is_unset")]
    pub definitions: Option<Value>,
    /// Refused by the server.
    #[serde(skip_serializing_if = "is_unset")]
    pub dependencies: Option<Value>,
    /// Refused by the server.
    #[serde(skip_serializing_if = "is_unset")]
    pub pattern_properties: Option<Value>,
    /// Refused by the server.
    #[serde(skip_serializing_if = "is_unset")]
    pub additional_items: Option<Value>,
    /// What Rust declared besides.
    #[serde(skip)]
    pub notes: Notes,
}

/// The value of `items`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Items {
    /// One schema for every item.
    Each(Box<Node>),
    /// A schema for each position, refused by the server.
    Tuple(Vec<Node>),
}

/// The value of `additionalProperties`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Additional {
    /// The schema of a map's values.
    Schema(Box<Node>),
    /// Whether other keys are allowed at all.
    Allowed(bool),
}

// By hand, because `untagged` buffers each subtree again at every level and loses the place of an
// error.
impl<'de> Deserialize<'de> for Items {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Items;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a schema")
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Items, A::Error> {
                Deserialize::deserialize(value::MapAccessDeserializer::new(map)).map(Items::Each)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Items, A::Error> {
                Deserialize::deserialize(value::SeqAccessDeserializer::new(seq)).map(Items::Tuple)
            }

            /// The server takes `items: true` for no schema at all.
            fn visit_bool<E>(self, _: bool) -> Result<Items, E> {
                Ok(Items::Tuple(Vec::new()))
            }
        }
        deserializer.deserialize_any(Visitor)
    }
}

impl<'de> Deserialize<'de> for Additional {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Additional;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a schema or a boolean")
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Additional, A::Error> {
                Deserialize::deserialize(value::MapAccessDeserializer::new(map))
                    .map(Additional::Schema)
            }

            fn visit_bool<E>(self, allowed: bool) -> Result<Additional, E> {
                Ok(Additional::Allowed(allowed))
            }
        }
        deserializer.deserialize_any(Visitor)
    }
}

/// A CEL rule: one entry of `x-kubernetes-validations`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Rule {
    /// The expression, which must be true.
    pub rule: String,
    /// What to say when it is false.
    #[serde(skip_serializing_if = "is_unset")]
    pub message: Option<String>,
    /// An expression that builds the message.
    #[serde(skip_serializing_if = "is_unset")]
    pub message_expression: Option<String>,
    /// The cause to report.
    #[serde(skip_serializing_if = "is_unset")]
    pub reason: Option<RuleReason>,
    /// The field to blame, relative to the rule's node.
    #[serde(skip_serializing_if = "is_unset")]
    pub field_path: Option<String>,
    /// Whether the rule also runs without an old value, with `oldSelf` an optional.
    #[serde(skip_serializing_if = "is_unset")]
    pub optional_old_self: Option<bool>,
    /// What Rust declared besides.
    #[serde(skip)]
    pub notes: RuleNotes,
}

impl Rule {
    /// The rule `rule`, with no message.
    pub fn new(rule: impl Into<String>) -> Self {
        Self {
            rule: rule.into(),
            ..Self::default()
        }
    }
}

/// A link from a schema to further documentation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ExternalDocs {
    /// What is found there.
    #[serde(skip_serializing_if = "is_unset")]
    pub description: Option<String>,
    /// Where it is.
    #[serde(skip_serializing_if = "is_unset")]
    pub url: Option<String>,
}
