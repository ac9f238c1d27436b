//! Holds the validator to real servers of several releases.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use kindsmith_console::{Error, Exit, print};
use kindsmith_core_schemas::{Release, schemas};
use kindsmith_validate::Kubernetes;
use tempfile::TempDir;

use crate::cargo::{self, GO_FLAGS};
use crate::cluster::{Cluster, Programs};
use crate::core_schemas;

/// The server that stands for each known release.
const SERVERS: &[&str] = &[
    "1.29.4", "1.30.3", "1.31.4", "1.32.3", "1.33.4", "1.34.3", "1.35.4", "1.36.3", "1.37.2",
];

/// The least percentages of cases with the same verdict, and with the same words too.
const NEEDED: &str = "100,98";

/// Each of `arguments` names releases as `--kubernetes` does. Without any, all are tried.
pub(crate) fn run(arguments: impl Iterator<Item = OsString>) -> Result<Exit, Error> {
    let reference = cargo::required_reference_data()?;
    let mut releases = Vec::new();
    for argument in arguments {
        let named: Kubernetes = argument.to_string_lossy().parse().map_err(Error::new)?;
        releases.extend(named.releases());
    }
    if releases.is_empty() {
        releases.extend(Kubernetes::KNOWN.releases());
    }

    let mut failed = Vec::new();
    for release in releases {
        print(&format!("\n== Kubernetes {release}\n"))?;
        if !agrees_with(release, &reference)? {
            failed.push(release.to_string());
        }
    }
    if failed.is_empty() {
        return Ok(Exit::Fine);
    }
    print(&format!("\nerror: we differ from {}\n", failed.join(", ")))?;
    Ok(Exit::Findings)
}

/// Whether the tests of releases pass beside the server of `release`, and the corpus scores.
fn agrees_with(release: Release, reference: &Path) -> Result<bool, Error> {
    let directory = install(release, reference)?;
    let programs = Programs::In(directory.clone());
    if !schemas().releases().contains(&release) {
        core_schemas::record(&programs)?;
    }

    let cluster = Cluster::start_with(&programs, &[])?;
    let mut tests = cargo::command(&[
        "test",
        "--quiet",
        "--workspace",
        "--test=live",
        "--test=cli",
    ]);
    tests
        .args(["--", "--ignored", "releases::"])
        .envs(cluster.environment());
    let mut agrees = succeeds(&mut tests)?;
    drop(cluster);

    let corpus = TempDir::new().map_err(Error::new)?;
    let mut record = Command::new(reference.join("with-apiserver"));
    record
        .arg(reference.join("parity/record"))
        .arg(corpus.path());
    if !succeeds(record.env("K8S_BIN", directory))? {
        return Err(Error::new(format!("cannot record the corpus on {release}")));
    }

    // Building the tests of the command has built it too.
    let kindsmith = env::current_exe()
        .map_err(Error::new)?
        .with_file_name("kindsmith");
    for suite in ["definitions", "objects"] {
        let mut score = Command::new(reference.join("parity/score"));
        score
            .arg(&kindsmith)
            .args([suite, "--need", NEEDED, "--corpus"]);
        score
            .arg(corpus.path())
            .arg(format!("--with=--kubernetes={release}"));
        agrees &= succeeds(&mut score)?;
    }
    Ok(agrees)
}

/// Installs the server of `release`, once, and returns its directory.
fn install(release: Release, reference: &Path) -> Result<PathBuf, Error> {
    let prefix = format!("{release}.");
    let version = SERVERS.iter().find(|version| version.starts_with(&prefix));
    let version = version.ok_or_else(|| Error::new(format!("`SERVERS` has no {release}")))?;

    let output = Command::new(reference.join("install-kubernetes"))
        .arg(version)
        .env("GOFLAGS", GO_FLAGS)
        .stderr(Stdio::inherit())
        .output()
        .map_err(Error::new)?;
    if !output.status.success() {
        return Err(Error::new(format!(
            "cannot install kube-apiserver {version}"
        )));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().into())
}

fn succeeds(command: &mut Command) -> Result<bool, Error> {
    match command.status() {
        Ok(status) => Ok(status.success()),
        Err(error) => Err(Error::new(format!("cannot run {command:?}: {error}"))),
    }
}
