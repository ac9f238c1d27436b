//! `crds/`, `xrds/` and `environments/`: the definitions to install.

use kindsmith::model::{Definition, Xrd};
use serde::Serialize;

use super::notice;
use crate::catalog::{Catalog, file_stem};
use crate::sync::File;

pub(super) fn emit(catalog: &Catalog) -> serde_json::Result<Vec<File>> {
    let kinds = catalog.kinds.iter().map(|kind| {
        let folder = if is_xrd(kind.definition) {
            "xrds"
        } else {
            "crds"
        };
        file(
            format!("{folder}/{}.yaml", file_stem(kind.definition)),
            [kind.definition],
        )
    });
    let environments = catalog.environments.iter().map(|(name, narrowed)| {
        let own = narrowed
            .iter()
            .zip(&catalog.kinds)
            .filter(|&(here, usual)| is_xrd(here) || here != usual.definition);
        file(
            format!("environments/{name}.yaml"),
            own.map(|(here, _)| here),
        )
    });
    kinds.chain(environments).collect()
}

fn is_xrd(definition: &Definition) -> bool {
    definition.notes.composite.is_some()
}

fn file<'a>(
    path: String,
    definitions: impl IntoIterator<Item = &'a Definition>,
) -> serde_json::Result<File> {
    let documents = definitions
        .into_iter()
        .map(|definition| match Xrd::of(definition) {
            Some(xrd) => document(Xrd::API_VERSION, Xrd::KIND, xrd),
            None => document(Definition::API_VERSION, Definition::KIND, definition),
        });
    Ok(File::new(
        path,
        format!(
            "# {}\n{}",
            notice(),
            documents.collect::<Result<Vec<_>, _>>()?.join("---\n")
        ),
    ))
}

fn document(api_version: &str, kind: &str, body: impl Serialize) -> serde_json::Result<String> {
    Ok(format!(
        "apiVersion: {api_version}\nkind: {kind}\n{}",
        kindsmith_yaml::to_string(&body)?
    ))
}
