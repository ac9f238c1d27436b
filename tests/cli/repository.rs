//! `validate` and `lint` on a whole repository, with all else that it holds.

use serde_json::json;

use crate::{Sandbox, crd};

fn kiln_crd(maximum: u32) -> String {
    crd(&format!(
        "type: object\nproperties: {{heat: {{type: integer, maximum: {maximum}}}}}"
    ))
}

fn kiln(name: &str, heat: u32) -> String {
    format!(
        "apiVersion: example.com/v1\nkind: Kiln\nmetadata: {{name: {name}}}\nspec: {{heat: {heat}}}\n"
    )
}

/// A definition, one valid manifest, and settings.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .file("kindsmith.yaml", "crds: [crds]")
        .file("crds/kiln.yaml", kiln_crd(10))
        .file("apps/kiln.yaml", kiln("a", 1));
    sandbox
}

const CRD_PATCH: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: kilns.example.com}
spec: {conversion: {strategy: None}}
";

fn untidy() -> Sandbox {
    let sandbox = project();
    let kustomization = "\
resources: [kiln.yaml]
patches: [{path: hot.yaml}, {path: ops.json, target: {kind: Kiln}}]
patchesStrategicMerge: [../shared/hotter.yaml]
configMapGenerator: [{name: a, files: [config=settings.yaml]}]
transformers: [labels.yaml]
";
    for (name, content) in [
        (".github/workflows/ci.yaml", "on: push\njobs: {}"),
        (".vscode/settings.json", "{\n  // a comment\n  \"a\": 1,\n}"),
        ("package.json", r#"{"name": "a", "kind": "tool"}"#),
        (
            "score.yaml",
            "apiVersion: score.dev/v1b1\nmetadata: {name: a}",
        ),
        (
            "cluster.yaml",
            "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\nnodes: []",
        ),
        ("notes.yaml", "title: a: b"),
        (
            "load/job.yaml",
            "apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: {{.Name}}",
        ),
        (
            "chart/Chart.yaml",
            "apiVersion: v2\nname: a\nversion: 1.0.0",
        ),
        ("chart/values-prod.yaml", "kind: Kiln\nspec: {heat: 99}"),
        (
            "chart/templates/kiln.yaml",
            &kiln("a", 1).replace("1}", "'{{ .Values.heat }}'}"),
        ),
        ("apps/kustomization.yaml", kustomization),
        ("apps/hot.yaml", &kiln("a", 99)),
        ("apps/ops.json", r#"[{"op": "remove", "path": "/spec"}]"#),
        (
            "apps/settings.yaml",
            "apiVersion: example.com/v1\nkind: Settings",
        ),
        (
            "apps/labels.yaml",
            "apiVersion: builtin\nkind: PatchTransformer\npath: hottest.yaml",
        ),
        ("apps/hottest.yaml", &kiln("a", 99)),
        ("apps/patches/unused.yaml", &kiln("a", 99)),
        ("apps/webhook_in_kilns.yaml", CRD_PATCH),
        ("shared/hotter.yaml", &kiln("a", 99)),
    ] {
        sandbox.file(name, content);
    }
    sandbox
}

#[test]
fn what_is_no_whole_manifest_is_passed_over_and_counted_by_cause() {
    let sandbox = untidy();
    let run = sandbox.run("validate -o json");
    assert_eq!((run.status, run.findings()), (0, vec![]));
    let causes = json!({"other-data": 6, "other-template": 1, "helm-file": 2, "helm-template": 1,
        "kustomize-file": 3, "kustomize-patch": 6});
    assert_eq!(
        run.json()["summary"],
        json!({"valid": 2, "invalid": 0, "skipped": 19, "warnings": 0, "unreadable": 0,
            "passedOver": causes})
    );
    assert_eq!(run.json()["results"].as_array().map(Vec::len), Some(21));
    insta::assert_snapshot!(sandbox.run("validate").stdout);

    assert_eq!(
        sandbox
            .run("validate --warn passed-over -o json")
            .findings()
            .len(),
        19
    );
    assert_eq!(sandbox.run("lint --deny-warnings").status, 0);
    // The kustomization above a named directory still counts.
    assert_eq!(
        sandbox.run("validate apps/patches apps/kiln.yaml").status,
        0
    );
}

#[test]
fn a_named_file_is_always_judged() {
    let sandbox = untidy();
    for file in [
        "package.json",
        "chart/Chart.yaml",
        "apps/hot.yaml",
        "load/job.yaml",
    ] {
        assert_eq!(sandbox.run(&format!("validate {file}")).status, 1, "{file}");
        assert_eq!(
            sandbox.run(&format!("validate . {file}")).status,
            1,
            "{file}"
        );
    }
}

#[test]
fn a_manifest_with_a_mistake_is_judged() {
    let valid = kiln("a", 1);
    for (content, finding) in [
        (
            valid.replace("apiVersion: example.com/v1\n", ""),
            "missing-value apiVersion",
        ),
        (
            valid.replace("apiVersion", "apiversion"),
            "missing-value apiVersion",
        ),
        (valid.replace("kind: Kiln\n", ""), "missing-value kind"),
        (
            "metadata: {name: a}\nspec: {}".to_owned(),
            "missing-value apiVersion",
        ),
        (
            valid.replace("metadata: {name: a}\n", ""),
            "missing-value metadata.name",
        ),
        (
            valid.replace("spec", "---\nspec"),
            "missing-value apiVersion",
        ),
        (valid.replace("spec", "  spec"), "syntax"),
        (valid.replace("spec", "\tspec"), "syntax"),
        (format!("{valid}a: |\n  {{{{ .b }}}}\nc: [\n"), "syntax"),
        (
            format!("{valid}summary: {{{{ $labels.job }}}} is down\n"),
            "syntax",
        ),
        (
            r#"{"apiVersion": "v1", "kind": "Pod" "spec": {}}"#.to_owned(),
            "syntax",
        ),
    ] {
        let run = project()
            .file("apps/b.yaml", &content)
            .run("validate -o json");
        assert_eq!(
            run.findings(),
            [format!("apps/b.yaml {finding}")],
            "{content}"
        );
    }
}

#[test]
fn what_must_be_a_manifest_is_judged_whatever_it_holds() {
    let sandbox = project();
    sandbox
        .file("apps/kustomization.yaml", "resources: [a.yaml, patch.yaml]")
        .file("apps/a.yaml", "heat: 1")
        .file("apps/patch.yaml", kiln("b", 99))
        .file("chart/Chart.yaml", "name: a")
        .file("chart/templates/plain.yaml", kiln("c", 99))
        .file("flux/kustomization.yaml", kiln("d", 99))
        .file("other/kustomization.yaml", "resources: [");
    assert_eq!(
        sandbox.run("validate -o json").findings(),
        [
            "apps/a.yaml missing-value apiVersion",
            "apps/patch.yaml invalid-value spec.heat",
            "chart/templates/plain.yaml invalid-value spec.heat",
            "flux/kustomization.yaml invalid-value spec.heat",
            "other/kustomization.yaml syntax",
        ]
    );
}

#[test]
fn a_walk_honours_gitignore_and_enters_hidden_directories() {
    let sandbox = project();
    sandbox
        .file(".gitignore", "/dist/*\n*.local.yaml\n")
        .file("dist/a.yaml", kiln("a", 99))
        .file("apps/b.local.yaml", kiln("b", 99))
        .file("apps/.hidden/c.yaml", kiln("c", 99));
    let files = |paths: &str| -> Vec<_> {
        let findings = sandbox.run(&format!("validate -o json {paths}")).findings();
        findings
            .iter()
            .map(|line| line.replace(" invalid-value spec.heat", ""))
            .collect()
    };
    assert_eq!(files("."), ["apps/.hidden/c.yaml"]);
    assert_eq!(files("apps"), ["apps/.hidden/c.yaml"]);
    assert_eq!(
        files("apps/b.local.yaml dist"),
        ["apps/b.local.yaml", "dist/a.yaml"]
    );

    // An ignore file above a checkout, as in a home directory, does not reach into it.
    sandbox.file("apps/.git/HEAD", "");
    assert_eq!(files("apps"), ["apps/.hidden/c.yaml", "apps/b.local.yaml"]);
}

#[test]
fn a_new_workspace_is_valid() {
    let sandbox = Sandbox::new();
    sandbox.run("init .");
    let widgets = include_str!("../../crates/cli/src/init/template/widget-crd.snap.in");
    let (_, definition) = widgets.split_once("\n---\n").expect("a snapshot's header");
    sandbox
        .file("generated/crds/widgets.yaml", definition)
        .file("target/debug/a.json", r#"{"kind": "A", "spec": {}}"#);
    for command in ["validate .", "validate", "lint"] {
        let run = sandbox.run(&format!("{command} -o json"));
        assert_eq!((run.status, run.findings()), (0, vec![]), "{run:?}");
    }
}

#[test]
fn without_a_path_the_whole_project_is_checked_from_anywhere() {
    let sandbox = project();
    sandbox.file("other/kiln.yaml", kiln("b", 99));
    assert_eq!(
        sandbox.run_in("apps", "validate -o json").findings(),
        ["../other/kiln.yaml invalid-value spec.heat"]
    );
    let run = Sandbox::new().run("validate");
    assert!(
        run.status == 2 && run.stderr.contains("give a PATH"),
        "{run:?}"
    );
}

#[test]
fn a_hook_may_name_any_changed_file() {
    let sandbox = untidy();
    sandbox
        .file("kindsmith.yaml", "")
        .file("bad.yaml", kiln("b", 99));
    for files in [
        "package.json shared/hotter.yaml chart/Chart.yaml",
        "apps/kiln.yaml",
        "kindsmith.yaml",
        "",
    ] {
        let run = sandbox.run(&format!("validate -o json --only {files}"));
        assert_eq!((run.status, run.findings()), (0, vec![]), "{run:?}");
    }
    let run = sandbox.run("validate -o json --only bad.yaml package.json");
    assert_eq!(run.findings(), ["bad.yaml invalid-value spec.heat"]);
    for path in ["gone.yaml", "..", "-"] {
        assert_eq!(sandbox.run(&format!("validate --only {path}")).status, 2);
    }
}

#[test]
fn a_refused_definition_defines_nothing() {
    let sandbox = Sandbox::new();
    sandbox
        .file("a/patch.yaml", CRD_PATCH)
        .file(
            "a/map.yaml",
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}",
        )
        .file("b/crd.yaml", crd("type: array"))
        .file("b/kiln.yaml", kiln("a", 1));
    for arguments in ["a", "b", "--crd a/patch.yaml a/map.yaml"] {
        let summary = &sandbox.run(&format!("validate -o json {arguments}")).json()["summary"];
        assert_eq!(
            [&summary["invalid"], &summary["skipped"]],
            [1, 1],
            "{arguments}"
        );
    }
}

#[test]
fn patches_beside_definitions_are_no_definitions() {
    let sandbox = project();
    sandbox
        .file(
            "crds/kustomization.yaml",
            "resources: [kiln.yaml]\npatches: [{path: z.yaml}]",
        )
        .file("crds/z.yaml", CRD_PATCH);
    for command in ["validate apps", "lint crds", "explain --crd crds Kiln"] {
        assert_eq!(sandbox.run(command).status, 0, "{command}");
    }
}

#[test]
fn a_given_definition_wins_over_a_copy_that_is_found() {
    let sandbox = project();
    sandbox.file("old/crd.yaml", kiln_crd(0)).file(
        "same/crd.yaml",
        kiln_crd(10).replace("maximum", "description: Hot., maximum"),
    );
    let run = sandbox.run("validate -o json");
    assert_eq!(run.findings(), ["old/crd.yaml conflicting-definitions"]);
    assert_eq!(
        (run.status, &run.json()["summary"]["warnings"]),
        (0, &json!(1))
    );
    // A definition that is named as an input is applied with the manifests.
    assert_eq!(sandbox.run("validate old/crd.yaml apps").status, 1);
}

#[test]
fn of_differing_copies_the_nearest_judges() {
    let sandbox = Sandbox::new();
    for (directory, maximum) in [("a", 1), ("b", 100), ("c", 1)] {
        sandbox
            .file(&format!("{directory}/setup/crd.yaml"), kiln_crd(maximum))
            .file(&format!("{directory}/kiln.yaml"), kiln("a", 50));
    }
    assert_eq!(
        sandbox.run("validate -o json .").findings(),
        [
            "a/kiln.yaml invalid-value spec.heat",
            "c/kiln.yaml invalid-value spec.heat",
            "b/setup/crd.yaml conflicting-definitions",
        ]
    );
}

#[test]
fn an_object_twice_in_one_file_is_a_warning() {
    let many: Vec<_> = (0..2000)
        .map(|index| kiln(&format!("k{index}"), 1))
        .collect();
    let others = [
        kiln("k0, namespace: other", 1),
        kiln("k0, namespace: default", 2),
        kiln("k0", 3),
    ];
    let sandbox = project();
    sandbox
        .file(
            "apps/many.yaml",
            [many.join("---\n"), others.join("---\n")].join("---\n"),
        )
        .file("apps/other.yaml", kiln("k0", 1));
    let run = sandbox.run("validate -o json apps");
    assert_eq!(
        run.findings(),
        ["apps/many.yaml repeated-object metadata.name"]
    );
    assert_eq!(run.json()["results"][2002]["warnings"][0]["line"], 10_008);
    assert_eq!(run.status, 0);
}

#[test]
fn a_name_that_is_taken_in_its_group_is_reported() {
    let definition = |group: &str, plural: &str, names: &str| {
        crd("type: string")
            .replace("kilns.example.com", &format!("{plural}.{group}"))
            .replace("group: example.com", &format!("group: {group}"))
            .replace(
                "kind: Kiln, plural: kilns",
                &format!("plural: {plural}, {names}"),
            )
    };
    let first = definition("example.com", "kilns", "kind: Kiln, shortNames: [k]");
    for (group, plural, names, fields) in [
        (
            "example.com",
            "ovens",
            "kind: Oven, shortNames: [o, k]",
            &["shortNames[1]"][..],
        ),
        (
            "example.com",
            "ovens",
            "kind: Oven, singular: kilns",
            &["singular"],
        ),
        ("example.com", "k", "kind: Oven", &["plural"]),
        ("example.com", "ovens", "kind: Kiln", &["kind"]),
        ("example.com", "ovens", "kind: KilnList", &["kind"]),
        ("example.org", "ovens", "kind: Kiln, shortNames: [k]", &[]),
        ("example.com", "kilns", "kind: Kiln, shortNames: [k]", &[]),
    ] {
        let run = Sandbox::new()
            .file("a.yaml", &first)
            .file("b.yaml", definition(group, plural, names))
            .run("lint -o json .");
        let expected = fields
            .iter()
            .map(|field| format!("b.yaml name-clash spec.names.{field}"));
        assert_eq!(run.findings(), Vec::from_iter(expected), "{names}");
    }
}

#[test]
fn the_summary_names_the_kinds_that_were_skipped() {
    let object =
        |version, kind| format!("apiVersion: {version}\nkind: {kind}\nmetadata: {{name: a}}\n");
    let sandbox = project();
    sandbox
        .file("apps/a.yaml", object("apps/v1", "Deployment"))
        .file("apps/b.yaml", object("networking.k8s.io/v1", "Ingress"))
        .file(
            "apps/c.yaml",
            object("gateway.networking.k8s.io/v1", "Gateway"),
        )
        .file("apps/d.yaml", object("example.com/v1", "Wheel"));
    insta::assert_snapshot!(sandbox.run("validate --skip Wheel").stdout);
    assert_eq!(
        sandbox.run("validate --skip Wheel -o json").json()["summary"]["skippedKinds"],
        json!({"Deployment.apps": 1, "Ingress.networking.k8s.io": 1,
            "Gateway.gateway.networking.k8s.io": 1, "Wheel.example.com": 1})
    );
}

#[test]
fn an_error_that_an_update_forgives_is_never_silent() {
    let spec = "\
type: object
properties:
  heat: {type: integer, maximum: 10}
  tags: {type: array, items: {type: string}, x-kubernetes-list-type: set}";
    let manifest = kiln("Not_A_Name", 99).replace("99", "99, tags: [a, a]");
    let sandbox = Sandbox::new();
    sandbox.file("crd.yaml", crd(spec)).file("a.yaml", manifest);
    let command = "validate --crd crd.yaml --old a.yaml a.yaml";
    let run = sandbox.run(&format!("{command} -o json"));
    let fields = ["metadata.name", "spec.heat", "spec.tags[1]"];
    assert_eq!(
        run.findings(),
        fields.map(|field| format!("a.yaml ratcheted {field}"))
    );
    let run = sandbox.run(command);
    assert!(
        run.status == 0 && run.stdout.contains("forgave errors in 1 document"),
        "{run:?}"
    );
}

#[test]
fn code_hosts_get_paths_from_the_top_of_the_repository() {
    let sandbox = project();
    sandbox
        .file(".git/HEAD", "")
        .file("apps/prod/a.yaml", kiln("a", 99));
    let absolute = sandbox.path().join("apps/prod").display().to_string();
    for (directory, path) in [
        ("apps/prod", "a.yaml"),
        ("crds", "../apps"),
        ("apps", &absolute),
    ] {
        let run = sandbox.run_in(directory, &format!("validate -o github {path}"));
        assert!(
            run.stdout
                .starts_with("::error file=apps/prod/a.yaml,line=4,"),
            "{run:?}"
        );
        let log = sandbox
            .run_in(directory, &format!("validate -o sarif {path}"))
            .json();
        let place = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
        assert_eq!(place["artifactLocation"]["uri"], "apps/prod/a.yaml");
    }
}
