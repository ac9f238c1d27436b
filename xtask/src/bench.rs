//! Starts the benchmark, which is a workspace of its own so that its peers stay out of this one.

use std::ffi::OsString;
use std::path::Path;

use kindsmith_console::{Error, Exit, print};

use crate::cargo::{self, REFERENCE};
use crate::cluster::Cluster;

/// The `arguments` are the harness's.
pub(crate) fn run(arguments: impl Iterator<Item = OsString>) -> Result<Exit, Error> {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).join("../bench/harness/Cargo.toml");
    let mut harness = cargo::command(&["run", "--quiet", "--manifest-path"]);
    harness.arg(manifest).arg("--").args(arguments);
    match cargo::reference_data() {
        Some(folder) => harness.env(REFERENCE, folder),
        None => harness.env_remove(REFERENCE),
    };
    let cluster = Cluster::start();
    match &cluster {
        Ok(cluster) => _ = harness.envs(cluster.environment()),
        Err(error) => print(&format!("note: {error}\n"))?,
    }
    cargo::run(harness)
}
