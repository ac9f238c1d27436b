//! Measures kindsmith beside its peers, and prints each figure with its ratio and its target.
//!
//! `cargo xtask bench` starts it, with an API server and the reference data in its environment.

mod manifests;
mod measure;
mod project;
mod render;
mod server;
mod table;
mod validate;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use tempfile::TempDir;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;
type Group = (&'static str, fn(&Path) -> Result);

/// Each runs in a scratch directory of its own.
const GROUPS: [Group; 3] = [
    ("validate", validate::run),
    ("generate", project::run),
    ("render", render::run),
];

fn main() -> ExitCode {
    match run(&env::args().skip(1).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run(wanted: &[String]) -> Result {
    let names = GROUPS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("`{unknown}` is none of {}", names.join(", ")).into());
    }
    table::heading();
    for (name, group) in GROUPS {
        if wanted.is_empty() || wanted.contains(&name.to_owned()) {
            group(TempDir::new()?.path())?;
        }
    }
    Ok(())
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
