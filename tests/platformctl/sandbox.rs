//! A temporary directory to run `platformctl` in, apart from the user's files and environment.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use kindsmith_tests::documents;
use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Sandbox(TempDir);

/// How a command ended.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    /// Writes a file, and the directories above it.
    pub(crate) fn file(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// `platformctl` with `arguments`, which are split at spaces.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_platformctl"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.path());
        command.env_clear().env("HOME", self.path());
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Runs with `input` on standard input.
    pub(crate) fn pipe(&self, input: impl AsRef<[u8]>, arguments: &str) -> Run {
        let stdin = File::open(self.file(".stdin", input).path().join(".stdin")).unwrap();
        Run::of(self.command(arguments).stdin(stdin))
    }
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// What a command that must succeed printed.
    #[track_caller]
    pub(crate) fn output(self) -> String {
        assert_eq!(self.status, 0, "{}", self.stderr);
        self.stdout
    }

    /// The objects that a command that must succeed printed.
    #[track_caller]
    pub(crate) fn objects(self) -> Vec<Value> {
        documents(&self.output())
    }

    /// The errors of a command that must end with `status`, and print nothing else.
    #[track_caller]
    pub(crate) fn refusal(self, status: i32) -> String {
        assert_eq!(
            (self.status, self.stdout.as_str()),
            (status, ""),
            "{}",
            self.stderr
        );
        self.stderr
    }
}
