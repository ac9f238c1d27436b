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
    inputs.check_rendered(&manifests, args.sources.cluster());
    let exit = inputs.report()?;
    if exit != Exit::Fine {
        return Ok(exit);
    }
    inputs.mention_foreign();
    if args.summary {
        print(&summary(&manifests))?;
        return Ok(Exit::Fine);
    }
    if manifests
        .iter()
        .any(|manifest| manifest.kind == Kind::Secret)
    {
        warn_of_default_key(&translator);
    }
    args.output.print(&manifests)
}

fn summary(manifests: &[Manifest]) -> String {
    let widths = manifests.iter().map(|manifest| manifest.namespace.len());
    let width = widths.max().unwrap_or_default();

    let mut text = String::new();
    for manifest in manifests {
        text += &format!("{:width$}  {manifest}\n", manifest.namespace);
    }
    text + &format!("{} objects\n", manifests.len())
}
