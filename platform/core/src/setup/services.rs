//! A cluster's entries for its services, completed and checked by its catalogs.

use std::collections::BTreeMap;

use kindsmith::diagnostic::{Code, Diagnostic, Focus, Path, Reason, Severity, did_you_mean};
use platform_schema::platform_setup::{Cluster, ClusterType};
use serde_json::{Map, Value, json};

use super::catalog::{Catalog, Service};
use super::config::Config;
use super::layout::BOOTSTRAP_SERVICES;
use super::legacy::current_name;
use crate::paths::concat;
use crate::template::Dialect;

/// The services of a cluster's catalogs, by name.
pub(super) type Services<'a> = BTreeMap<&'a str, &'a Service>;

/// What `catalogs` find in the services of `cluster`, which is at `index` in `config`. Of two
/// definitions of a service, the later counts. The diagnostics have the file's own paths.
pub fn check_services(
    config: &Config,
    index: usize,
    cluster: &Cluster,
    catalogs: &[&Catalog],
) -> Vec<Diagnostic> {
    let definitions = catalogs.iter().flat_map(|catalog| &catalog.services);
    let services = definitions
        .map(|(name, service)| (name.as_str(), service))
        .collect();
    let path = Path::from(["spec", "clusters"]).join(index);
    let mut found = Vec::new();
    entries(cluster, &services, Dialect::Strict, &path, &mut found);
    found
        .into_iter()
        .map(|found| config.as_written(found))
        .collect()
}

/// What templates see as `.cluster.services`. `path` leads to the cluster.
///
/// The bootstrap services are not among them: catalogs make an Argo CD application of each entry.
pub(super) fn entries(
    cluster: &Cluster,
    services: &Services<'_>,
    dialect: Dialect,
    path: &Path,
    found: &mut Vec<Diagnostic>,
) -> Map<String, Value> {
    let path = path.join("services");
    let mut entries = Map::new();
    let mut keys = BTreeMap::new();
    for (key, entry) in &cluster.services {
        let name = name_of(key, services);
        let mut fault = check_available(name, cluster.r#type, services);
        if let Some(other) = keys.insert(name, key.as_str()) {
            let message = format!("{other} and {key} are the same service");
            let error = Diagnostic::error(Reason::FieldValueDuplicate, message);
            fault = Some(error.hint(format!("keep one, and call it {name}")));
        }
        found.extend(fault.map(|fault| fault.at(path.join(key.as_str())).focus(Focus::Key)));
        if !BOOTSTRAP_SERVICES.contains(&name) {
            entries.insert(name.to_owned(), json!(entry));
        }
    }

    for (&name, service) in services {
        if BOOTSTRAP_SERVICES.contains(&name) || !service.suits(cluster.r#type) {
            continue;
        }
        let key = keys.get(name).copied().unwrap_or(name);
        let config = path.join(key).join("config");
        let entry = entries.entry(name).or_insert(Value::Null);
        for fault in apply_defaults(entry, service, dialect) {
            let path = concat(&config, fault.path.steps());
            found.push(fault.at(path));
        }
    }
    entries
}

/// Whether a cluster whose `entry` this is gets the service.
pub(super) fn is_enabled(name: &str, entry: &Value) -> bool {
    BOOTSTRAP_SERVICES.contains(&name) || entry["status"] == "enabled"
}

/// The service that `key` stands for. kubara takes an old name in a file of any version.
fn name_of<'a>(key: &'a str, services: &Services<'_>) -> &'a str {
    match current_name(key) {
        Some(name) if services.contains_key(name) && !services.contains_key(key) => name,
        _ => key,
    }
}

/// A warning if this type of cluster cannot configure the service `name`.
fn check_available(
    name: &str,
    cluster: ClusterType,
    services: &Services<'_>,
) -> Option<Diagnostic> {
    let warning = |code, message| {
        Diagnostic::warning(Reason::FieldValueNotSupported, message).with_code(code)
    };
    if BOOTSTRAP_SERVICES.contains(&name) {
        let message = "the bootstrap catalog always installs this service, so this is ignored";
        return Some(warning(Code::InapplicableSetting, message));
    }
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
fn apply_defaults(entry: &mut Value, service: &Service, dialect: Dialect) -> Vec<Diagnostic> {
    if entry["status"].is_null() {
        entry["status"] = json!(service.spec.status);
    }
    let Some(schema) = &service.config_schema else {
        return Vec::new();
    };

    let validator = if entry["status"] == "enabled" {
        &schema.when_enabled
    } else {
        &schema.when_disabled
    };
    let given = match entry["config"].take() {
        Value::Null => schema.default.clone(),
        given => given,
    };
    // kubara does not check a config that is empty even with its defaults.
    let is_unchecked = dialect == Dialect::Kubara && {
        let (relaxed, _) = schema.when_disabled.validate(given.clone()).into_parts();
        relaxed == Some(json!({}))
    };
    let (config, mut faults) = validator.validate(given).into_parts();
    if is_unchecked {
        for fault in &mut faults {
            fault.severity = Severity::Warning;
        }
    }
    entry["config"] = config.unwrap_or_default();
    faults
}
