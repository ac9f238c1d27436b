//! The names, labels and namespace of what `install` prints.

use kindsmith::model::ServiceReference;
use platform::workload::label;
use serde_json::{Value, json};

pub(super) const CONTROLLER: &str = "platformctl-controller";

const PART_OF: &str = "app.kubernetes.io/part-of";

/// Where the CRD expects its webhook. Everything is installed in that namespace.
pub(super) struct Site {
    pub(super) service: ServiceReference,
}

impl Site {
    /// An object in the site's namespace, with `fields` beside its metadata.
    pub(super) fn object(&self, api_version: &str, kind: &str, name: &str, fields: Value) -> Value {
        let mut object = global_object(api_version, kind, name, fields);
        object["metadata"]["namespace"] = json!(self.service.namespace);
        object
    }

    /// The name of the Secret with the webhook's certificate.
    pub(super) fn tls_secret(&self) -> String {
        format!("{}-tls", self.service.name)
    }
}

/// A cluster-scoped object, with `fields` beside its metadata.
pub(super) fn global_object(api_version: &str, kind: &str, name: &str, mut fields: Value) -> Value {
    fields["apiVersion"] = api_version.into();
    fields["kind"] = kind.into();
    fields["metadata"] = json!({ "name": name, "labels": labels(name) });
    fields
}

/// Gives a generated object the labels of the others, beside its own.
pub(super) fn add_labels(object: &mut Value) {
    let metadata = &mut object["metadata"];
    metadata["labels"][label::NAME] = metadata["name"].clone();
    metadata["labels"][PART_OF] = "platformctl".into();
}

pub(super) fn labels(name: &str) -> Value {
    json!({ label::NAME: name, PART_OF: "platformctl" })
}
