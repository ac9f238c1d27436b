//! Takes the facts out of the OpenAPI v3 document of one API group.

use std::collections::BTreeMap;

use kindsmith_core_schemas::{
    CoreType, Field, GroupVersionKind, Shape, Snapshot, TypeFacts, short_name,
};
use serde::Deserialize;
use serde_json::{Value, json};

/// The server publishes Go's zero value as the default of every field that Go always writes. These
/// fields really declare theirs, which only their Go source tells.
const DECLARED_ZERO_DEFAULTS: [&str; 13] = [
    "AzureDiskVolumeSource.readOnly",
    "ConfigMapEnvSource.name",
    "ConfigMapKeySelector.name",
    "ConfigMapProjection.name",
    "ConfigMapVolumeSource.name",
    "FileKeySelector.optional",
    "GRPCAction.service",
    "LocalObjectReference.name",
    "ReplicationControllerSpec.minReadySeconds",
    "ScaleSpec.replicas",
    "SecretEnvSource.name",
    "SecretKeySelector.name",
    "SecretProjection.name",
];

#[derive(Deserialize)]
pub(super) struct Document {
    components: Components,
}

#[derive(Deserialize)]
struct Components {
    #[serde(default)]
    schemas: BTreeMap<String, Schema>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Schema {
    #[serde(rename = "type")]
    ty: String,
    format: String,
    #[serde(rename = "$ref")]
    reference: Option<String>,
    /// A reference is wrapped in this wherever it has keywords beside it.
    all_of: Vec<Schema>,
    one_of: Vec<Schema>,
    properties: BTreeMap<String, Schema>,
    required: Vec<String>,
    items: Option<Box<Schema>>,
    additional_properties: Option<Box<Schema>>,
    default: Option<Value>,
    #[serde(rename = "enum")]
    values: Vec<String>,
    #[serde(rename = "x-kubernetes-list-type")]
    list_type: Option<String>,
    #[serde(rename = "x-kubernetes-list-map-keys")]
    list_keys: Vec<String>,
    #[serde(rename = "x-kubernetes-map-type")]
    map_type: Option<String>,
    #[serde(rename = "x-kubernetes-group-version-kind")]
    kinds: Vec<GroupVersionKind>,
}

impl Document {
    pub(super) fn types(&self) -> Result<Snapshot, String> {
        let mut types = Snapshot::new();
        for (name, schema) in &self.components.schemas {
            let core_type = schema
                .core_type(short_name(name))
                .map_err(|error| format!("{name}: {error}"))?;
            types.insert(name.clone(), core_type);
        }
        Ok(types)
    }
}

impl Schema {
    fn core_type(&self, type_name: &str) -> Result<CoreType, String> {
        let mut fields = Vec::new();
        for (name, schema) in &self.properties {
            let is_declared = DECLARED_ZERO_DEFAULTS.contains(&&*format!("{type_name}.{name}"));
            let default = schema.default.clone();
            fields.push(Field {
                name: name.clone(),
                shape: schema.shape()?,
                required: self.required.contains(name),
                default: default.filter(|value| is_declared || !is_zero(value)),
                values: schema.innermost().values.clone(),
                list_type: schema.list_type.clone(),
                list_keys: schema.list_keys.clone(),
                map_type: schema.map_type.clone(),
            });
        }

        let facts = TypeFacts {
            shape: fields.is_empty().then(|| self.shape()).transpose()?,
            atomic: self.map_type.as_deref() == Some("atomic"),
            kind: match &self.kinds[..] {
                [only] => Some(only.clone()),
                // Options such as `DeleteOptions` are listed under every group.
                _ => None,
            },
            resource: None,
        };
        Ok(CoreType { facts, fields })
    }

    fn shape(&self) -> Result<Shape, String> {
        if let [wrapped] = &self.all_of[..] {
            return wrapped.shape();
        }
        if let Some(reference) = &self.reference {
            let name = reference.trim_start_matches("#/components/schemas/");
            return Ok(Shape::Ref(name.to_owned()));
        }
        if let Some(item) = &self.items {
            return Ok(Shape::List(Box::new(item.shape()?)));
        }
        if let Some(values) = &self.additional_properties {
            return Ok(Shape::Map(Box::new(values.shape()?)));
        }
        Ok(match (self.ty.as_str(), self.format.as_str()) {
            (_, "int-or-string") => Shape::IntOrString,
            ("boolean", "") => Shape::Boolean,
            ("integer", "int32") => Shape::Int32,
            ("integer", "int64") => Shape::Int64,
            ("number", "double") => Shape::Double,
            ("string", "") => Shape::String,
            ("string", "byte") => Shape::Bytes,
            ("string", "date-time") => Shape::Time,
            ("object", "") => Shape::Object,
            ("", "") if self.one_of.is_empty() => Shape::Any,
            ("", "") => Shape::Quantity,
            (ty, format) => return Err(format!("no shape is known for `{ty}` in `{format}`")),
        })
    }

    fn innermost(&self) -> &Self {
        let element = self.items.as_ref().or(self.additional_properties.as_ref());
        element.map_or(self, |element| element.innermost())
    }
}

fn is_zero(value: &Value) -> bool {
    [json!({}), json!(""), json!(0), json!(false)].contains(value)
}
