//! The real Crossplane calls `platformctl function`, and the test plays the providers.

use std::process::Command;
use std::{env, fs};

use kindsmith_tests::{Server, argocd_health, reference, stdout_of, workspace};
use platform::cloud::pretend_provisioned;
use serde_json::{Value, json};

use super::{NAMESPACE, composite};
use crate::Sandbox;
use crate::daemon::Daemon;

const GROUP: &str = "cloud.kindsmith.dev";
const MANAGED: &str = "buckets.storage.gcp.m.upbound.io,bucketiammembers,\
    serviceaccounts.cloudplatform.gcp.m.upbound.io,serviceaccountiammembers";

struct Cluster {
    sandbox: Sandbox,
    kubeconfig: String,
}

fn variable(name: &str) -> String {
    env::var(name)
        .unwrap_or_else(|_| panic!("{name} is not set: use `cargo xtask e2e --crossplane`"))
}

impl Cluster {
    fn start() -> (Self, Daemon) {
        // These are set only beside Crossplane, so the kubeconfig is not the user's own.
        let (address, certificates) = (
            variable("FUNCTION_ADDRESS"),
            variable("TLS_SERVER_CERTS_DIR"),
        );
        let cluster = Self {
            sandbox: Sandbox::new(),
            kubeconfig: variable("KUBECONFIG"),
        };
        let flags =
            format!("--address {address} --tls-certs-dir {certificates} --metrics-address=");
        let function = Daemon::start(&cluster.sandbox, &format!("function {flags}"));

        cluster.kubectl(&format!("create namespace {NAMESPACE}"));
        for folder in [
            reference("formats/providers"),
            workspace().join("generated/xrds"),
            workspace().join("generated/compositions"),
        ] {
            cluster.kubectl(&format!("create --filename {}", folder.display()));
        }
        cluster.kubectl("wait --for condition=Established xrd --all --timeout 5m");
        (cluster, function)
    }

    #[track_caller]
    fn kubectl(&self, arguments: &str) -> String {
        let mut kubectl = Command::new("kubectl");
        kubectl
            .args([
                "--kubeconfig",
                &self.kubeconfig,
                "--namespace",
                NAMESPACE,
                "--cache-dir=cache",
            ])
            .args(arguments.split(' '))
            .current_dir(self.sandbox.path());
        stdout_of(&mut kubectl)
    }

    fn get(&self, what: &str) -> Value {
        serde_json::from_str(&self.kubectl(&format!("get {what} --output json"))).unwrap()
    }

    fn list(&self, what: &str) -> Vec<Value> {
        self.get(what)["items"].as_array().unwrap().clone()
    }

    fn create(&self, object: &Value) {
        self.sandbox.file("object.json", object.to_string());
        self.kubectl("create --filename object.json");
    }

    /// Reports each new managed resource as provisioned. The bucket `astray` is in another project.
    fn play_providers(&self) {
        for mut resource in self.list(MANAGED) {
            if resource["status"]["atProvider"].is_object() {
                continue;
            }
            pretend_provisioned(&mut resource);
            if resource["metadata"]["name"] == "astray" {
                resource["status"]["atProvider"]["project"] = "another-project".into();
            }
            let patch = json!({ "status": resource["status"] });
            self.sandbox.file("object.json", resource.to_string());
            self.sandbox.file("patch.json", patch.to_string());
            self.kubectl(
                "patch -f object.json --subresource status --type merge --patch-file patch.json",
            );
        }
    }

    fn composite(&self, kind: &str, name: &str) -> Value {
        self.get(&format!("{kind}.v1alpha1.{GROUP}/{name}"))
    }

    /// Has Crossplane run the composition again, and waits until it has. Pausing shows that.
    fn reconcile(&self, kind: &str, name: &str) {
        for (paused, reason) in [("true", "ReconcilePaused"), ("false", "ReconcileSuccess")] {
            let annotation = format!("crossplane.io/paused={paused}");
            self.kubectl(&format!(
                "annotate --overwrite {kind}.v1alpha1.{GROUP}/{name} {annotation}"
            ));
            Server::wait_until(reason, || {
                condition(&self.composite(kind, name), "Synced")["reason"] == reason
            });
        }
    }

    #[track_caller]
    fn await_reason(&self, kind: &str, name: &str, reason: &str) -> Value {
        let expected = format!("{kind}{reason}");
        Server::wait_until(&format!("{name} is {expected}"), || {
            self.play_providers();
            condition(&self.composite(kind, name), "ComponentReady")["reason"] == expected
        });
        self.composite(kind, name)
    }

