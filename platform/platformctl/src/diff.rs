//! `platformctl diff`: what a change to Workloads does to the objects in a cluster.

use std::path::PathBuf;
use std::slice;

use kindsmith_console::{Error, Exit, inert, print};
use platform::workload::diff::Diff;

use crate::inputs::{Inputs, NO_WORKLOAD};
use crate::output;
use crate::settings::{Namespace, Settings};

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 same; 1 different; 2 invalid or unreadable input.")]
pub(crate) struct Args {
    /// The Workloads as they are: a file, a directory, or `-` for standard input
    old: PathBuf,
    /// The Workloads as they are to be
    new: PathBuf,
    #[command(flatten)]
    namespace: Namespace,
    #[command(flatten)]
    settings: Settings,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let translator = args
        .settings
        .translator(&[args.old.clone(), args.new.clone()])?;
    let mut sides = [&args.old, &args.new]
        .map(|path| Inputs::read(slice::from_ref(path), args.namespace.get()));
    let [old, new] = sides.each_mut().map(|side| side.render(&translator));
    // The old side's warnings are past mending.
    let old_errors = sides[0].outcomes().filter(|outcome| !outcome.is_valid());
    if output::findings(old_errors.chain(sides[1].outcomes()))? != Exit::Fine {
        return Ok(Exit::CouldNotRun);
    }
    if old.is_empty() && new.is_empty() {
        return Err(Error::new(NO_WORKLOAD));
    }
    sides[1].mention_foreign();
    let diff = Diff::between(&old, &new);
    print(&inert(&diff.to_string()))?;
    Ok(if diff.is_empty() {
        Exit::Fine
    } else {
        Exit::Findings
    })
}
