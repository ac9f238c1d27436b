//! The arguments that several commands share.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use kindsmith::diagnostic::Severity;
use kindsmith_console::{Error, Excludes, Format, Input, Outcome, Report};

/// The documents to check.
#[derive(clap::Args)]
pub(crate) struct Inputs {
    /// Files, directories, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,

    #[command(flatten)]
    pub(crate) exclusions: Exclusions,
}

impl Inputs {
    pub(crate) fn find(&self) -> Result<Vec<Input>, Error> {
        Ok(kindsmith_console::find(
            &self.paths,
            &self.exclusions.compile()?,
        ))
    }
}

/// The files not to read.
#[derive(clap::Args)]
pub(crate) struct Exclusions {
    /// Leave out the files and directories whose path ends with this glob
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
}

impl Exclusions {
    pub(crate) fn compile(&self) -> Result<Excludes, Error> {
        Excludes::new(&self.exclude)
    }
}

/// The form of the report.
#[derive(clap::Args)]
pub(crate) struct Output {
    /// The format of the report
    #[arg(short = 'o', long = "output", value_name = "FORMAT", default_value_t)]
    #[arg(value_parser = PossibleValuesParser::new(Format::NAMES).try_map(|name| name.parse::<Format>()))]
    pub(crate) format: Format,

    /// Exit with status 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

impl Output {
    /// Whether a report with `outcome` in it ends in failure.
    pub(crate) fn fails(&self, outcome: &Outcome) -> bool {
        let has_warning = outcome
            .diagnostics()
            .iter()
            .any(|it| it.severity == Severity::Warning);
        !outcome.is_valid() || self.deny_warnings && has_warning
    }

    pub(crate) fn report(&self) -> Report<'static> {
        Report::stdout(self.format).deny_warnings(self.deny_warnings)
    }
}
