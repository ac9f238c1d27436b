//! `platformctl compose` and `install-function`.

use kindsmith_tests::documents;
use platform::cloud::pretend_provisioned;
use serde_json::Value;

use super::composite;
use crate::{Sandbox, pick, stream};

fn manifests() -> Sandbox {
    let grant = "identityRef: {name: worker}, bucketRef: {name: uploads},
        roles: [roles/storage.objectViewer]";
    let sandbox = Sandbox::new();
    sandbox
        .file(
            "in/bucket.yaml",
            stream(&[composite("Bucket", "uploads", "")]),
        )
        .file(
            "in/identity.yaml",
            stream(&[composite("Identity", "worker", "")]),
        )
        .file(
            "in/grant.yaml",
            stream(&[composite("BucketGrant", "reader", grant)]),
        );
    sandbox
}

fn kinds(objects: &[Value]) -> Vec<&str> {
    objects
        .iter()
        .map(|it| it["kind"].as_str().unwrap())
        .collect()
}

#[test]
fn without_a_cluster_all_goes_well() {
    let sandbox = manifests();
    sandbox.file(
        "config.yaml",
        "cloud: {providerConfigs: {default: our-project}}",
    );
    let run = sandbox.run("compose in --platform config.yaml");
    assert_eq!(run.stderr, "");
    let objects = run.objects();
    assert_eq!(objects.len(), 7);
    let bucket = pick(&objects, "Bucket/uploads");
    assert_eq!(bucket["spec"]["forProvider"]["project"], "our-project");
    let member = pick(&objects, "BucketIAMMember/reader-storage-objectviewer");
    let name = &bucket["metadata"]["annotations"]["crossplane.io/external-name"];
    assert_eq!(member["spec"]["forProvider"]["bucket"], *name);
}

#[test]
fn a_grant_alone_says_what_it_waits_for() {
    let run = manifests().run("compose in/grant.yaml");
    assert_eq!(
        run.stderr,
        "note: BucketGrant/reader is BucketGrantReferenceNotFound: \
         the Bucket uploads is not in this namespace\n"
    );
    assert_eq!(run.output(), "");
}

#[test]
fn what_is_observed_decides_the_next_step() {
    let sandbox = manifests();
    let mut bucket = sandbox.run("compose in/bucket.yaml").objects().remove(0);
    bucket["metadata"]["annotations"]["crossplane.io/external-name"] = "older".into();
    let compose = |bucket: &Value| {
        let run = sandbox.pipe(bucket.to_string(), "compose in/bucket.yaml --observed -");
        (documents(&run.stdout), run.stderr)
    };
    let (objects, log) = compose(&bucket);
    assert_eq!(kinds(&objects), ["Bucket"]);
    assert!(log.contains("is BucketProvisioning"), "{log}");

    pretend_provisioned(&mut bucket);
    let (objects, log) = compose(&bucket);
    assert_eq!(log, "");
    assert_eq!(
        pick(&objects, "Secret/uploads-conn")["data"]["bucket"],
        "b2xkZXI="
    );
}

#[test]
fn bad_input_composes_nothing() {
    let sandbox = manifests();
    let bucket = stream(&[composite("Bucket", "uploads", "")]);
    let rules = "{name: a, threshold: 1, logMetric: {name: m, filter: a}},
        {name: b, threshold: 1, logMetric: {name: m, filter: b}}";
    let alert = composite("Alert", "a", &format!("environment: dev, rules: [{rules}]"));
    for (input, flags, status, expected) in [
        (bucket.replace("EU", "Mars"), "", 1, "spec.location"),
        (
            bucket.repeat(2),
            "",
            1,
            "another input is also Bucket/uploads",
        ),
        (bucket.clone(), "-n other", 1, "--namespace says other"),
        (bucket.clone(), "--observed absent", 1, "cannot read absent"),
        (alert.to_string(), "", 1, "different filters"),
        (
            "{apiVersion: v1, kind: Secret}".to_owned(),
            "",
            2,
            "found no manifest",
        ),
    ] {
        let refusal = sandbox
            .pipe(input, &format!("compose - {flags}"))
            .refusal(status);
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[cfg(feature = "cluster")]
#[test]
fn the_function_is_installed_with_its_providers_and_rights() {
    let run = Sandbox::new().run("install-function --package example.com/function-platform:v1");
    assert!(run.stderr.contains("the projects are made up"));
    insta::assert_snapshot!(run.output());
}
