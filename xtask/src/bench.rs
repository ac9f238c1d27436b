//! Starts the benchmark, which is a workspace of its own so that its peers stay out of this one.

use std::ffi::OsString;
use std::path::Path;

use kindsmith_console::{Error, Exit, print};

use crate::cargo::{self, REFERENCE};
use crate::cluster::Cluster;

/// `groups` name the measurements to take; without any, all are taken.
pub(crate) fn run(groups: impl Iterator<Item = OsString>) -> Result<Exit, Error> {
    let mut harness = cargo::command(&["run", "--quiet", "--package", "harness", "--"]);
    harness
        .args(groups)
        .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../bench"));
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
