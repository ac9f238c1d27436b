//! `docs/`: the Markdown reference, as an index and a page for each kind.

mod escape;
mod facts;
mod fields;
mod gates;
mod kind;
mod markdown;

use kindsmith::model::Node;
use kindsmith_contract::words::summary;

use self::markdown::Page;
use crate::File;
use crate::checked::{CheckedApi, Kind, file_stem};

pub(super) const USE_CASES_PAGE: &str = "docs/use-cases.md";

pub(super) fn emit(api: &CheckedApi) -> serde_json::Result<Vec<File>> {
    let mut files = vec![index(api)];
    for kind in &api.kinds {
        files.push(kind::page(api, kind)?);
    }
    for settings in &api.settings {
        files.push(settings_page(settings.name, settings.root));
    }
    files.extend(facts::use_cases(&api.contract));
    Ok(files)
}

fn index(api: &CheckedApi) -> File {
    let mut page = Page::new("API reference");
    if !api.contract.use_cases.is_empty() {
        page.text("To go from a task to the fields that do it, see the [use cases](use-cases.md).");
    }

    let in_one_group = |a: &Kind, b: &Kind| a.definition.spec.group == b.definition.spec.group;
    for kinds in api.kinds.chunk_by(in_one_group) {
        page.heading(2, &kinds[0].definition.spec.group);
        page.table(["Kind", "Versions", "Summary"], kinds.iter().map(index_row));
    }

    if !api.settings.is_empty() {
        let links: Vec<_> = (api.settings.iter())
            .map(|settings| format!("- [{0}]({0}.md)", settings.name))
            .collect();
        page.heading(2, "Settings files");
        page.text(&links.join("\n"));
    }
    facts::add_environments(&mut page, &api.contract);
    page.into_file("docs/index.md".to_owned())
}

fn index_row(kind: &Kind) -> [String; 3] {
    let definition = kind.definition;
    let name = &definition.spec.names.kind;
    let served: Vec<_> = (definition.spec.versions.iter())
        .filter(|version| version.served)
        .map(|version| version.name.as_str())
        .collect();
    [
        format!("[{name}]({}.md)", file_stem(definition)),
        served.join(", "),
        summary(definition),
    ]
}

fn settings_page(name: &str, root: &Node) -> File {
    let mut page = Page::new(name);
    page.text(root.notes.doc.as_deref().unwrap_or_default());
    page.text(&format!("[Editor schema](../jsonschema/{name}.json)"));
    fields::add(&mut page, 2, root.clone());
    page.into_file(format!("docs/{name}.md"))
}
