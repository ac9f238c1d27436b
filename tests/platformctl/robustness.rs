//! Input past the limits, paths that cannot be read, and outputs that fail.

use std::fs::File;
use std::io::pipe;
use std::process::Stdio;

use crate::example;
use crate::sandbox::{Run, Sandbox};

const READERS: [&str; 3] = ["validate x", "render x", "render --platform x ok"];

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.file("ok", example("storefront"));
    sandbox
}

fn assert_refused(sandbox: &Sandbox, cause: &str) {
    for command in READERS {
        let run = sandbox.run(command);
        let said = run.stdout + &run.stderr;
        assert!(run.status > 0 && said.contains(cause), "{command}: {said}");
        assert!(said.len() < 1000, "{command}: {said}");
    }
}

#[test]
fn each_limit_is_named_briefly() {
    assert_refused(sandbox().file("x", "x".repeat(17 << 20)), "limit of 16 MiB");
    assert_refused(
        sandbox().file("x", "[".repeat(100_000)),
        "limit of 256 levels",
    );
}

#[test]
fn a_path_that_cannot_be_read_is_named() {
    let sandbox = sandbox();
    std::os::unix::fs::symlink("x", sandbox.path().join("x")).unwrap();
    assert_refused(&sandbox, "cannot read x: ");
}

#[test]
fn a_full_disk_is_named_and_a_closed_pipe_ends_quietly() {
    let sandbox = sandbox();
    for command in ["validate ok", "render ok"] {
        let into = |stdout: Stdio| Run::of(sandbox.command(command).stdout(stdout));
        let full = into(File::create("/dev/full").unwrap().into()).refusal(2);
        assert!(
            full.contains("error: cannot write the output: No space left"),
            "{full}"
        );

        // A child that another test is starting may hold the reading end for a moment.
        let closed_pipe = || {
            let (_reader, writer) = pipe().unwrap();
            Stdio::from(writer)
        };
        let closed = (0..9)
            .map(|_| into(closed_pipe()))
            .find(|run| run.status != 0);
        assert!(!closed.unwrap().refusal(2).contains("error"));
    }
}
