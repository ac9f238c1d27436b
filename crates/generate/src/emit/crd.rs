//! `crds/`, `xrds/` and `environments/`: the definitions to install.

use kindsmith::model::{Definition, Xrd};
use serde::Serialize;

use super::NOTICE;
use crate::File;
use crate::checked::{CheckedApi, file_stem};

pub(super) fn emit(api: &CheckedApi) -> serde_json::Result<Vec<File>> {
    let mut files = Vec::new();
    for kind in api.kinds() {
        files.push(file(path(kind.definition), &[kind.definition])?);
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
        files.push(file(format!("environments/{name}.yaml"), &own)?);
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

fn file(path: String, definitions: &[&Definition]) -> serde_json::Result<File> {
    let yaml = stream(definitions)?;
    Ok(File::new(path, format!("# {NOTICE}\n{yaml}")))
}

/// The manifests of `definitions`, as a YAML stream.
pub(super) fn stream(definitions: &[&Definition]) -> serde_json::Result<String> {
    let mut documents = Vec::new();
    for &definition in definitions {
        documents.push(match Xrd::of(definition) {
            Some(xrd) => document(xrd.api_version(), Xrd::KIND, xrd)?,
            None => document(Definition::API_VERSION, Definition::KIND, definition)?,
        });
    }
    Ok(documents.join("---\n"))
}

fn document(api_version: &str, kind: &str, body: impl Serialize) -> serde_json::Result<String> {
    let body = kindsmith_yaml::to_string(&body)?;
    Ok(format!("apiVersion: {api_version}\nkind: {kind}\n{body}"))
}
