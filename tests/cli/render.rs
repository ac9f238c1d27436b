//! `--render`, with the real kubectl and helm, and without them.

use serde_json::json;

use crate::{Run, Sandbox, crd};

const KILN: &str = "apiVersion: example.com/v1\nkind: Kiln\nmetadata: {name: a}\nspec: {heat: 1}\n";
const CHART: &str = "apiVersion: v2\nname: kiln\nversion: 1.0.0\n";

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    let spec = "type: object\nproperties: {heat: {type: integer, maximum: 10}}";
    sandbox
        .file("crd.yaml", crd(spec))
        .file("base/kiln.yaml", KILN);
    sandbox
}

fn without_programs(sandbox: &Sandbox) -> Run {
    let mut command = sandbox.command("validate --render -o json .");
    Run::of(
        command
            .env("PATH", sandbox.path())
            .output()
            .expect("the binary runs"),
    )
}

#[test]
fn a_missing_program_is_an_error_once_it_is_needed() {
    assert_eq!(without_programs(&project()).status, 0);
    for (file, content, programs) in [
        (
            "base/kustomization.yaml",
            "resources: [kiln.yaml]",
            "`kustomize` or `kubectl`",
        ),
        (
            "base/Kustomization",
            "resources: [kiln.yaml]",
            "`kustomize` or `kubectl`",
        ),
        ("chart/Chart.yaml", CHART, "`helm`"),
    ] {
        let run = without_programs(project().file(file, content));
        let message = format!("--render needs {programs} on PATH");
        assert!(run.status == 2 && run.stderr.contains(&message), "{run:?}");
    }
}

#[test]
fn kustomize_is_not_started_where_it_would_download() {
    for settings in [
        "resources: ['https://example.com/a.yaml']",
        "Resources: ['github.com/a/b//c?ref=v1']",
        "bases: ['git@example.com:a/b.git']",
        "components: [example.com/a/b]",
        "patches: [{path: 'https://example.com/a.yaml'}]",
        "configMapGenerator: [{name: a, files: ['a=https://example.com/a']}]",
        "openapi: {path: 'https://example.com/a.json'}",
        "helmCharts: [{name: a, repo: 'https://example.com'}]",
        "transformers: [\"apiVersion: builtin\\nkind: PatchTransformer\\npath: https://example.com/a\"]",
        "generators: [\"apiVersion: viaduct.ai/v1\\nkind: ksops\\n\"]",
    ] {
        let sandbox = project();
        sandbox
            .file("base/kustomization.yaml", settings)
            .file("prod/kustomization.yaml", "resources: [../base]");
        let run = without_programs(&sandbox);
        let expected =
            ["base", "prod"].map(|folder| format!("{folder}/kustomization.yaml not-rendered"));
        assert_eq!(run.findings(), expected, "{settings}");
        assert_eq!(
            run.json()["summary"]["valid"],
            2,
            "its files are judged as they stand"
        );
    }
}

#[test]
fn a_kustomization_that_names_a_missing_file_fails() {
    let run = without_programs(project().file("base/kustomization.yaml", "resources: [gone.yaml]"));
    assert_eq!(run.findings(), ["base/kustomization.yaml render-failed"]);
    assert_eq!(run.status, 1);
}

#[test]
#[ignore = "needs kubectl and helm: cargo xtask e2e"]
fn what_is_built_is_judged_under_its_folder() {
    let sandbox = project();
    let needs_more = format!(
        "{CHART}dependencies: [{{name: b, version: 1.0.0, repository: 'https://example.com'}}]"
    );
    sandbox
        .file("base/kustomization.yaml", "resources: [kiln.yaml]")
        .file("prod/kustomization.yaml", "resources: [../base]\ncomponents: [../hot]")
        .file("hot/kustomization.yaml", "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\npatches: [{path: a.yaml}]")
        .file("hot/a.yaml", KILN.replace("heat: 1", "heat: 99"))
        .file("chart/Chart.yaml", CHART)
        .file("chart/values.yaml", "heat: 99")
        .file("chart/templates/kiln.yaml", KILN.replace("heat: 1", "heat: {{ .Values.heat }} "))
        .file("broken/Chart.yaml", CHART)
        .file("broken/templates/a.yaml", "{{ fail \"no\" }}")
        .file("umbrella/Chart.yaml", needs_more);

    let run = sandbox.run("validate --render -o json .");
    assert_eq!(
        run.findings(),
        [
            "broken/Chart.yaml render-failed",
            "umbrella/Chart.yaml not-rendered",
            "chart (helm template) invalid-value spec.heat",
            "prod (kustomize build) invalid-value spec.heat",
        ]
    );
    assert_eq!(run.json()["summary"]["passedOver"]["rendered"], json!(2));

    let run =
        sandbox.run("validate --crd crd.yaml --render -o github chart prod/kustomization.yaml");
    for file in ["chart/templates/kiln.yaml", "prod/kustomization.yaml"] {
        assert!(
            run.stdout.contains(&format!("::error file={file},title=")),
            "{run:?}"
        );
    }
    assert!(
        run.stdout.ends_with("0 valid, 2 invalid, 4 skipped\n"),
        "{run:?}"
    );
}
