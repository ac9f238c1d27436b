//! `docs/`: the Markdown reference, as an index and a page for each kind.

mod facts;
mod fields;
mod markdown;

use kindsmith::model::{Column, Definition, Scope, Strategy, Version};
use kindsmith_contract::words::{code, deprecation, summary};

use self::markdown::Page;
use super::score::{self, Row};
use crate::File;
use crate::checked::{CheckedApi, Kind, KindVersion, file_stem};

pub(super) const USE_CASES_PAGE: &str = "docs/use-cases.md";

pub(super) fn emit(api: &CheckedApi) -> serde_json::Result<Vec<File>> {
    let settings = api.settings.iter().map(|(name, root)| {
        let mut page = Page::new(name);
        page.text(root.notes.doc.as_deref().unwrap_or_default());
        page.text(&format!("[Editor schema](../jsonschema/{name}.json)"));
        fields::add(&mut page, 2, &kindsmith_contract::Version::of_schema(root));
        page.into_file(format!("docs/{name}.md"))
    });
    Ok(api
        .kinds
        .iter()
        .map(kind_page)
        .chain(settings)
        .chain(facts::use_cases(&api.contract))
        .chain([index(api)])
        .collect())
}

fn index(api: &CheckedApi) -> File {
    let mut page = Page::new("API reference");
    if !api.contract.use_cases.is_empty() {
        page.text("To go from a task to the fields that do it, see the [use cases](use-cases.md).");
    }
    for group in api
        .kinds
        .chunk_by(|a, b| a.definition.spec.group == b.definition.spec.group)
    {
        let row = |Kind {
                       definition,
                       versions,
                       ..
                   }: &Kind| {
            let versions: Vec<_> = versions
                .iter()
                .filter(|it| it.version.served)
                .map(|it| it.version.name.as_str())
                .collect();
            [
                format!(
                    "[{}]({}.md)",
                    definition.spec.names.kind,
                    file_stem(definition)
                ),
                versions.join(", "),
                summary(definition),
            ]
        };
        page.heading(2, &group[0].definition.spec.group);
        page.table(
            ["Kind", "Versions", "Summary"],
            &group.iter().map(row).collect::<Vec<_>>(),
        );
    }
    if !api.settings.is_empty() {
        let links = api
            .settings
            .iter()
            .map(|(name, _)| format!("- [{name}]({name}.md)"));
        page.heading(2, "Settings files");
        page.text(&links.collect::<Vec<_>>().join("\n"));
    }
    facts::add_environments(&mut page, &api.contract);
    page.into_file("docs/index.md".to_owned())
}

fn kind_page(
    Kind {
        definition,
        about,
        versions,
    }: &Kind,
) -> File {
    let mut versions: Vec<_> = versions.iter().collect();
    versions.sort_by_key(|it| !it.version.storage);
    let mut page = Page::new(&definition.spec.names.kind);
    page.text(
        versions
            .first()
            .and_then(|it| it.root.notes.doc.as_deref())
            .unwrap_or_default(),
    );
    page.table(
        [
            "Group",
            "Scope",
            "Plural",
            "Short names",
            "Categories",
            "Conversion",
        ],
        &[identity(definition)],
    );
    if definition.notes.composite.is_some() {
        page.text("This is a Crossplane composite resource, so it also has `spec.crossplane` and `status.conditions`.");
    }
    facts::add_promises(&mut page, about);
    page.heading(2, "Versions");
    let rows: Vec<_> = versions.iter().map(|it| version_row(it.version)).collect();
    page.table(
        [
            "Version",
            "Served",
            "Stored",
            "Subresources",
            "Field selectors",
            "Note",
        ],
        &rows,
    );
    for version in versions.into_iter().filter(|it| it.version.served) {
        add_version(&mut page, version);
    }
    page.into_file(format!("docs/{}.md", file_stem(definition)))
}

