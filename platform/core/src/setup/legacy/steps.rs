//! What changed from each legacy version to the next.

use serde_json::{Value, json};

use super::draft::{Draft, is_blank};
use crate::setup::layout::BOOTSTRAP_SERVICES;

/// The migration of a cluster from one version to the next.
pub(super) struct Step {
    /// The `version` that it starts from; empty for a file without one.
    pub(super) from: &'static str,
    pub(super) apply: fn(&mut Draft<'_>),
}

pub(super) static STEPS: [Step; 6] = [
    Step {
        from: "",
        apply: from_unversioned,
    },
    Step {
        from: "v1alpha1",
        apply: from_v1alpha1,
    },
    Step {
        from: "v1alpha2",
        apply: from_v1alpha2,
    },
    Step {
        from: "v1alpha3",
        apply: from_v1alpha3,
    },
    Step {
        from: "v1alpha4",
        apply: from_v1alpha4,
    },
    Step {
        from: "v1alpha5",
        apply: to_resource,
    },
];

/// Each renamed service, with its old keys. They match in any case.
const SERVICE_KEYS: [(&str, &[&str]); 11] = [
    ("argo-cd", &["argocd"]),
    ("cert-manager", &["certManager"]),
    ("external-dns", &["externalDns"]),
    ("external-secrets", &["externalSecrets"]),
    ("homer-dashboard", &["homerDashboard"]),
    ("kube-prometheus-stack", &["kubePrometheusStack"]),
    ("kyverno-policies", &["kyvernoPolicies"]),
    ("kyverno-policy-reporter", &["kyvernoPolicyReport"]),
    (
        "metallb",
        &[
            "metalLb",
            "metalb",
            "metal-lb",
            "metallb-old",
            "metallb_legacy",
        ],
    ),
    ("metrics-server", &["metricsServer"]),
    ("oauth2-proxy", &["oauth2Proxy"]),
];

/// The old and the new path of each directory that moved in the user's repository.
const MOVED_DIRECTORIES: [(&str, &str); 3] = [
    ("customer-service-catalog/helm", "platform-configs"),
    ("platform-configs/helm", "platform-configs"),
    ("managed-service-catalog/helm", "platform-components/helm"),
];

const GENERAL_CATALOG: &str = "oci://ghcr.io/kubara-io/catalogs/general:2.0.0";

fn from_unversioned(draft: &mut Draft<'_>) {
    for (old, new) in [("worker", "spoke"), ("controlplane", "hub")] {
        if draft.text(&["type"]) == Some(old) {
            draft.set(&["type"], new);
        }
    }

    rename_services(draft);
    draft.relocate(
        &["services", "cert-manager", "clusterIssuer"],
        &["services", "cert-manager", "config", "clusterIssuer"],
    );
    for service in ["kube-prometheus-stack", "loki"] {
        draft.relocate(
            &["services", service, "storageClassName"],
            &["services", service, "storage", "className"],
        );
    }
    for service in &draft.keys(&["services"]) {
        let ingress = ["services", service, "ingress"];
        draft.relocate(
            &["services", service, "ingress", "annotations"],
            &["services", service, "networking", "annotations"],
        );
        if draft.get(&ingress) == Some(&json!({})) {
            draft.take(&ingress);
        }
    }

    let provider = ["terraform", "provider"];
    if draft.get(&["terraform", "projectId"]).is_some() && draft.get(&provider).is_none() {
        draft.set(&provider, "stackit");
        let message = "has a projectId but no provider, so its provider becomes stackit";
        draft.warn(&["terraform"], message.to_owned());
    }
}

fn rename_services(draft: &mut Draft<'_>) {
    if let Some(services) = draft.get_mut(&["services"]) {
        fill_blank_services(services);
    }
    for key in &draft.keys(&["services"]) {
        if let Some(name) = current_name(key)
            && name != key
        {
            draft.relocate(&["services", key], &["services", name]);
        }
    }
}

/// Today's name of the service that `key` stands for, if it is a renamed one.
pub(in crate::setup) fn current_name(key: &str) -> Option<&'static str> {
    let is_key = |name: &str| name.eq_ignore_ascii_case(key);
    for (name, old_names) in SERVICE_KEYS {
        if is_key(name) || old_names.iter().copied().any(is_key) {
            return Some(name);
        }
    }
    None
}

/// A key without a value still names a service, so it gets an empty map.
fn fill_blank_services(services: &mut Value) {
    let Some(services) = services.as_object_mut() else {
        return;
    };
    for service in services.values_mut() {
        if is_blank(service) {
            *service = json!({});
        }
    }
}

