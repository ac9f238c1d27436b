//! One of Kubernetes' own types, as one release has it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A type in one release.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CoreType {
    /// What holds for the type as a whole.
    pub facts: TypeFacts,
    /// Its fields, by name. A type that is no struct, such as `Quantity`, has none.
    pub fields: Vec<Field>,
}

/// What holds for a type as a whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TypeFacts {
    /// What a type that is no struct looks like.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shape: Option<Shape>,
    /// Whether server-side apply replaces a value whole.
    #[serde(skip_serializing_if = "is_false")]
    pub atomic: bool,
    /// The kind that a server with every API turned on serves this type as.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<GroupVersionKind>,
    /// Where objects of that kind are sent. A list or a `Scale` has no resource of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource: Option<Resource>,
}

/// What discovery says about a built-in kind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Resource {
    /// The plural, as in URLs and RBAC rules.
    pub name: String,
    /// Whether each object is in a namespace.
    pub namespaced: bool,
    /// Such as `deploy`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub short_names: Vec<String>,
}

/// The identity of a built-in kind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GroupVersionKind {
    /// The API group; empty for the core group.
    pub group: String,
    /// The version, without the group.
    pub version: String,
    /// The kind.
    pub kind: String,
}

impl GroupVersionKind {
    /// `apps/v1`, or `v1` in the core group.
    pub fn api_version(&self) -> String {
        match self.group.as_str() {
            "" => self.version.clone(),
            group => format!("{group}/{}", self.version),
        }
    }
}

/// A field of a struct.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    /// Its name on the wire.
    pub name: String,
    /// Its type.
    pub shape: Shape,
    /// Whether it must be present.
    #[serde(default, skip_serializing_if = "is_false")]
    pub required: bool,
    /// The default that Kubernetes declares. Go's zero values are not recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    /// The values of an enum; for a list or map, those of its elements.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
    /// `x-kubernetes-list-type`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub list_type: Option<String>,
    /// `x-kubernetes-list-map-keys`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub list_keys: Vec<String>,
    /// `x-kubernetes-map-type`, where the field states one itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map_type: Option<String>,
}

/// The type of a value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Shape {
    /// `true` or `false`.
    Boolean,
    /// A 32-bit integer.
    Int32,
    /// A 64-bit integer.
    Int64,
    /// A 64-bit float.
    Double,
    /// Text.
    String,
    /// Bytes in base64.
    Bytes,
    /// A time in RFC 3339 form.
    Time,
    /// A 32-bit integer or a string.
    IntOrString,
    /// An amount such as `500m` or `1Gi`.
    Quantity,
    /// An object with any fields.
    Object,
    /// Any value.
    Any,
    /// A list of these.
    List(Box<Shape>),
    /// A map from strings to these.
    Map(Box<Shape>),
    /// The type of this name.
    Ref(String),
}

impl Shape {
    /// What is inside all lists and maps.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::List(element) | Self::Map(element) => element.innermost(),
            other => other,
        }
    }
}

fn is_false(flag: &bool) -> bool {
    !flag
}
