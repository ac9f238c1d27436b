//! What templates see of a cluster: its settings, completed by its catalogs.

use std::collections::BTreeMap;

use kindsmith::diagnostic::{Code, Diagnostic, Focus, Path, Reason, did_you_mean};
use platform_schema::platform_setup::{Cluster, ClusterType};
use serde_json::{Value, json};

use super::catalog::Service;
use super::layout::BOOTSTRAP_SERVICES;
use crate::paths::concat;

/// The services of a cluster's catalogs, by name.
pub(super) type Services<'a> = BTreeMap<&'a str, &'a Service>;

/// What templates see as `.catalog`.
pub(super) fn catalog(services: &Services<'_>) -> Value {
    let mut entries = json!({});
    for (&name, Service { spec, .. }) in services {
        entries[name] = json!({
            "status": spec.status,
            "chartPath": spec.chart_path,
            "clusterTypes": spec.cluster_types.as_deref().unwrap_or_default(),
        });
    }
    json!({ "services": entries })
}

/// What templates see as `.cluster`. `schema` is that of a cluster, and `path` leads to this one.
pub(super) fn cluster(
    cluster: &Cluster,
    schema: &Value,
    services: &Services<'_>,
    path: &Path,
    found: &mut Vec<Diagnostic>,
) -> Value {
    let path = path.join("services");
    for name in cluster.services.keys() {
        if let Some(warning) = check_available(name, cluster.r#type, services) {
            found.push(warning.at(path.join(name.as_str())).focus(Focus::Key));
        }
    }

    let mut value = json!(cluster);
    for (&name, service) in services {
        if !service.suits(cluster.r#type) {
            continue;
        }
        let config = path.join(name).join("config");
        for fault in apply_defaults(&mut value["services"][name], name, service) {
            let path = concat(&config, fault.path.steps());
            found.push(fault.at(path));
        }
    }

    normalize_unset(&mut value, schema);
    let provider = value["terraform"]["provider"].as_str();
    if matches!(provider, None | Some("none")) {
        value["terraform"] = json!({ "provider": "none" });
    }
    // Published catalogs read the old name.
    if let Some(git) = value["argocd"]["repo"].get("git").cloned() {
        value["argocd"]["repo"]["https"] = git;
    }
    value
}

/// Whether a cluster whose `entry` this is gets the service.
pub(super) fn is_enabled(name: &str, entry: &Value) -> bool {
    BOOTSTRAP_SERVICES.contains(&name) || entry["status"] == "enabled"
}

/// A warning if no catalog has the service `name` for this type of cluster.
fn check_available(
    name: &str,
    cluster: ClusterType,
    services: &Services<'_>,
) -> Option<Diagnostic> {
    let warning = |code, message| {
        Diagnostic::warning(Reason::FieldValueNotSupported, message).with_code(code)
    };
    let Some(service) = services.get(name) else {
        let message = "no catalog of this cluster has this service";
        let suggestion = did_you_mean(name, services.keys().copied());
        return Some(warning(Code::UnresolvedReference, message).hint(suggestion));
    };
    if service.suits(cluster) {
        return None;
    }
    let message =
        "this service is not meant for this type of cluster, so it gets no defaults or checks";
    Some(warning(Code::InapplicableSetting, message))
}

/// Fills in the status and the config of a cluster's `entry` for a service, and returns the
/// config's diagnostics.
fn apply_defaults(entry: &mut Value, name: &str, service: &Service) -> Vec<Diagnostic> {
    if entry["status"].is_null() {
        entry["status"] = json!(service.spec.status);
    }
    let Some(schema) = &service.config_schema else {
        return Vec::new();
    };

    let validator = if is_enabled(name, entry) {
        &schema.when_enabled
    } else {
        &schema.when_disabled
    };
    let config = match entry["config"].take() {
        Value::Null => schema.default.clone(),
        given => given,
    };
    let (config, faults) = validator.validate(config).into_parts();
    entry["config"] = config.unwrap_or_default();
    faults
}

/// An unset string becomes `""`, and any other unset field is absent.
fn normalize_unset(value: &mut Value, schema: &Value) {
    let Some(map) = value.as_object_mut() else {
        return;
    };
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        if let Some(value) = map.get_mut(name)
            && !value.is_null()
        {
            normalize_unset(value, field);
        } else if field["type"] == "string" {
            map.insert(name.clone(), "".into());
        } else {
            map.remove(name);
        }
    }
    if let Some(entry) = schema.get("additionalProperties") {
        for value in map.values_mut() {
            normalize_unset(value, entry);
        }
    }
}
