//! `crds/`, `xrds/` and `environments/`: the definitions to install.

use kindsmith::model::{Definition, Xrd};
use serde::Serialize;

use super::NOTICE;
use crate::File;
use crate::checked::{CheckedApi, file_stem};

pub(super) fn emit(api: &CheckedApi) -> serde_json::Result<Vec<File>> {
    let mut files = Vec::new();
    for kind in api.kinds() {
        let definition = kind.definition;
        let folder = if is_xrd(definition) { "xrds" } else { "crds" };
        let path = format!("{folder}/{}.yaml", file_stem(definition));
        files.push(file(path, &[definition])?);
    }

    // An environment's file has every XRD, and the CRDs that differ from the usual ones.
    for (name, definitions) in api.environments {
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

fn is_xrd(definition: &Definition) -> bool {
    definition.notes.composite.is_some()
}

fn file(path: String, definitions: &[&Definition]) -> serde_json::Result<File> {
    let mut documents = Vec::new();
    for &definition in definitions {
        documents.push(match Xrd::of(definition) {
            Some(xrd) => document(Xrd::API_VERSION, Xrd::KIND, xrd)?,
            None => document(Definition::API_VERSION, Definition::KIND, definition)?,
        });
    }
    let yaml = documents.join("---\n");
    Ok(File::new(path, format!("# {NOTICE}\n{yaml}")))
}

fn document(api_version: &str, kind: &str, body: impl Serialize) -> serde_json::Result<String> {
    let body = kindsmith_yaml::to_string(&body)?;
    Ok(format!("apiVersion: {api_version}\nkind: {kind}\n{body}"))
}
