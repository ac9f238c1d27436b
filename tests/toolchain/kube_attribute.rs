//! A type with both `#[kube]` and `#[resource]`, which must say the same.

use kindsmith::diagnostic::Code;
use kindsmith::{Registry, Resource, Schema};
use kube::CustomResource;
use serde::{Deserialize, Serialize};

/// Each disagreement, as `<severity>: <message>`.
fn mismatches<S: Resource>() -> Vec<String> {
    let diagnostics = Registry::new().resource::<S>().build().diagnostics;
    let found = diagnostics
        .iter()
        .filter(|it| matches!(it.code, Code::KubeMismatch | Code::KubeOmission));
    found
        .map(|it| format!("{:?}: {}", it.severity, it.message))
        .collect()
}

#[derive(Clone, Debug, Serialize, Deserialize, Schema)]
struct Status {
    size: Option<i32>,
}

#[test]
fn attributes_that_agree_give_no_finding() {
    #[derive(Clone, Debug, Serialize, Deserialize, CustomResource, Schema, Resource)]
    #[kube(group = "example.com", version = "v1", kind = "Proxy", namespaced)]
    #[kube(status = "Status", shortname = "px", selectable = ".spec.zone")]
    #[kube(printcolumn(name = "Zone", type_ = "string", json_path = ".spec.zone"))]
    #[resource(group = "example.com", version = "v1", kind = "Proxy")]
    #[resource(plural = "proxies", status = Status, short_names = ["px"])]
    struct ProxySpec {
        #[schema(selectable)]
        #[column]
        zone: String,
    }

    assert_eq!(mismatches::<ProxySpec>(), [""; 0]);
}

#[test]
fn what_would_stop_the_controller_is_an_error_and_what_is_lost_a_warning() {
    #[derive(Clone, Debug, Serialize, Deserialize, CustomResource, Schema, Resource)]
    #[kube(printcolumn(name = "Size", type_ = "integer", json_path = ".spec.size"))]
    #[kube(
        group = "example.com",
        version = "v1",
        kind = "Index",
        status = "Status"
    )]
    #[kube(scale(
        spec_replicas_path = ".spec.size",
        status_replicas_path = ".status.size"
    ))]
    #[kube(shortname = "ix")]
    #[resource(
        group = "example.com",
        version = "v2",
        kind = "Index",
        plural = "indices"
    )]
    struct IndexSpec {
        size: i32,
    }

    let expected = [
        "Error: the version is `v1` for kube-rs, but `v2` in `#[resource]`",
        "Error: the plural is `indexes` for kube-rs, but `indices` in `#[resource]`",
        "Error: only `#[resource]` says that this kind is namespaced",
        "Error: only `#[kube]` says that this kind has a status",
        "Error: only `#[kube]` says that this kind can be scaled",
        "Warning: the generated CRD lacks this `printcolumn`",
        "Warning: the generated CRD lacks this `shortname`",
    ];
    assert_eq!(mismatches::<IndexSpec>(), expected);
    let generated = kindsmith_generate::generate(&Registry::new().resource::<IndexSpec>());
    assert!(generated.files().is_none());
}
