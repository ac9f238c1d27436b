//! `kindsmith compat`: what a change to definitions breaks.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kindsmith::diagnostic::{Diagnostic, Reason, Severity};
use kindsmith::model::Definition;
use kindsmith_console::{Error, Excludes, Exit, Input, Outcome, Report, documents, find, find_at};
use kindsmith_validate::compat::{self, ACKNOWLEDGEMENTS_FILE, Acknowledgements, KindChanges};
use kindsmith_validate::{Catalog, Lookup, definition};
use kindsmith_yaml::{Document, Source};

use crate::options::Output;

#[derive(clap::Args)]
#[command(
    override_usage = "kindsmith compat [OPTIONS] <OLD> <NEW>\n       kindsmith compat [OPTIONS] --against <GIT_REF> <PATH>..."
)]
pub(crate) struct Args {
    /// The old and the new definitions, each a file or a directory; with --against, the new ones
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Compare with the same paths at this Git revision
    #[arg(long, value_name = "GIT_REF")]
    against: Option<String>,

    /// List which of these manifests would be refused, or lose a field
    #[arg(long, value_name = "PATH")]
    objects: Vec<PathBuf>,

    /// The breaking changes that are meant [default: acknowledged-changes.yaml, if there is one]
    #[arg(long, value_name = "FILE")]
    acknowledged: Option<PathBuf>,

    #[command(flatten)]
    output: Output,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let (old, new) = args.sides()?;
    let (source, content) = acknowledgement_file(args.acknowledged.as_deref())?;
    let in_that_file =
        |found| Outcome::new(source.file().clone(), found).with_source(source.clone());
    let mut faults = Vec::new();
    let (old, new) = (Side::read(old, &mut faults), Side::read(new, &mut faults));
    let acknowledgements = Acknowledgements::read(source.file(), content)
        .map_err(|refusal| faults.push(in_that_file(refusal.errors().to_vec())))
        .unwrap_or_default();
    let mut report = args.output.report();
    // A definition that cannot be read would look like one that was removed.
    if !faults.is_empty() {
        faults.into_iter().try_for_each(|fault| report.add(fault))?;
        return report.finish_with("nothing was compared");
    }
    if old.definitions.is_empty() && new.definitions.is_empty() {
        return Err(Error::new("nothing to compare: found no definition on either side"));
    }

    let mut kinds = compat::compare(&old.definitions, &new.definitions);
    let stale = acknowledgements.apply(kinds.iter_mut().flat_map(|kind| &mut kind.changes));
    kinds
        .iter()
        .filter_map(|kind| outcome(kind, &old, &new))
        .try_for_each(|outcome| report.add(outcome))?;
    if !stale.is_empty() {
        report.add(in_that_file(stale))?;
    }
    let summary = compat::summary(kinds.iter().flat_map(|kind| &kind.changes));
    let objects = try_objects(&args.objects, old, new, &mut report)?;
    report.finish_with(&(summary + &objects))
}

impl Args {
    fn sides(&self) -> Result<(Vec<Input>, Vec<Input>), Error> {
        let all = Excludes::default();
        match (&self.against, &self.paths[..]) {
            (Some(revision), paths) => Ok((find_at(revision, paths, &all)?, find(paths, &all))),
            (None, [_, _]) => Ok((find(&self.paths[..1], &all), find(&self.paths[1..], &all))),
            (None, _) => Err(Error::new("give two paths, OLD and NEW, or --against GIT_REF")),
        }
    }
}

/// The acknowledgement file, which is empty if the usual one does not exist.
fn acknowledgement_file(given: Option<&Path>) -> Result<(Arc<Source>, Vec<u8>), Error> {
    let path = given.unwrap_or(Path::new(ACKNOWLEDGEMENTS_FILE));
    let file = path.display().to_string();
    let content = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound && given.is_none() => Vec::new(),
        content => {
            content.map_err(|error| Error::new(format_args!("cannot read {file}: {error}")))?
        }
    };
    Ok((Arc::new(Source::new(file, String::from_utf8_lossy(&content))), content))
}

