//! What templates see of a cluster: its settings, completed by its catalogs.

use std::collections::BTreeMap;

use kindsmith::diagnostic::{Code, Diagnostic, Focus, Path, Reason, did_you_mean};
use platform_schema::platform_setup::{Cluster, ClusterType};
use serde_json::{Value, json};

use super::catalog::Service;
use super::layout::BOOTSTRAP_SERVICES;

/// The services of a cluster's catalogs, by name.
pub(super) type Offer<'a> = BTreeMap<&'a str, &'a Service>;

/// The context's `catalog`.
pub(super) fn catalog(offer: &Offer<'_>) -> Value {
    let entry = |Service { spec, .. }: &Service| {
        json!({
            "status": spec.status,
            "chartPath": spec.chart_path,
            "clusterTypes": spec.cluster_types.as_deref().unwrap_or_default(),
        })
    };
    let services: Value = offer.iter().map(|(&name, it)| (name, entry(it))).collect();
    json!({ "services": services })
}

/// The context's `cluster`. `schema` is that of a cluster, and `at` this one's path.
pub(super) fn cluster(
    cluster: &Cluster,
    schema: &Value,
    offer: &Offer<'_>,
    at: &Path,
    found: &mut Vec<Diagnostic>,
) -> Value {
    let at = at.join("services");
    found.extend(cluster.services.keys().filter_map(|name| {
        let warning = misplaced(name, cluster.r#type, offer)?;
        Some(warning.at(at.join(name.as_str())).focus(Focus::Key))
    }));

    let mut value = json!(cluster);
    for (&name, service) in offer.iter().filter(|(_, it)| it.suits(cluster.r#type)) {
        let faults = complete(&mut value["services"][name], name, service);
        let config = at.join(name).join("config");
        found.extend(faults.into_iter().map(|fault| {
            let path = config
                .steps()
                .iter()
                .chain(fault.path.steps())
                .cloned()
                .collect();
            fault.at(path)
        }));
    }
    settle_unset(&mut value, schema);
    if value["terraform"]["provider"]
        .as_str()
        .is_none_or(|it| it == "none")
    {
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

fn misplaced(name: &str, cluster: ClusterType, offer: &Offer<'_>) -> Option<Diagnostic> {
    let warning = |code, message| {
        Diagnostic::warning(Reason::FieldValueNotSupported, message).with_code(code)
    };
    match offer.get(name) {
        Some(service) if service.suits(cluster) => None,
        Some(_) => Some(warning(
            Code::InapplicableSetting,
            "this service is not meant for this type of cluster, so it gets no defaults or checks",
        )),
        None => Some(
            warning(
                Code::UnresolvedReference,
                "no catalog of this cluster has this service",
            )
            .hint(did_you_mean(name, offer.keys().copied())),
        ),
    }
}

fn complete(entry: &mut Value, name: &str, service: &Service) -> Vec<Diagnostic> {
    if entry["status"].is_null() {
        entry["status"] = json!(service.spec.status);
    }
    let config = entry.get("config").filter(|it| !it.is_null());
    let Some(verdict) = service.judge(config, is_enabled(name, entry)) else {
        return Vec::new();
    };
    let (config, faults) = verdict.into_parts();
    entry["config"] = config.unwrap_or_default();
    faults
}

/// An unset string becomes `""`, and any other unset field is absent.
fn settle_unset(value: &mut Value, schema: &Value) {
    let Some(map) = value.as_object_mut() else {
        return;
    };
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        match map.get_mut(name).filter(|it| !it.is_null()) {
            Some(value) => settle_unset(value, field),
            None if field["type"] == "string" => drop(map.insert(name.clone(), "".into())),
            None => drop(map.remove(name)),
        }
    }
    if let Some(entry) = schema.get("additionalProperties") {
        map.values_mut()
            .for_each(|value| settle_unset(value, entry));
    }
}
