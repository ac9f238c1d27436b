//! Measures kindsmith beside its peers, and prints each figure with its ratio and its target.
//!
//! `cargo xtask bench` starts it with the reference data in its environment, and once more with
//! `--dry-run` beside an API server.

mod go;
mod large;
mod manifests;
mod measure;
mod memory;
mod project;
mod render;
mod repository;
mod server;
mod table;
mod validate;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use tempfile::TempDir;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;
type Group = (&'static str, fn(&Path, &Checkouts) -> Result);

/// Each runs in a scratch directory of its own.
const GROUPS: [Group; 6] = [
    ("validate", validate::run),
    ("repository", repository::run),
    ("memory", |directory, _| memory::run(directory)),
    ("generate", |directory, _| project::run(directory)),
    ("large", |directory, _| large::run(directory)),
    ("render", |directory, _| render::run(directory)),
];

/// The repositories that no registry serves. A row that needs one is left out without its flag.
#[derive(Default)]
struct Checkouts {
    /// With this, the program `flux-schema` must be on `PATH`.
    flux_schema: Option<PathBuf>,
    kube_prometheus: Option<PathBuf>,
}

fn main() -> ExitCode {
    match run(env::args().skip(1)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run(mut arguments: impl Iterator<Item = String>) -> Result {
    let names = GROUPS.map(|(name, _)| name);
    let mut wanted = Vec::new();
    let mut checkouts = Checkouts::default();
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--dry-run" => return validate::beside_a_server(TempDir::new()?.path()),
            "--flux-schema" => checkouts.flux_schema = Some(folder(arguments.next())?),
            "--kube-prometheus" => checkouts.kube_prometheus = Some(folder(arguments.next())?),
            name if names.contains(&name) => wanted.push(argument),
            _ => return Err(format!("`{argument}` is none of {}", names.join(", ")).into()),
        }
    }

    table::heading();
    for (name, group) in GROUPS {
        if wanted.is_empty() || wanted.contains(&name.to_owned()) {
            group(TempDir::new()?.path(), &checkouts)?;
        }
    }
    Ok(())
}

fn folder(argument: Option<String>) -> Result<PathBuf> {
    let path = argument.ok_or("a folder is missing after the last flag")?;
    Ok(fs::canonicalize(&path).map_err(|error| format!("{path}: {error}"))?)
}

/// A path in the repository.
fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path)
}

/// Cargo in `directory`, building into that directory's own `target`.
fn cargo(directory: &Path, arguments: &[&str]) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(directory).args(arguments);
    cargo.env("CARGO_TARGET_DIR", directory.join("target"));
    cargo
}

fn kindsmith() -> Result<PathBuf> {
    release(".", "kindsmith-cli", "kindsmith")
}

/// Builds `package` of the repository's `workspace` for release, and returns its `program`.
fn release(workspace: &str, package: &str, program: &str) -> Result<PathBuf> {
    let workspace = checkout(workspace);
    // `platformctl`'s default features are its servers, which take long to build and are not timed.
    let arguments = ["build", "--release", "--no-default-features", "-p", package];
    measure::once(cargo(&workspace, &arguments))?;
    Ok(workspace.join("target/release").join(program))
}

/// Writes a file, and the directories that lead to it.
fn write(path: &Path, text: &str) -> Result {
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent)?;
    }
    Ok(fs::write(path, text)?)
}
