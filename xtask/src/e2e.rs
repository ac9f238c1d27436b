//! Runs the ignored tests, which are those that need an API server or another outside program.

use std::ffi::OsString;
use std::process::Command;

use kindsmith_console::{Error, Exit, print};

use crate::cargo::{self, REFERENCE};
use crate::cluster::Cluster;

/// The flag that asks for some tests, and their module. They need a program that takes long to
/// build, or that no registry has.
const CROSSPLANE: (&str, &str) = ("--crossplane", "crossplane::");
const SCORE_K8S: (&str, &str) = ("--score-k8s", "score_k8s::");

const IGNORED_TESTS: [&str; 6] = [
    "test",
    "--workspace",
    "--tests",
    "--no-fail-fast",
    "--",
    "--ignored",
];

/// The `arguments` other than those flags go to the test harness.
pub(crate) fn run(arguments: impl Iterator<Item = OsString>) -> Result<Exit, Error> {
    let (flags, for_harness): (Vec<_>, Vec<_>) =
        arguments.partition(|it| it == CROSSPLANE.0 || it == SCORE_K8S.0);
    let is_asked = |flag: &str| flags.iter().any(|it| it == flag);
    for (flag, module) in [CROSSPLANE, SCORE_K8S] {
        if !is_asked(flag) {
            print(&format!(
                "note: without {flag}, the tests in `{module}` are left out\n"
            ))?;
        }
    }

    let mut tests = cargo::command(&IGNORED_TESTS);
    tests.args(for_harness).args(["--skip", CROSSPLANE.1]);
    if !is_asked(SCORE_K8S.0) {
        tests.args(["--skip", SCORE_K8S.1]);
    }
    match beside_a_server(tests)? {
        Exit::Fine if is_asked(CROSSPLANE.0) => beside_crossplane(),
        exit => Ok(exit),
    }
}

fn beside_a_server(mut tests: Command) -> Result<Exit, Error> {
    let cluster = Cluster::start()?;
    tests.envs(cluster.environment());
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

/// Crossplane and its server get a network of their own, where nothing can be downloaded. So this
/// comes after the other tests, which have built it all.
fn beside_crossplane() -> Result<Exit, Error> {
    let reference = cargo::required_reference_data()?;
    let mut tests = cargo::without_our_package(reference.join("with-crossplane"));
    tests
        .arg(platform_schema::cloud::FUNCTION)
        .arg(cargo::program())
        .args(IGNORED_TESTS)
        .arg(CROSSPLANE.1)
        .env("GOFLAGS", cargo::GO_FLAGS)
        .env(REFERENCE, reference);
    cargo::run(tests)
}
