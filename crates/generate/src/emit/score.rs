//! `score/`: each mapped kind's mapping as data, and its examples as Score files.

use kindsmith::score::{Mapped, Mapping, mapped_fields};
use serde::Serialize;
use serde_json::json;

use super::{json_file, yaml_file};
use crate::catalog::{Catalog, KindVersion};
use crate::sync::File;

pub(super) fn emit(catalog: &Catalog) -> serde_json::Result<Vec<File>> {
    let mut files = Vec::new();
    for version in catalog.served().filter(|it| it.version.notes.score) {
        let mapping = json!({ "apiVersion": version.api_version(), "kind": version.kind(), "fields": rows(version) });
        files.push(json_file(
            format!("score/{}.mapping.json", version.file_stem()),
            mapping,
        ));
        for example in &version.examples {
            let Some(document) = &example.score else {
                continue;
            };
            files.push(yaml_file(example.score_path(), document)?);
        }
    }
    Ok(files)
}

/// Where one field goes.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Row<'a> {
    pub(super) field: String,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub(super) targets: &'a [&'static str],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) function: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) not_expressible: Option<&'a str>,
}

pub(super) fn rows<'a>(version: &KindVersion<'a>) -> Vec<Row<'a>> {
    let name = Row {
        field: "metadata.name".to_owned(),
        targets: &["metadata.name"],
        ..Row::default()
    };
    let fields = mapped_fields(version.root)
        .into_iter()
        .map(|Mapped { path, node, .. }| {
            let row = Row {
                field: path.join("."),
                ..Row::default()
            };
            match &node.notes.score {
                Some(Mapping::Copied { targets, .. }) => Row { targets, ..row },
                Some(Mapping::Computed {
                    targets, function, ..
                }) => Row {
                    targets,
                    function: Some(function.to_string()),
                    ..row
                },
                Some(Mapping::NotExpressible { reason, .. }) => Row {
                    not_expressible: Some(reason),
                    ..row
                },
                _ => row,
            }
        });
    [name].into_iter().chain(fields).collect()
}
