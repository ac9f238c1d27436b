//! `contract.json`, its JSON Schema, and `llms.txt`, which points a coding agent to them.

use kindsmith_contract::Contract;
use serde::Serialize;

use super::docs::USE_CASES_PAGE;
use super::{editor, notice};
use crate::catalog::{Catalog, file_stem};
use crate::sync::File;

const SCHEMA: &str = "contract.schema.json";

#[derive(Serialize)]
struct ContractFile<'a> {
    #[serde(rename = "$schema")]
    schema: &'a str,
    #[serde(rename = "$comment")]
    comment: String,
    #[serde(flatten)]
    contract: &'a Contract,
}

pub(super) fn emit(catalog: &Catalog) -> serde_json::Result<Vec<File>> {
    let contract = ContractFile {
        schema: SCHEMA,
        comment: notice(),
        contract: &catalog.contract,
    };
    let root = kindsmith::schema_of::<Contract>()
        .map_err(|errors| serde::ser::Error::custom(&errors[0]))?;
    Ok(vec![
        File::new(
            "contract.json",
            serde_json::to_string_pretty(&contract)? + "\n",
        ),
        editor::open_schema(SCHEMA, root),
        File::new("llms.txt", entry_point(catalog)),
    ])
}

fn entry_point(catalog: &Catalog) -> String {
    let kinds = catalog.kinds.iter().map(|kind| {
        let (about, page) = (&kind.about, file_stem(kind.definition));
        format!(
            "- [{}](docs/{page}.md): {} (`{}`)\n",
            about.kind, about.summary, about.group
        )
    });
    let tasks: String = catalog
        .contract
        .use_cases
        .iter()
        .map(|it| format!("- [{}]({USE_CASES_PAGE})\n", it.task))
        .collect();
    let environments: String = catalog
        .environments
        .iter()
        .map(|(name, _)| format!("- [{name}](environments/{name}.yaml)\n"))
        .collect();
    let section = |title: &str, lines: String| {
        if lines.is_empty() {
            lines
        } else {
            format!("\n## {title}\n\n{lines}")
        }
    };
    format!(
        "# Platform API\n\n\
         > The Kubernetes kinds of this platform. `contract.json` holds all there is to know about them.\n\n\
         Ask it with `kindsmith explain`, `kindsmith explain KIND[.field]` or `kindsmith explain --search WORDS`.\n\
         Check a manifest with `kindsmith validate --crd DEFINITIONS FILE`, which needs no cluster.\n\n\
         {}\n\n\
         ## Contract\n\n\
         - [contract.json](contract.json): every kind's summary, fields, values, rules, examples, outputs and reasons\n\
         - [{SCHEMA}]({SCHEMA}): the format of that file\n\
         - [jsonschema/all.json](jsonschema/all.json): a JSON Schema for manifests\n{}{}{}",
        notice(),
        section("Kinds", kinds.collect()),
        section("Use cases", tasks),
        section("Environments", environments),
    )
}
