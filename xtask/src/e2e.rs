//! Runs the ignored tests, which are those that need an API server or another outside program.

use std::ffi::OsString;

use kindsmith_console::{Error, Exit, print};

use crate::cargo::{self, REFERENCE};
use crate::cluster::Cluster;

/// `test_arguments` go to the test harness.
pub(crate) fn run(test_arguments: impl Iterator<Item = OsString>) -> Result<Exit, Error> {
    let cluster = Cluster::start()?;
    let mut tests = cargo::command(&[
        "test",
        "--workspace",
        "--tests",
        "--no-fail-fast",
        "--",
        "--ignored",
    ]);
    tests.args(test_arguments).envs(cluster.environment());
    if let Some(folder) = cargo::reference_data() {
        tests.env(REFERENCE, folder);
    } else {
        print(&format!(
            "note: {REFERENCE} names no folder, so the tests called `reference_*` are left out\n"
        ))?;
        tests.args(["--skip", "::reference_"]);
    }
    cargo::run(tests)
}
