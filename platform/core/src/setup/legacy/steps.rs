//! What changed from each legacy version to the next.

use serde_json::{Value, json};

use super::draft::{Draft, is_blank};
use crate::setup::layout::BOOTSTRAP_SERVICES;

type Step = fn(&mut Draft<'_>);

/// Each step, with the `version` that it starts from.
pub(super) const STEPS: [(&str, Step); 6] = [
    ("", from_unversioned),
    ("v1alpha1", from_v1alpha1),
    ("v1alpha2", from_v1alpha2),
    ("v1alpha3", from_v1alpha3),
    ("v1alpha4", from_v1alpha4),
    ("v1alpha5", to_resource),
];

/// Each service that had other keys. Case does not count.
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

const MOVED_DIRECTORIES: [(&str, &str); 3] = [
    ("customer-service-catalog/helm", "platform-configs"),
    ("platform-configs/helm", "platform-configs"),
    ("managed-service-catalog/helm", "platform-components/helm"),
];

const GENERAL_CATALOG: &str = "oci://ghcr.io/kubara-io/catalogs/general:2.0.0";

fn from_unversioned(draft: &mut Draft<'_>) {
    match draft.text(&["type"]) {
        Some("worker") => draft.set(&["type"], "spoke"),
        Some("controlplane") => draft.set(&["type"], "hub"),
        _ => false,
    };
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
    let services = draft.get_mut(&["services"]).and_then(Value::as_object_mut);
    // A key without a value still names a service.
    let unset = services
        .into_iter()
        .flat_map(|it| it.values_mut())
        .filter(|it| is_blank(it));
    unset.for_each(|service| *service = json!({}));

    for key in &draft.keys(&["services"]) {
        let is_key = |name: &&str| name.eq_ignore_ascii_case(key);
        let known = SERVICE_KEYS
            .iter()
            .find(|(new, old)| is_key(new) || old.iter().any(is_key));
        if let Some((canonical, _)) = known.filter(|(canonical, _)| canonical != key) {
            draft.relocate(&["services", key], &["services", canonical]);
        }
    }
}

fn from_v1alpha1(draft: &mut Draft<'_>) {
    let config = |key| ["services", "metallb", "config", key];
    draft.relocate(&["publicLoadBalancerIP"], &config("publicLoadBalancerIPs"));

    let (private, pool) = (["privateLoadBalancerIP"], config("loadBalancerAddressPool"));
    match draft
        .get(&private)
        .map(|ip| ip.as_str().map(|ip| format!("{ip}/32")))
    {
        Some(Some(range)) if draft.relocate(&private, &pool) => {
            draft.set(&pool, [range]);
        }
        Some(None) => draft.refuse(
            &private,
            "has a privateLoadBalancerIP that is no string",
            "write one address",
        ),
        _ => {}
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

fn move_directory(draft: &mut Draft<'_>, keys: &[&str]) {
    let path = format!("/{}/", draft.text(keys).unwrap_or_default());
    let moved = MOVED_DIRECTORIES.iter().find_map(|(old, new)| {
        let (before, after) = path.split_once(&format!("/{old}/"))?;
        Some((old, new, format!("{before}/{new}/{after}")))
    });
    if let Some((old, new, path)) = moved {
        draft.set(keys, &path[1..path.len() - 1]);
        draft.warn(
            keys,
            format!("{old} is now {new}: move that directory in the repository"),
        );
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

fn to_resource(draft: &mut Draft<'_>) {
    for service in BOOTSTRAP_SERVICES {
        draft.discard(
            &["services", service],
            "the bootstrap catalog always installs it",
        );
    }
    let provider = ["terraform", "provider"];
    let is_unset = draft.get(&provider).is_none_or(|it| it == "none");
    if is_unset && draft.get(&["terraform"]).is_some_and(Value::is_object) {
        draft.take(&provider);
        draft.discard(&["terraform"], "its provider is none");
    }
    let version = ["terraform", "kubernetesVersion"];
    let spelling = draft
        .get(&version)
        .filter(|it| it.is_number())
        .and_then(|_| draft.spelling(&version));
    if let Some(spelling) = spelling.map(str::to_owned) {
        draft.set(&version, spelling);
    }

    let mut services = draft
        .take(&["services"])
        .filter(|it| !is_blank(it))
        .unwrap_or(json!({}));
    for service in services
        .as_object_mut()
        .into_iter()
        .flat_map(|it| it.values_mut())
    {
        if is_blank(service) {
            *service = json!({});
        }
        remove_blanks(service);
    }
    remove_blanks(draft.cluster);
    draft.set(&["services"], services);
}

/// What is blank in a service's config, or in annotations, is meant to be.
fn remove_blanks(value: &mut Value) {
    let Some(map) = value.as_object_mut() else {
        return;
    };
    map.retain(|_, value| !is_blank(value));
    let typed = map
        .iter_mut()
        .filter(|(key, _)| !matches!(key.as_str(), "config" | "annotations"));
    typed.for_each(|(_, value)| remove_blanks(value));
}
