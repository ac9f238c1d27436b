//! The schema of `metadata`, about which a CRD says nearly nothing though the server checks it.

use kindsmith::model::Node;
use serde_json::{Value, json};

use super::checks;

const SUBDOMAIN: &str = r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$";
const LABEL_VALUE: &str = "^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$";

/// What the server sets. These appear in the output of `kubectl get`, so they are no errors.
const SET_BY_THE_SERVER: [&str; 8] = [
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "generation",
    "managedFields",
    "resourceVersion",
    "selfLink",
    "uid",
];

/// `declared` is what the kind says about its metadata.
pub(super) fn of_root(declared: Option<&Node>) -> Value {
    let mut schema = of_embedded();
    schema["if"] = json!({ "not": { "required": ["generateName"] } });
    schema["then"] = json!({ "required": ["name"] });
    let name = &mut schema["properties"]["name"];
    name["maxLength"] = 253.into();
    name["pattern"] = SUBDOMAIN.into();
    name["patternErrorMessage"] = "A name has lower-case letters, digits, - and . only.".into();
    if let Some(own) = declared.and_then(|metadata| metadata.properties.get("name")) {
        name["allOf"] = vec![checks::of(own)].into();
    }
    schema
}

pub(super) fn of_embedded() -> Value {
    let text = |description: &str| json!({ "type": "string", "description": description });
    let label_value = json!({ "type": "string", "maxLength": 63, "pattern": LABEL_VALUE });
    let map = |description: &str, values: Value| {
        json!({
            "type": ["object", "null"],
            "description": description,
            "additionalProperties": values,
        })
    };
    let list = |description: &str, item_type: &str| {
        json!({
            "type": "array",
            "description": description,
            "items": { "type": item_type },
        })
    };
    let mut schema = json!({
        "type": "object",
        "description": "The object's name, namespace, labels and annotations.",
        "additionalProperties": false,
        "properties": {
            "name": text("The object's name."),
            "generateName": text("A prefix from which the server makes a name."),
            "namespace": text("The object's namespace."),
            "labels": map("What selectors match.", label_value),
            "annotations": map("Notes for tools.", json!({ "type": "string" })),
            "finalizers": list("What must finish before deletion.", "string"),
            "ownerReferences": list("The objects that own this one.", "object"),
        },
    });
    for key in SET_BY_THE_SERVER {
        schema["properties"][key] =
            json!({ "description": "Set by the server.", "doNotSuggest": true });
    }
    schema
}
