//! What templates see of a cluster and of its catalogs.

use platform_schema::platform_setup::Cluster;
use serde_json::{Map, Value, json};

use super::catalog::Service;
use super::services::Services;
use crate::template::Dialect;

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

/// What templates see as `.cluster`, with these `services`. `schema` is that of a cluster.
pub(super) fn cluster(
    cluster: &Cluster,
    services: Map<String, Value>,
    schema: &Value,
    dialect: Dialect,
) -> Value {
    let mut value = json!(cluster);
    value["services"] = services.into();
    normalize_unset(&mut value, schema, dialect);

    let provider = value["terraform"]["provider"].as_str();
    if matches!(provider, None | Some("none")) {
        value["terraform"] = json!({ "provider": "none" });
    }
    // Published catalogs read the old name, which is the only one that kubara has.
    if let Some(repo) = value["argocd"]["repo"].as_object_mut() {
        let git = match dialect {
            Dialect::Strict => repo.get("git").cloned(),
            Dialect::Kubara => repo.remove("git"),
        };
        repo.extend(git.map(|git| ("https".to_owned(), git)));
    }
    value
}

/// What the hub's templates see of a spoke, whose own see `cluster`.
pub(super) fn spoke(cluster: &Value, dialect: Dialect) -> Value {
    let mut spoke = cluster.clone();
    if dialect == Dialect::Kubara
        && cluster["terraform"]["provider"] == "none"
        && let Some(fields) = spoke.as_object_mut()
    {
        fields.remove("terraform");
    }
    spoke
}

/// An unset field is absent, except that a strict template sees an unset string as `""`.
fn normalize_unset(value: &mut Value, schema: &Value, dialect: Dialect) {
    let Some(map) = value.as_object_mut() else {
        return;
    };
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        if let Some(value) = map.get_mut(name)
            && !is_unset(name, value, dialect)
        {
            normalize_unset(value, field, dialect);
        } else if field["type"] == "string" && dialect == Dialect::Strict {
            map.insert(name.clone(), "".into());
        } else {
            map.remove(name);
        }
    }
    if let Some(entry) = schema.get("additionalProperties") {
        for value in map.values_mut() {
            normalize_unset(value, entry, dialect);
        }
    }
}

/// kubara also leaves out these lists and maps when they are empty.
fn is_unset(name: &str, value: &Value, dialect: Dialect) -> bool {
    match (dialect, name, value) {
        (_, _, Value::Null) => true,
        (Dialect::Kubara, "catalogs", Value::Array(items)) => items.is_empty(),
        (Dialect::Kubara, "config" | "annotations", Value::Object(map)) => map.is_empty(),
        _ => false,
    }
}
