//! `kindsmith completions`: the script that makes a shell complete this command.

use clap_complete::{Shell, generate};
use kindsmith_console::{Error, Exit, print};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell to print the script for
    shell: Shell,
}

pub(crate) fn run(args: Args, mut command: clap::Command) -> Result<Exit, Error> {
    // Into memory first, because `generate` panics on a closed pipe.
    let mut script = Vec::new();
    generate(args.shell, &mut command, "kindsmith", &mut script);
    print(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Fine)
}
