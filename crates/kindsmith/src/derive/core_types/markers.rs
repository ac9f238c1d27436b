//! What a core type has in a CRD, though no server publishes it: controller-gen takes these from
//! markers in the Go source, or knows them itself.

use kindsmith_core_schemas::short_name;
use serde_json::json;

use crate::Context;
use crate::model::{MapType, Node};

pub(super) const CONDITION: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.Condition";

/// The fields of `metadata` that a template may set. The server sets most of the others.
const EMBEDDED_METADATA: [&str; 5] = ["name", "namespace", "labels", "annotations", "finalizers"];

/// Such as `Ready` or `example.com/Ready`.
const QUALIFIED_NAME: &str = concat!(
    r"^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?",
    r"(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$",
);

pub(super) fn add(cx: &Context, name: &str, node: &mut Node) {
    match short_name(name) {
        "Condition" if name == CONDITION => constrain_condition(node),
        "ObjectMeta" => keep_embedded_metadata(node),
        "PortStatus" | "IngressPortStatus" => constrain_port_error(cx, node),
        // controller-gen cannot read these two, and the pod that is made gets them anyway.
        "AzureDiskVolumeSource" => {
            edit(node, "cachingMode", |mode| mode.default = None);
            edit(node, "kind", |kind| kind.default = None);
        }
        _ => {}
    }
    if inlines_local_object_reference(node) {
        node.map_type = Some(MapType::Atomic);
    }
}

/// Gives `condition` the bounds of `metav1.Condition`.
pub(crate) fn constrain_condition(condition: &mut Node) {
    edit(condition, "type", make_qualified_name);
    edit(condition, "status", |status| {
        status.allowed = vec![json!("True"), json!("False"), json!("Unknown")];
    });
    edit(condition, "reason", |reason| {
        reason.min_length = Some(1);
        reason.max_length = Some(1024);
        reason.pattern = Some("^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$".to_owned());
    });
    edit(condition, "message", |message| {
        message.max_length = Some(32768);
    });
    edit(condition, "observedGeneration", |generation| {
        generation.minimum = Some(0.0);
    });
}

/// The Go source marks `error` both optional and required. A healthy port has none.
fn constrain_port_error(cx: &Context, port: &mut Node) {
    edit(port, "error", make_qualified_name);
    if cx.conventions.like_controller_gen {
        port.required.push("error".to_owned());
    }
}

fn make_qualified_name(text: &mut Node) {
    text.max_length = Some(316);
    text.pattern = Some(QUALIFIED_NAME.to_owned());
}

fn keep_embedded_metadata(metadata: &mut Node) {
    metadata
        .properties
        .retain(|name, _| EMBEDDED_METADATA.contains(&name.as_str()));
    edit(metadata, "finalizers", |list| list.list_type = None);
}

/// A Go struct that inlines `LocalObjectReference` inherits its default, and is atomic as it is.
fn inlines_local_object_reference(object: &Node) -> bool {
    let name = object.properties.get("name");
    name.is_some_and(|name| name.default == Some(json!("")))
}

fn edit(object: &mut Node, name: &str, change: impl FnOnce(&mut Node)) {
    if let Some(field) = object.properties.get_mut(name) {
        change(field);
    }
}
