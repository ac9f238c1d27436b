//! What is made from the table of codes, and the codes that a type allows.

use std::{env, fs};

use kindsmith::diagnostic::{Code, Group};
use kindsmith::model::{Node, Type};
use kindsmith::{Context, Registry, Resource, Schema};
use kindsmith_settings::SettingsFile;
use kindsmith_tests::{generated, workspace};
use serde::{Deserialize, Serialize};

const INTRODUCTION: &str = "\
# Findings

<!-- Made from crates/diagnostic/src/table.rs by the test `findings`. -->

Every error and warning has a code, which stays the same in later releases. Text output shows it as
in `error[unknown-field]`, JSON has it as `code`, and SARIF as `ruleId`.

[Settings](settings.md#levels) says how to allow a code or a group, or make it a warning or an
error. The level below is the default. In the generator, what `kindsmith lint` would warn of in the
group `schema` is an error by default, except in a kind that is `lenient`.
";

/// Asserts that the checked-in file at `path` is `expected`. With `UPDATE_FILES` set, writes it.
#[track_caller]
fn assert_fresh(path: &str, expected: &str) {
    let file = workspace().join(path);
    if env::var_os("UPDATE_FILES").is_some() {
        fs::write(&file, expected).expect("the file is written");
    }
    let found = fs::read_to_string(file).expect("the file is read");
    let is_fresh = found.replace("\r\n", "\n") == expected;
    assert!(is_fresh, "{path} is stale: run with UPDATE_FILES=1");
}

#[test]
fn the_manual_lists_every_code() {
    let mut page = INTRODUCTION.to_owned();
    for group in Group::all() {
        page += &format!("\n## `{}`\n\n{}", group.name(), group.explanation());
        if !group.can_be_allowed() {
            page += " These are always errors.";
        }
        page += "\n\n| Code | Level | Meaning |\n|---|---|---|\n";
        for code in group.codes() {
            let level = code.default_level().name();
            page += &format!("| `{code}` | {level} | {} |\n", code.explanation());
        }
    }
    assert_fresh("docs/findings.md", &page);
}

#[test]
fn the_editor_schema_of_the_settings_is_fresh() {
    let registry = Registry::new().settings::<SettingsFile>("kindsmith");
    let (_, schema) = &generated(&registry, "jsonschema/kindsmith.json")[0];
    // The banner tells users to run the generator, which does not write this file for them.
    let lines = schema.split_inclusive('\n');
    let schema: String = lines.filter(|line| !line.contains("$comment")).collect();
    assert_fresh("crates/settings/editor-schema.json", &schema);
}

/// A string with a misspelt format.
#[derive(Serialize, Deserialize)]
struct Link(String);

impl Schema for Link {
    fn schema(_: &Context) -> Node {
        let mut node = Node::of(Type::String);
        node.format = Some("url".to_owned());
        node
    }
}

/// A list that allows the mistake of its items.
#[derive(Serialize, Deserialize)]
struct Links(Vec<Link>);

impl Schema for Links {
    fn schema(cx: &Context) -> Node {
        let mut node = Vec::<Link>::schema(cx);
        node.notes.allow.push(Code::MisspeltFormat);
        node
    }
}

/// A page.
#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(group = "example.com", version = "v1", kind = "Page", plural = "pages")]
struct PageSpec {
    /// Allowed.
    related: Links,
    /// Not allowed.
    home: Link,
}

#[test]
fn an_allowed_code_is_silent_inside_its_field_and_nowhere_else() {
    let generated = kindsmith_generate::generate(&Registry::new().resource::<PageSpec>());
    let found: Vec<_> = generated
        .diagnostics()
        .map(|found| (found.code, found.field.as_str()))
        .collect();
    assert_eq!(found, [(Code::MisspeltFormat, "Page.spec.home")]);
}
