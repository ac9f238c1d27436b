//! `platformctl validate`: the API server's checks, then the translator's.

use kindsmith_console::{Error, Exit, Format, Report};

use crate::inputs::Sources;
use crate::output;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    sources: Sources,
    /// The format of the report
    #[arg(short = 'o', long = "output", value_name = "FORMAT", default_value_t)]
    #[arg(value_parser = output::format_parser())]
    format: Format,
    /// Exit with status 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let (mut inputs, translator) = args.sources.read()?;
    let manifests = inputs.render(&translator);
    inputs.check_rendered(&manifests, args.sources.cluster());
    let mut report = Report::stdout(args.format).deny_warnings(args.deny_warnings);
    for outcome in inputs.outcomes() {
        report.add(outcome)?;
    }
    report.finish()
}
