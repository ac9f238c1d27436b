//! `kindsmith import`: existing definitions become modules of the workspace's schema crate.

mod manifest;
mod profile;
mod rustfmt;
mod schema_crate;

use std::mem;

use kindsmith::diagnostic::{Code, Diagnostic, Focus, Path, Reason};
use kindsmith::model::{Definition, Node};
use kindsmith_console::{Error, Exit, Outcome, counted};
use kindsmith_import::{CoreTypes, Import, Options, Packaging};
use kindsmith_validate::definition;
use kindsmith_yaml::Document;

use self::schema_crate::SchemaCrate;
use crate::options::{self, Inputs, Output};

/// The keys of a definition's metadata that get a warning, since no attribute can express them.
const DROPPED_METADATA: [&str; 2] = ["finalizers", "ownerReferences"];

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,

    /// Use k8s-openapi's types in place of copies of Kubernetes' own, and list what that changes
    #[arg(long)]
    core_types: bool,

    /// What each kind becomes [default: crates if the API has over 1,000 fields, else modules]
    #[arg(long)]
    layout: Option<Layout>,

    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Layout {
    Modules,
    Crates,
}

/// A definition to import, with its document and what has been found in it.
struct Candidate {
    definition: Definition,
    document: Document,
    diagnostics: Vec<Diagnostic>,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let settings = options::settings()?;
    let mut report = args.output.report(&settings)?;
    let schema = SchemaCrate::find()?;
    let mut options = Options {
        taken_modules: schema.module_names()?,
        core_types: CoreTypes::Copied,
        packaging: args.layout.map(|layout| match layout {
            Layout::Modules => Packaging::Modules,
            Layout::Crates => Packaging::Crates,
        }),
    };
    if args.core_types {
        options.core_types = schema.manifest()?.core_types()?;
    }

    let mut candidates = Vec::new();
    let mut outcomes = Vec::new();
    for document in args.inputs.find(&settings)?.into_documents() {
        match document.and_then(|document| read(document, &schema)) {
            Ok(candidate) => candidates.push(candidate),
            Err(outcome) => outcomes.push(*outcome),
        }
    }

    let definitions: Vec<_> = candidates
        .iter_mut()
        .map(|candidate| mem::take(&mut candidate.definition))
        .collect();
    let import = kindsmith_import::import(&definitions, &options);
    let findings = match &import {
        Ok(import) => &import.findings,
        Err(findings) => findings,
    };
    for finding in findings {
        let candidate = &mut candidates[finding.definition];
        candidate.diagnostics.push(finding.diagnostic.clone());
    }
    for candidate in candidates {
        outcomes.push(Outcome::of(&candidate.document, candidate.diagnostics));
    }

    let has_failure = outcomes.iter().any(|outcome| report.fails_on(outcome));
    let summary = match import {
        Ok(import) if !has_failure && !definitions.is_empty() => {
            let written = schema.add(&import)?;
            // JSON and SARIF have no summary, and the list must not get lost with it.
            if !report.shows_summary()
                && let Some(changes) = &import.core_types
            {
                eprint!("{changes}");
            }
            summary(&import, definitions.len(), &written)
        }
        _ => "Nothing was imported.".to_owned(),
    };

    for outcome in outcomes {
        report.add(outcome)?;
    }
    report.finish_with(&summary)
}

/// The definition in `document`, or the outcome that says why there is none to import.
fn read(document: Document, schema: &SchemaCrate) -> Result<Candidate, Box<Outcome>> {
    if !definition::is_definition(&document.value) {
        return Err(Outcome::skipped(&document).into());
    }
    let mut diagnostics = definition::lint(&document.value);
    let is_valid = !diagnostics.iter().any(Diagnostic::is_error);
    let mut definition = match definition::parse(&document.value) {
        Ok(definition) if is_valid => definition,
        _ => return Err(Outcome::of(&document, diagnostics).into()),
    };

    // The importer checks the definition again, but cannot see what reading it has dropped.
    diagnostics.retain(|found| found.reason == Reason::UnknownField);
    for key in DROPPED_METADATA {
        if !document.value["metadata"][key].is_null() {
            diagnostics.push(dropped_metadata(key));
        }
    }
    if let Some(file) = schema.file_that_declares(&definition) {
        diagnostics.push(already_declared(&definition.spec.names.kind, file));
    }

    for (position, version) in definition.spec.versions.iter_mut().enumerate() {
        let version_path = Path::from(["spec", "versions"]).join(position);
        let path = version_path.join("schema").join("openAPIV3Schema");
        if let Some(root) = &mut version.schema {
            order_as_written(root, &path, &document);
        }
    }
    Ok(Candidate {
        definition,
        document,
        diagnostics,
    })
}

fn dropped_metadata(key: &str) -> Diagnostic {
    Diagnostic::new(Code::NotCarried, "not carried: this belongs to one cluster")
        .at(["metadata", key].into())
        .focus(Focus::Key)
}

fn already_declared(kind: &str, file: &std::path::Path) -> Diagnostic {
    let message = format!("{kind} is declared already, in {}", file.display());
    let hint = "leave this file out with `--exclude`, or remove that module and its lines in \
                lib.rs and, if it is a crate, in schema/Cargo.toml";
    Diagnostic::error(Reason::Declaration, message)
        .at(["spec", "names", "kind"].into())
        .hint(hint.to_owned())
}

/// Puts the fields back in the order of the file, since reading sorts them by name.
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
    let changes = import.core_types.as_ref().map(ToString::to_string);
    format!(
        "{}\n{}Imported {} in {}. Next, run `cargo xtask generate`.",
        written.join("\n"),
        changes.unwrap_or_default(),
        counted(kinds, "kind"),
        counted(import.resources.len(), "version"),
    )
}