fn identity(definition: &Definition) -> [String; 6] {
    let (spec, names) = (&definition.spec, &definition.spec.names);
    let scope = if spec.scope == Some(Scope::Cluster) {
        "cluster"
    } else {
        "namespaced"
    };
    let conversion = match spec
        .conversion
        .as_ref()
        .and_then(|conversion| conversion.strategy.as_ref())
    {
        Some(Strategy::Webhook) => "by webhook",
        Some(_) => "none: fields that a version lacks are dropped",
        None => "",
    };
    [
        code(&spec.group),
        scope.into(),
        code(&names.plural),
        codes(&names.short_names),
        codes(&names.categories),
        conversion.into(),
    ]
}

fn version_row(version: &Version) -> [String; 6] {
    let name = if version.served {
        format!("[{0}](#{0})", version.name)
    } else {
        version.name.clone()
    };
    let status = version
        .has_status_subresource()
        .then(|| "status".to_owned());
    let scale = version
        .scale()
        .map(|scale| format!("scale, on {}", code(&scale.spec_replicas_path)));
    let subresources = status
        .into_iter()
        .chain(scale)
        .collect::<Vec<_>>()
        .join("; ");
    let selectors = codes(
        version
            .selectable_fields
            .iter()
            .map(|field| field.json_path.trim_start_matches('.')),
    );
    let note = version
        .deprecated
        .then(|| deprecation(version.deprecation_warning.as_deref().unwrap_or_default()));
    [
        name,
        yes_or_no(version.served),
        yes_or_no(version.storage),
        subresources,
        selectors,
        note.unwrap_or_default(),
    ]
}

fn add_version(page: &mut Page, it: &KindVersion) {
    page.heading(2, &it.version.name);
    page.text(&format!(
        "[Commented manifest to copy](../{}) · [Editor schema](../{})",
        it.example_path(),
        it.schema_path()
    ));
    page.heading(
        3,
        if it.examples.len() > 1 {
            "Examples"
        } else {
            "Example"
        },
    );
    for example in &it.examples {
        page.yaml(&example.text);
        page.text(
            &example
                .score
                .as_ref()
                .map(|_| format!("[As a Score file](../{})", example.score_path()))
                .unwrap_or_default(),
        );
    }
    if it.examples.is_empty() {
        page.yaml(
            &kindsmith_yaml::to_string(&super::sorted(it.starter.clone())).unwrap_or_default(),
        );
    }
    fields::add(page, 3, &kindsmith_contract::Version::of_schema(it.root));
    if !it.version.columns.is_empty() {
        page.heading(3, "Columns");
        page.table(
            ["Column", "Type", "Path", "Shown", "Description"],
            &it.version
                .columns
                .iter()
                .map(column_row)
                .collect::<Vec<_>>(),
        );
    }
    if it.version.notes.score {
        page.heading(3, "Score");
        page.table(
            ["Field", "In Score", "How"],
            &score::rows(it).iter().map(score_row).collect::<Vec<_>>(),
        );
    }
}

fn column_row(column: &Column) -> [String; 5] {
    let shown = if column.priority > 0 {
        "with `-o wide`"
    } else {
        ""
    };
    [
        column.name.clone(),
        column.ty.clone(),
        code(&column.json_path),
        shown.into(),
        column.description.clone(),
    ]
}

fn score_row(row: &Row) -> [String; 3] {
    let how = match (&row.function, row.not_expressible) {
        (Some(function), _) => format!("computed by {}", code(function)),
        (_, Some(reason)) => format!("not expressible: {reason}"),
        _ => "copied".to_owned(),
    };
    [
        code(&row.field),
        row.targets
            .iter()
            .map(|target| code(target))
            .collect::<Vec<_>>()
            .join("\n"),
        how,
    ]
}

fn codes(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    names
        .into_iter()
        .map(|name| code(name.as_ref()))
        .collect::<Vec<_>>()
        .join(", ")
}

fn yes_or_no(flag: bool) -> String {
    if flag { "yes" } else { "no" }.to_owned()
}
