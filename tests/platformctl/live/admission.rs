//! Admission, through the configuration that `install` prints.

use kindsmith_tests::{Server, fixtures, yaml};
use serde_json::{Value, json};

use super::{Cluster, oversized};
use crate::{example, workload};

/// The one namespace in which the server asks the webhook.
const NAMESPACE: &str = "admission";

const CONFIGURATION: &str =
    "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/platformctl-webhook";

fn route_admission(cluster: &Cluster) {
    let mut configuration = cluster.server.get(CONFIGURATION).accepted();
    for webhook in configuration["webhooks"].as_array_mut().unwrap() {
        webhook["clientConfig"]["service"]["port"] = cluster.webhook_port().into();
        webhook["namespaceSelector"]["matchLabels"]["kubernetes.io/metadata.name"] =
            NAMESPACE.into();
    }
    cluster
        .server
        .send("PUT", CONFIGURATION, &configuration)
        .accepted();

    let mut invalid = workload("probe", "route: {host: a.example, path: /a/../b}");
    invalid["metadata"]["namespace"] = NAMESPACE.into();
    Server::wait_until("the webhook refuses", || {
        cluster.server.dry_create(&invalid).status == 422
    });
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn what_only_the_translator_sees_is_refused_when_it_is_applied() {
    let cluster = Cluster::start(NAMESPACE);
    route_admission(&cluster);
    cluster.apply(yaml(&example("orders"))).accepted();
    for fixture in fixtures("untranslatable") {
        let answer = cluster.apply(fixture.object.clone());
        assert_eq!(answer.status, 422, "{}: {answer:?}", fixture.name);
    }

    for object in oversized() {
        assert_eq!(cluster.apply(object).status, 422);
    }

    let dots = workload("dots", "route: {host: a.example, path: /a/../b}");
    cluster.sandbox.file("dots.json", dots.to_string());
    let mut kubectl = cluster.server.kubectl();
    kubectl.args(["apply", "--namespace", NAMESPACE, "--filename"]);
    let output = kubectl
        .arg(cluster.sandbox.path().join("dots.json"))
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stderr).unwrap();
    let expected = r#"The Workload "dots" is invalid: spec.route.path: "#;
    assert!(printed.starts_with(expected), "{printed}");

    // An old client is told of its own fields, and is held to the hub's rules.
    let refused_field = |object: Value| cluster.apply(object).causes().remove(0).field;
    let billing = yaml(&example("billing-v1alpha1"));
    cluster.apply(billing.clone()).accepted();
    let mut dots = billing.clone();
    dots["spec"]["public"] = json!({ "host": "a.example", "path": "/a/../b" });
    assert_eq!(refused_field(dots), "spec.public");
    let mut smuggled = billing;
    smuggled["spec"]["replicas"] = 3.into();
    smuggled["metadata"]["annotations"]["platform.kindsmith.dev/v1beta1-spec"] =
        r#"{"scaling":{"min":3,"max":200}}"#.into();
    assert_eq!(refused_field(smuggled), "spec.scaling.max");

    // Later tests delete the CRD, which would find no webhook for these.
    cluster.delete("workloads");
}
