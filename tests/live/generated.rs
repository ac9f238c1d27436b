//! The real server's view of what we generate.

use std::fs;

use kindsmith_tests::{Server, fixtures, generated, reference, workspace, yaml, zoo};
use serde_json::Value;

use crate::SERVER;

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn each_crd_is_stored_as_it_is_written() {
    for mut crd in Server::crds(&platform_schema::registry()) {
        // Under another group, since the other tests have these kinds installed.
        crd["metadata"]["name"] = format!(
            "{}.as-written.test",
            crd["spec"]["names"]["plural"].as_str().unwrap()
        )
        .into();
        crd["spec"]["group"] = "as-written.test".into();
        let stored = Server::connect().create(&crd).accepted();
        // Whatever the server dropped would show in a GitOps tool as a difference that never goes.
        assert_eq!(stored["spec"]["versions"], crd["spec"]["versions"]);
    }
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn kubectl_applies_the_examples() {
    let mut kubectl = SERVER.kubectl();
    kubectl.args([
        "apply",
        "--dry-run=server",
        "--recursive",
        "-f",
        "generated/examples",
        "-f",
        "schema/manifests",
    ]);
    let output = kubectl.current_dir(workspace()).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn each_fixture_gets_its_expected_verdict() {
    for fixture in ["valid", "invalid", "updates", "rules"]
        .into_iter()
        .flat_map(fixtures)
    {
        let answer = SERVER.judge(&fixture);
        let object = (answer.status < 300).then_some(&answer.body);
        fixture.assert_answered(&answer.causes(), object);
    }
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn each_derived_shape_means_what_it_should() {
    let server = Server::connect();
    for crd in Server::crds(&zoo::registry()) {
        server.install(&crd);
    }
    for zoo::Case { fixture: case, .. } in zoo::cases() {
        case.assert_judged(&server.judge(&case).causes());
    }
}

#[test]
#[ignore = "needs the reference data: cargo xtask e2e"]
fn reference_schema_of_score_accepts_our_files() {
    let schema: Value = serde_json::from_str(
        &fs::read_to_string(reference("formats/score/score-v1b1.json")).unwrap(),
    )
    .unwrap();
    let schema = kindsmith_tests::JsonSchema::new(schema);
    let mut files = generated(&platform_schema::registry(), "score/");
    files.retain(|(path, _)| path.ends_with(".score.yaml"));
    assert!(files.len() >= 3);
    for (path, text) in files {
        assert_eq!(schema.refusal(&yaml(&text)), None, "{path}");
    }
}
