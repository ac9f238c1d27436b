//! Runs the ignored tests, which are those that need an API server or another outside program.

use std::ffi::OsString;

use kindsmith_console::{Error, Exit, print};

use crate::cargo::{self, REFERENCE};
use crate::cluster::Cluster;

/// Asks for the tests that run score-k8s, which `.ci/install-tools` does not install.
const SCORE_K8S: &str = "--score-k8s";

/// The `arguments` other than [`SCORE_K8S`] go to the test harness.
pub(crate) fn run(arguments: impl Iterator<Item = OsString>) -> Result<Exit, Error> {
    let (flags, test_arguments): (Vec<_>, Vec<_>) = arguments.partition(|it| it == SCORE_K8S);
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
    if flags.is_empty() {
        print(&format!(
            "note: without {SCORE_K8S}, the tests that run score-k8s are left out\n"
        ))?;
        tests.args(["--skip", "score_k8s::"]);
    }
    cargo::run(tests)
}
