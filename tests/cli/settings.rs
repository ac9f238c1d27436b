//! `kindsmith.yaml`, and the flags that win over it.

use crate::{Run, Sandbox, crd};

const KILN: &str = "apiVersion: example.com/v1\nkind: Kiln\nmetadata: {name: a}\nspec: hot\n";
const WHEEL: &str = "apiVersion: example.com/v1\nkind: Wheel\nmetadata: {name: b}\n";
const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: c}\n";

/// A project with one valid manifest, and a CRD that has the warning `ineffective-keyword`.
fn project(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .file("kindsmith.yaml", settings)
        .file("crds/kiln.yaml", crd("{type: string, minimum: 1}"))
        .file("apps/a/kiln.yaml", KILN);
    sandbox
}

#[track_caller]
fn assert_ends(run: Run, status: i32, summary: &str) {
    let ending = (run.status, run.stdout.lines().last());
    assert_eq!(ending, (status, Some(summary)), "{run:?}");
}

#[test]
fn paths_are_relative_to_the_file_wherever_the_command_runs() {
    let sandbox = project("crds: [crds]\nexclude: [apps/*/templates, /crds]");
    sandbox.file("apps/a/templates/broken.yaml", "{{");
    for (directory, path) in [(".", "."), ("apps", "a"), ("apps/a", "."), ("crds", "..")] {
        let run = sandbox.run_in(directory, &format!("validate {path}"));
        assert_ends(run, 0, "1 valid, 0 invalid, 0 skipped");
    }
}

#[test]
fn a_flag_replaces_its_key() {
    let sandbox = project("crds: [gone]\nexclude: [apps]\nskip: [Kiln.example.com]");
    let run = sandbox.run("validate --crd crds --exclude other --skip Other apps");
    assert_ends(run, 0, "1 valid, 0 invalid, 0 skipped");
}

#[test]
fn an_empty_file_or_key_changes_nothing() {
    for settings in ["", "# nothing\n", "lints:\ncrds:\n"] {
        let run = project(settings).run("lint crds");
        assert_ends(run, 0, "1 valid, 0 invalid, 0 skipped; 1 warning");
    }
}

#[test]
fn an_unknown_kind_can_be_skipped_as_its_hint_says() {
    let sandbox = project("crds: [crds]");
    let run = sandbox.file("apps/wheel.yaml", WHEEL).run("validate apps");
    assert!(run.stdout.contains("`--skip Wheel.example.com`"), "{run:?}");

    let run = sandbox.run("validate --skip Wheel.example.com apps");
    assert_ends(run, 0, "1 valid, 0 invalid, 1 skipped");
    let run = sandbox.run("validate --skip Wheel.example.org apps");
    assert_ends(run, 1, "1 valid, 1 invalid, 0 skipped");
}

#[test]
fn skipped_kinds_are_reported_on_request() {
    let sandbox = project("crds: [crds]");
    sandbox.file("apps/secret.yaml", SECRET);
    assert_ends(
        sandbox.run("validate apps"),
        0,
        "1 valid, 0 invalid, 1 skipped",
    );
    let run = sandbox.run("validate --deny skipped-kind apps");
    assert_ends(run, 1, "1 valid, 1 invalid, 0 skipped");

    let settings = "crds: [crds]\nskip: [Secret]\nlints: {skipped-kind: deny}";
    let run = sandbox
        .file("kindsmith.yaml", settings)
        .run("validate apps");
    assert_ends(run, 0, "1 valid, 0 invalid, 1 skipped");
}

#[test]
fn a_code_beats_its_group_and_a_flag_beats_the_file() {
    let sandbox = project("lints: {ineffective-keyword: allow, schema: deny}");
    assert_ends(sandbox.run("lint crds"), 0, "1 valid, 0 invalid, 0 skipped");
    let run = sandbox.run("lint --deny schema crds");
    assert_ends(run, 1, "0 valid, 1 invalid, 0 skipped");
    let run = sandbox.run("lint --warn ineffective-keyword --deny schema crds");
    assert_ends(run, 0, "1 valid, 0 invalid, 0 skipped; 1 warning");
}

#[test]
fn differing_definitions_count_only_once_they_have_a_level() {
    let sandbox = project("crds: [crds]");
    sandbox.file("crds/other.yaml", crd("type: string"));
    let run = sandbox.run("validate --warn conflicting-definitions --deny-warnings apps");
    assert_ends(run, 1, "1 valid, 0 invalid, 0 skipped; 1 warning");

    let run = sandbox.run("validate --deny-warnings apps");
    assert_ends(run, 0, "1 valid, 0 invalid, 0 skipped");
    let run = sandbox.run("validate -o json apps");
    assert_eq!(run.json()["results"].as_array().map(Vec::len), Some(1));
}

#[test]
fn a_settings_file_further_down_is_no_manifest() {
    let sandbox = Sandbox::new();
    sandbox
        .file("crd.yaml", crd("type: string"))
        .file("apps/kindsmith.yaml", "crds: [crds]")
        .file("apps/kiln.yaml", KILN);
    let run = sandbox.run("validate --crd crd.yaml apps");
    assert_ends(run, 0, "1 valid, 0 invalid, 0 skipped");
}

#[test]
fn a_mistake_in_the_file_is_an_error_at_its_line() {
    for (settings, place, advice) in [
        ("exclud: [a]", "2:1", "did you mean `exclude`?"),
        (
            "lints: {ratchetted: allow}",
            "2:9",
            "did you mean `ratcheted`?",
        ),
        ("lints: {schemas: deny}", "2:9", "did you mean `schema`?"),
        (
            "lints: {schema: error}",
            "2:17",
            r#""allow", "warn", "deny""#,
        ),
        (
            "lints: {too-long: warn}",
            "2:9",
            "the API server would refuse it",
        ),
        ("skip: [rollouts]", "2:8", "write `Kind.group`"),
        ("exclude: [a, '[']", "2:14", "bad glob"),
        ("crds: [apps]", "2:8", "found no CustomResourceDefinition"),
    ] {
        let run = project(&format!("# settings\n{settings}")).run("validate apps");
        assert_eq!((run.status, run.stderr.lines().count()), (2, 1), "{run:?}");
        let start = format!("error: kindsmith.yaml:{place}: ");
        assert!(run.stderr.starts_with(&start), "{run:?}");
        assert!(run.stderr.contains(advice), "{run:?}");
    }
}

#[test]
fn a_mistake_in_a_flag_is_an_error() {
    for (flag, advice) in [
        ("--deny skiped-kind", "did you mean `skipped-kind`?"),
        ("--allow server", "the API server would refuse it"),
    ] {
        let run = project("").run(&format!("lint {flag} crds"));
        assert!(run.status == 2 && run.stderr.contains(advice), "{run:?}");
    }
}

#[test]
fn init_writes_settings_that_work_and_their_schema() {
    let sandbox = Sandbox::new();
    sandbox.run("init .");
    sandbox.file("generated/crds/kiln.yaml", crd("type: string"));
    assert_ends(
        sandbox.pipe(KILN, "validate -"),
        0,
        "1 valid, 0 invalid, 0 skipped",
    );

    let schema = std::fs::read_to_string(sandbox.path().join(".vscode/kindsmith.schema.json"));
    assert_eq!(schema.ok(), Some(sandbox.run("settings-schema").stdout));
}