    /// What Argo CD's health check says of `object`.
    fn health(&self, object: &Value) -> String {
        let script = workspace().join(format!("generated/argocd/{GROUP}_health.lua"));
        let verdict = argocd_health(&fs::read_to_string(script).unwrap(), object);
        verdict.split('|').next().unwrap().to_owned()
    }

    /// The version of each composed resource, which any write changes.
    fn versions(&self) -> Vec<Value> {
        let all = self.list(&format!("{MANAGED},secrets,serviceaccounts"));
        all.iter()
            .map(|it| it["metadata"]["resourceVersion"].clone())
            .collect()
    }
}

fn condition<'a>(object: &'a Value, ty: &str) -> &'a Value {
    let mut conditions = object["status"]["conditions"]
        .as_array()
        .into_iter()
        .flatten();
    conditions
        .find(|it| it["type"] == ty)
        .unwrap_or(&Value::Null)
}

fn grant(name: &str, bucket: &str) -> Value {
    let rest = "identityRef: {name: worker}, roles: [roles/storage.objectViewer]";
    composite(
        "BucketGrant",
        name,
        &format!("bucketRef: {{name: {bucket}}}, {rest}"),
    )
}

/// Each step has objects of its own, since Crossplane slows down for one that sees many events.
#[test]
#[ignore = "needs Crossplane: cargo xtask e2e --crossplane"]
fn the_cloud_kinds_work() {
    let (cluster, mut function) = Cluster::start();
    cluster.create(&composite("Identity", "worker", ""));
    cluster.await_reason("Identity", "worker", "Ready");

    a_grant_waits_for_its_bucket(&cluster);
    all_is_healthy_and_another_reconcile_writes_nothing(&cluster);
    a_reference_that_vanishes_deletes_nothing(&cluster);
    a_bucket_in_another_project_stays_unverified(&cluster);

    let install = "install-function --package example.com/function-platform:v1";
    cluster
        .sandbox
        .file("install.yaml", cluster.sandbox.run(install).output());
    cluster.kubectl("create --dry-run=server --filename install.yaml");
    assert_eq!(function.terminate(), Some(0));
}

fn a_grant_waits_for_its_bucket(cluster: &Cluster) {
    cluster.create(&grant("reader", "uploads"));
    let waiting = cluster.await_reason("BucketGrant", "reader", "ReferenceNotFound");
    assert_eq!(cluster.health(&waiting), "Progressing");
    assert_eq!(cluster.list("bucketiammembers"), [Value::Null; 0]);

    cluster.create(&composite("Bucket", "uploads", ""));
    cluster.await_reason("BucketGrant", "reader", "Ready");
}

fn all_is_healthy_and_another_reconcile_writes_nothing(cluster: &Cluster) {
    let all = [
        ("BucketGrant", "reader"),
        ("Bucket", "uploads"),
        ("Identity", "worker"),
    ];
    for (kind, name) in all {
        Server::wait_until("it is healthy", || {
            cluster.health(&cluster.composite(kind, name)) == "Healthy"
        });
    }
    for (owner, keys) in [
        ("uploads", "bucket project url"),
        ("worker", "email serviceAccountName"),
    ] {
        let data = cluster.get(&format!("secret/{owner}-conn"))["data"].take();
        assert!(
            data.as_object().unwrap().keys().eq(keys.split(' ')),
            "{data}"
        );
    }

    let before = cluster.versions();
    for (kind, name) in all {
        cluster.reconcile(kind, name);
    }
    assert_eq!(cluster.versions(), before);
}

fn a_reference_that_vanishes_deletes_nothing(cluster: &Cluster) {
    let bucket = composite("Bucket", "backups", "");
    cluster.create(&bucket);
    cluster.await_reason("Bucket", "backups", "Ready");
    cluster.create(&grant("restorer", "backups"));
    cluster.await_reason("BucketGrant", "restorer", "Ready");
    let members = cluster.list("bucketiammembers");

    cluster.kubectl(&format!("delete buckets.v1alpha1.{GROUP}/backups"));
    cluster.await_reason("BucketGrant", "restorer", "ReferenceNotFound");
    // No garbage collector runs here.
    cluster.kubectl("delete buckets.storage.gcp.m.upbound.io/backups secret/backups-conn");
    cluster.create(&bucket);
    cluster.await_reason("BucketGrant", "restorer", "Ready");
    assert_eq!(cluster.list("bucketiammembers"), members);
}

fn a_bucket_in_another_project_stays_unverified(cluster: &Cluster) {
    cluster.create(&composite("Bucket", "astray", ""));
    let astray = cluster.await_reason("Bucket", "astray", "Degraded");
    assert_eq!(astray["status"]["allVerified"], false);
    assert_eq!(cluster.health(&astray), "Progressing");
}
