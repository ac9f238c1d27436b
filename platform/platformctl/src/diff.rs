//! `platformctl diff`: what a change to Workloads does to the objects in a cluster.

use std::path::PathBuf;
use std::slice;

use kindsmith_console::{Error, Exit, inert, print};
use platform::workload::diff::Diff;

use crate::inputs::{Inputs, NO_WORKLOAD};
use crate::output;
use crate::settings::{Cluster, Namespace, Settings};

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
    #[command(flatten)]
    cluster: Cluster,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let translator = args
        .settings
        .translator(&[args.old.clone(), args.new.clone()])?;
    let mut old_inputs = Inputs::read(slice::from_ref(&args.old), args.namespace.get());
    let mut new_inputs = Inputs::read(slice::from_ref(&args.new), args.namespace.get());
    let old = old_inputs.render(&translator);
    let new = new_inputs.render(&translator);
    new_inputs.check_rendered(&new, &args.cluster);

    // The old side's warnings can no longer be fixed, so they are not shown.
    let old_errors = old_inputs.outcomes().filter(|outcome| !outcome.is_valid());
    if output::findings(old_errors.chain(new_inputs.outcomes()))? != Exit::Fine {
        return Ok(Exit::CouldNotRun);
    }
    if old.is_empty() && new.is_empty() {
        return Err(Error::new(NO_WORKLOAD));
    }
    new_inputs.mention_foreign();

    let diff = Diff::between(&old, &new);
    print(&inert(&diff.to_string()))?;
    Ok(if diff.is_empty() {
        Exit::Fine
    } else {
        Exit::Findings
    })
}
