//! The Deployments of the webhook and the controller, and what each needs around it.

use kindsmith_kube::webhook::HEALTH_PATH;
use platform::workload::label;
use serde_json::{Value, json};

use super::site::{CONTROLLER, Site, labels};
use crate::settings::PASSWORD_KEY;

const WEBHOOK_PORT: u16 = 8443;
const CONFIG_FOLDER: &str = "/etc/platformctl";
const TLS_FOLDER: &str = "/etc/platformctl-tls";
pub(super) const CONFIG_ANNOTATION: &str = "platform.kindsmith.dev/config";

/// The Secret whose `key` database passwords are derived from. It is the operator's to create.
const PASSWORD_SECRET: &str = "platformctl-password-key";

/// What both Deployments run.
#[derive(Clone, Copy)]
pub(super) struct Release<'a> {
    pub(super) image: &'a str,
    /// The platform config, as YAML.
    pub(super) config: &'a str,
}

pub(super) fn webhook(site: &Site, release: Release) -> [Value; 3] {
    let name = &site.service.name;
    let health = json!({ "httpGet": { "scheme": "HTTPS", "path": HEALTH_PATH, "port": "https" } });
    let container = json!({
        "args": [
            "serve-conversion",
            format!("--listen=0.0.0.0:{WEBHOOK_PORT}"),
            format!("--tls-cert={TLS_FOLDER}/tls.crt"),
            format!("--tls-key={TLS_FOLDER}/tls.key"),
            // In place of `preStop.sleep`, which Kubernetes 1.29 refuses.
            "--shutdown-delay=5",
            platform_flag(),
        ],
        "ports": [{ "name": "https", "containerPort": WEBHOOK_PORT }],
        "volumeMounts": [mount("tls", TLS_FOLDER), config_mount()],
        "readinessProbe": health,
        "livenessProbe": health,
    });
    let tls = json!({ "name": "tls", "secret": { "secretName": site.tls_secret() } });
    let mut deployment = deployment(site, name, release, container);
    let pod = &mut deployment["spec"]["template"]["spec"];
    pod["volumes"] = json!([tls, config_volume()]);
    pod["automountServiceAccountToken"] = false.into();

    let selector = json!({ label::NAME: name });
    let port =
        json!({ "name": "https", "port": site.service.port.unwrap_or(443), "targetPort": "https" });
    let budget = json!({ "maxUnavailable": 1, "selector": { "matchLabels": selector } });
    [
        site.object(
            "v1",
            "Service",
            name,
            json!({ "spec": { "selector": selector, "ports": [port] } }),
        ),
        deployment,
        site.object(
            "policy/v1",
            "PodDisruptionBudget",
            name,
            json!({ "spec": budget }),
        ),
    ]
}

pub(super) fn controller(site: &Site, release: Release) -> Value {
    let key = json!({ "name": PASSWORD_SECRET, "key": "key", "optional": true });
    let lease = format!("--lease={}/{CONTROLLER}", site.service.namespace);
    let container = json!({
        "args": ["controller", platform_flag(), lease],
        "env": [{ "name": PASSWORD_KEY, "valueFrom": { "secretKeyRef": key } }],
        "volumeMounts": [config_mount()],
    });
    let mut deployment = deployment(site, CONTROLLER, release, container);
    let pod = &mut deployment["spec"]["template"]["spec"];
    pod["volumes"] = json!([config_volume()]);
    pod["serviceAccountName"] = CONTROLLER.into();
    deployment
}

pub(super) fn platform_flag() -> String {
    format!("--platform={CONFIG_FOLDER}/platform.yaml")
}

/// The config is an annotation of the pod, not a ConfigMap, so that a change replaces the pods.
pub(super) fn config_volume() -> Value {
    let field = json!({ "fieldPath": format!("metadata.annotations['{CONFIG_ANNOTATION}']") });
    let file = json!({ "path": "platform.yaml", "fieldRef": field });
    json!({ "name": "config", "downwardAPI": { "items": [file] } })
}

pub(super) fn config_mount() -> Value {
    mount("config", CONFIG_FOLDER)
}

fn mount(volume: &str, folder: &str) -> Value {
    json!({ "name": volume, "mountPath": folder, "readOnly": true })
}

/// Two replicas, so that one is left when a pod stops.
fn deployment(site: &Site, name: &str, release: Release, mut container: Value) -> Value {
    container["name"] = "platformctl".into();
    container["image"] = release.image.into();
    container["resources"] =
        json!({ "requests": { "cpu": "50m", "memory": "64Mi" }, "limits": { "memory": "512Mi" } });
    container["securityContext"] = json!({
        "allowPrivilegeEscalation": false,
        "readOnlyRootFilesystem": true,
        "capabilities": { "drop": ["ALL"] },
    });
    let pod = json!({
        "securityContext": { "runAsNonRoot": true, "seccompProfile": { "type": "RuntimeDefault" } },
        "containers": [container],
    });
    let annotations = json!({ CONFIG_ANNOTATION: release.config });
    let metadata = json!({ "labels": labels(name), "annotations": annotations });
    let spec = json!({
        "replicas": 2,
        "selector": { "matchLabels": { label::NAME: name } },
        "template": { "metadata": metadata, "spec": pod },
    });
    site.object("apps/v1", "Deployment", name, json!({ "spec": spec }))
}
