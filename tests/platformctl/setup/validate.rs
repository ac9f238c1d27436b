//! Verdicts on a config file, and on a change to it.

use std::process::Command;

use kindsmith_tests::{Cause, Fixture, fixtures};

use super::{assert_mentions, legacy, places};
use crate::sandbox::Run;
use crate::validate::reported;
use crate::{SERVER, Sandbox};

/// A repository whose one commit has `text` in `c.yaml`.
fn committed(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.file("c.yaml", text);
    for arguments in [
        "init",
        "add .",
        "-c user.name=a -c user.email=a@example.com commit -m a",
    ] {
        let mut git = Command::new("git");
        git.args(arguments.split(' ')).current_dir(sandbox.path());
        Run::of(
            git.env_clear()
                .env("PATH", search_path())
                .env("HOME", sandbox.path()),
        )
        .output();
    }
    sandbox
}

/// The sandbox clears the environment, but Git must still be found.
fn search_path() -> std::ffi::OsString {
    std::env::var_os("PATH").unwrap()
}

fn run(sandbox: &Sandbox, arguments: &str) -> Run {
    Run::of(sandbox.command(arguments).env("PATH", search_path()))
}

fn causes(fixture: &Fixture) -> Vec<Cause> {
    let (sandbox, against) = match &fixture.old {
        Some(old) => (committed(&old.to_string()), "--against HEAD"),
        None => (Sandbox::new(), ""),
    };
    sandbox.file("c.yaml", fixture.object.to_string());
    let run = run(
        &sandbox,
        &format!("setup validate c.yaml -o json {against}"),
    );
    reported(&run)
}

#[test]
fn fixtures_get_their_verdicts() {
    for folder in ["valid", "invalid", "updates"] {
        for fixture in fixtures(&format!("{folder}/platform-setup")) {
            fixture.assert_judged(&causes(&fixture));
        }
    }
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn transition_rules_agree_with_the_server() {
    for mut fixture in fixtures("updates/platform-setup") {
        for object in fixture.old.iter_mut().chain([&mut fixture.object]) {
            object["metadata"]["name"] = "against".into();
        }
        let mut ours = causes(&fixture);
        let mut servers = SERVER.judge(&fixture).causes();
        ours.sort();
        servers.sort();
        assert_eq!(ours, servers, "{}", fixture.name);
    }
}

#[test]
fn the_earlier_revision_may_be_legacy() {
    let terraform =
        "terraform: {projectId: p, kubernetesVersion: 1.30, dns: {name: a.io, email: a@b.io}}";
    let sandbox = committed(&legacy("", terraform));
    let current = sandbox
        .run("setup migrate c.yaml")
        .output()
        .replace("name: platform", "name: other");
    let change = |text: String| {
        run(
            sandbox.file("c.yaml", text),
            "setup validate c.yaml --against HEAD",
        )
    };
    change(current.replace("1.30", "1.31")).output();
    for text in [current, legacy("", terraform)] {
        let run = change(text.replace("1.30", "1.4"));
        assert_eq!(run.status, 1);
        assert_mentions(&run.stdout, &["kubernetesVersion cannot be downgraded"]);
    }
}

#[test]
fn what_is_no_setup_is_invalid_and_each_fault_is_told_once() {
    let sandbox = Sandbox::new();
    let current = sandbox.pipe(legacy("", ""), "setup migrate -").output();
    for text in [
        "[]",
        "a",
        "{apiVersion: v1, kind: Secret}",
        &format!("{current}kind: PlatformSetup"),
    ] {
        let run = sandbox.pipe(text, "setup validate -");
        assert_eq!((run.status, places(&run.stdout).len()), (1, 1), "{run:?}");
    }
}

#[test]
fn an_old_fault_is_not_excused() {
    let sandbox = committed(&legacy("", "ssoOrg: 1"));
    assert_eq!(
        run(&sandbox, "setup validate c.yaml --against HEAD").status,
        1
    );
}

#[test]
fn a_revision_that_cannot_be_compared_is_not_passed_over() {
    let sandbox = committed("version: v9\nclusters: []");
    sandbox
        .file("c.yaml", legacy("", ""))
        .file("new.yaml", legacy("", ""));
    let against = |arguments: &str| run(&sandbox, &format!("setup validate {arguments}"));
    assert_mentions(
        &against("c.yaml --against HEAD").refusal(2),
        &["HEAD:c.yaml:1:10", "unknown version"],
    );
    assert_mentions(
        &against("c.yaml --against absent").refusal(2),
        &["no revision `absent`"],
    );
    assert_mentions(
        &against("absent.yaml").refusal(2),
        &["cannot read absent.yaml"],
    );
    let new = against("new.yaml --against HEAD");
    assert_mentions(&new.stderr, &["new since HEAD"]);
    new.output();
}
