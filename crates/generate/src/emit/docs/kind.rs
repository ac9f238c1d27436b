//! The page of one kind.

use kindsmith::model::{Column, Definition, Scope, Strategy, Version};
use kindsmith_contract::words::{code, deprecation};

use super::markdown::Page;
use super::{facts, fields, gates};
use crate::File;
use crate::checked::{CheckedApi, Kind, KindVersion, file_stem};
use crate::emit::{score, sorted};

const IDENTITY_HEADINGS: [&str; 6] = [
    "Group",
    "Scope",
    "Plural",
    "Short names",
    "Categories",
    "Conversion",
];

const VERSION_HEADINGS: [&str; 6] = [
    "Version",
    "Served",
    "Stored",
    "Subresources",
    "Field selectors",
    "Note",
];

pub(super) fn page(api: &CheckedApi, kind: &Kind) -> serde_json::Result<File> {
    let definition = kind.definition;
    // The stored version comes first, and describes the kind.
    let mut versions: Vec<_> = kind.versions.iter().collect();
    versions.sort_by_key(|checked| !checked.version.storage);

    let mut page = Page::new(&definition.spec.names.kind);
    if let Some(stored) = versions.first() {
        page.text(stored.root.notes.doc.as_deref().unwrap_or_default());
    }
    page.table(IDENTITY_HEADINGS, [identity_row(definition)]);
    if let Some(composite) = &definition.notes.composite {
        let added = match composite.legacy {
            Some(_) => "fields such as `spec.compositionRef`",
            None => "`spec.crossplane`",
        };
        page.text(&format!(
            "This is a Crossplane composite resource, so it also has {added} and \
             `status.conditions`."
        ));
    }
    if let Some(claim) = definition.claim() {
        let kind = claim.spec.names.kind;
        page.text(&format!(
            "In a namespace, claim one with the kind `{kind}`, which has the same fields."
        ));
    }
    facts::add_promises(&mut page, &kind.about);

    page.heading(2, "Versions");
    let rows = versions.iter().map(|checked| version_row(checked.version));
    page.table(VERSION_HEADINGS, rows);
    for checked in versions.iter().filter(|checked| checked.version.served) {
        add_version(&mut page, api, checked)?;
    }
    Ok(page.into_file(format!("docs/{}.md", file_stem(definition))))
}

fn identity_row(definition: &Definition) -> [String; 6] {
    let spec = &definition.spec;
    let scope = match spec.scope {
        Some(Scope::Cluster) => "cluster",
        _ => "namespaced",
    };
    let strategy = (spec.conversion.as_ref()).and_then(|conversion| conversion.strategy.as_ref());
    let conversion = match strategy {
        Some(Strategy::Webhook) => "by webhook",
        Some(_) => "none: fields that a version lacks are dropped",
        None => "",
    };
    [
        code(&spec.group),
        scope.to_owned(),
        code(&spec.names.plural),
        codes(&spec.names.short_names, ", "),
        codes(&spec.names.categories, ", "),
        conversion.to_owned(),
    ]
}

fn version_row(version: &Version) -> [String; 6] {
    let name = if version.served {
        format!("[{0}](#{0})", version.name)
    } else {
        version.name.clone()
    };

    let mut subresources = Vec::new();
    if version.has_status_subresource() {
        subresources.push("status".to_owned());
    }
    if let Some(scale) = version.scale() {
        subresources.push(format!("scale, on {}", code(&scale.spec_replicas_path)));
    }

    let selectors = version.selectable_fields.iter();
    let selectors = selectors.map(|field| field.json_path.trim_start_matches('.'));
    let note = if version.deprecated {
        deprecation(version.deprecation_warning.as_deref().unwrap_or_default())
    } else {
        String::new()
    };
    let yes_or_no = |flag| if flag { "yes" } else { "no" };
    [
        name,
        yes_or_no(version.served).to_owned(),
        yes_or_no(version.storage).to_owned(),
        subresources.join("; "),
        codes(selectors, ", "),
        note,
    ]
}

fn add_version(page: &mut Page, api: &CheckedApi, checked: &KindVersion) -> serde_json::Result<()> {
    let version = checked.version;
    page.heading(2, &version.name);
    page.text(&format!(
        "[Commented manifest to copy](../{}) · [Editor schema](../{})",
        checked.example_path(),
        checked.schema_path()
    ));
    add_examples(page, checked)?;
    fields::add(page, 3, gates::marked_schema(api, checked));

    if !version.columns.is_empty() {
        page.heading(3, "Columns");
        let headings = ["Column", "Type", "Path", "Shown", "Description"];
        page.table(headings, version.columns.iter().map(column_row));
    }
    if version.notes.score {
        page.heading(3, "Score");
        let rows = score::rows(checked);
        page.table(["Field", "In Score", "How"], rows.iter().map(score_row));
    }
    if let Some(provided) = &version.notes.provides {
        let outputs = score::provisioners::outputs(checked, provided);
        page.heading(3, "As a Score resource");
        page.text(&format!(
            "[Its provisioner](../{}) makes one for each resource of the type {}, with `params` as \
             the spec. The outputs are {}.",
            score::provisioners::path(checked),
            code(&provided.resource_type),
            codes(outputs.iter().map(|(key, _)| key), ", "),
        ));
    }
    Ok(())
}

fn add_examples(page: &mut Page, checked: &KindVersion) -> serde_json::Result<()> {
    let heading = match checked.examples.len() {
        0 | 1 => "Example",
        _ => "Examples",
    };
    page.heading(3, heading);
    for example in &checked.examples {
        page.yaml(&example.text);
        if example.score.is_some() {
            page.text(&format!("[As a Score file](../{})", example.score_path()));
        }
    }
    if checked.examples.is_empty() {
        page.yaml(&kindsmith_yaml::to_string(&sorted(
            checked.starter.clone(),
        ))?);
    }
    Ok(())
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
        shown.to_owned(),
        column.description.clone(),
    ]
}

fn score_row(row: &score::Row) -> [String; 3] {
    let how = match (&row.function, row.not_expressible) {
        (Some(function), _) => match &row.back {
            Some(back) => format!("computed by {}, and read by {}", code(function), code(back)),
            None => format!("computed by {}", code(function)),
        },
        (None, Some(reason)) => format!("not expressible: {reason}"),
        (None, None) => "copied".to_owned(),
    };
    [code(&row.field), codes(row.targets.iter(), "\n"), how]
}

/// Each of `names` as a code span.
fn codes(names: impl IntoIterator<Item = impl AsRef<str>>, separator: &str) -> String {
    let spans: Vec<_> = names.into_iter().map(|name| code(name.as_ref())).collect();
    spans.join(separator)
}
