//! Built-in kinds in `validate` and `explain`.

use insta::assert_snapshot;

use crate::Sandbox;

const DEPLOYMENT: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: web
        env: [{name: MODE, value: live}]
        volumeMounts: [{name: cache, mountPath: /cache}]
      volumes: [{name: cache}]
";

#[test]
fn they_are_judged_only_once_a_release_is_named() {
    let faulty = DEPLOYMENT
        .replace("  labels: {app: web}", "  labels: {app: api}")
        .replace("MODE, value: live", "2FA, value: on")
        .replace("[{name: cache}]", "[{name: caches}]");
    let sandbox = Sandbox::new();
    sandbox.file("web.yaml", faulty);
    let run = sandbox.run("validate -o json web.yaml");
    assert!(!run.stdout.contains("selector"), "{run:?}");

    sandbox.file("kindsmith.yaml", "kubernetes: 1.31..1.33");
    let run = sandbox.run("validate web.yaml");
    assert_eq!(run.status, 1);
    assert_snapshot!(run.stdout);
}

#[test]
fn an_old_document_makes_it_an_update() {
    let sandbox = Sandbox::new();
    sandbox.file("old.yaml", DEPLOYMENT);
    sandbox.file("new.yaml", DEPLOYMENT.replace("app: web", "app: api"));
    assert_eq!(sandbox.run("validate --kubernetes 1.34 new.yaml").status, 0);

    let run = sandbox.run("validate --kubernetes 1.34 --old old.yaml -o json new.yaml");
    assert_eq!(
        run.json()["results"][0]["errors"][0]["field"],
        "spec.selector"
    );
}

#[test]
fn values_that_are_still_to_be_substituted_cause_no_error() {
    let templated = DEPLOYMENT
        .replace(
            "spec:\n  selector",
            "spec:\n  replicas: ${COUNT}\n  selector",
        )
        .replace("  labels: {app: web}", "  labels: {app: '${APP}'}")
        .replace("[{name: cache}]", "[{name: '${VOLUME}'}]");
    let run = Sandbox::new().pipe(&templated, "validate --kubernetes 1.34 -");
    assert_eq!(run.status, 0, "{run:?}");

    let without_image = templated.replace("image: web", "resources: ${RESOURCES}");
    let run = Sandbox::new().pipe(&without_image, "validate --kubernetes 1.34 -o json -");
    assert_eq!(
        run.findings(),
        ["- missing-value spec.template.spec.containers[0].image"]
    );
}

#[test]
fn a_variable_in_the_old_document_hides_only_its_own_change() {
    let with = |app: &str| {
        DEPLOYMENT
            .replace("spec:\n  sel", "spec:\n  replicas: ${COUNT}\n  sel")
            .replace("app: web", &format!("app: '{app}'"))
    };
    for (old, new, status) in [
        ("web", "api", 1),
        ("${APP}", "api", 0),
        ("web", "${APP}", 0),
    ] {
        let run = Sandbox::new()
            .file("old.yaml", with(old))
            .pipe(&with(new), "validate --kubernetes 1.34 --old old.yaml -");
        assert_eq!(run.status, status, "{old} to {new}: {run:?}");
    }
}

#[test]
fn explain_knows_them_by_any_name_and_in_each_release() {
    let sandbox = Sandbox::new();
    assert_snapshot!(
        sandbox
            .run("explain deploy.spec.strategy --recursive")
            .stdout
    );
    assert_eq!(
        sandbox
            .run("explain pods.resources --kubernetes 1.31")
            .status,
        2
    );
    assert_eq!(
        sandbox
            .run("explain pods.resources --kubernetes 1.32")
            .status,
        0
    );

    let example = sandbox.run("explain Service --example").stdout;
    assert_eq!(
        sandbox
            .pipe(&example, "validate --kubernetes 1.34 -")
            .status,
        0
    );
}
