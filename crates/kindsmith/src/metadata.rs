//! The `metadata` of an object.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::Schema;
use crate::model::is_unset;

/// The `metadata` of an object. What has no field here is kept in [`other`](Self::other).
///
/// As a field, it declares the name, namespace, labels, annotations and finalizers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[schema(with = EmbeddedMetadata, description = "The metadata of an object.")]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ObjectMeta {
    /// The object's name.
    #[serde(skip_serializing_if = "is_unset")]
    pub name: Option<String>,
    /// A prefix from which the server makes a name.
    #[serde(skip_serializing_if = "is_unset")]
    pub generate_name: Option<String>,
    /// The object's namespace.
    #[serde(skip_serializing_if = "is_unset")]
    pub namespace: Option<String>,
    /// What selectors match.
    #[serde(skip_serializing_if = "is_unset", deserialize_with = "string_map")]
    pub labels: BTreeMap<String, String>,
    /// Notes for tools.
    #[serde(skip_serializing_if = "is_unset", deserialize_with = "string_map")]
    pub annotations: BTreeMap<String, String>,
    /// Tells this object from an earlier one of the same name.
    #[serde(skip_serializing_if = "is_unset")]
    pub uid: Option<String>,
    /// Changes with each write.
    #[serde(skip_serializing_if = "is_unset")]
    pub resource_version: Option<String>,
    /// Counts the changes to the spec.
    #[serde(skip_serializing_if = "is_unset")]
    pub generation: Option<i64>,
    /// The other keys, such as `ownerReferences` and `managedFields`, as they were read.
    #[serde(flatten)]
    pub other: BTreeMap<String, Value>,
}

/// What a template may say of the objects that are made from it.
#[derive(Schema)]
#[expect(dead_code, reason = "it is only described, never built")]
struct EmbeddedMetadata {
    /// The object's name.
    name: Option<String>,
    /// The object's namespace.
    namespace: Option<String>,
    /// What selectors match.
    labels: Option<BTreeMap<String, String>>,
    /// Notes for tools.
    annotations: Option<BTreeMap<String, String>>,
    /// What must finish before the object is deleted.
    finalizers: Option<Vec<String>>,
}

/// The server reads a null map as an empty one, and a null value as an empty string.
fn string_map<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, String>, D::Error> {
    let map = Option::<BTreeMap<String, Option<String>>>::deserialize(deserializer)?;
    Ok(map
        .into_iter()
        .flatten()
        .map(|(key, value)| (key, value.unwrap_or_default()))
        .collect())
}
