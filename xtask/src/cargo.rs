//! Runs Cargo for the commands that only prepare its environment.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use kindsmith_console::{Error, Exit};

/// Names the folder of reference data: recorded verdicts, and other projects' schemas and samples.
pub(crate) const REFERENCE: &str = "KINDSMITH_REFERENCE";

/// For a peer that is built from its Go module. Unoptimized, that takes half the time.
pub(crate) const GO_FLAGS: &str = "'-gcflags=all=-N -l -dwarf=false'";

pub(crate) fn program() -> OsString {
    env::var_os("CARGO").unwrap_or_else(|| "cargo".into())
}

pub(crate) fn command(arguments: &[&str]) -> Command {
    let mut cargo = without_our_package(program());
    cargo.args(arguments);
    cargo
}

/// Runs `program` without the variables that describe xtask itself. Build scripts such as ring's
/// run again whenever one differs.
pub(crate) fn without_our_package(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command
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

pub(crate) fn required_reference_data() -> Result<PathBuf, Error> {
    reference_data().ok_or_else(|| {
        Error::new(format!(
            "this needs the reference data: name its folder in {REFERENCE}"
        ))
    })
}
