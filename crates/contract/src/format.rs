//! The format of `contract.json`. Within one `format`, keys are only ever added.

use kindsmith::Schema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A whole API: every kind, what it is for, and how to use it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Contract {
    /// The version of this file's format.
    #[schema(values = [Contract::FORMAT])]
    pub format: u32,
    /// The kinds, by group and name.
    pub kinds: Vec<Kind>,
    /// Common tasks, with the manifests that do them.
    #[serde(default, skip_serializing_if = "is_empty")]
    pub use_cases: Vec<UseCase>,
    /// The clusters in which less is allowed.
    #[serde(default, skip_serializing_if = "is_empty")]
    pub environments: Vec<Environment>,
}

impl Contract {
    /// The format that is written, and the newest that can be read.
    pub const FORMAT: u32 = 1;
}

/// One kind of object.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Kind {
    /// The value of `kind`.
    pub kind: String,
    /// The API group.
    pub group: String,
    /// Its name in URLs and for kubectl.
    pub plural: String,
    /// Abbreviations for kubectl.
    #[serde(default, skip_serializing_if = "is_empty")]
    pub short_names: Vec<String>,
    /// Whether objects live in a namespace.
    pub namespaced: bool,
    /// What it is for, in one line.
    pub summary: String,
    /// All that its author says about it.
    #[serde(default, skip_serializing_if = "is_empty")]
    pub description: String,
    /// The Secret that tells how to connect to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outputs: Option<Outputs>,
    /// How to tell whether it works.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<Condition>,
    /// What deleting an object does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deletion: Option<Deletion>,
    /// The versions that are served, the stored one first.
    pub versions: Vec<Version>,
}

/// One version of a kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Version {
    /// The value of `apiVersion`.
    pub api_version: String,
    /// Set if it is deprecated: what to use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecated: Option<String>,
    /// The path of its JSON Schema, relative to this file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub json_schema: Option<String>,
    /// Every field, each before those inside it.
    pub fields: Vec<Field>,
    /// The rules that are checked besides each field's bounds.
    #[serde(default, skip_serializing_if = "is_empty")]
    pub rules: Vec<Rule>,
    /// Valid manifests, as YAML.
    #[serde(default, skip_serializing_if = "is_empty")]
    pub examples: Vec<String>,
}

/// One field of a version.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Field {
    /// Such as `spec.env[].name`; a `*` stands for any key of a map.
    pub path: String,
    /// Such as `string` or `list of object`.
    #[serde(rename = "type")]
    pub ty: String,
    /// Whether it must be set, wherever the object around it is.
    #[serde(default, skip_serializing_if = "is_empty")]
    pub required: bool,
    /// Whether it can never change.
    #[serde(default, skip_serializing_if = "is_empty")]
    pub immutable: bool,
    /// Its value when it is not set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    /// What its value must be, in words.
    #[serde(default, skip_serializing_if = "is_empty")]
    pub bounds: Vec<String>,
    /// The only values allowed, in it or in its items, each with when to choose it.
    #[serde(default, skip_serializing_if = "is_empty")]
    pub values: Vec<Meaning>,
    /// A short name for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// What it is for.
    #[serde(default, skip_serializing_if = "is_empty")]
    pub description: String,
    /// Set if it is deprecated: what to use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecated: Option<String>,
    /// A value to go by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<Value>,
    /// Where to read more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
}

/// A value or key, and what it means.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Meaning {
    /// The value.
    pub value: Value,
    /// What it means, or when to choose it.
    #[serde(default, skip_serializing_if = "is_empty")]
    pub meaning: String,
}

/// A CEL rule.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Rule {
    /// The path that it is checked on; empty for the whole object.
    #[serde(default, skip_serializing_if = "is_empty")]
    pub on: String,
    /// What is said when it is broken.
    #[serde(default, skip_serializing_if = "is_empty")]
    pub message: String,
    /// The expression.
    pub cel: String,
}

/// The connection Secret of an object, in that object's namespace.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Outputs {
    /// What it is called by default; `<name>` is the object's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret_name: Option<String>,
    /// The field that gives it another name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret_name_field: Option<String>,
    /// Its keys.
    pub keys: Vec<Meaning>,
}

/// A kind's own condition in `status.conditions`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Condition {
    /// The condition's `type`.
    #[serde(rename = "type")]
    pub ty: String,
    /// The only reason that goes with `True`.
    pub ready: String,
    /// Every reason that it can give.
    pub reasons: Vec<Meaning>,
}

/// What deleting an object does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Deletion {
    /// What happens by default.
    #[serde(default, skip_serializing_if = "is_empty")]
    pub effect: String,
    /// The field that chooses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// That field's default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
}

/// A common task.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct UseCase {
    /// What someone wants to do.
    pub task: String,
    /// The fields that the manifests set.
    pub settings: Vec<Setting>,
    /// The manifests, as YAML.
    pub manifests: String,
}

/// A field that a use case sets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Setting {
    /// The kind of the object.
    pub kind: String,
    /// The field's path.
    pub field: String,
    /// What it is set to.
    pub value: Value,
}

/// Clusters in which less is allowed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Environment {
    /// Its name.
    pub name: String,
    /// The fields that differ there.
    #[serde(default, skip_serializing_if = "is_empty")]
    pub narrowed: Vec<NarrowedField>,
}

/// A field as it is in one environment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct NarrowedField {
    /// The group and version.
    pub api_version: String,
    /// The kind.
    pub kind: String,
    /// What holds there, in place of the field with the same path.
    pub field: Field,
}

fn is_empty<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
