//! Runs Cargo for the commands that only prepare its environment.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use kindsmith_console::{Error, Exit};

/// Names the folder of reference data: recorded verdicts, and other projects' schemas and samples.
pub(crate) const REFERENCE: &str = "KINDSMITH_REFERENCE";

pub(crate) fn command(arguments: &[&str]) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(arguments);
    // These describe xtask itself. Build scripts such as ring's run again whenever one differs.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }
    cargo
}

pub(crate) fn run(mut cargo: Command) -> Result<Exit, Error> {
    match cargo.status() {
        Ok(status) if status.success() => Ok(Exit::Fine),
        Ok(_) => Ok(Exit::Findings),
        Err(error) => Err(Error::new(format_args!("cannot run cargo: {error}"))),
    }
}

pub(crate) fn reference_data() -> Option<PathBuf> {
    let beside_the_checkout = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared");
    env::var_os(REFERENCE)
        .map_or_else(beside_the_checkout, PathBuf::from)
        .canonicalize()
        .ok()
}
