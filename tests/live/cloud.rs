//! The cloud kinds: their XRDs on a real server, and their health check in a real Lua.

use std::fs;

use kindsmith_tests::{
    Cause, Server, argocd_health, documents, fixtures, generated, reference, stdout_of, yaml,
};
use kindsmith_validate::{Validator, definition};
use serde_json::json;

use crate::SERVER;

fn generated_text(prefix: &str) -> String {
    generated(&platform_schema::registry(), prefix)
        .into_iter()
        .map(|(_, text)| text)
        .collect::<Vec<_>>()
        .join("---\n")
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn an_admin_role_is_refused_in_the_same_words() {
    let fixture = fixtures("invalid")
        .into_iter()
        .find(|fixture| fixture.name.ends_with("admin-role.yaml"))
        .unwrap();
    let xrd = yaml(&generated_text("xrds/cloud.kindsmith.dev_bucketgrants"));
    let verdict = Validator::new(definition::parse(&xrd).unwrap()).create(fixture.object.clone());
    let ours: Vec<_> = verdict.errors().map(Cause::from).collect();
    assert_eq!(SERVER.dry_create(&fixture.object).causes(), ours);
    assert!(
        ours[0]
            .message
            .starts_with(r#"Unsupported value: "roles/storage.admin""#)
    );
}

#[test]
#[ignore = "needs an API server and the reference data: cargo xtask e2e"]
fn reference_definition_of_crossplane_accepts_each_xrd() {
    let server = Server::connect();
    let file = reference(
        "formats/crossplane/apiextensions.crossplane.io_compositeresourcedefinitions.yaml",
    );
    server.install(&yaml(&fs::read_to_string(file).unwrap()));
    let xrds = [
        documents(&generated_text("xrds/")),
        documents(&generated_text("environments/")),
    ]
    .concat();
    assert_eq!(xrds.len(), 14 * 4);
    for xrd in &xrds {
        assert_eq!(
            server.dry_create(xrd).accepted()["spec"]["versions"],
            xrd["spec"]["versions"]
        );
    }

    let mut with_claims = xrds[0].clone();
    with_claims["spec"]["claimNames"] = json!({ "kind": "Claim", "plural": "claims" });
    let ours: Vec<_> = definition::lint(&with_claims)
        .iter()
        .map(Cause::from)
        .collect();
    assert_eq!(server.dry_create(&with_claims).causes(), ours);
}

#[test]
#[ignore = "needs lua: cargo xtask e2e"]
fn the_health_check_tells_each_state() {
    let script = generated_text("argocd/cloud.kindsmith.dev_health.lua");
    let settings = yaml(&generated_text("argocd/cloud.kindsmith.dev_argocd-cm.yaml"));
    let customizations = settings["data"]["resource.customizations"].as_str();
    let customizations = yaml(customizations.unwrap());
    assert_eq!(
        customizations["cloud.kindsmith.dev/*"]["health.lua"],
        script
    );

    let check = |fields: &str, expected: &str| {
        let object = yaml(&format!("# YAML\n{{kind: Bucket, {fields}}}"));
        assert_eq!(argocd_health(&script, &object), expected, "{fields}");
    };
    let verified = |conditions: &[&str]| {
        let conditions = conditions.join(", ");
        format!("status: {{allVerified: true, conditions: [{conditions}]}}")
    };
    let ready = "{type: Ready, status: 'True'}";
    let failed = "{type: Synced, status: 'False', reason: ReconcileError, message: denied}";
    let waiting = "{type: ComponentReady, status: 'False', reason: BucketProvisioning}";
    let unknown = "{type: ComponentReady, status: Unknown}";
    let paused = "metadata: {annotations: {crossplane.io/paused: 'true'}}";

    check(&verified(&[ready]), "Healthy|");
    check(&verified(&[ready, unknown]), "Progressing|");

    let at =
        |generation: u8, status: &str| format!("metadata: {{generation: {generation}}}, {status}");
    let ready_at_4 = verified(&["{type: Ready, status: 'True', observedGeneration: 4}"]);
    let failed_at_4 = verified(&[&failed.replace('}', ", observedGeneration: 4}")]);
    let composed_at_4 = verified(&[ready]).replace("allV", "observedGeneration: 4, allV");
    for status in [&ready_at_4, &composed_at_4] {
        check(&at(4, status), "Healthy|");
        check(&at(5, status), "Progressing|");
    }
    let denied = "Synced is False (ReconcileError): denied";
    check(&at(4, &failed_at_4), &format!("Degraded|{denied}"));
    check(&at(5, &failed_at_4), &format!("Progressing|{denied}"));

    check("", "Progressing|");
    check("status: {}", "Progressing|");
    check("status: {allVerified: true}", "Progressing|");
    check(
        &format!("status: {{conditions: [{ready}]}}"),
        "Progressing|",
    );
    check(
        &format!("status: {{allVerified: false, conditions: [{ready}]}}"),
        "Progressing|",
    );
    check(
        &verified(&[ready, waiting]),
        "Progressing|ComponentReady is False (BucketProvisioning)",
    );

    check(&format!("{paused}, {}", verified(&[ready])), "Suspended|");
    check(
        "status: {conditions: [{type: Synced, status: 'False', reason: ReconcilePaused}]}",
        "Suspended|Synced is False (ReconcilePaused)",
    );

    check(
        &format!("{paused}, {}", verified(&[ready, failed, waiting])),
        "Degraded|Synced is False (ReconcileError): denied; \
         ComponentReady is False (BucketProvisioning)",
    );
}

#[test]
#[ignore = "needs kubectl: cargo xtask e2e"]
fn kustomize_applies_the_allow_list_to_a_project() {
    let patch = generated_text("argocd/cloud.kindsmith.dev_appproject.yaml");
    for (name, namespace, target) in [
        ("apps", "argocd", ""),
        ("shop", "gitops", ", target: {kind: AppProject, name: shop}"),
    ] {
        let project = json!({
            "apiVersion": "argoproj.io/v1alpha1",
            "kind": "AppProject",
            "metadata": { "name": name, "namespace": namespace },
            "spec": { "sourceRepos": ["*"] },
        });
        let folder = tempfile::tempdir().unwrap();
        let write = |file: &str, text: &str| fs::write(folder.path().join(file), text).unwrap();
        write("project.yaml", &project.to_string());
        write("patch.yaml", &patch);
        write(
            "kustomization.yaml",
            &format!("resources: [project.yaml]\npatches: [{{path: patch.yaml{target}}}]"),
        );

        let mut kubectl = Server::connect().kubectl();
        let built = yaml(&stdout_of(kubectl.arg("kustomize").arg(folder.path())));
        assert_eq!(built["metadata"], project["metadata"]);
        assert_eq!(built["spec"]["sourceRepos"], json!(["*"]));
        let allowed = built["spec"]["namespaceResourceWhitelist"].as_array();
        assert_eq!(allowed.unwrap().len(), 14);
    }
}
