//! Checks the promised crates against the last release, with cargo-semver-checks.

mod reexports;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use kindsmith_console::{Error, Exit, print};

use crate::cargo;

/// The commit of the last release.
const RELEASED_COMMIT: &str = "daffd08089469fb92f14d9d81ab2d96f315c60bb";

/// The crates whose API that release promised. What they re-export is checked with them.
const RELEASED_CRATES: &[&str] = &[
    "kindsmith",
    "kindsmith-contract",
    "kindsmith-generate",
    "kindsmith-kube",
    "kindsmith-validate",
    "kindsmith-yaml",
];

/// The tool needs private items too: a private field decides whether users can build a struct.
const RUSTDOC_FLAGS: &str = "-Z unstable-options --output-format json \
    --document-private-items --document-hidden-items --cap-lints allow";

pub(crate) fn run() -> Result<Exit, Error> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let scratch = workspace.join("target/released");

    // The release builds in a folder of its own: cargo would take its crates for today's.
    let release = scratch.join(RELEASED_COMMIT);
    extract_release(&workspace, &release)?;
    let released_docs = document(&release)?;
    let current_docs = document(&workspace)?;

    let released_api = scratch.join("released.json");
    let current_api = scratch.join("current.json");
    let mut exit = Exit::Fine;
    for name in RELEASED_CRATES {
        print(&format!("{name}\n"))?;
        reexports::write_inlined(&released_docs, name, &released_api)?;
        reexports::write_inlined(&current_docs, name, &current_api)?;

        let mut check = cargo::command(&["semver-checks", "--release-type", "minor"]);
        check.arg("--baseline-rustdoc").arg(&released_api);
        check.arg("--current-rustdoc").arg(&current_api);
        exit = exit.max(cargo::run(check)?);
    }
    Ok(exit)
}

/// Puts the files of the released commit into `folder`, unless an earlier run has.
fn extract_release(workspace: &Path, folder: &Path) -> Result<(), Error> {
    let marker = folder.join(".extracted");
    if marker.exists() {
        return Ok(());
    }
    fs::create_dir_all(folder).map_err(|error| file_error(folder, error))?;

    let archive = folder.join("release.tar");
    let mut git = Command::new("git");
    git.args(["archive", RELEASED_COMMIT, "--output"])
        .arg(&archive);
    require_success(
        git.current_dir(workspace),
        "cannot read the released commit; a shallow clone needs `git fetch --unshallow`",
    )?;

    let mut tar = Command::new("tar");
    tar.arg("-xf").arg(&archive).current_dir(folder);
    require_success(&mut tar, "cannot unpack the released commit")?;
    fs::write(&marker, "").map_err(|error| file_error(&marker, error))
}

/// Has rustdoc describe the crates of `workspace` as JSON, and gives the output folder.
fn document(workspace: &Path) -> Result<PathBuf, Error> {
    let rustdoc = Path::new(env!("CARGO_MANIFEST_DIR")).join("../.ci/unstable-rustdoc");
    let mut doc = cargo::command(&["doc", "--lib", "--no-deps", "--locked"]);
    // Selecting the whole workspace reuses what `cargo check` has built.
    doc.args(["--workspace", "--target-dir", "target"]);
    doc.env("RUSTDOC", rustdoc)
        .env("RUSTDOCFLAGS", RUSTDOC_FLAGS);
    require_success(doc.current_dir(workspace), "cannot document the crates")?;
    Ok(workspace.join("target/doc"))
}

fn require_success(command: &mut Command, failure: &str) -> Result<(), Error> {
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => Err(Error::new(failure)),
        Err(error) => Err(file_error(Path::new(command.get_program()), error)),
    }
}

fn file_error(path: &Path, error: impl std::fmt::Display) -> Error {
    Error::new(format_args!("{}: {error}", path.display()))
}
