//! `platformctl install-function`: what Crossplane needs to run the cloud kinds.

use kindsmith_console::{Error, Exit};
use platform_schema::cloud::FUNCTION;
use serde_json::{Value, json};

use super::servers::{CONFIG_ANNOTATION, config_mount, config_volume, platform_flag};
use super::site::global_object;
use crate::output::Objects;
use crate::settings::{self, Platform, warn_of_placeholder_projects};

const PACKAGES: &str = "pkg.crossplane.io/v1";
const RBAC: &str = "rbac.authorization.k8s.io";

/// The providers that reach beyond the cluster, and their packages.
const CLOUD_PROVIDERS: [(&str, &str); 2] = [
    (
        "provider-grafana",
        "xpkg.upbound.io/grafana/provider-grafana:v2.13.0",
    ),
    (
        "provider-sql",
        "xpkg.crossplane.io/crossplane-contrib/provider-sql:v0.16.0",
    ),
];

/// Google Cloud has a provider for each service.
const GCP_SERVICES: [&str; 7] = [
    "bigquery",
    "cloudplatform",
    "logging",
    "pubsub",
    "secretmanager",
    "sql",
    "storage",
];
const GCP_VERSION: &str = "v3.0.0";

/// API groups, each with some of its resources.
type Resources = &'static [(&'static str, &'static [&'static str])];

/// The providers that write to the cluster, their versions, and what they write.
const CLUSTER_PROVIDERS: [(&str, &str, Resources); 2] = [
    (
        "provider-kubernetes",
        "v1.2.1",
        &[("postgresql.cnpg.io", &["clusters"])],
    ),
    (
        "provider-helm",
        "v1.4.0",
        &[
            (
                "",
                &["configmaps", "secrets", "serviceaccounts", "services"],
            ),
            ("apps", &["statefulsets"]),
            ("networking.k8s.io", &["networkpolicies"]),
            ("policy", &["poddisruptionbudgets"]),
        ],
    ),
];

/// The objects that are composed without a provider.
const PLAIN_OBJECTS: Resources = &[("", &["secrets", "serviceaccounts"])];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The package that was built from platform/platformctl/package
    #[arg(long, value_name = "REFERENCE")]
    package: String,
    /// Where Crossplane runs
    #[arg(short, long, value_name = "NS", default_value = "crossplane-system")]
    #[arg(value_parser = settings::namespace)]
    namespace: String,
    #[command(flatten)]
    platform: Platform,
    #[command(flatten)]
    output: Objects,
}

pub(crate) fn run(args: &Args) -> Result<Exit, Error> {
    let config = args.platform.config()?.cloud;
    warn_of_placeholder_projects(&config);
    let config = kindsmith_yaml::to_string(&json!({ "cloud": config })).map_err(Error::new)?;

    let mut crossplane_role = role(FUNCTION, PLAIN_OBJECTS);
    crossplane_role["metadata"]["labels"]["rbac.crossplane.io/aggregate-to-crossplane"] =
        "true".into();
    let mut objects = vec![
        crossplane_role,
        runtime_config(FUNCTION, function_runtime(&config)),
        package("Function", FUNCTION, &args.package, FUNCTION),
    ];

    for service in GCP_SERVICES {
        let name = format!("provider-gcp-{service}");
        let reference = community_package(&name, GCP_VERSION);
        objects.push(package("Provider", &name, &reference, "default"));
    }
    for (name, reference) in CLOUD_PROVIDERS {
        objects.push(package("Provider", name, reference, "default"));
    }
    for (name, version, resources) in CLUSTER_PROVIDERS {
        // Crossplane would name the account after each revision, and no role could be bound to it.
        let runtime = json!({ "serviceAccountTemplate": { "metadata": { "name": name } } });
        objects.extend([
            role(name, resources),
            binding(name, &args.namespace),
            runtime_config(name, runtime),
            package("Provider", name, &community_package(name, version), name),
        ]);
    }
    objects.iter_mut().for_each(Value::sort_all_objects);
    args.output.print(&objects)
}

fn community_package(name: &str, version: &str) -> String {
    format!("xpkg.crossplane.io/crossplane-contrib/{name}:{version}")
}

fn package(kind: &str, name: &str, reference: &str, runtime_config: &str) -> Value {
    let spec = json!({ "package": reference, "runtimeConfigRef": { "name": runtime_config } });
    global_object(PACKAGES, kind, name, json!({ "spec": spec }))
}

fn runtime_config(name: &str, spec: Value) -> Value {
    let mut object = global_object(
        "pkg.crossplane.io/v1beta1",
        "DeploymentRuntimeConfig",
        name,
        json!({}),
    );
    object["spec"] = spec;
    object
}

/// Gives the function its `config`. Crossplane adds the image, the ports and the certificates.
fn function_runtime(config: &str) -> Value {
    let container = json!({
        "name": "package-runtime",
        "args": [platform_flag()],
        "volumeMounts": [config_mount()],
    });
    let template = json!({
        "metadata": { "annotations": { CONFIG_ANNOTATION: config } },
        "spec": { "containers": [container], "volumes": [config_volume()] },
    });
    json!({ "deploymentTemplate": { "spec": { "selector": {}, "template": template } } })
}

fn role_name(user: &str) -> String {
    format!("platformctl-{user}")
}

fn role(user: &str, resources: Resources) -> Value {
    let verbs = [
        "get", "list", "watch", "create", "update", "patch", "delete",
    ];
    let rules: Vec<_> = resources
        .iter()
        .map(|(group, names)| json!({ "apiGroups": [group], "resources": names, "verbs": verbs }))
        .collect();
    rbac_object("ClusterRole", user, json!({ "rules": rules }))
}

fn binding(account: &str, namespace: &str) -> Value {
    let fields = json!({
        "roleRef": { "apiGroup": RBAC, "kind": "ClusterRole", "name": role_name(account) },
        "subjects": [{ "kind": "ServiceAccount", "name": account, "namespace": namespace }],
    });
    rbac_object("ClusterRoleBinding", account, fields)
}

fn rbac_object(kind: &str, user: &str, fields: Value) -> Value {
    global_object(&format!("{RBAC}/v1"), kind, &role_name(user), fields)
}
