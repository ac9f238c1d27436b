//! Runs the ignored tests, which are those that need an API server or another outside program.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use kindsmith_console::{Error, Exit, print};

use crate::cluster::Cluster;

/// Names the folder of reference data: recorded verdicts, and other projects' schemas and samples.
const REFERENCE: &str = "KINDSMITH_REFERENCE";

/// `test_arguments` go to the test harness.
pub(crate) fn run(test_arguments: impl Iterator<Item = OsString>) -> Result<Exit, Error> {
    let cluster = Cluster::start()?;
    let mut tests = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    tests.args([
        "test",
        "--workspace",
        "--tests",
        "--no-fail-fast",
        "--",
        "--ignored",
    ]);
    tests.args(test_arguments).envs(cluster.environment());
    if let Some(folder) = reference_data() {
        tests.env(REFERENCE, folder);
    } else {
        print(&format!(
            "note: {REFERENCE} names no folder, so the tests called `reference_*` are left out\n"
        ))?;
        tests.args(["--skip", "::reference_"]);
    }
    let status = tests
        .status()
        .map_err(|error| Error::new(format_args!("cannot run cargo: {error}")))?;
    Ok(if status.success() {
        Exit::Fine
    } else {
        Exit::Findings
    })
}

fn reference_data() -> Option<PathBuf> {
    let beside_the_checkout = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared");
    env::var_os(REFERENCE)
        .map_or_else(beside_the_checkout, PathBuf::from)
        .canonicalize()
        .ok()
}
