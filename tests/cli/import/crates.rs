//! A large API becomes several crates.

use std::fs;

use kindsmith_tests::files_below;
use serde_json::{Value, json};

use super::names::definition_of;
use super::workspace;
use crate::Sandbox;

const WORKSPACE: &str = "[workspace]\nmembers = [\"schema\"]\n";

const MANIFEST: &str = r#"[package]
name = "schema"
edition.workspace = true
description = "Ours."

[dependencies]
kindsmith = { path = "../../kindsmith" }
serde = { version = "1", features = ["derive"] } # For the derives.
unused = "1"

[lints]
workspace = true
"#;

/// A workspace, and in `in.json` two kinds that share a type and have `fields` more each.
fn with_two_kinds(fields: usize) -> Sandbox {
    let kind = |name: &str, versions: &[&str]| {
        let own = (0..fields).map(|n| (format!("of{name}{n}"), json!({"type": "boolean"})));
        let mut fields = Value::from_iter(own);
        fields["door"] = json!({"type": "object", "properties": {"open": {"type": "boolean"}}});
        let versions = versions.iter().map(|&version| (version, fields.clone()));
        definition_of(name, &Vec::from_iter(versions))
    };
    let kinds = format!("{}\n{}", kind("Kiln", &["v1", "v2"]), kind("Oven", &["v1"]));
    let sandbox = workspace();
    sandbox.file("in.json", kinds).file("Cargo.toml", WORKSPACE);
    sandbox.file("schema/Cargo.toml", MANIFEST);
    sandbox
}

fn read(sandbox: &Sandbox, path: &str) -> String {
    fs::read_to_string(sandbox.path().join(path)).expect(path)
}

#[test]
fn each_kind_is_a_crate_with_the_settings_of_the_schema_crate() {
    let sandbox = with_two_kinds(0);
    let run = sandbox.run("import in.json --layout crates");
    assert_eq!(run.status, 0, "{run:?}");
    let paths = [
        "Cargo.toml",
        "schema/Cargo.toml",
        "schema/src/lib.rs",
        "schema/crates/oven/Cargo.toml",
        "schema/crates/oven/src/lib.rs",
    ];
    let files = paths.map(|path| format!("---- {path}\n{}", read(&sandbox, path)));
    insta::assert_snapshot!(run.stdout + &files.concat());

    let run = sandbox.run("import in.json");
    let refusal = "Oven is declared already, in schema/crates/oven/src/lib.rs";
    assert!(run.status == 1 && run.stdout.contains(refusal), "{run:?}");
}

#[test]
fn the_size_picks_the_layout_unless_a_flag_does() {
    for (fields, flag, has_crates) in [
        (490, "", false),
        (510, "", true),
        (510, "--layout modules", false),
    ] {
        let sandbox = with_two_kinds(fields);
        assert_eq!(sandbox.run(&format!("import in.json {flag}")).status, 0);
        assert_eq!(sandbox.path().join("schema/crates").exists(), has_crates);
        assert_eq!(read(&sandbox, "Cargo.toml") != WORKSPACE, has_crates);
    }
}

#[test]
fn a_profile_of_the_users_stays() {
    for (profile, is_advised) in [
        ("[profile.dev.package.\"*\"]\nopt-level = 0\n", false),
        ("[profile]\ndev = { debug = false }\n", true),
    ] {
        let sandbox = with_two_kinds(0);
        let manifest = WORKSPACE.to_owned() + profile;
        sandbox.file("Cargo.toml", &manifest);
        let run = sandbox.run("import in.json --layout crates");
        assert_eq!((run.status, read(&sandbox, "Cargo.toml")), (0, manifest));
        assert_eq!(run.stdout.contains("for faster edits"), is_advised);
    }
}

#[test]
fn a_missing_dependency_is_named_and_nothing_is_written() {
    let sandbox = with_two_kinds(0);
    sandbox.file("schema/Cargo.toml", MANIFEST.replace("serde", "other"));
    let before = files_below(sandbox.path());
    let run = sandbox.run("import in.json --layout crates");
    assert!(
        run.status == 2 && run.stderr.contains("uses serde"),
        "{run:?}"
    );
    assert_eq!(files_below(sandbox.path()), before);
}

#[test]
fn a_dependency_that_has_a_new_crates_name_is_named() {
    let sandbox = with_two_kinds(0);
    sandbox.file(
        "schema/Cargo.toml",
        MANIFEST.replace("unused", "schema-oven"),
    );
    let run = sandbox.run("import in.json --layout crates");
    assert!(
        run.status == 2 && run.stderr.contains("a dependency `schema-oven` already"),
        "{run:?}"
    );
}
