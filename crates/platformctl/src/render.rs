//! `platformctl render`: every object that some Workloads stand for.

use std::path::PathBuf;

use kindsmith_console::{Error, Exit, print};
use platform::workload::{Kind, Manifest};

use crate::inputs::Inputs;
use crate::output::Objects;
use crate::settings::{Namespace, Settings, warn_of_default_key};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, directories, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    namespace: Namespace,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    output: Objects,
    /// List the objects instead of printing them
    #[arg(long, conflicts_with = "syntax")]
    summary: bool,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let translator = args.settings.translator()?;
    let mut inputs = Inputs::read(&args.paths, args.namespace.get());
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
