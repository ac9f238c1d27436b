//! `kindsmith compat`: what a change to definitions breaks.

mod objects;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kindsmith::diagnostic::Diagnostic;
use kindsmith::model::Definition;
use kindsmith_console::{Error, Excludes, Exit, Input, Outcome, documents, find, find_at};
use kindsmith_validate::compat::{self, ACKNOWLEDGEMENTS_FILE, Acknowledgements, KindChanges};
use kindsmith_validate::{Catalog, definition};
use kindsmith_yaml::{Document, Source};

use crate::options::{self, Exclusions, Output};

const USAGE: &str = "kindsmith compat [OPTIONS] <OLD> <NEW>
       kindsmith compat [OPTIONS] --against <GIT_REF> <PATH>...";

#[derive(clap::Args)]
#[command(
    override_usage = USAGE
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
    let settings = options::settings()?;
    let mut report = args.output.report(&settings)?;
    let excludes = args.exclusions.compile(&settings)?;
    let Sides { old, new } = args.read_sides(&excludes)?;
    let file = AcknowledgementFile::read(args.acknowledged.as_deref())?;

    let mut problems = [old.problems.as_slice(), &new.problems].concat();
    let acknowledgements = match Acknowledgements::read(file.source.file(), &file.content) {
        Ok(acknowledgements) => acknowledgements,
        Err(refusal) => {
            problems.push(file.outcome(refusal.errors().to_vec()));
            Acknowledgements::default()
        }
    };
    let is_all_read = problems.iter().all(Outcome::is_valid);
    for problem in problems {
        report.add(problem)?;
    }
    // A definition that cannot be read would look like one that was removed.
    if !is_all_read {
        return report.finish_with("nothing was compared");
    }
    if old.definitions.is_empty() && new.definitions.is_empty() {
        return Err(Error::new(
            "nothing to compare: found no definition on either side",
        ));
    }

    let mut kinds = compat::compare(&old.definitions, &new.definitions);
    let stale = acknowledgements.apply(kinds.iter_mut().flat_map(|kind| &mut kind.changes));
    for outcome in kinds.iter().filter_map(|kind| outcome(kind, &old, &new)) {
        report.add(outcome)?;
    }
    if !stale.is_empty() {
        report.add(file.outcome(stale))?;
    }

    let mut summary = compat::summary(kinds.iter().flat_map(|kind| &kind.changes));
    if !args.objects.is_empty() {
        let old = Catalog::from_iter(old.definitions);
        let new = Catalog::from_iter(new.definitions);
        summary += &objects::try_all(find(&args.objects, &excludes), &old, &new, &mut report)?;
    }
    report.finish_with(&summary)
}

impl Args {
    fn read_sides(&self, excludes: &Excludes) -> Result<Sides, Error> {
        let paths = &self.paths;
        let (old, new) = match &self.against {
            Some(revision) => (find_at(revision, paths, excludes)?, find(paths, excludes)),
            None if paths.len() == 2 => (find(&paths[..1], excludes), find(&paths[1..], excludes)),
            None => {
                return Err(Error::new(
                    "give two paths, OLD and NEW, or --against GIT_REF",
                ));
            }
        };
        Ok(Sides {
            old: Side::read(old),
            new: Side::read(new),
        })
    }
}

struct AcknowledgementFile {
    source: Arc<Source>,
    content: Vec<u8>,
}

impl AcknowledgementFile {
    /// Reads the `given` file, or else the usual one, which need not exist.
    fn read(given: Option<&Path>) -> Result<Self, Error> {
        let path = given.unwrap_or(Path::new(ACKNOWLEDGEMENTS_FILE));
        let name = path.display().to_string();
        let content = match fs::read(path) {
            Ok(content) => content,
            Err(error) if error.kind() == ErrorKind::NotFound && given.is_none() => Vec::new(),
            Err(error) => return Err(Error::new(format!("cannot read {name}: {error}"))),
        };
        let source = Arc::new(Source::new(name, String::from_utf8_lossy(&content)));
        Ok(Self { source, content })
    }

    fn outcome(&self, diagnostics: Vec<Diagnostic>) -> Outcome {
        Outcome::new(self.source.file().clone(), diagnostics).with_source(self.source.clone())
    }
}

struct Sides {
    old: Side,
    new: Side,
}

/// The old or the new definitions.
#[derive(Default)]
struct Side {
    definitions: Vec<Definition>,
    /// The document of each definition.
    documents: Vec<Document>,
    /// The errors and warnings of reading them.
    problems: Vec<Outcome>,
}

impl Side {
    fn read(inputs: Vec<Input>) -> Self {
        let mut side = Self::default();
        for document in documents(inputs) {
            match document {
                Ok(document) if definition::is_definition(&document.value) => side.add(document),
                Ok(_) => {}
                Err(fault) => side.problems.push(*fault),
            }
        }
        side
    }

    fn add(&mut self, document: Document) {
        match definition::parse(&document.value) {
            Ok(definition) => {
                if !document.diagnostics.is_empty() {
                    self.problems.push(Outcome::of(&document, []));
                }
                self.definitions.push(definition);
                self.documents.push(document);
            }
            Err(refusal) => self.problems.push(Outcome::of(&document, refusal)),
        }
    }
}

/// A kind's changes at their lines of the new definition, or of the old one if it is gone.
fn outcome(kind: &KindChanges, old: &Side, new: &Side) -> Option<Outcome> {
    let document = match kind.new {
        Some(position) => &new.documents[position],
        None => &old.documents[kind.old?],
    };
    let diagnostics = kind
        .changes
        .iter()
        .map(|change| document.locate(change.diagnostic()))
        .collect();
    let outcome = Outcome::new(document.source().file().clone(), diagnostics)
        .with_source(document.source().clone())
        .named(document.kind()?, document.name().unwrap_or_default())
        .with("changes", serde_json::to_value(&kind.changes).ok()?);
    Some(outcome)
}
