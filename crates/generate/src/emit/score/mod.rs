//! `score/`: each mapped kind's mapping as data, its examples as Score files, and provisioners.

pub(super) mod provisioners;

use kindsmith::score::{Mapped, Mapping, mapped_fields};
use serde::Serialize;
use serde_json::json;

use super::{json_file, yaml_file};
use crate::File;
use crate::checked::{CheckedApi, KindVersion};

pub(super) fn emit(api: &CheckedApi) -> serde_json::Result<Vec<File>> {
    let mut files = provisioners::emit(api)?;
    for version in api.served() {
        if !version.version.notes.score {
            continue;
        }
        let mapping = json!({
            "apiVersion": version.api_version(),
            "kind": version.kind(),
            "fields": rows(version),
        });
        let path = format!("score/{}.mapping.json", version.file_stem());
        files.push(json_file(path, mapping));

        for example in &version.examples {
            if let Some(document) = &example.score {
                files.push(yaml_file(example.score_path(), document)?);
            }
        }
    }
    Ok(files)
}

/// Where one field goes in a Score file.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Row<'a> {
    pub(super) field: String,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub(super) targets: &'a [&'static str],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) function: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) back: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) not_expressible: Option<&'a str>,
}

pub(super) fn rows<'a>(version: &KindVersion<'a>) -> Vec<Row<'a>> {
    let mut rows = vec![Row {
        field: "metadata.name".to_owned(),
        targets: &["metadata.name"],
        ..Row::default()
    }];
    for Mapped { path, node, .. } in mapped_fields(version.root) {
        let mut row = Row {
            field: path.join("."),
            ..Row::default()
        };
        match &node.notes.score {
            Some(Mapping::Copied { targets, .. }) => row.targets = targets,
            Some(Mapping::Computed {
                targets,
                function,
                inverse,
                ..
            }) => {
                row.targets = targets;
                row.function = Some(function.to_string());
                row.back = inverse.as_ref().map(ToString::to_string);
            }
            Some(Mapping::NotExpressible { reason, .. }) => row.not_expressible = Some(reason),
            _ => {}
        }
        rows.push(row);
    }
    rows
}
