//! `platformctl install`.

use insta::assert_snapshot;
use kindsmith_builtin::BuiltinValidator;
use kindsmith_tests::{workspace, yaml};
use kindsmith_validate::Kubernetes;
use serde_json::json;

use crate::{Sandbox, pick, stream};

const CRD: &str = "CustomResourceDefinition/workloads.platform.kindsmith.dev";
const CA_BUNDLE: &str = "/spec/conversion/webhook/clientConfig/caBundle";

#[test]
fn with_cert_manager_it_is_the_generated_crd_and_these_objects() {
    let mut objects = Sandbox::new()
        .run("install --cert-manager --image platformctl:test")
        .objects();
    let generated = workspace().join("generated/crds/platform.kindsmith.dev_workloads.yaml");
    let mut expected = yaml(&std::fs::read_to_string(generated).unwrap());
    expected["metadata"]["annotations"] =
        json!({ "cert-manager.io/inject-ca-from": "kindsmith-system/platformctl-webhook" });
    assert_eq!(objects.remove(1), expected);
    assert_snapshot!(stream(&objects));
}

#[test]
fn by_default_the_crd_trusts_a_new_certificate() {
    let objects = Sandbox::new().run("install").objects();
    let certificate = &pick(&objects, "Secret/platformctl-webhook-tls")["data"]["tls.crt"];
    assert_eq!(pick(&objects, CRD).pointer(CA_BUNDLE), Some(certificate));
    let admission = pick(
        &objects,
        "ValidatingWebhookConfiguration/platformctl-webhook",
    );
    for index in [0, 1] {
        assert_eq!(
            &admission["webhooks"][index]["clientConfig"]["caBundle"],
            certificate
        );
    }
}

#[test]
fn a_bundle_of_ones_own_must_hold_certificates_only() {
    let sandbox = Sandbox::new();
    let pair = rcgen::generate_simple_self_signed(["a".to_owned()]).unwrap();
    sandbox.file("ca", pair.cert.pem()).file("text", "hello");
    sandbox.file("both", pair.cert.pem() + &pair.signing_key.serialize_pem());
    let objects = sandbox.run("install --ca-bundle ca").objects();
    assert!(pick(&objects, CRD).pointer(CA_BUNDLE).is_some());
    assert!(objects.iter().all(|object| object["kind"] != "Secret"));
    assert!(
        sandbox
            .run("install --ca-bundle both")
            .refusal(2)
            .contains("private key")
    );
    assert!(
        sandbox
            .run("install --ca-bundle text")
            .refusal(2)
            .contains("no certificate")
    );
}

#[test]
fn the_controller_is_given_a_config_that_it_can_read() {
    let sandbox = Sandbox::new();
    let objects = sandbox.run("install --gateway edge/public").objects();
    let pod = &pick(&objects, "Deployment/platformctl-controller")["spec"]["template"];
    sandbox.file(
        "config",
        pod["metadata"]["annotations"]["platform.kindsmith.dev/config"]
            .as_str()
            .unwrap(),
    );
    let rendered = sandbox
        .pipe(crate::example("orders"), "render - --platform config")
        .objects();
    assert_eq!(
        pick(&rendered, "HTTPRoute/orders")["spec"]["parentRefs"][0]["namespace"],
        "edge"
    );
}

#[test]
fn every_release_accepts_it() {
    let server = BuiltinValidator::new(Kubernetes::KNOWN);
    let objects = Sandbox::new().run("install").objects();
    let built_in = objects
        .iter()
        .filter(|it| it["kind"] != "CustomResourceDefinition");
    for object in built_in {
        assert_eq!(server.create(object).diagnostics(), [], "{object}");
        assert!(!object.to_string().contains("preStop"), "{object}");
    }
}

#[test]
fn crd_prints_the_generated_definition() {
    let generated = workspace().join("generated/crds/platform.kindsmith.dev_workloads.yaml");
    let generated = yaml(&std::fs::read_to_string(generated).unwrap());
    assert_eq!(Sandbox::new().run("crd").objects(), [generated]);
}
