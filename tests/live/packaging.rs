//! The generated chart and kustomization, in the hands of the real helm and kubectl.

use std::fs;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use kindsmith_tests::{Server, documents, generated, pools, stdout_of};
use serde_json::{Value, json};
use tempfile::TempDir;

const CRD: &str =
    "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/pools.packaged.kindsmith.dev";
const ADMISSION: &str = "/apis/admissionregistration.k8s.io/v1";

/// A folder with all that the operator of pools generates.
fn generated_folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    for (path, text) in generated(&pools::registry(), "") {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn helm(server: &Server, folder: &TempDir, arguments: &str) -> String {
    let mut helm = server.helm();
    stdout_of(helm.args(arguments.split(' ')).current_dir(folder))
}

/// The objects of a YAML stream, sorted by kind and name.
fn sorted_objects(stream: &str) -> Vec<Value> {
    let mut objects = documents(stream);
    objects.sort_by_key(|object| format!("{} {}", object["kind"], object["metadata"]["name"]));
    objects
}

/// Whether RBAC lets `user` do `action`, which is written as for `kubectl auth can-i`.
fn may(server: &Server, user: &str, action: &str) -> bool {
    let mut kubectl = server.kubectl();
    kubectl.args(["auth", "can-i", "--as", user]);
    let output = kubectl.args(action.split(' ')).output().unwrap();
    let answer = String::from_utf8_lossy(&output.stdout);
    assert!(matches!(answer.trim(), "yes" | "no"), "{output:?}");
    output.status.success()
}

#[test]
#[ignore = "needs helm and kubectl: cargo xtask e2e"]
fn the_chart_and_the_kustomization_hold_the_generated_manifests() {
    let server = Server::connect();
    let folder = generated_folder();
    let files = ["crds/", "rbac/", "webhooks/"].map(|path| generated(&pools::registry(), path));
    let texts: Vec<_> = files.concat().into_iter().map(|(_, text)| text).collect();
    let expected = sorted_objects(&texts.join("---\n"));

    let kustomized = stdout_of(server.kubectl().arg("kustomize").arg(folder.path()));
    assert_eq!(sorted_objects(&kustomized), expected);

    helm(&server, &folder, "lint --strict chart");
    let rendered = helm(&server, &folder, "template chart --namespace pool-system");
    let mut rendered = sorted_objects(&rendered);
    for object in &mut rendered {
        let metadata = object["metadata"].as_object_mut().unwrap();
        metadata.remove("annotations");
    }
    assert_eq!(rendered, expected);
}

#[test]
#[ignore = "needs a server and helm: cargo xtask e2e"]
fn helm_installs_the_chart_into_another_namespace() {
    let server = Server::connect();
    let folder = generated_folder();
    let helm = |arguments: &str| helm(&server, &folder, &format!("{arguments} -n elsewhere"));
    let ca = rcgen::generate_simple_self_signed(["pool-webhook.elsewhere.svc".to_owned()]).unwrap();
    fs::write(folder.path().join("ca.crt"), ca.cert.pem()).unwrap();

    helm("install pools chart --create-namespace --set-file webhook.caBundle=ca.crt");
    let crd = server.get(CRD).accepted();
    let spec = &crd["spec"]["versions"][1]["schema"]["openAPIV3Schema"]["properties"]["spec"];
    assert_eq!(
        spec["properties"]["image"]["description"],
        pools::IMAGE_DESCRIPTION
    );
    let ca_bundle = STANDARD.encode(ca.cert.pem());
    for hooked in objects_with_webhooks(&server) {
        assert_eq!(hooked.address["service"]["namespace"], "elsewhere");
        assert_eq!(hooked.address["caBundle"], ca_bundle);
        assert_eq!(
            hooked.annotations.get("cert-manager.io/inject-ca-from"),
            None
        );
    }
    the_controller_has_its_rights_and_no_others(&server);
    viewers_and_editors_get_the_kind(&server);

    helm("upgrade pools chart --set webhook.namespace=hooks,webhook.certificate=serving");
    for hooked in objects_with_webhooks(&server) {
        assert_eq!(hooked.address["service"]["namespace"], "hooks");
        assert_eq!(
            hooked.annotations["cert-manager.io/inject-ca-from"],
            "hooks/serving"
        );
    }

    helm("uninstall pools");
    let kept = server.get(CRD).accepted();
    assert_eq!(kept["metadata"].get("deletionTimestamp"), None);
    server.send("DELETE", CRD, &json!({})).accepted();
}

/// A stored object that names a webhook.
struct Hooked {
    annotations: Value,
    address: Value,
}

fn objects_with_webhooks(server: &Server) -> [Hooked; 3] {
    let hooked = |path: &str, webhook: &str| {
        let object = server.get(path).accepted();
        Hooked {
            annotations: object["metadata"]["annotations"].clone(),
            address: object.pointer(webhook).unwrap()["clientConfig"].clone(),
        }
    };
    let configuration = |action| format!("{ADMISSION}/{action}webhookconfigurations/pool-webhook");
    [
        hooked(CRD, "/spec/conversion/webhook"),
        hooked(&configuration("mutating"), "/webhooks/0"),
        hooked(&configuration("validating"), "/webhooks/1"),
    ]
}

fn the_controller_has_its_rights_and_no_others(server: &Server) {
    let controller = "system:serviceaccount:elsewhere:pool-controller";
    for action in [
        "patch pools.packaged.kindsmith.dev --subresource=status",
        "update leases/pool-leader -n elsewhere",
    ] {
        Server::wait_until(action, || may(server, controller, action));
    }
    for action in [
        "delete pools.packaged.kindsmith.dev",
        "create secrets",
        "update leases/another -n elsewhere",
        "update leases/pool-leader -n default",
    ] {
        assert!(!may(server, controller, action), "{action}");
    }
}

fn viewers_and_editors_get_the_kind(server: &Server) {
    for (role, user) in [("view", "viewer"), ("edit", "editor")] {
        let binding = format!("create rolebinding {role} --clusterrole={role} --user={user}");
        stdout_of(
            server
                .kubectl()
                .args(binding.split(' '))
                .args(["-n", "elsewhere"]),
        );
    }
    let may = |user, verb| {
        let action = format!("{verb} pools.packaged.kindsmith.dev -n elsewhere");
        may(server, user, &action)
    };
    Server::wait_until("the roles are aggregated", || {
        may("viewer", "list") && may("editor", "create")
    });
    assert!(!may("viewer", "create"));
    assert!(!may("editor", "--subresource=status patch"));
}

#[test]
#[ignore = "needs kubectl: cargo xtask e2e"]
fn an_overlay_moves_the_kustomization_into_another_namespace() {
    let folder = generated_folder();
    let overlay = TempDir::new().unwrap();
    let base = format!("../{}", folder.path().file_name().unwrap().display());
    let kustomization = json!({ "namespace": "elsewhere", "resources": [base] });
    fs::write(
        overlay.path().join("kustomization.yaml"),
        kustomization.to_string(),
    )
    .unwrap();

    let stream = stdout_of(
        Server::connect()
            .kubectl()
            .arg("kustomize")
            .arg(overlay.path()),
    );
    assert!(stream.contains("namespace: elsewhere"), "{stream}");
    assert!(!stream.contains("pool-system"), "{stream}");
}
