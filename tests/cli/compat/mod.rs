//! `kindsmith compat`.

mod report;
mod sides;

use serde_json::json;

use crate::{Sandbox, crd};

const OLD: &str = "\
type: object
properties:
  heat: {type: integer, maximum: 1300}
  glaze: {type: string}";

const ENTRY: &str = "{kind: Kiln.example.com, version: v1, field: spec.heat, change: 'maximum: 1300 -> 1000', reason: it cracks}";

fn sandbox(new: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .file("old/kiln.yaml", crd(OLD))
        .file("new/kiln.yaml", crd(new));
    sandbox
}

fn cooler() -> Sandbox {
    sandbox(&OLD.replace("1300", "1000"))
}

#[test]
fn a_breaking_change_has_its_line_a_witness_and_an_entry_to_paste() {
    let run = cooler().run("compat old new");
    let expected = r#"error[breaking-change]: Kiln v1 spec.heat: `maximum` is now 1000, and was 1300 [breaking; affects stored objects, new manifests]
  --> new/kiln.yaml:19:46
   |
19 |               heat: {type: integer, maximum: 1000}
   |                                              ^^^^
   |
   = note: in CustomResourceDefinition kilns.example.com
   = help: witness: spec.heat = 1001 was accepted, and now gets: Invalid value: 1001: should be less than or equal to 1000
           if it is meant, add this with its reason under `acknowledged:` in acknowledged-changes.yaml:
           - kind: Kiln.example.com
             version: v1
             field: spec.heat
             change: 'maximum: 1300 -> 1000'
             reason: ""

1 breaking, 0 to review, 0 safe
"#;
    assert_eq!((run.status, run.stdout.as_str()), (1, expected));
}

#[test]
fn only_a_breaking_change_fails() {
    let sandbox = sandbox(
        &OLD.replace("1300", "1400")
            .replace("string", "string, default: ash"),
    );
    let run = sandbox.run("compat old new");
    assert_eq!(
        (run.status, run.stdout.lines().last()),
        (0, Some("0 breaking, 1 to review, 1 safe"))
    );
    assert_eq!(sandbox.run("compat old old").stdout, "no changes\n");
}

#[test]
fn each_format_carries_the_change() {
    let sandbox = cooler();
    let result = sandbox.run("compat -o json old new").json()["results"][0].take();
    assert_eq!(
        (&result["valid"], &result["errors"][0]["line"]),
        (&json!(false), &json!(19))
    );
    let change = &result["changes"][0];
    assert_eq!(
        (&change["grade"], &change["witness"]["value"]),
        (&json!("breaking"), &json!(1001))
    );
    assert_eq!(
        change["affects"],
        json!(["stored-objects", "new-manifests"])
    );
    assert!(
        sandbox
            .run("compat -o github old new")
            .stdout
            .starts_with("::error file=new/kiln.yaml,line=19")
    );
    assert_eq!(
        sandbox.run("compat -o sarif old new").json()["runs"][0]["results"][0]["ruleId"],
        "breaking-change"
    );
}

#[test]
fn an_acknowledgement_covers_exactly_its_change() {
    let sandbox = cooler();
    sandbox.file(
        "acknowledged-changes.yaml",
        format!("format: 1\nacknowledged:\n- {ENTRY}\n"),
    );
    let run = sandbox.run("compat old new");
    assert!(
        run.status == 0 && run.stdout.contains("the reason given: it cracks"),
        "{run:?}"
    );

    let run = sandbox
        .file("new/kiln.yaml", crd(&OLD.replace("1300", "900")))
        .run("compat old new");
    assert!(
        run.status == 1
            && run
                .stdout
                .contains("but there is no such change\n --> acknowledged-changes.yaml:3"),
        "{run:?}"
    );

    let run = sandbox
        .file(
            "meant.yaml",
            format!("acknowledged: [{}]", ENTRY.replace("it cracks", "' '")),
        )
        .run("compat old new --acknowledged meant.yaml");
    assert!(
        run.status == 1 && run.stdout.contains("say why the change is acceptable"),
        "{run:?}"
    );
}

