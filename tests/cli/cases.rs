//! `kindsmith test`: the format of cases, `--bless` and `--coverage`.

use std::fs;

use insta::assert_snapshot;
use kindsmith_tests::yaml;

use crate::{Run, Sandbox};

const CRD: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: kilns.example.com}
spec:
  group: example.com
  names: {kind: Kiln, plural: kilns}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              heat: {type: integer, maximum: 1400, default: 900}
              fuel:
                type: string
                maxLength: 8
                x-kubernetes-validations: [{rule: self == oldSelf, message: fuel is fixed}]
              shelves:
                type: array
                maxItems: 2
                items:
                  type: integer
                  x-kubernetes-validations: [{rule: self != 13, message: unlucky}]
          status:
            type: object
            properties:
              heat:
                type: integer
                x-kubernetes-validations: [{rule: self >= 0, message: too cold}]
";

/// Each `KILN` stands for the start of a manifest.
fn expanded(cases: &str) -> String {
    let head = "apiVersion: example.com/v1\nkind: Kiln\nmetadata: {name: a}";
    cases.replace("KILN", head)
}

fn sandbox(cases: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .file("crd.yaml", CRD)
        .file("t.yaml", expanded(cases));
    sandbox
}

fn test(sandbox: &Sandbox, flags: &str) -> Run {
    sandbox.run(&format!("test --crd crd.yaml t.yaml {flags}"))
}

fn text(sandbox: &Sandbox) -> String {
    fs::read_to_string(sandbox.path().join("t.yaml")).expect("the file")
}

const PASSING: &str = "\
# case: defaults
KILN
spec: {shelves: [1]}
---
# expect-object
metadata: {name: a}
spec: {heat: 900, shelves: [1]}
---
# case: two causes
# expect: spec.shelves[1]: unlucky
# expect: less than
KILN
spec: {heat: 1401, shelves: [1, 13]}
---
# case: an update
# expect: spec.fuel: fuel is fixed
KILN
spec: {fuel: gas}
---
KILN
spec: {fuel: wood}
---
# case: the status
# subresource: status
# expect: status.heat: too cold
KILN
status: {heat: -1}
---
# case: ratcheting
KILN
spec: {heat: 2000}
---
KILN
spec: {heat: 2000, fuel: gas}
";

#[test]
fn creates_updates_and_status_writes_pass_however_the_file_is_saved() {
    let clean = expanded(PASSING);
    let utf16 = format!("\u{feff}{clean}");
    let utf16: Vec<_> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    for content in [clean.into_bytes(), windows.into_bytes(), utf16] {
        let run = test(sandbox("").file("t.yaml", content), "");
        assert_eq!(
            (run.status, &*run.stdout),
            (0, "5 cases passed, 0 failed\n")
        );
    }
}

const FAILING: &str = "\
# case: an unexpected cause
# Why it is here.
# expect: unlucky
KILN
spec: {heat: 1401, shelves: [13]}
---
# case: accepted after all
# expect: spec.heat: too hot
KILN
spec: {}
---
# case: another default
KILN
spec: {}
---
# expect-object
spec: {heat: 800, fuel: gas}

# case: refused after all
---
KILN
spec: {fuel: charcoals}
---
# expect-object
spec: {fuel: charcoals}
---
# case: an object to fill in
KILN
spec: {}
# expect-object
";

#[test]
fn a_failure_shows_expected_and_actual_at_its_case() {
    let sandbox = sandbox(FAILING);
    let run = test(&sandbox, "");
    assert_eq!(run.status, 1);
    assert_snapshot!(run.stdout);

    for format in ["json", "github", "sarif"] {
        let report = test(&sandbox, &format!("-o {format}")).stdout;
        let parts = [
            "case-failed",
            "expected: spec.heat: too hot",
            "actual: accepted",
        ];
        assert!(parts.iter().all(|it| report.contains(it)), "{report}");
    }
    let error = &test(&sandbox, "-o json").json()["results"][1]["errors"][0];
    assert_eq!(error["line"], 9);
}

#[test]
fn blessing_changes_only_what_is_wrong() {
    let sandbox = sandbox(FAILING);
    let run = test(&sandbox, "--bless");
    assert_eq!(run.stdout, "0 cases passed, 0 failed, 5 blessed\n");
    let blessed = text(&sandbox);
    assert_snapshot!(blessed);
    assert_eq!(
        test(&sandbox, "--bless").stdout,
        "5 cases passed, 0 failed\n"
    );
    assert_eq!(text(&sandbox), blessed);

    let as_on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    sandbox.file("t.yaml", as_on_windows(expanded(FAILING).trim_end()));
    test(&sandbox, "--bless");
    assert_eq!(text(&sandbox), as_on_windows(&blessed));
}

#[test]
fn a_short_expectation_leaves_the_others_their_causes() {
    let cases =
        "# expect: unlucky\n# expect: spec.shelves[0]: unlucky\nKILN\nspec: {shelves: [13, 13]}";
    assert_eq!(test(&sandbox(cases), "").status, 0);
    let twice = "# expect: unlucky\n# expect: unlucky\nKILN\nspec: {shelves: [13]}";
    assert_eq!(test(&sandbox(twice), "").status, 1);
}

