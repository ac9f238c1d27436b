//! `cargo xtask`, as a user runs it.
#![allow(
    clippy::unwrap_used,
    reason = "a test's helper fails its test by panicking"
)]

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

const WIDGETS: &str = "out/crds/examples.kindsmith.dev_widgets.yaml";

/// The exit status and all output of `xtask` in `directory`.
fn xtask(directory: &TempDir, arguments: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    let output = command
        .args(arguments.split(' '))
        .current_dir(directory)
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

fn generated() -> TempDir {
    let directory = TempDir::new().unwrap();
    assert_eq!(xtask(&directory, "generate --out out").0, 0);
    directory
}

fn edit(file: &Path, from: &str, to: &str) {
    fs::write(file, fs::read_to_string(file).unwrap().replace(from, to)).unwrap();
}

#[test]
fn check_shows_every_stale_file_and_generate_writes_only_those() {
    let directory = generated();
    let path = |name| directory.path().join(name);
    edit(&path(WIDGETS), "maxLength: 200", "maxLength: 300");
    edit(&path("out/jsonschema/all.json"), "\n", "\r\n");
    fs::remove_file(path("out/docs/index.md")).unwrap();
    fs::write(path("out/crds/mine.yaml"), "mine\n").unwrap();

    let (status, report) = xtask(&directory, "generate --check --out out");
    assert_eq!(status, 1);
    let expected = [
        "-                maxLength: 300\n+                maxLength: 200\n",
        "missing: out/docs/index.md",
        "unexpected: out/crds/mine.yaml",
        "help: run `cargo xtask generate --out out`",
        "out is stale in 3 files",
    ];
    assert!(
        expected.iter().all(|part| report.contains(part)),
        "{report}"
    );
    assert!(!path("out/docs/index.md").exists());

    let (status, report) = xtask(&directory, "generate --out out");
    let warning =
        "warning: out/crds/mine.yaml was not generated: it stays, but `--check` refuses it";
    assert_eq!(
        (status, report),
        (
            0,
            format!("wrote {WIDGETS}\nwrote out/docs/index.md\n{warning}\n")
        )
    );
    fs::remove_file(path("out/crds/mine.yaml")).unwrap();
    assert_eq!(xtask(&directory, "generate --check --out out").0, 0);
}

/// Makes a repository whose one commit has the folder `out`.
fn commit(directory: &TempDir) {
    for arguments in [
        "init -q",
        "add out",
        "-c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit -qm first",
    ] {
        assert!(
            Command::new("git")
                .args(arguments.split(' '))
                .current_dir(directory)
                .status()
                .unwrap()
                .success()
        );
    }
}

#[test]
fn against_points_at_the_rust_that_breaks_an_earlier_revision() {
    let directory = generated();
    edit(
        &directory.path().join(WIDGETS),
        "maxLength: 200",
        "maxLength: 300",
    );
    commit(&directory);
    assert_eq!(xtask(&directory, "generate --out out").0, 0);

    let (status, report) = xtask(&directory, "generate --check --against HEAD --out out");
    let expected = [
        "--> schema/src/widget.rs:",
        "#[schema(length = 1..=200)]",
        "against HEAD: 1 breaking, 0 to review, 0 safe",
    ];
    assert!(
        status == 1 && expected.iter().all(|part| report.contains(part)),
        "{report}"
    );
    assert_eq!(
        xtask(&directory, "generate --check --against nowhere --out out").0,
        2
    );
}

#[test]
fn against_says_when_there_is_nothing_to_compare_with() {
    let directory = generated();
    commit(&directory);
    let (status, report) = xtask(&directory, "generate --against HEAD --out moved");
    let warning = "HEAD has no definitions in moved, so every kind counts as new";
    assert!(status == 0 && report.contains(warning), "{report}");
}

#[test]
fn against_finds_what_the_users_of_a_removed_channel_lose() {
    let directory = generated();
    let folder = directory.path().join("out/channels/roomy/crds");
    fs::create_dir_all(&folder).unwrap();
    let widgets = folder.join("widgets.yaml");
    fs::copy(directory.path().join(WIDGETS), &widgets).unwrap();
    edit(&widgets, "maxLength: 200", "maxLength: 300");
    commit(&directory);
    fs::remove_dir_all(directory.path().join("out/channels")).unwrap();

    let (status, report) = xtask(&directory, "generate --check --against HEAD --out out");
    assert!(status == 1 && report.contains(": 1 breaking"), "{report}");
}

#[test]
fn a_wrong_argument_is_refused() {
    let (status, report) = xtask(&TempDir::new().unwrap(), "generate --chek");
    assert_eq!(
        (status, report.as_str()),
        (
            2,
            "error: invalid option '--chek'; see `cargo xtask generate --help`\n"
        )
    );
}

#[test]
fn e2e_says_how_to_get_what_it_lacks() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    let output = command
        .arg("e2e")
        .env("PATH", "")
        .env_remove("KUBEBUILDER_ASSETS")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("kubernetes-server=1.34.3"));
}

#[test]
fn a_mistake_in_the_settings_stops_the_generator() {
    let directory = TempDir::new().unwrap();
    let settings = directory.path().join("kindsmith.yaml");
    fs::write(settings, "lints: {missing-doc: deny}").unwrap();

    let (status, report) = xtask(&directory, "generate --out out");
    assert_eq!(status, 2);
    assert!(report.starts_with("error: kindsmith.yaml:1:9:"), "{report}");
    assert!(!directory.path().join("out").exists());
}

#[test]
fn score_converts_manifests_and_reads_them_back() {
    let directory = TempDir::new().unwrap();
    let old = "{apiVersion: platform.kindsmith.dev/v1alpha1, kind: Workload, metadata: {name: app},
        spec: {team: web, image: 'a:1', port: 8080, database: postgres}}\n\
        ---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: other}}\n";
    fs::write(directory.path().join("app.yaml"), old).unwrap();
    let (status, report) = xtask(&directory, "score app.yaml --out out");
    assert_eq!(status, 0, "{report}");
    assert!(report.starts_with("wrote out/app.score.yaml\n"), "{report}");
    assert!(
        report.contains("lost in Score: Score has no owner"),
        "{report}"
    );
    assert!(
        xtask(&directory, "score app.yaml")
            .1
            .starts_with("apiVersion: score.dev/v1b1\n")
    );

    let (status, report) = xtask(&directory, "score out/app.score.yaml");
    assert_eq!(status, 1);
    assert!(
        report.contains("give it with --set spec.owner=VALUE"),
        "{report}"
    );

    edit(&directory.path().join("out/app.score.yaml"), "a:1", ".");
    let flags = "--set spec.owner=web --set spec.scaling.replicas=2 --image b:2";
    let (status, manifest) = xtask(&directory, &format!("score out/app.score.yaml {flags}"));
    assert_eq!(status, 0, "{manifest}");
    for line in [
        "kind: Workload",
        "image: b:2",
        "type: postgres",
        "replicas: 2",
    ] {
        assert!(manifest.contains(line), "{manifest}");
    }

    for (arguments, expected) in [
        ("score", "a FILE is missing"),
        ("score absent.yaml", "cannot read absent.yaml"),
        ("score app.yaml --image b:2", "are for Score files"),
        ("score out/app.score.yaml --out .", "--out is for manifests"),
        (
            "score out/app.score.yaml --kind Bucket",
            "must be one of Workload.platform",
        ),
    ] {
        let (status, report) = xtask(&directory, arguments);
        assert!(status == 2 && report.contains(expected), "{report}");
    }
}
