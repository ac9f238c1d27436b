//! `crds/`: a CustomResourceDefinition for each kind.

use kindsmith::model::Definition;
use serde::Serialize;

use super::yaml_file;
use crate::catalog::{Catalog, file_stem};
use crate::sync::File;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Crd<'a> {
    api_version: &'static str,
    kind: &'static str,
    #[serde(flatten)]
    definition: &'a Definition,
}

pub(super) fn emit(catalog: &Catalog) -> serde_json::Result<Vec<File>> {
    let file = |definition| {
        let crd = Crd {
            api_version: "apiextensions.k8s.io/v1",
            kind: "CustomResourceDefinition",
            definition,
        };
        yaml_file(format!("crds/{}.yaml", file_stem(definition)), &crd)
    };
    catalog
        .kinds
        .iter()
        .map(|kind| file(kind.definition))
        .collect()
}
