//! `crds/`, `xrds/` and `environments/`: the definitions to install.

use std::borrow::Cow;

use kindsmith::model::{Definition, Xrd};
use kindsmith_core_schemas::Feature;
use kindsmith_validate::Kubernetes;
use serde::Serialize;

use super::NOTICE;
use crate::File;
use crate::checked::{CheckedApi, file_stem};

pub(super) fn emit(api: &CheckedApi) -> serde_json::Result<Vec<File>> {
    let mut files = Vec::new();
    for kind in api.kinds() {
        files.push(file(
            path(kind.definition),
            &[kind.definition],
            api.kubernetes,
        )?);
    }

    // An environment's file has every XRD, and the CRDs that differ from the usual ones.
    for environment in &api.environments {
        let (name, definitions) = (environment.name, environment.kinds);
        let mut own = Vec::new();
        for (definition, usual) in definitions.iter().zip(api.kinds()) {
            if is_xrd(definition) || definition != usual.definition {
                own.push(definition);
            }
        }
        files.push(file(
            format!("environments/{name}.yaml"),
            &own,
            api.kubernetes,
        )?);
    }
    Ok(files)
}

pub(super) fn path(definition: &Definition) -> String {
    let folder = if is_xrd(definition) { "xrds" } else { "crds" };
    format!("{folder}/{}.yaml", file_stem(definition))
}

fn is_xrd(definition: &Definition) -> bool {
    definition.notes.composite.is_some()
}

fn file(
    path: String,
    definitions: &[&Definition],
    kubernetes: Kubernetes,
) -> serde_json::Result<File> {
    let yaml = stream(definitions, kubernetes)?;
    Ok(File::new(path, format!("# {NOTICE}\n{yaml}")))
}

/// The manifests of `definitions`, as a YAML stream.
pub(super) fn stream(
    definitions: &[&Definition],
    kubernetes: Kubernetes,
) -> serde_json::Result<String> {
    let mut documents = Vec::new();
    for &definition in definitions {
        let definition = installable(definition, kubernetes);
        documents.push(match Xrd::of(&definition) {
            Some(xrd) => document(xrd.api_version(), Xrd::KIND, xrd)?,
            None => document(Definition::API_VERSION, Definition::KIND, &definition)?,
        });
    }
    Ok(documents.join("---\n"))
}

/// `definition` without the fields that `kubectl apply` refuses on the oldest release.
fn installable(definition: &Definition, kubernetes: Kubernetes) -> Cow<'_, Definition> {
    let mut definition = Cow::Borrowed(definition);
    if !kubernetes.oldest().has(Feature::SelectableFieldsKnown) {
        for version in &mut definition.to_mut().spec.versions {
            version.selectable_fields.clear();
        }
    }
    definition
}

fn document(api_version: &str, kind: &str, body: impl Serialize) -> serde_json::Result<String> {
    let body = kindsmith_yaml::to_string(&body)?;
    Ok(format!("apiVersion: {api_version}\nkind: {kind}\n{body}"))
}
