//! `platformctl render`: every object that some Workloads stand for.

use kindsmith_console::{Error, Exit, print};
use platform::workload::{Kind, Manifest};

use crate::inputs::Sources;
use crate::output::Objects;
use crate::settings::warn_of_default_key;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    output: Objects,
    /// List the objects instead of printing them
    #[arg(long, conflicts_with = "syntax")]
    summary: bool,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let (mut inputs, translator) = args.sources.read()?;
    let manifests = inputs.render(&translator);
    let exit = inputs.report()?;
    if exit != Exit::Fine {
        return Ok(exit);
    }
    inputs.mention_foreign();
    if args.summary {
        return print(&summary(&manifests)).map(|()| Exit::Fine);
    }
    if manifests.iter().any(|it| it.kind == Kind::Secret) {
        warn_of_default_key(&translator);
    }
    args.output.print(&manifests)
}

fn summary(manifests: &[Manifest]) -> String {
    let width = manifests
        .iter()
        .map(|it| it.namespace.len())
        .max()
        .unwrap_or_default();
    let lines = manifests
        .iter()
        .map(|it| format!("{:width$}  {it}\n", it.namespace));
    lines
        .chain([format!("{} objects\n", manifests.len())])
        .collect()
}
