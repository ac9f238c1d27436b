//! Starts the benchmark, which is a workspace of its own so that its peers stay out of this one.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use kindsmith_console::{Error, Exit, print};

use crate::cargo::{self, REFERENCE};
use crate::cluster::Cluster;

/// The `arguments` are the harness's.
pub(crate) fn run(arguments: impl Iterator<Item = OsString>) -> Result<Exit, Error> {
    let arguments: Vec<_> = arguments.collect();
    match cargo::run(harness(&arguments))? {
        Exit::Fine if includes_validate(&arguments) => beside_a_server(),
        exit => Ok(exit),
    }
}

/// Whether `arguments` name that group, or none. Each flag has one value.
fn includes_validate(arguments: &[OsString]) -> bool {
    let is_flag = |pair: &[OsString]| pair[0].as_encoded_bytes().starts_with(b"--");
    arguments.contains(&"validate".into()) || arguments.chunks(2).all(is_flag)
}

/// A server is never idle, so it starts only after the other rows.
fn beside_a_server() -> Result<Exit, Error> {
    match Cluster::start() {
        Ok(cluster) => {
            let mut harness = harness(&["--dry-run".into()]);
            harness.envs(cluster.environment());
            cargo::run(harness)
        }
        Err(error) => {
            print(&format!("note: a dry run was not measured: {error}\n"))?;
            Ok(Exit::Fine)
        }
    }
}

fn harness(arguments: &[OsString]) -> Command {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).join("../bench/harness/Cargo.toml");
    let mut harness = cargo::command(&["run", "--quiet", "--manifest-path"]);
    harness.arg(manifest).arg("--").args(arguments);
    match cargo::reference_data() {
        Some(folder) => harness.env(REFERENCE, folder),
        None => harness.env_remove(REFERENCE),
    };
    harness
}
