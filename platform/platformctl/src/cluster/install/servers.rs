//! The Deployments of the webhook and the controller, and what each needs around it.

use kindsmith_console::Error;
use kindsmith_kube::webhook::HEALTH_PATH;
use platform::workload::label;
use platform_schema::platform_config::PlatformConfig;
use serde_json::{Value, json};

use super::site::{CONTROLLER, Site, labels};
use crate::settings::PASSWORD_KEY;

const WEBHOOK_PORT: u16 = 8443;
const MOUNT: &str = "/etc/platformctl";

/// The Secret whose `key` database passwords are derived from. It is the operator's to create.
const PASSWORD_SECRET: &str = "platformctl-password-key";

pub(super) fn webhook(site: &Site, image: &str) -> [Value; 3] {
    let name = &site.service.name;
    let health = json!({ "httpGet": { "scheme": "HTTPS", "path": HEALTH_PATH, "port": "https" } });
    let container = json!({
        "args": [
            "serve-conversion",
            format!("--listen=0.0.0.0:{WEBHOOK_PORT}"),
            format!("--tls-cert={MOUNT}/tls.crt"),
            format!("--tls-key={MOUNT}/tls.key"),
        ],
        "ports": [{ "name": "https", "containerPort": WEBHOOK_PORT }],
        "readinessProbe": health,
        "livenessProbe": health,
        // The Service goes on sending requests for a moment after a pod is told to stop.
        "lifecycle": { "preStop": { "sleep": { "seconds": 5 } } },
    });
    let volume = json!({ "name": "files", "secret": { "secretName": site.tls_secret() } });
    let mut deployment = deployment(site, name, image, container, volume);
    // While no replica answers, old clients cannot read Workloads.
    deployment["spec"]["replicas"] = 2.into();
    deployment["spec"]["template"]["spec"]["automountServiceAccountToken"] = false.into();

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

pub(super) fn controller(
    site: &Site,
    image: &str,
    config: &PlatformConfig,
) -> Result<Value, Error> {
    let key = json!({ "name": PASSWORD_SECRET, "key": "key", "optional": true });
    let container = json!({
        "args": ["controller", format!("--platform={MOUNT}/platform.yaml")],
        "env": [{ "name": PASSWORD_KEY, "valueFrom": { "secretKeyRef": key } }],
    });
    // The config is in the pod, not in a ConfigMap, so that a change restarts the controller.
    let annotation = "platform.kindsmith.dev/config";
    let field = json!({ "fieldPath": format!("metadata.annotations['{annotation}']") });
    let file = json!({ "path": "platform.yaml", "fieldRef": field });
    let volume = json!({ "name": "files", "downwardAPI": { "items": [file] } });
    let mut deployment = deployment(site, CONTROLLER, image, container, volume);
    let spec = &mut deployment["spec"];
    // There is no leader election, so two must not overlap.
    spec["replicas"] = 1.into();
    spec["strategy"] = json!({ "type": "Recreate" });
    spec["template"]["metadata"]["annotations"][annotation] = kindsmith_yaml::to_string(config)
        .map_err(Error::new)?
        .into();
    spec["template"]["spec"]["serviceAccountName"] = CONTROLLER.into();
    Ok(deployment)
}

fn deployment(site: &Site, name: &str, image: &str, mut container: Value, volume: Value) -> Value {
    container["name"] = "platformctl".into();
    container["image"] = image.into();
    container["resources"] =
        json!({ "requests": { "cpu": "50m", "memory": "64Mi" }, "limits": { "memory": "512Mi" } });
    container["securityContext"] = json!({
        "allowPrivilegeEscalation": false,
        "readOnlyRootFilesystem": true,
        "capabilities": { "drop": ["ALL"] },
    });
    container["volumeMounts"] =
        json!([{ "name": volume["name"], "mountPath": MOUNT, "readOnly": true }]);
    let pod = json!({
        "securityContext": { "runAsNonRoot": true, "seccompProfile": { "type": "RuntimeDefault" } },
        "containers": [container],
        "volumes": [volume],
    });
    let spec = json!({
        "selector": { "matchLabels": { label::NAME: name } },
        "template": { "metadata": { "labels": labels(name) }, "spec": pod },
    });
    site.object("apps/v1", "Deployment", name, json!({ "spec": spec }))
}