fn from_v1alpha1(draft: &mut Draft<'_>) {
    let config = |key| ["services", "metallb", "config", key];
    draft.relocate(&["publicLoadBalancerIP"], &config("publicLoadBalancerIPs"));

    let private = ["privateLoadBalancerIP"];
    let pool = config("loadBalancerAddressPool");
    match draft.get(&private) {
        None => {}
        Some(Value::String(ip)) => {
            let range = format!("{ip}/32");
            if draft.relocate(&private, &pool) {
                draft.set(&pool, [range]);
            }
        }
        Some(_) => {
            let problem = "has a privateLoadBalancerIP that is no string";
            draft.refuse(&private, problem, "write one address");
        }
    }
}

fn from_v1alpha2(draft: &mut Draft<'_>) {
    for repo in ["https", "oci", "git"] {
        for (old, new) in [("customer", "configs"), ("managed", "components")] {
            draft.relocate(
                &["argocd", "repo", repo, old],
                &["argocd", "repo", repo, new],
            );
            move_directory(draft, &["argocd", "repo", repo, new, "path"]);
        }
    }
}

/// Updates the path at `keys` if it leads through one of the [`MOVED_DIRECTORIES`].
fn move_directory(draft: &mut Draft<'_>, keys: &[&str]) {
    // With a slash at each end, only whole segments match.
    let path = format!("/{}/", draft.text(keys).unwrap_or_default());
    for (old, new) in MOVED_DIRECTORIES {
        if let Some((before, after)) = path.split_once(&format!("/{old}/")) {
            let moved = format!("{before}/{new}/{after}");
            draft.set(keys, &moved[1..moved.len() - 1]);
            let message = format!("{old} is now {new}: move that directory in the repository");
            draft.warn(keys, message);
            return;
        }
    }
}

fn from_v1alpha3(draft: &mut Draft<'_>) {
    if draft.get(&["catalogs"]).is_none() {
        draft.set(&["catalogs"], [GENERAL_CATALOG]);
    }
    for key in ["argocd", "argo-cd"] {
        draft.relocate(&["services", key, "status"], &["argocd", "selfManaged"]);
        draft.discard(
            &["services", key],
            "Argo CD is no longer a service to configure",
        );
    }
}

fn from_v1alpha4(draft: &mut Draft<'_>) {
    draft.relocate(&["argocd", "repo", "https"], &["argocd", "repo", "git"]);
}

/// The last step, from the legacy file's shape to the custom resource's.
fn to_resource(draft: &mut Draft<'_>) {
    for service in BOOTSTRAP_SERVICES {
        draft.discard(
            &["services", service],
            "the bootstrap catalog always installs it",
        );
    }

    let provider = ["terraform", "provider"];
    let is_unset = draft.get(&provider).is_none_or(|name| name == "none");
    if is_unset && draft.get(&["terraform"]).is_some_and(Value::is_object) {
        draft.take(&provider);
        draft.discard(&["terraform"], "its provider is none");
    }

    // An unquoted `1.30` was read as the number 1.3.
    let version = ["terraform", "kubernetesVersion"];
    if draft.get(&version).is_some_and(Value::is_number)
        && let Some(spelling) = draft.spelling(&version)
    {
        let spelling = spelling.to_owned();
        draft.set(&version, spelling);
    }

    // kubara writes an OCI registry without a scheme, and the custom resource wants a URL.
    let url = ["argocd", "helmRepo", "url"];
    if let Some(registry) = draft.text(&url).filter(|url| !url.contains("://")) {
        draft.set(&url, format!("oci://{registry}"));
    }

    // The services are cleaned apart from the rest, since a blank one must stay.
    let services = draft.take(&["services"]).filter(|value| !is_blank(value));
    let mut services = services.unwrap_or(json!({}));
    fill_blank_services(&mut services);
    if let Some(services) = services.as_object_mut() {
        for service in services.values_mut() {
            remove_blanks(service);
        }
    }
    remove_blanks(draft.cluster);
    draft.set(&["services"], services);
}

/// Removes blank values at any depth, except inside `config` and `annotations`, where they count.
fn remove_blanks(value: &mut Value) {
    let Some(map) = value.as_object_mut() else {
        return;
    };
    map.retain(|_, value| !is_blank(value));
    for (key, value) in map {
        if key != "config" && key != "annotations" {
            remove_blanks(value);
        }
    }
}
