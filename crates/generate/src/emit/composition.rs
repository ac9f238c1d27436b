//! `compositions/`: for each XRD that names a function, the Composition that calls it.

use kindsmith::model::Definition;
use serde_json::json;

use super::operator::Manifest;
use crate::checked::{CheckedApi, file_stem};

pub(super) fn manifests(api: &CheckedApi) -> Vec<Manifest> {
    api.kinds()
        .filter_map(|kind| manifest(kind.definition))
        .collect()
}

fn manifest(definition: &Definition) -> Option<Manifest> {
    let composite = definition.notes.composite.as_ref()?;
    let function = composite.function.as_ref()?;
    let version = &definition.storage_version()?.name;
    let composition = json!({
        "apiVersion": "apiextensions.crossplane.io/v1",
        "kind": "Composition",
        "metadata": { "name": composite.enforced_composition },
        "spec": {
            "compositeTypeRef": {
                "apiVersion": format!("{}/{version}", definition.spec.group),
                "kind": definition.spec.names.kind,
            },
            "mode": "Pipeline",
            "pipeline": [{ "step": "compose", "functionRef": { "name": function } }],
        },
    });
    Some(Manifest {
        path: format!("compositions/{}.yaml", file_stem(definition)),
        objects: vec![composition],
    })
}
