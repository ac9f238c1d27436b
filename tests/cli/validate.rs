//! `kindsmith validate`.

use std::process::Command;

use serde_json::{Value, json};

use crate::{Run, Sandbox, crd};

const SPEC: &str = "\
type: object
required: [size]
x-kubernetes-validations: [{rule: self.size <= 10, message: too large}]
properties:
  size: {type: integer, default: 1}
  country: {type: string}
  enabled: {type: boolean}
  mode: {type: integer}
  owner: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: is immutable}]}
  fuel: {type: string, description: 'Deprecated: kilns are electric.'}";

const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\n";

fn kiln(metadata: &str, spec: &str) -> String {
    format!("apiVersion: example.com/v1\nkind: Kiln\nmetadata: {metadata}\nspec: {spec}\n")
}

fn owned(name: &str, owner: &str) -> String {
    kiln(&format!("{{name: {name}}}"), &format!("{{owner: {owner}}}"))
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.file("crd.yaml", crd(SPEC));
    sandbox
}

/// The result of the one document in `manifest`.
fn result(manifest: impl AsRef<[u8]>) -> Value {
    let run = sandbox()
        .file("a.yaml", manifest)
        .run("validate --crd crd.yaml --show-object -o json a.yaml");
    let [result] =
        serde_json::from_value::<[Value; 1]>(run.json()["results"].take()).expect("one result");
    assert_eq!(run.status, i32::from(result["valid"] == false));
    result
}

/// `file name` of each invalid document.
fn invalid(run: &Run) -> Vec<String> {
    let results = run.json()["results"]
        .as_array()
        .cloned()
        .unwrap_or_default();
    let invalid = results.iter().filter(|result| result["valid"] == false);
    invalid
        .map(|result| format!("{} {}", result["file"], result["name"]).replace('"', ""))
        .collect()
}

