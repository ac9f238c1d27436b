//! `argocd/`: for each group of XRDs, its health check and an AppProject's allow-list.

use kindsmith::model::{Node, Role};
use serde_json::{Value, json};

use super::{notice, sorted, yaml_file};
use crate::catalog::{Catalog, Kind};
use crate::sync::File;

const HEALTH_CHECK: &str = include_str!("health.lua");

pub(super) fn emit(catalog: &Catalog) -> serde_json::Result<Vec<File>> {
    let composites: Vec<_> = catalog
        .kinds
        .iter()
        .filter(|kind| kind.definition.notes.composite.is_some())
        .collect();
    let mut files = Vec::new();
    for kinds in composites.chunk_by(|a, b| a.about.group == b.about.group) {
        let group = &kinds[0].about.group;
        let entries: String = kinds.iter().map(|kind| health_entry(kind)).collect();
        let script = format!(
            "-- {}\n{}",
            notice(),
            HEALTH_CHECK
                .replace("\r\n", "\n")
                .replace("  -- KINDS\n", &entries)
        );
        files.push(yaml_file(
            format!("argocd/{group}_argocd-cm.yaml"),
            &sorted(config_map(group, &script)),
        )?);
        files.push(yaml_file(
            format!("argocd/{group}_appproject.yaml"),
            &sorted(allow_list(group, kinds)),
        )?);
        files.push(File::new(format!("argocd/{group}_health.lua"), script));
    }
    Ok(files)
}

/// One line of the script's table. JSON's strings are Lua's too.
fn health_entry(kind: &Kind) -> String {
    let root = kind
        .definition
        .storage_version()
        .and_then(|version| version.schema.as_ref());
    let roles = root.map(Node::fields_with_roles).unwrap_or_default();
    let paths = roles
        .iter()
        .filter(|(.., role)| **role == Role::Health)
        .map(|(path, ..)| {
            format!(
                "{{ {} }}",
                path.iter()
                    .map(|name| json!(name).to_string())
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        });
    let condition = kind
        .about
        .condition
        .as_ref()
        .map(|it| format!("condition = {}, ", json!(it.ty)))
        .unwrap_or_default();
    format!(
        "  [{}] = {{ {condition}flags = {{ {} }} }},\n",
        json!(kind.about.kind),
        paths.collect::<Vec<_>>().join(", ")
    )
}

/// A patch for Argo CD's settings. Only this key can hold a wildcard.
fn config_map(group: &str, script: &str) -> Value {
    let customizations =
        kindsmith_yaml::to_string(&json!({ format!("{group}/*"): { "health.lua": script } }))
            .unwrap_or_default();
    json!({
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": { "name": "argocd-cm" },
        "data": { "resource.customizations": customizations },
    })
}

/// A patch for an AppProject that allows these kinds, and so none of a provider's.
fn allow_list(group: &str, kinds: &[&Kind]) -> Value {
    let lists = [
        ("namespaceResourceWhitelist", true),
        ("clusterResourceWhitelist", false),
    ]
    .map(|(key, namespaced)| {
        let allowed = kinds.iter().filter(|it| it.about.namespaced == namespaced);
        (
            key,
            allowed
                .map(|it| json!({ "group": group, "kind": it.about.kind }))
                .collect::<Vec<_>>(),
        )
    });
    let spec: Value = lists
        .into_iter()
        .filter(|(_, allowed)| !allowed.is_empty())
        .collect();
    json!({ "apiVersion": "argoproj.io/v1alpha1", "kind": "AppProject", "metadata": { "name": "apps" }, "spec": spec })
}
