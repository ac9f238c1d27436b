//! `kindsmith validate`: the API server's verdict on each manifest.

mod definitions;
mod history;

use std::path::PathBuf;

use kindsmith_console::{Error, Exit, Outcome, find, is_stdin};
use kindsmith_validate::{Catalog, Lookup, Validator, definition};
use kindsmith_yaml::Document;
use serde_json::Value;

use self::history::History;
use crate::options::{Inputs, Output};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A file or directory of CRDs or XRDs; those among the inputs count too
    #[arg(long, value_name = "PATH")]
    crd: Vec<PathBuf>,
    /// Judge each document as an update of the one here with its group, kind, namespace and name
    #[arg(long, value_name = "PATH", conflicts_with = "against")]
    old: Option<PathBuf>,
    /// The same, with the old documents taken from a git revision
    #[arg(long, value_name = "GIT_REF")]
    against: Option<String>,
    /// Show each valid object as the server would answer: pruned, and with its defaults
    #[arg(long)]
    show_object: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    inputs: Inputs,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    refuse_shared_stdin(&args)?;
    let excludes = args.inputs.exclusions.compile()?;
    let mut inputs = find(&args.inputs.paths, &excludes);
    let (catalog, mut faults) = definitions::gather(&args.crd, &mut inputs)?;
    let history = match (&args.old, &args.against) {
        (Some(path), _) => History::read(path, &excludes, &catalog, &mut faults),
        (_, Some(revision)) => History::at(revision, &args.inputs.paths, &excludes, &catalog)?,
        (None, None) => History::default(),
    };
    let judge = Judge {
        catalog,
        history,
        args: &args,
    };
    let mut report = args.output.report();
    faults.into_iter().try_for_each(|fault| report.add(fault))?;
    report.check(inputs, |document| judge.outcome(document))?;
    report
        .finish()
        .map_err(|error| match judge.catalog.iter().next() {
            None => Error::new(format!(
                "{error}; no definition is known: give one with --crd"
            )),
            Some(_) => error,
        })
}

fn refuse_shared_stdin(args: &Args) -> Result<(), Error> {
    let roles = [&args.crd[..], args.old.as_slice(), &args.inputs.paths];
    let readers = roles
        .iter()
        .filter(|paths| paths.iter().any(|path| is_stdin(path)));
    match readers.count() {
        0 | 1 => Ok(()),
        _ => Err(Error::new(
            "standard input can be read only once: give `-` to one of --crd, --old and the inputs",
        )),
    }
}

struct Judge<'a> {
    catalog: Catalog,
    history: History,
    args: &'a Args,
}

impl Judge<'_> {
    fn outcome(&self, mut document: Document) -> Outcome {
        if definition::is_definition(&document.value) {
            let mut errors = definition::lint(&document.value);
            errors.retain(|found| found.is_error());
            return Outcome::of(&document, errors);
        }
        match self.catalog.find(&document.value) {
            Lookup::Found(validator) => self.validate(validator, document),
            Lookup::Refused(error) => Outcome::of(&document, [error]),
            Lookup::Foreign(warning) => {
                document.diagnostics.extend(warning);
                Outcome::skipped(&document)
            }
        }
    }

    fn validate(&self, validator: &Validator, mut document: Document) -> Outcome {
        let name = document.name().unwrap_or_default().to_owned();
        let verdict = match self.history.predecessor(validator, &document) {
            Some(old) => validator.update(document.value.take(), old),
            None => validator.create(document.value.take()),
        };
        let (object, diagnostics) = verdict.located(&document).into_parts();
        document.diagnostics = diagnostics;
        let outcome =
            Outcome::of(&document, []).named(&validator.definition().spec.names.kind, &name);
        match object {
            Some(object) if self.args.show_object => showing(outcome, object),
            _ => outcome,
        }
    }
}

fn showing(outcome: Outcome, object: Value) -> Outcome {
    let text = kindsmith_yaml::to_string(&object).unwrap_or_default();
    outcome
        .with_text(format!("---\n{text}"))
        .with("object", object)
}