fn git(sandbox: &Sandbox, arguments: &str) {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=a", "-c", "user.email=a@example.com"])
        .args(arguments.split(' '));
    git.env_clear()
        .envs(std::env::var("PATH").map(|path| ("PATH", path)));
    let output = git.current_dir(sandbox.path()).output().expect("git runs");
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn text_shows_every_fault_with_its_line() {
    let documents = [
        kiln("{name: a}", "{sise: 2, country: no}"),
        CONFIG_MAP.to_owned(),
        kiln("{name: b}", "{size: 11}"),
        kiln("{name: c}", "{fuel: wood}"),
        owned("d", "a").replace("Kiln", "Klin"),
    ];
    let run = sandbox()
        .file("a.yaml", documents.join("---\n"))
        .run("validate --crd crd.yaml a.yaml");
    assert_eq!(run.status, 1);
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn json_has_the_servers_cause_and_its_place() {
    let cause = json!({"field": "spec", "reason": "FieldValueInvalid", "line": 4, "column": 1,
        "code": "rule-failed",
        "message": "Invalid value: \"object\": too large"});
    assert_eq!(
        result(kiln("{name: a}", "{size: 11}")),
        json!({"file": "a.yaml", "kind": "Kiln", "name": "a", "valid": false, "errors": [cause], "warnings": []})
    );
}

#[test]
fn metadata_is_judged_though_the_schema_is_silent() {
    for (metadata, field, reason) in [
        ("{name: My_App}", "metadata.name", "FieldValueInvalid"),
        ("{}", "metadata.name", "FieldValueRequired"),
        (
            "{name: a, labels: {k: a b}}",
            "metadata.labels",
            "FieldValueInvalid",
        ),
        (
            "{name: a, labels: {k: 1}}",
            "metadata.labels.k",
            "FieldValueTypeInvalid",
        ),
        (
            "{name: a, nmespace: b}",
            "metadata.nmespace",
            "UnknownField",
        ),
        ("{name: a}\nreplicas: 2", "replicas", "UnknownField"),
        ("{name: a, name: b}", "metadata.name", "DuplicateField"),
    ] {
        let error = &result(kiln(metadata, "{}"))["errors"][0];
        assert_eq!([&error["field"], &error["reason"]], [field, reason]);
    }
}

#[test]
fn defaults_come_before_the_schema_and_rules() {
    assert_eq!(
        result(kiln("{name: a}", "{}"))["object"]["spec"],
        json!({"size": 1})
    );
    let run = sandbox().pipe(
        &kiln("{name: a}", "{}"),
        "validate --crd crd.yaml --show-object -",
    );
    assert!(run.stdout.contains("spec:\n  size: 1\n"), "{run:?}");
}

#[test]
fn scalars_are_read_as_kubectl_reads_them() {
    let read = result(kiln("{name: a}", "{enabled: yes, mode: 0644}"));
    assert_eq!(
        read["object"]["spec"],
        json!({"enabled": true, "mode": 420, "size": 1})
    );
    let hint = |spec| result(kiln("{name: a}", spec))["errors"][0]["hint"].take();
    assert_eq!(hint("{country: no}"), "quote it: YAML reads `no` as false");
    assert_eq!(hint("{n: 1}"), "quote the key: YAML reads `n` as false");
}

#[test]
fn input_comes_as_people_have_it() {
    let plain = owned("a", "é");
    let from_cluster = "{name: a, uid: u, resourceVersion: '7', creationTimestamp: 2024-01-01T00:00:00Z, managedFields: [{manager: m, fieldsV1: {f:spec: {}}}]}";
    let item = kiln(from_cluster, "{owner: é}").replace('\n', "\n  ");
    for manifest in [
        format!("# comment\n---\n---\n{plain}---\n").into_bytes(),
        format!("\u{feff}{}", plain.replace('\n', "\r\n")).into_bytes(),
        format!("\u{feff}{plain}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        format!("apiVersion: v1\nkind: List\nitems:\n- {item}").into_bytes(),
        kiln(
            "{name: a, annotations: &shared {owner: é}}",
            "{<<: *shared}",
        )
        .into_bytes(),
    ] {
        assert_eq!(result(manifest)["object"]["spec"]["owner"], "é");
    }
}

#[test]
fn a_definition_among_the_inputs_serves_those_before_it() {
    let stream = format!("{}---\n{}", kiln("{name: a}", "{size: 11}"), crd(SPEC));
    let sandbox = Sandbox::new();
    assert_eq!(
        invalid(&sandbox.pipe(&stream, "validate -o json -")),
        ["- a"]
    );
    assert_eq!(
        invalid(
            &sandbox
                .file("a.yaml", &stream)
                .run("validate -o json a.yaml")
        ),
        ["a.yaml a"]
    );

    let broken = sandbox.pipe(&crd("type: array"), "validate -o json -");
    assert_eq!(invalid(&broken), ["- kilns.example.com"]);
}

#[test]
fn the_last_of_two_definitions_wins_with_a_warning() {
    let run = sandbox()
        .file(
            "loose.yaml",
            crd("x-kubernetes-preserve-unknown-fields: true"),
        )
        .pipe(
            &kiln("{name: a}", "{size: 11}"),
            "validate --crd crd.yaml --crd loose.yaml -",
        );
    assert_eq!(run.status, 0);
    assert!(
        run.stderr
            .contains("crd.yaml and loose.yaml define Kiln.example.com differently"),
        "{run:?}"
    );
}

#[test]
fn the_same_xrd_may_be_given_twice() {
    let xrd = include_str!("../../generated/xrds/cloud.kindsmith.dev_buckets.yaml");
    let run = sandbox()
        .file("xrd.yaml", xrd)
        .run("validate --crd xrd.yaml xrd.yaml");
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
}

#[test]
fn a_bad_file_does_not_stop_the_others() {
    let sandbox = sandbox();
    sandbox
        .file("in/a.yaml", owned("a", "["))
        .file("in/b.yaml", owned("b", "a"))
        .file("in/values.yaml", "a: 1");
    let run = sandbox.run("validate --crd crd.yaml --exclude values.yaml in");
    assert!(
        run.status == 1 && run.stdout.ends_with("1 valid, 1 invalid, 0 skipped\n"),
        "{run:?}"
    );
    let run = sandbox.run("validate --crd crd.yaml missing.yaml in/b.yaml");
    assert!(run.status == 2 && run.stdout.contains("1 valid"), "{run:?}");
}

#[test]
fn a_run_that_can_check_nothing_says_why() {
    let sandbox = sandbox();
    sandbox
        .file("map.yaml", CONFIG_MAP)
        .file("a.yaml", owned("a", "a"));
    for (arguments, cause) in [
        ("--crd crd.yaml map.yaml", "every document was skipped"),
        ("a.yaml", "--crd"),
        (
            "--crd map.yaml a.yaml",
            "--crd map.yaml: found no CustomResourceDefinition",
        ),
        ("--crd missing.yaml a.yaml", "cannot read missing.yaml"),
        (
            "--crd crd.yaml --old missing.yaml a.yaml",
            "cannot read missing.yaml",
        ),
        ("--crd - -", "standard input can be read only once"),
    ] {
        let run = sandbox.run(&format!("validate {arguments}"));
        assert!(
            run.status == 2 && format!("{run:?}").contains(cause),
            "{run:?}"
        );
    }
}

#[test]
fn old_documents_pair_by_identity_and_then_by_path() {
    let sandbox = sandbox();
    sandbox
        .file("old/dev/a.yaml", owned("a", "dev"))
        .file("old/prod/a.yaml", owned("a", "prod"));
    sandbox
        .file("new/dev/a.yaml", owned("a", "dev"))
        .file("new/prod/a.yaml", owned("a", "dev"));
    sandbox
        .file("old/b.yaml", owned("b, namespace: default", "x"))
        .file("new/moved.yaml", owned("b", "z"));
    sandbox.file("new/other.yaml", owned("b, namespace: other", "z"));
    let run = sandbox.run("validate --crd crd.yaml --old old -o json new");
    assert_eq!(invalid(&run), ["new/moved.yaml b", "new/prod/a.yaml a"]);
}

#[test]
fn a_revision_gives_the_old_documents_wherever_they_were() {
    let sandbox = sandbox();
    sandbox
        .file("prod/a.yaml", owned("a", "x"))
        .file("staging/b.yaml", owned("b", "x"));
    sandbox
        .file("dev/c.yaml", owned("c", "x"))
        .file("prod/template.yaml", "example.com: {{");
    for step in [
        "init",
        "add .",
        "commit -m a",
        "mv staging/b.yaml prod/b.yaml",
    ] {
        git(&sandbox, step);
    }
    for name in ["a", "b", "c", "template"] {
        sandbox.file(&format!("prod/{name}.yaml"), owned(name, "z"));
    }
    let run = sandbox.run("validate --crd crd.yaml --against HEAD -o json prod");
    assert_eq!(invalid(&run), ["prod/a.yaml a", "prod/b.yaml b"]);
    let run = sandbox.pipe(
        &owned("a", "z"),
        "validate --crd crd.yaml --against HEAD -o json -",
    );
    assert_eq!(invalid(&run), ["- a"]);
    assert_eq!(
        sandbox
            .run("validate --crd crd.yaml --against nope prod")
            .status,
        2
    );
}
