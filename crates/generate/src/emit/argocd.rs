//! `argocd/`: for each group of XRDs, its health check and an AppProject's allow-list.

use kindsmith::model::{Node, Role};
use serde_json::{Value, json};

use super::{NOTICE, sorted, yaml_file};
use crate::File;
use crate::checked::{CheckedApi, Kind};

const HEALTH_CHECK: &str = include_str!("health.lua");

pub(super) fn emit(api: &CheckedApi) -> serde_json::Result<Vec<File>> {
    let composites: Vec<_> = api
        .kinds()
        .filter(|kind| kind.definition.notes.composite.is_some())
        .collect();

    let mut files = Vec::new();
    for kinds in composites.chunk_by(|a, b| a.about.group == b.about.group) {
        let group = &kinds[0].about.group;
        let path = |name: &str| format!("argocd/{group}_{name}");
        let script = health_script(kinds);
        let settings = sorted(config_map(group, &script)?);
        let project = sorted(allow_list(group, kinds));
        files.push(yaml_file(path("argocd-cm.yaml"), &settings)?);
        files.push(yaml_file(path("appproject.yaml"), &project)?);
        files.push(File::new(path("health.lua"), script));
    }
    Ok(files)
}

fn health_script(kinds: &[&Kind]) -> String {
    let entries: String = kinds.iter().map(|kind| health_entry(kind)).collect();
    let script = HEALTH_CHECK
        .replace("\r\n", "\n")
        .replace("  -- KINDS\n", &entries);
    format!("-- {NOTICE}\n{script}")
}

/// A kind's line in the script's table: its condition, and the paths of its health flags.
fn health_entry(kind: &Kind) -> String {
    let storage = kind.definition.storage_version();
    let root = storage.and_then(|version| version.schema.as_ref());
    let mut flags = Vec::new();
    for (path, _, role) in root.map(Node::fields_with_roles).unwrap_or_default() {
        if *role == Role::Health {
            let names: Vec<_> = path.into_iter().map(lua_string).collect();
            flags.push(format!("{{ {} }}", names.join(", ")));
        }
    }

    let name = lua_string(&kind.about.kind);
    let condition = match &kind.about.condition {
        Some(condition) => format!("condition = {}, ", lua_string(&condition.ty)),
        None => String::new(),
    };
    let flags = flags.join(", ");
    format!("  [{name}] = {{ {condition}flags = {{ {flags} }} }},\n")
}

/// JSON's strings are Lua's too.
fn lua_string(text: &str) -> String {
    json!(text).to_string()
}

/// A patch for Argo CD's settings. Only `resource.customizations` can hold a wildcard.
fn config_map(group: &str, script: &str) -> serde_json::Result<Value> {
    let customizations = json!({ format!("{group}/*"): { "health.lua": script } });
    Ok(json!({
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": { "name": "argocd-cm" },
        "data": { "resource.customizations": kindsmith_yaml::to_string(&customizations)? },
    }))
}

/// A patch for an AppProject that allows these kinds, and so none of a provider's. Kustomize
/// matches it by name and namespace, unless the kustomization gives it a `target`.
fn allow_list(group: &str, kinds: &[&Kind]) -> Value {
    let mut namespaced = Vec::new();
    let mut cluster_scoped = Vec::new();
    for kind in kinds {
        let entry = json!({ "group": group, "kind": kind.about.kind });
        if kind.about.namespaced {
            namespaced.push(entry);
        } else {
            cluster_scoped.push(entry);
        }
        if let Some(claim) = kind.definition.claim() {
            namespaced.push(json!({ "group": group, "kind": claim.spec.names.kind }));
        }
    }

    let mut spec = json!({});
    if !namespaced.is_empty() {
        spec["namespaceResourceWhitelist"] = namespaced.into();
    }
    if !cluster_scoped.is_empty() {
        spec["clusterResourceWhitelist"] = cluster_scoped.into();
    }
    json!({
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "AppProject",
        "metadata": { "name": "apps", "namespace": "argocd" },
        "spec": spec,
    })
}