/// The old or the new definitions, each with its document.
#[derive(Default)]
struct Side {
    definitions: Vec<Definition>,
    documents: Vec<Document>,
}

impl Side {
    fn read(inputs: Vec<Input>, faults: &mut Vec<Outcome>) -> Self {
        let mut side = Self::default();
        for document in documents(inputs) {
            match document {
                Ok(document) if !definition::is_definition(&document.value) => {}
                Ok(document) => match definition::read(&document.value) {
                    Ok(_) if !document.diagnostics.is_empty() => {
                        faults.push(Outcome::of(&document, []))
                    }
                    Ok(definition) => {
                        side.definitions.push(definition);
                        side.documents.push(document);
                    }
                    Err(fault) => faults.push(Outcome::of(&document, [*fault])),
                },
                Err(fault) => faults.push(*fault),
            }
        }
        side
    }

    fn into_catalog(self) -> Catalog {
        let mut catalog = Catalog::default();
        self.definitions.into_iter().for_each(|definition| _ = catalog.insert(definition));
        catalog
    }
}

/// A kind's changes at their lines of the new definition, or of the old one if it is gone.
fn outcome(kind: &KindChanges, old: &Side, new: &Side) -> Option<Outcome> {
    let document =
        kind.new.map(|it| &new.documents[it]).or(kind.old.map(|it| &old.documents[it]))?;
    let diagnostics =
        kind.changes.iter().map(|change| document.locate(change.diagnostic())).collect();
    let outcome = Outcome::new(document.source().file().clone(), diagnostics)
        .with_source(document.source().clone());
    let outcome = outcome.named(document.kind()?, document.name().unwrap_or_default());
    Some(outcome.with("changes", serde_json::to_value(&kind.changes).ok()?))
}

/// Reports each manifest that only the old definitions accept, and returns their count in words.
fn try_objects(
    paths: &[PathBuf],
    old: Side,
    new: Side,
    report: &mut Report,
) -> Result<String, Error> {
    let (old, new) = (old.into_catalog(), new.into_catalog());
    let (mut tried, mut hit) = (0, 0);
    for document in documents(find(paths, &Excludes::default())) {
        let document = match document {
            Ok(document) => document,
            Err(fault) => {
                report.add(*fault)?;
                continue;
            }
        };
        if refusals(&old, &document).is_some_and(|errors| errors.is_empty()) {
            let gone = || {
                vec![
                    Diagnostic::error(Reason::UnknownKind, "its kind is removed")
                        .at(["kind"].into())
                        .field(""),
                ]
            };
            let errors = refusals(&new, &document).unwrap_or_else(gone);
            tried += 1;
            if !errors.is_empty() {
                hit += 1;
                report.add(Outcome::of(&document, errors.into_iter().map(as_consequence)))?;
            }
        }
    }
    Ok(if paths.is_empty() {
        String::new()
    } else {
        format!("; {hit} of {tried} valid objects would be refused or lose a field")
    })
}

/// `None` if the catalog lacks the document's group.
fn refusals(catalog: &Catalog, document: &Document) -> Option<Vec<Diagnostic>> {
    match catalog.find(&document.value) {
        Lookup::Found(validator) => {
            Some(validator.create(document.value.clone()).errors().cloned().collect())
        }
        Lookup::Refused(error) => Some(vec![error]),
        Lookup::Foreign(_) => None,
    }
}

/// The change decides the exit status, since it may be acknowledged; its victims are warnings.
fn as_consequence(mut error: Diagnostic) -> Diagnostic {
    error.severity = Severity::Warning;
    error.message = match error.reason {
        Reason::UnknownField => {
            "would lose this field if stored, and be refused for it if applied".to_owned()
        }
        _ => format!("would be refused: {}", error.message),
    };
    error
}
