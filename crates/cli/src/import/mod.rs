//! `kindsmith import`: existing definitions become modules of the workspace's schema crate.

mod rustfmt;
mod schema_crate;

use kindsmith::diagnostic::{Code, Diagnostic, Focus, Path, Reason};
use kindsmith::model::{Definition, Node};
use kindsmith_console::{Error, Exit, Outcome, counted};
use kindsmith_import::Import;
use kindsmith_validate::definition;
use kindsmith_yaml::Document;

use self::schema_crate::SchemaCrate;
use crate::options::{self, Inputs, Output};

/// What a definition's metadata may hold that no attribute says. The rest is the server's own.
const UNSAID_METADATA: [&str; 2] = ["finalizers", "ownerReferences"];

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,

    #[command(flatten)]
    output: Output,
}

/// A definition's document, and what there is to say about it.
struct Source {
    document: Document,
    diagnostics: Vec<Diagnostic>,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let settings = options::settings()?;
    let mut report = args.output.report(&settings)?;
    let schema = SchemaCrate::find()?;
    let (mut sources, mut definitions, mut outcomes) = (Vec::new(), Vec::new(), Vec::new());
    for document in kindsmith_console::documents(args.inputs.find(&settings)?) {
        match document.and_then(|document| read(document, &schema)) {
            Ok((source, definition)) => {
                sources.push(source);
                definitions.push(definition);
            }
            Err(outcome) => outcomes.push(*outcome),
        }
    }
    let import = kindsmith_import::import(&definitions, &schema.module_names()?);
    for finding in import
        .as_ref()
        .map_or_else(|findings| findings, |import| &import.findings)
    {
        sources[finding.definition]
            .diagnostics
            .push(finding.diagnostic.clone());
    }
    outcomes.extend(
        sources
            .into_iter()
            .map(|it| Outcome::of(&it.document, it.diagnostics)),
    );

    let may_write =
        !definitions.is_empty() && outcomes.iter().all(|outcome| !report.fails_on(outcome));
    let summary = match import {
        Ok(import) if may_write => summary(&import, definitions.len(), &schema.add(&import)?),
        _ => "Nothing was imported.".to_owned(),
    };
    outcomes
        .into_iter()
        .try_for_each(|outcome| report.add(outcome))?;
    report.finish_with(&summary)
}

/// The definition in `document`, or else all that there is to say about it.
fn read(document: Document, schema: &SchemaCrate) -> Result<(Source, Definition), Box<Outcome>> {
    if !definition::is_definition(&document.value) {
        return Err(Outcome::skipped(&document).into());
    }
    let mut diagnostics = definition::lint(&document.value);
    let (false, Ok(mut definition)) = (
        diagnostics.iter().any(Diagnostic::is_error),
        definition::read(&document.value),
    ) else {
        return Err(Outcome::of(&document, diagnostics).into());
    };
    // The importer checks the definition again, but cannot see what reading it has dropped.
    diagnostics.retain(|found| found.reason == Reason::UnknownField);
    for key in UNSAID_METADATA
        .into_iter()
        .filter(|key| !document.value["metadata"][key].is_null())
    {
        let warning = Diagnostic::new(Code::NotCarried, "not carried: this belongs to one cluster");
        diagnostics.push(warning.at(["metadata", key].into()).focus(Focus::Key));
    }
    if let Some(file) = schema.file_that_declares(&definition) {
        let message = format!(
            "{} is declared already, in {}",
            definition.spec.names.kind,
            file.display()
        );
        let hint =
            "leave this file out with `--exclude`, or remove that module and its lines in lib.rs";
        diagnostics.push(
            Diagnostic::error(Reason::Declaration, message)
                .at(["spec", "names", "kind"].into())
                .hint(hint.to_owned()),
        );
    }
    for (position, version) in definition.spec.versions.iter_mut().enumerate() {
        let path = Path::from(["spec", "versions"])
            .join(position)
            .join("schema")
            .join("openAPIV3Schema");
        version
            .schema
            .iter_mut()
            .for_each(|root| order_as_written(root, &path, &document));
    }
    Ok((
        Source {
            document,
            diagnostics,
        },
        definition,
    ))
}

/// Reading sorts the fields by name, but their author's order says more.
fn order_as_written(node: &mut Node, path: &Path, document: &Document) {
    let of_field = |name: &str| path.join("properties").join(name);
    node.properties
        .sort_by_cached_key(|name, _| document.location(&of_field(name), &Focus::Key));
    for (name, field) in &mut node.properties {
        order_as_written(field, &of_field(name), document);
    }
    let keyword = if node.item().is_some() {
        "items"
    } else {
        "additionalProperties"
    };
    if let Some(element) = node.element_mut() {
        order_as_written(element, &path.join(keyword), document);
    }
}

fn summary(import: &Import, kinds: usize, written: &[String]) -> String {
    format!(
        "{}\nImported {} in {}. Next, run `cargo xtask generate`.",
        written.join("\n"),
        counted(kinds, "kind"),
        counted(import.resources.len(), "version"),
    )
}