#[test]
fn real_manifests_are_tried_on_the_new_definitions() {
    let sandbox = sandbox("type: object\nproperties:\n  heat: {type: integer, maximum: 1000}");
    let kiln = |name: &str, spec: &str| {
        format!(
            "---\napiVersion: example.com/v1\nkind: Kiln\nmetadata: {{name: {name}}}\nspec: {spec}\n"
        )
    };
    let kilns = [
        kiln("fine", "{heat: 1}"),
        kiln("hot", "{heat: 1200}"),
        kiln("glazed", "{glaze: ash}"),
        kiln("invalid", "{heat: 9000}"),
    ];
    let run = sandbox
        .file("kilns.yaml", kilns.concat())
        .run("compat old new --objects kilns.yaml");
    for expected in [
        "spec.heat: would be refused: Invalid value: 1200",
        "spec.glaze: would lose this field",
        "2 of 3 valid objects",
    ] {
        assert!(run.stdout.contains(expected), "{expected}: {run:?}");
    }
}

#[test]
fn nothing_is_compared_unless_all_can_be_read() {
    let sandbox = cooler();
    assert_eq!(sandbox.run("compat old").status, 2);
    assert_eq!(sandbox.run("compat old missing").status, 2);
    assert_eq!(
        sandbox
            .file("none.yaml", "a: b")
            .run("compat none.yaml none.yaml")
            .status,
        2
    );
    let run = sandbox.file("new/kiln.yaml", "a: [").run("compat old new");
    assert!(
        run.status == 1
            && run.stdout.ends_with("nothing was compared\n")
            && !run.stdout.contains("removed"),
        "{run:?}"
    );
}

#[test]
fn a_file_can_be_left_out() {
    let sandbox = sandbox(OLD);
    sandbox.file("new/drafts/kiln.yaml", crd("type: string"));
    assert_eq!(sandbox.run("compat old new").status, 1);
    assert_eq!(
        sandbox.run("compat old new --exclude drafts").stdout,
        "no changes\n"
    );
}

#[test]
fn the_releases_come_from_the_flag_or_the_settings() {
    let sandbox = sandbox(&OLD.replace("string", "string, format: k8s-short-name"));
    assert_eq!(sandbox.run("compat old new").status, 0);
    assert_eq!(sandbox.run("compat --kubernetes 1.35 old new").status, 1);
    sandbox.file("kindsmith.yaml", "kubernetes: '1.33..1.37'");
    assert_eq!(sandbox.run("compat old new").status, 1);
}

#[test]
fn another_file_is_not_taken_for_an_empty_list() {
    for kind in ["AllowList", "List"] {
        let run = cooler()
            .file("a", format!("apiVersion: v1\nkind: {kind}\nitems: []"))
            .run("compat old new --acknowledged a");
        assert!(run.stdout.contains("unknown field \"items\""), "{run:?}");
    }
}

#[test]
fn the_words_of_a_rules_message_do_not_change_the_grade() {
    for message in ["not a glaze", "these glazes do not compile"] {
        let glaze = |suffix: &str| {
            let rule = format!("{{rule: \"self.endsWith('{suffix}')\", message: {message}}}");
            crd(&format!(
                "{{type: string, x-kubernetes-validations: [{rule}]}}"
            ))
        };
        let run = Sandbox::new()
            .file("old.yaml", glaze("le"))
            .file("new.yaml", glaze("ash"))
            .run("compat -o json old.yaml new.yaml");
        let change = &run.json()["results"][0]["changes"][0];
        assert_eq!((run.status, &change["grade"]), (1, &json!("breaking")));
        assert_eq!(change["witness"]["value"], "example");
    }
}

#[test]
fn a_warning_about_a_file_does_not_stop_the_comparison() {
    let new = crd(&OLD.replace("1300", "1000")) + "...\nstray: text\n";
    let run = cooler().file("new/kiln.yaml", new).run("compat old new");
    assert_eq!(run.status, 1, "{run:?}");
    assert!(run.stdout.contains("warning[dropped-text]"), "{run:?}");
}
