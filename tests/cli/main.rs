//! Runs the `kindsmith` binary as a user would, each test in a directory of its own.

mod builtin;
mod cases;
mod compat;
mod conventions;
mod explain;
mod import;
mod init;
mod inputs;
mod links;
mod lint;
mod manual;
mod operator;
mod packages;
mod releases;
mod render;
mod reports;
mod repository;
#[cfg(target_os = "linux")]
mod robustness;
mod settings;
mod unknown_values;
mod validate;
mod xrds;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A temporary directory to run commands in.
struct Sandbox(TempDir);

/// How a command ended.
#[derive(Debug)]
struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Sandbox {
    fn new() -> Self {
        Self(TempDir::new().expect("a temporary directory"))
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    /// Writes a file, and the directories above it.
    fn file(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(self.path())).expect("a directory");
        fs::write(path, content).expect("a file");
        self
    }

    /// `kindsmith` with `arguments`, which are split at spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kindsmith"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.path());
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &str) -> Run {
        self.pipe("", arguments)
    }

    fn run_in(&self, directory: &str, arguments: &str) -> Run {
        let mut command = self.command(arguments);
        command.current_dir(self.path().join(directory));
        Run::of(command.output().expect("the binary runs"))
    }

    /// Runs with `input`, which must fit a pipe's buffer, on standard input.
    fn pipe(&self, input: &str, arguments: &str) -> Run {
        let mut child = self.command(arguments).spawn().expect("the binary starts");
        let stdin = child.stdin.as_mut().expect("a pipe");
        stdin
            .write_all(input.as_bytes())
            .expect("the input is taken");
        Run::of(child.wait_with_output().expect("the binary ends"))
    }
}

impl Run {
    #[track_caller]
    fn of(output: Output) -> Self {
        Self {
            status: output.status.code().expect("no signal"),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// `file code field` of each error and warning in a JSON report, with `/` and without `./`.
    #[track_caller]
    fn findings(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for result in self.json()["results"].as_array().into_iter().flatten() {
            let lists = [&result["errors"], &result["warnings"]];
            for found in lists.into_iter().filter_map(Value::as_array).flatten() {
                let parts = [&result["file"], &found["code"], &found["field"]];
                let line = parts
                    .map(|part| part.as_str().unwrap_or_default())
                    .join(" ");
                lines.push(
                    line.replace('\\', "/")
                        .trim_start_matches("./")
                        .trim_end()
                        .to_owned(),
                );
            }
        }
        lines
    }
}

/// A CRD whose `spec` has the schema `spec`, which starts on line 17.
fn crd(spec: &str) -> String {
    let spec: String = spec
        .lines()
        .map(|line| format!("            {line}\n"))
        .collect();
    format!(
        "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: kilns.example.com}}
spec:
  group: example.com
  names: {{kind: Kiln, plural: kilns}}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
{spec}"
    )
}
