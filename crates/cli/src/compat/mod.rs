//! `kindsmith compat`: what a change to definitions breaks.
//!
//! The old definitions are packed away, and the new ones are compared as they are read. So only one
//! pair is in memory at a time.

mod acknowledgements;
mod comparison;
mod markdown;
mod objects;
mod old;
mod report;
mod side;

use std::io;
use std::path::PathBuf;

use clap::ValueEnum;
use kindsmith::diagnostic::Levels;
use kindsmith_console::{Color, Error, Exit, Format, Outcome, Report, find, print};
use kindsmith_validate::compat::{self, Places};

use self::acknowledgements::AcknowledgementFile;
use self::comparison::Comparison;
use self::report::{Detail, Findings};
use self::side::Sides;
use crate::options::{self, Cluster, Exclusions, Strictness};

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

    /// Compare with the definitions of the same kinds at this Git revision
    #[arg(long, value_name = "GIT_REF")]
    against: Option<String>,

    /// List which of these manifests would be refused, or lose a field
    #[arg(long, value_name = "PATH")]
    objects: Vec<PathBuf>,

    /// The breaking changes that are meant [default: acknowledged-changes.yaml, if there is one]
    #[arg(long, value_name = "FILE")]
    acknowledged: Option<PathBuf>,

    /// List the safe changes too, and every place of a repeated one
    #[arg(short, long)]
    verbose: bool,

    #[command(flatten)]
    exclusions: Exclusions,

    #[command(flatten)]
    cluster: Cluster,

    /// The format of the report
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Output,

    #[command(flatten)]
    strictness: Strictness,
}

/// The formats of every report, and one more.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Output {
    Text,
    Json,
    Github,
    Sarif,
    Markdown,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let settings = options::settings()?;
    let levels = args.strictness.levels(&settings)?;
    let excludes = args.exclusions.compile(&settings)?;
    let kubernetes = args.cluster.kubernetes(&settings).unwrap_or_default();
    let sides = Sides::new(&args.paths, args.against.as_deref(), &excludes)?;
    let file = AcknowledgementFile::read(args.acknowledged.as_deref())?;
    let detail = match args.output {
        Output::Json | Output::Sarif => Detail::EachChange,
        _ if args.verbose => Detail::Grouped(Places::All),
        _ => Detail::Grouped(Places::Few),
    };

    let mut comparison = Comparison::new(&sides, kubernetes, detail.lists_safe(&levels))?;
    comparison.keeps_new_definitions = !args.objects.is_empty();
    let mut compared = comparison.run()?;
    let acknowledgements = file.parse().unwrap_or_else(|fault| {
        compared.remarks.push(*fault);
        Default::default()
    });

    // A definition that cannot be read would look like one that was added or removed.
    if !compared.remarks.iter().all(Outcome::is_valid) {
        let findings = Findings {
            kinds: Vec::new(),
            others: compared.remarks,
            summary: "nothing was compared".to_owned(),
        };
        return args.write(findings, detail, levels);
    }

    let changes = compared.kinds.iter_mut().flat_map(|kind| &mut kind.changes);
    let stale = acknowledgements.apply(changes);
    let mut findings = Findings {
        summary: compat::summary(compared.kinds.iter().flat_map(|kind| &kind.changes)),
        kinds: compared.kinds,
        others: compared.remarks,
    };
    if !stale.is_empty() {
        findings.others.push(file.outcome(stale));
    }
    if !args.objects.is_empty() {
        let objects = find(&args.objects, &excludes);
        objects::try_all(objects, &compared.definitions, kubernetes, &mut findings)?;
    }
    args.write(findings, detail, levels)
}

impl Args {
    fn write(&self, findings: Findings, detail: Detail, levels: Levels) -> Result<Exit, Error> {
        let report = match self.output {
            Output::Text => Report::stdout(Format::Text),
            Output::Json => Report::stdout(Format::Json),
            Output::Github => Report::stdout(Format::Github),
            Output::Sarif => Report::stdout(Format::Sarif),
            Output::Markdown => {
                print(&markdown::page(&findings, detail, &levels))?;
                // It still decides the exit status.
                Report::new(io::sink(), Format::Github, Color::Off)
            }
        };
        let report = report.deny_warnings(self.strictness.deny_warnings);
        findings.write(report.with_levels(levels), detail)
    }
}
