//! Throw-away workspaces that depend on this checkout. They share one target directory, so that
//! the toolchain is built once for all of them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::workspace;

/// An empty directory for a workspace. Only one exists at a time, even across processes: only by
/// file times can cargo tell apart two packages of one name at the same place in their workspaces.
pub struct Scratch {
    directory: TempDir,
    _lock: File,
}

impl Scratch {
    /// Waits until no other exists.
    pub fn wait_for_turn() -> Self {
        fs::create_dir_all(target()).unwrap();
        let lock = File::create(target().join("turn.lock")).unwrap();
        lock.lock().unwrap();
        Self {
            directory: TempDir::new().unwrap(),
            _lock: lock,
        }
    }

    /// The root of the workspace.
    pub fn path(&self) -> &Path {
        self.directory.path()
    }

    /// Runs cargo there, offline and with this checkout's versions, and returns all that it prints.
    /// `arguments` are split at spaces. Panics if it fails.
    #[track_caller]
    pub fn cargo(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        let printed = [output.stdout, output.stderr].concat();
        let printed = String::from_utf8_lossy(&printed).into_owned();
        assert!(
            output.status.success(),
            "`cargo {arguments}` failed:\n{printed}"
        );
        printed
    }

    /// What [`Scratch::cargo`] runs.
    pub fn command(&self, arguments: &str) -> Command {
        let lock = self.path().join("Cargo.lock");
        if !lock.exists() {
            fs::copy(workspace().join("Cargo.lock"), lock).unwrap();
        }
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(arguments.split_whitespace())
            .current_dir(self.path())
            .env("CARGO_TARGET_DIR", target())
            .env("CARGO_NET_OFFLINE", "true")
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .env("RUSTDOCFLAGS", "-D warnings");
        cargo
    }
}

fn target() -> PathBuf {
    workspace().join("target/scratch-workspaces")
}
