//! `kindsmith compat`: what a change to definitions breaks.

mod objects;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kindsmith::model::Definition;
use kindsmith_console::{Error, Excludes, Exit, Input, Outcome, documents, find, find_at};
use kindsmith_validate::compat::{self, ACKNOWLEDGEMENTS_FILE, Acknowledgements, KindChanges};
use kindsmith_validate::{Catalog, definition};
use kindsmith_yaml::{Document, Source};

use crate::options::{Exclusions, Output};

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
    exclusions: Exclusions,

    #[command(flatten)]
    output: Output,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let excludes = args.exclusions.compile()?;
    let (old, new) = args.sides(&excludes)?;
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
        return Err(Error::new(
            "nothing to compare: found no definition on either side",
        ));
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
    let mut summary = compat::summary(kinds.iter().flat_map(|kind| &kind.changes));
    if !args.objects.is_empty() {
        let [old, new] = [old, new].map(|side| Catalog::from_iter(side.definitions));
        summary += &objects::try_all(find(&args.objects, &excludes), &old, &new, &mut report)?;
    }
    report.finish_with(&summary)
}

impl Args {
    fn sides(&self, excludes: &Excludes) -> Result<(Vec<Input>, Vec<Input>), Error> {
        match (&self.against, &self.paths[..]) {
            (Some(revision), paths) => {
                Ok((find_at(revision, paths, excludes)?, find(paths, excludes)))
            }
            (None, [_, _]) => Ok((
                find(&self.paths[..1], excludes),
                find(&self.paths[1..], excludes),
            )),
            (None, _) => Err(Error::new(
                "give two paths, OLD and NEW, or --against GIT_REF",
            )),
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
    Ok((
        Arc::new(Source::new(file, String::from_utf8_lossy(&content))),
        content,
    ))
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
}

/// A kind's changes at their lines of the new definition, or of the old one if it is gone.
fn outcome(kind: &KindChanges, old: &Side, new: &Side) -> Option<Outcome> {
    let document = kind
        .new
        .map(|it| &new.documents[it])
        .or(kind.old.map(|it| &old.documents[it]))?;
    let diagnostics = kind
        .changes
        .iter()
        .map(|change| document.locate(change.diagnostic()))
        .collect();
    let outcome = Outcome::new(document.source().file().clone(), diagnostics)
        .with_source(document.source().clone());
    let outcome = outcome.named(document.kind()?, document.name().unwrap_or_default());
    Some(outcome.with("changes", serde_json::to_value(&kind.changes).ok()?))
}
