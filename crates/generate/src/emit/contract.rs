//! `contract.json`, its JSON Schema, and `llms.txt`, which points a coding agent to them.

use kindsmith_contract::Contract;
use serde::Serialize;

use super::docs::USE_CASES_PAGE;
use super::{NOTICE, editor};
use crate::File;
use crate::checked::{CheckedApi, file_stem};

const SCHEMA: &str = "contract.schema.json";

#[derive(Serialize)]
struct ContractFile<'a> {
    #[serde(rename = "$schema")]
    schema: &'a str,
    #[serde(rename = "$comment")]
    comment: &'a str,
    #[serde(flatten)]
    contract: &'a Contract,
}

pub(super) fn emit(api: &CheckedApi) -> serde_json::Result<Vec<File>> {
    let contract = ContractFile {
        schema: SCHEMA,
        comment: NOTICE,
        contract: &api.contract,
    };
    let root = kindsmith::schema_of::<Contract>()
        .map_err(|errors| serde::ser::Error::custom(&errors[0]))?;
    Ok(vec![
        File::new(
            "contract.json",
            serde_json::to_string_pretty(&contract)? + "\n",
        ),
        editor::open_schema(SCHEMA, root),
        File::new("llms.txt", llms_txt(api)),
    ])
}

fn llms_txt(api: &CheckedApi) -> String {
    let mut text = format!(
        "# Platform API\n\n\
         > The Kubernetes kinds of this platform. \
         `contract.json` holds all there is to know about them.\n\n\
         Ask it with `kindsmith explain`, `kindsmith explain KIND[.field]` \
         or `kindsmith explain --search WORDS`.\n\
         Check a manifest with `kindsmith validate --crd DEFINITIONS FILE`, \
         which needs no cluster.\n\n\
         {NOTICE}\n\n\
         ## Contract\n\n\
         - [contract.json](contract.json): \
         every kind's summary, fields, values, rules, examples, outputs and reasons\n\
         - [{SCHEMA}]({SCHEMA}): the format of that file\n\
         - [jsonschema/all.json](jsonschema/all.json): a JSON Schema for manifests\n"
    );

    let kinds = api.kinds().map(|kind| {
        let about = &kind.about;
        let link = format!("[{}](docs/{}.md)", about.kind, file_stem(kind.definition));
        format!("{link}: {} (`{}`)", about.summary, about.group)
    });
    text += &section("Kinds", kinds);

    let use_cases = api.contract.use_cases.iter();
    let links = use_cases.map(|use_case| format!("[{}]({USE_CASES_PAGE})", use_case.task));
    text += &section("Use cases", links);

    let environments = api.environments.iter();
    let links =
        environments.map(|environment| format!("[{0}](environments/{0}.yaml)", environment.name));
    text += &section("Environments", links);
    text
}

/// A heading and a list, or nothing if there are no items.
fn section(title: &str, items: impl Iterator<Item = String>) -> String {
    let list: String = items.map(|item| format!("- {item}\n")).collect();
    if list.is_empty() {
        return list;
    }
    format!("\n## {title}\n\n{list}")
}