#[test]
fn a_case_that_could_pass_by_mistake_is_an_error() {
    for (cases, says) in [
        ("# subresouce: status\nKILN", "write `# subresource:`"),
        ("# Expect: unlucky\nKILN", "write `# expect:`"),
        ("# expect:\nKILN", "this expects nothing"),
        (
            "# subresource: scale\nKILN",
            "cannot write to the subresource",
        ),
        ("# kubernetes: 1.12\nKILN", "no known release"),
        ("# case: a\n# case: b\nKILN", "this case has no object"),
        ("KILN\n---\nKILN\n---\nKILN", "start each case with"),
        ("KILN\n---\n{kind: Kiln}", "differ in kind or name"),
        ("KILN\n# case: b\nKILN", "put `---` between them"),
        ("KILN\nspec: {feul: a}\n---\nKILN", "did you mean `fuel`?"),
        (
            "apiVersion: exmaple.org/v1\nkind: Kiln",
            "no definition of this group",
        ),
    ] {
        let sandbox = sandbox(cases);
        let run = test(&sandbox, "--bless");
        assert!(run.status == 1 && run.stdout.contains(says), "{run:?}");
        assert_eq!(text(&sandbox), expanded(cases));
    }
    assert_eq!(test(&sandbox("# nothing yet"), "").status, 2);
}

#[test]
fn each_release_of_a_range_must_agree() {
    let ratcheted = "KILN\nspec: {heat: 2000}\n---\nKILN\nspec: {heat: 2000, fuel: gas}";
    let range = "--kubernetes 1.29..1.34 --bless";
    let run = test(&sandbox(ratcheted), range);
    assert!(run.status == 1 && run.stdout.contains("only on Kubernetes 1.29"));

    let narrowed = format!("# kubernetes: 1.30..1.37\n{ratcheted}");
    assert_eq!(test(&sandbox(&narrowed), range).status, 0);
}

#[test]
fn coverage_lists_each_gap_and_its_offers_close_them() {
    let sandbox = sandbox(PASSING);
    let run = test(&sandbox, "--coverage");
    assert_eq!(run.status, 0);
    assert_snapshot!(run.stdout);
    assert_eq!(test(&sandbox, "--min-coverage 34").status, 1);
    assert_eq!(test(&sandbox, "--min-coverage 33").status, 0);

    let accepted = "# subresource: status\nKILN\nspec: {fuel: gas, shelves: [1]}\nstatus: {heat: 1}\n\
                    ---\n# case: the same fuel\nKILN\nspec: {fuel: gas}\n---\nKILN\nspec: {fuel: gas}\n\
                    ---\n# case: shelves\nKILN\nspec: {shelves: [1]}\n";
    let mut cases = expanded(accepted);
    let report = test(sandbox.file("t.yaml", &cases), "--coverage -o json").json();
    for result in report["results"].as_array().expect("results") {
        cases += result["case"].as_str().unwrap_or_default();
    }
    let run = test(sandbox.file("t.yaml", cases), "--min-coverage 100 -o json");
    let all = "{percent: 100, rules: {tested: 3, total: 3}, bounds: {tested: 3, total: 3}}";
    assert_eq!(run.json()["summary"]["coverage"], yaml(all), "{run:?}");
    assert_eq!(run.status, 0);
}

#[test]
fn a_rule_that_did_not_run_or_was_forgiven_is_not_tested() {
    let cases = "# expect: Too long\nKILN\nspec: {fuel: charcoals, shelves: [13]}\n---\n\
                 # case: forgiven\nKILN\nspec: {shelves: [13]}\n---\nKILN\nspec: {shelves: [13]}";
    let report = test(&sandbox(cases), "--coverage").stdout;
    assert!(
        report.contains("no case reaches the rule `self != 13`"),
        "{report}"
    );
}

#[test]
fn a_bound_needs_a_case_unless_it_is_the_limit_of_a_type() {
    for (maximum, is_listed) in [("10737418240", true), ("2147483647", false)] {
        let sandbox = sandbox("KILN\nspec: {}");
        sandbox.file("crd.yaml", CRD.replace("1400", maximum));
        let report = test(&sandbox, "--coverage").stdout;
        assert_eq!(report.contains(maximum), is_listed, "{report}");
    }
}

#[test]
fn a_new_workspace_keeps_its_cases_from_validate() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("init .").status, 0);
    let snapshot = sandbox
        .path()
        .join("xtask/tests/snapshots/generated__widget_crd.snap");
    let snapshot = fs::read_to_string(snapshot).expect("the snapshot");
    let (_, crd) = snapshot.rsplit_once("---\n").expect("its header");
    sandbox.file("generated/crds/widgets.yaml", crd);

    assert_eq!(
        sandbox.run("test schema/cases").stdout,
        "2 cases passed, 0 failed\n"
    );
    assert_eq!(sandbox.run("validate").status, 0);
}
