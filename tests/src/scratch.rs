//! Throw-away workspaces that depend on this checkout. They share one target directory, so that
//! the toolchain is built once for all of them.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{features, workspace};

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

    /// Builds the program `name`, and returns its path. Panics if that fails or warns.
    ///
    /// This uses the checkout's own target directory and features, so that kube and the other
    /// dependencies of our tests are not built a second time. No program of ours may be called `name`.
    #[track_caller]
    pub fn build_with_our_dependencies(&self, name: &str) -> PathBuf {
        features::add_member(self.path());
        // A test program is in `<target>/<profile>/deps`.
        let this_program = env::current_exe().unwrap();
        let target = this_program.ancestors().nth(3).unwrap();
        let mut cargo = self.command(&format!("build --workspace --bin {name}"));
        cargo.env("CARGO_TARGET_DIR", target);
        // These describe the test. Build scripts such as ring's run again whenever one differs.
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
                cargo.env_remove(name);
            }
        }

        let output = cargo.output().unwrap();
        let log = String::from_utf8_lossy(&output.stderr);
        eprint!("{log}");
        assert!(output.status.success() && !log.contains("warning:"));
        target.join("debug").join(name)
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
