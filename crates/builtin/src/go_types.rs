//! Go's message for a value of the wrong type, which names Go's own types.

use kindsmith_core_schemas::{Feature, Release, Shape, schemas, short_name};
use serde_json::Value;

/// Strings that have a type of their own, by their field or by `Owner.field`. OpenAPI does not tell.
const NAMED_STRINGS: [(&str, &str); 29] = [
    ("DeploymentStrategy.type", "DeploymentStrategyType"),
    ("HostPathVolumeSource.type", "HostPathType"),
    ("LabelSelectorRequirement.operator", "LabelSelectorOperator"),
    ("NodeSelectorRequirement.operator", "NodeSelectorOperator"),
    ("Secret.type", "SecretType"),
    ("ServiceSpec.type", "ServiceType"),
    ("Toleration.operator", "TolerationOperator"),
    ("accessModes", "PersistentVolumeAccessMode"),
    ("add", "Capability"),
    ("completionMode", "CompletionMode"),
    ("concurrencyPolicy", "ConcurrencyPolicy"),
    ("dnsPolicy", "DNSPolicy"),
    ("drop", "Capability"),
    ("effect", "TaintEffect"),
    ("externalTrafficPolicy", "ServiceExternalTrafficPolicy"),
    ("imagePullPolicy", "PullPolicy"),
    ("internalTrafficPolicy", "ServiceInternalTrafficPolicy"),
    ("ipFamilies", "IPFamily"),
    ("ipFamilyPolicy", "IPFamilyPolicy"),
    ("medium", "StorageMedium"),
    ("pathType", "PathType"),
    ("podManagementPolicy", "PodManagementPolicyType"),
    ("policyTypes", "PolicyType"),
    ("protocol", "Protocol"),
    ("restartPolicy", "RestartPolicy"),
    ("scheme", "URIScheme"),
    ("sessionAffinity", "ServiceAffinity"),
    ("volumeMode", "PersistentVolumeMode"),
    ("whenUnsatisfiable", "UnsatisfiableConstraintAction"),
];

/// A field of the struct with the type name `owner`.
#[derive(Clone, Copy)]
pub(crate) struct StructField {
    pub(crate) owner: &'static str,
    pub(crate) name: &'static str,
}

/// The message for a `value` that has no `shape`, inside the fields `within`.
pub(crate) fn mismatch(
    shape: &Shape,
    value: &Value,
    within: &[StructField],
    release: Release,
) -> String {
    let wants_integer = matches!(shape, Shape::Int32 | Shape::Int64 | Shape::IntOrString);
    let found = match value {
        Value::Number(number) if wants_integer => format!("number {number}"),
        Value::Number(_) => "number".to_owned(),
        Value::Null | Value::Bool(_) => "bool".to_owned(),
        Value::String(_) => "string".to_owned(),
        Value::Array(_) => "array".to_owned(),
        Value::Object(_) => "object".to_owned(),
    };
    let Some(&field) = within.last() else {
        return format!("json: cannot unmarshal {found} into Go value");
    };

    let mut path = Vec::new();
    for step in within {
        if release.has(Feature::EmbeddedStructsInPaths) {
            path.extend(step.embedded_struct());
        }
        path.push(step.name);
    }
    let path = path.join(".");
    let (owner, wanted) = (short_name(field.owner), field.type_of(shape));
    format!("json: cannot unmarshal {found} into Go struct field {owner}.{path} of type {wanted}")
}

impl StructField {
    /// The struct that Go embeds in the owner to give it this field.
    fn embedded_struct(self) -> Option<&'static str> {
        let owner = short_name(self.owner);
        let is_local_reference = owner.starts_with("ConfigMap") || owner.starts_with("Secret");
        match (owner, self.name) {
            ("Probe", "exec" | "grpc" | "httpGet" | "tcpSocket") => Some("ProbeHandler"),
            ("Volume", name) if name != "name" => Some("VolumeSource"),
            ("IngressRule", "http") => Some("IngressRuleValue"),
            (_, "name") if is_local_reference => Some("LocalObjectReference"),
            _ => None,
        }
    }

    /// Go's name for a `shape` in this field.
    fn type_of(self, shape: &Shape) -> String {
        match shape {
            Shape::Boolean => "bool".to_owned(),
            Shape::Int32 | Shape::IntOrString => "int32".to_owned(),
            Shape::Int64 => "int64".to_owned(),
            Shape::Double => "float64".to_owned(),
            Shape::Bytes => "[]uint8".to_owned(),
            Shape::String => self.string_type(),
            Shape::Time | Shape::Quantity | Shape::Object | Shape::Any => "string".to_owned(),
            Shape::List(item) => format!("[]{}", self.type_of(item)),
            Shape::Map(entry) if is_quantity(entry) => "v1.ResourceList".to_owned(),
            Shape::Map(entry) => format!("map[string]{}", self.type_of(entry)),
            Shape::Ref(name) => {
                let package = name.rsplit('.').nth(1).unwrap_or_default();
                format!("{package}.{}", short_name(name))
            }
        }
    }

    fn string_type(self) -> String {
        let full_name = format!("{}.{}", short_name(self.owner), self.name);
        let mut named = NAMED_STRINGS.iter();
        match named.find(|(field, _)| *field == self.name || *field == full_name) {
            Some((_, name)) => format!("v1.{name}"),
            None => "string".to_owned(),
        }
    }
}

fn is_quantity(shape: &Shape) -> bool {
    let Shape::Ref(name) = shape else {
        return false;
    };
    let facts = schemas().history(name).and_then(|it| it.newest_facts());
    facts.is_some_and(|facts| facts.shape == Some(Shape::Quantity))
}
