//! Runs the commands of the manual and of `--help`.
#![allow(
    clippy::unwrap_used,
    reason = "a test's helper fails its test by panicking"
)]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use kindsmith_tests::{Scratch, workspace};

use crate::Sandbox;

/// Someone who follows a page of the manual.
struct Reader {
    directory: PathBuf,
    /// What the last command printed.
    output: String,
}

impl Reader {
    /// Runs each `sh` block, applies each `diff`, writes each block that follows "Write `name`:", and
    /// expects each line of a `text` block in the last output.
    fn follow(&mut self, page: &str) {
        let page = fs::read_to_string(workspace().join(page))
            .unwrap()
            .replace("\r\n", "\n");
        let parts: Vec<_> = page.split("```").collect();
        for pair in parts.chunks_exact(2) {
            let (language, body) = pair[1].split_once('\n').unwrap();
            let file = pair[0]
                .trim_end()
                .strip_suffix("`:")
                .and_then(|it| it.rsplit_once("Write `"));
            match (language, file) {
                (_, Some((_, name))) => fs::write(self.directory.join(name), body).unwrap(),
                ("sh", _) => body.lines().for_each(|command| self.run(command)),
                ("diff", _) => self.apply(body),
                ("text", _) => body.lines().for_each(|line| {
                    assert!(self.output.contains(line), "{line}\n{}", self.output)
                }),
                _ => {}
            }
        }
    }

    fn run(&mut self, command: &str) {
        if let Some(directory) = command.strip_prefix("cd ") {
            return self.directory.push(directory);
        }
        let binaries = Path::new(env!("CARGO_BIN_EXE_kindsmith"))
            .parent()
            .unwrap()
            .to_owned();
        let path = env::join_paths(
            [binaries]
                .into_iter()
                .chain(env::split_paths(&env::var_os("PATH").unwrap())),
        );
        let mut shell = Command::new("sh");
        shell
            .args(["-c", command])
            .current_dir(&self.directory)
            .env("PATH", path.unwrap());
        shell
            .env(
                "CARGO_TARGET_DIR",
                workspace().join("target/scratch-workspaces"),
            )
            .env("GIT_CONFIG_GLOBAL", "/dev/null");
        for role in ["AUTHOR", "COMMITTER"] {
            shell
                .env(format!("GIT_{role}_NAME"), "a")
                .env(format!("GIT_{role}_EMAIL"), "a@example.com");
        }
        let output = shell.output().unwrap();
        self.output = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(
            output.status.code(),
            Some(command.ends_with("# fails").into()),
            "{command}\n{}",
            self.output
        );
    }

    fn apply(&self, diff: &str) {
        let (header, lines) = diff.split_once('\n').unwrap();
        let file = self.directory.join(header.strip_prefix("--- ").unwrap());
        let side = |other| {
            lines
                .split_inclusive('\n')
                .filter(|line| !line.starts_with(other))
                .map(|line| &line[1..])
                .collect::<String>()
        };
        let text = fs::read_to_string(&file).unwrap();
        assert!(text.contains(&side('+')), "{diff}");
        fs::write(file, text.replace(&side('+'), &side('-'))).unwrap();
    }
}

/// A reader in a committed copy of this repository's generated files and manifests.
fn reader(sandbox: &Sandbox) -> Reader {
    let mut reader = Reader {
        directory: sandbox.path().to_owned(),
        output: String::new(),
    };
    let root = workspace().display();
    reader.run(&format!("mkdir schema && cp -R '{root}/schema/manifests' schema && cp -R '{root}/generated' . && cp -R generated/crds released"));
    reader.run("git init --quiet && git add . && git commit --quiet --message first");
    reader.run("git update-ref refs/remotes/origin/main HEAD");
    reader
}

#[test]
fn the_commands_of_the_manual_work() {
    let sandbox = Sandbox::new();
    let mut reader = reader(&sandbox);
    [
        "docs/commands.md",
        "docs/ci.md",
        "docs/releases.md",
        "docs/settings.md",
    ]
    .into_iter()
    .for_each(|page| reader.follow(page));
}

#[test]
fn the_pages_on_cases_and_conventions_work() {
    for page in ["docs/cases.md", "docs/conventions.md"] {
        reader(&Sandbox::new()).follow(page);
    }
}

#[test]
fn the_command_of_the_fixtures_works() {
    let mut reader = Reader {
        directory: workspace().to_owned(),
        output: String::new(),
    };
    reader.follow("fixtures/README.md");
    assert!(reader.output.contains("rules tested (100%)"));
}

#[test]
fn the_examples_of_the_help_work() {
    let sandbox = Sandbox::new();
    let mut reader = reader(&sandbox);
    for command in [
        "",
        "validate",
        "lint",
        "test",
        "compat",
        "explain",
        "init",
        "completions",
        "import",
    ] {
        let help = sandbox.run(&format!("{command} --help")).stdout;
        let (_, examples) = help.split_once("Examples:\n").unwrap();
        examples
            .lines()
            .take_while(|line| !line.is_empty())
            .for_each(|example| reader.run(example));
    }
    assert!(
        fs::read_to_string(sandbox.path().join("kindsmith.bash"))
            .unwrap()
            .contains("--show-object")
    );
    assert_eq!(
        sandbox.run("--version").stdout,
        concat!("kindsmith ", env!("CARGO_PKG_VERSION"), "\n")
    );
}

#[test]
fn the_pre_commit_hooks_work() {
    let sandbox = Sandbox::new();
    let mut reader = reader(&sandbox);
    let hooks = kindsmith_tests::yaml(include_str!("../../.pre-commit-hooks.yaml"));
    for hook in hooks
        .as_array()
        .unwrap()
        .iter()
        .filter(|hook| hook["args"].is_array())
    {
        let words = [&hook["entry"]]
            .into_iter()
            .chain(hook["args"].as_array().unwrap())
            .map(|word| word.as_str().unwrap());
        reader.run(&words.collect::<Vec<_>>().join(" "));
    }
    assert!(reader.output.contains(" valid"));
}

#[test]
#[ignore = "builds a workspace: cargo xtask e2e"]
fn the_tutorial_works() {
    let scratch = Scratch::wait_for_turn();
    Reader {
        directory: scratch.path().to_owned(),
        output: String::new(),
    }
    .follow("docs/tutorial.md");
}
