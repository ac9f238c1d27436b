//! `kindsmith validate`: the API server's verdict on each manifest.

mod checker;
mod definitions;
mod history;
mod subresource;

use std::io::{self, Write};
use std::mem;
use std::path::PathBuf;

use kindsmith::diagnostic::Code;
use kindsmith_console::{Error, Exit, Outcome, inert, is_stdin};
use kindsmith_settings::{Settings, Skip};

use self::checker::Checker;
use self::definitions::{Candidates, Conflict};
use self::history::{History, Kinds};
use self::subresource::Subresource;
use crate::options::{self, Cluster, Output, flag_or_setting};
use crate::repository::Selection;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A file or directory of CRDs or XRDs; those among the inputs count too
    #[arg(long, value_name = "PATH")]
    crd: Vec<PathBuf>,
    /// Do not validate this kind, such as `Rollout.argoproj.io`, or field, such as `Secret:/data/a`
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    skip: Vec<Skip>,
    /// Judge each document as an update of the one here with its group, kind, namespace and name
    #[arg(long, value_name = "PATH", conflicts_with = "against")]
    old: Option<PathBuf>,
    /// The same, with the old documents taken from a git revision, such as the base branch
    #[arg(long, value_name = "GIT_REF")]
    against: Option<String>,
    /// Judge each document as a write to this subresource of its old object, or else of itself
    #[arg(long, value_name = "NAME")]
    subresource: Option<Subresource>,
    /// Show each valid object as the server would answer: pruned, and with its defaults
    #[arg(long)]
    show_object: bool,
    #[command(flatten)]
    cluster: Cluster,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    selection: Selection,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    refuse_shared_stdin(&args)?;
    let settings = options::settings()?;
    let mut report = args.output.report(&settings)?;
    let levels = args.output.levels(&settings)?;
    let kubernetes = args.cluster.kubernetes(&settings);
    let mut repository = args.selection.find(&settings, kubernetes)?;

    let mut faults = Vec::new();
    let mut candidates = Candidates::on(kubernetes.unwrap_or_default());
    add_given(&args, &settings, &mut candidates, &mut faults)?;
    candidates.add_inputs(&mut repository);
    let (definitions, conflicts) = candidates.choose(&repository.files);

    let kinds = Kinds {
        catalog: &definitions.catalog,
        kubernetes,
    };
    let excludes = args.selection.excludes(&settings)?;
    let history = match (&args.old, &args.against) {
        (Some(path), _) => History::read(path, &excludes, kinds, &mut faults),
        (_, Some(revision)) => History::at(
            revision,
            &args.selection.roots(&settings)?,
            &excludes,
            kinds,
        )?,
        (None, None) => History::default(),
    };

    for fault in faults {
        report.add(fault)?;
    }
    let inputs = repository.start(&mut report)?;
    let checker = Checker {
        definitions,
        files: &repository.files,
        kubernetes,
        history,
        subresource: args.subresource,
        skip: flag_or_setting(&args.skip, &settings.skip),
        levels,
        show_object: args.show_object,
    };
    repository.files.check(
        inputs,
        &mut report,
        |document| !checker.skips(document),
        |document| checker.outcome(document),
    )?;

    let has_level = checker.levels.get(Code::ConflictingDefinitions).is_some();
    for conflict in conflicts {
        match conflict {
            Conflict::Replaced(warning) if !has_level => mention(&warning),
            Conflict::Replaced(warning) => report.add(warning)?,
            Conflict::Copy { file, warning } if repository.reports_on(&file) => {
                report.add(warning)?
            }
            Conflict::Copy { .. } => {}
        }
    }

    let has_no_definition = checker.definitions.catalog.iter().next().is_none();
    // The program ends soon, and freeing large definitions would be a tenth of a short run.
    mem::forget(checker);
    match repository.finish(report) {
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

/// Adds the definitions of `--crd`, or else of the settings.
fn add_given(
    args: &Args,
    settings: &Settings,
    candidates: &mut Candidates,
    faults: &mut Vec<Outcome>,
) -> Result<(), Error> {
    for (index, path) in flag_or_setting(&args.crd, &settings.crds)
        .iter()
        .enumerate()
    {
        if candidates.add_path(path, faults) == 0 {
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
    Ok(())
}

fn refuse_shared_stdin(args: &Args) -> Result<(), Error> {
    let roles = [&args.crd[..], args.old.as_slice(), &args.selection.paths];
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
