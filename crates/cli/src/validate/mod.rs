//! `kindsmith validate`: the API server's verdict on each manifest.

mod definitions;
mod history;

use std::io::{self, Write};
use std::path::PathBuf;

use kindsmith::diagnostic::{Code, Diagnostic, Levels};
use kindsmith_console::{Error, Exit, Input, Outcome, find, inert, is_stdin};
use kindsmith_settings::{KindName, Settings};
use kindsmith_validate::{Catalog, Kubernetes, Lookup, Validator, definition};
use kindsmith_yaml::Document;
use serde_json::Value;

use self::definitions::Definitions;
use self::history::History;
use crate::options::{self, Cluster, Inputs, Output, flag_or_setting};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A file or directory of CRDs or XRDs; those among the inputs count too
    #[arg(long, value_name = "PATH")]
    crd: Vec<PathBuf>,
    /// Do not validate this kind, such as `Rollout.argoproj.io`
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    skip: Vec<KindName>,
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
    cluster: Cluster,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    inputs: Inputs,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    refuse_shared_stdin(&args)?;
    let settings = options::settings()?;
    let mut report = args.output.report(&settings)?;
    let excludes = args.inputs.exclusions.compile(&settings)?;
    let mut inputs = find(&args.inputs.paths, &excludes);

    let Definitions {
        catalog,
        mut faults,
        conflicts,
        ..
    } = definitions(&args, &settings, &mut inputs)?;
    let history = match (&args.old, &args.against) {
        (Some(path), _) => History::read(path, &excludes, &catalog, &mut faults),
        (_, Some(revision)) => History::at(revision, &args.inputs.paths, &excludes, &catalog)?,
        (None, None) => History::default(),
    };
    let kubernetes = args.cluster.kubernetes(&settings);
    let checker = Checker {
        catalog: catalog.on(kubernetes.unwrap_or_default()),
        kubernetes,
        history,
        skip: flag_or_setting(&args.skip, &settings.skip),
        levels: args.output.levels(&settings)?,
        show_object: args.show_object,
    };

    for fault in faults {
        report.add(fault)?;
    }
    report.check(inputs, |document| checker.outcome(document))?;
    let has_level = checker.levels.get(Code::ConflictingDefinitions).is_some();
    for conflict in conflicts {
        if has_level {
            report.add(conflict)?;
        } else {
            mention(&conflict);
        }
    }

    let has_no_definition = checker.catalog.iter().next().is_none();
    match report.finish() {
        Err(error) if has_no_definition => Err(Error::new(format!(
            "{error}; no definition is known: give one with --crd"
        ))),
        finished => finished,
    }
}

/// Warns on standard error, which nothing counts: a second `--crd` may be meant to replace one.
fn mention(conflict: &Outcome) {
    for diagnostic in conflict.diagnostics() {
        // The report matters more than this line.
        let _ = writeln!(io::stderr(), "warning: {}", inert(&diagnostic.message));
    }
}

/// The definitions of `--crd` or else of the settings, and then those among the `inputs`.
fn definitions(
    args: &Args,
    settings: &Settings,
    inputs: &mut [Input],
) -> Result<Definitions, Error> {
    let mut definitions = Definitions::default();
    for (index, path) in flag_or_setting(&args.crd, &settings.crds)
        .iter()
        .enumerate()
    {
        if definitions.read_path(path) == 0 {
            let problem = format!(
                "{}: found no CustomResourceDefinition or XRD",
                path.display()
            );
            return Err(if args.crd.is_empty() {
                Error::new(settings.error_at("crds", index, problem))
            } else {
                Error::new(format!("--crd {problem}"))
            });
        }
    }
    definitions.read_inputs(inputs);
    Ok(definitions)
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

/// Everything that the verdict on a document depends on.
struct Checker<'a> {
    catalog: Catalog,
    /// `None` if no release is named.
    kubernetes: Option<Kubernetes>,
    history: History,
    skip: &'a [KindName],
    levels: Levels,
    show_object: bool,
}

impl Checker<'_> {
    fn outcome(&self, mut document: Document) -> Outcome {
        if self.skip.iter().any(|kind| kind.matches(&document)) {
            return Outcome::skipped(&document);
        }
        if definition::is_definition(&document.value) {
            return self.lint(&document);
        }

        match self.catalog.find(&document.value) {
            Lookup::Found(validator) => self.validate(validator, document),
            Lookup::Refused(error) => Outcome::of(&document, [with_skip_hint(error, &document)]),
            Lookup::Foreign(misspelt_group) => {
                document.diagnostics.extend(misspelt_group);
                if self.levels.reports(Code::SkippedKind) {
                    document.diagnostics.extend(skipped_kind(&document));
                }
                Outcome::skipped(&document)
            }
        }
    }

    /// The errors of a definition. Its warnings are for `kindsmith lint`, unless they are denied.
    fn lint(&self, document: &Document) -> Outcome {
        let kubernetes = self.kubernetes.unwrap_or_default();
        let findings = definition::lint_on(&document.value, kubernetes).into_iter();
        let reported = findings.filter_map(|found| self.levels.apply(found));
        Outcome::of(document, reported.filter(Diagnostic::is_error))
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
            Some(object) if self.show_object => with_object(outcome, object),
            _ => outcome,
        }
    }
}

/// Tells how to get past a kind that its group lacks, unless it looks misspelt.
fn with_skip_hint(error: Diagnostic, document: &Document) -> Diagnostic {
    if error.code != Code::UnknownKind || error.hint.is_some() {
        return error;
    }
    error.hint(KindName::of(document).as_ref().map(skip_hint))
}

fn skipped_kind(document: &Document) -> Option<Diagnostic> {
    let kind = KindName::of(document)?;
    let message = format!("{kind} is not checked: no definition of its group is known");
    let skipped = Diagnostic::new(Code::SkippedKind, message).hint(skip_hint(&kind));
    Some(skipped.at(["kind"].into()))
}

fn skip_hint(kind: &KindName) -> String {
    format!("give its definition with `--crd`, or leave it unchecked with `--skip {kind}`")
}

/// Adds the server's answer to the text and the JSON of `outcome`.
fn with_object(outcome: Outcome, object: Value) -> Outcome {
    let text = kindsmith_yaml::to_string(&object).unwrap_or_default();
    outcome
        .with_text(format!("---\n{text}"))
        .with("object", object)
}
