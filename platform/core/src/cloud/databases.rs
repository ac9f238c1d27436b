//! The databases that run in the cluster. Their operators make the passwords.

use kindsmith_compose::{Composed, Inputs, Observed, Outcome};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use platform_schema::cloud::config::CloudConfig;
use platform_schema::cloud::databases::{
    PostgreSqlReason, PostgreSqlSpec, RedisReason, RedisSpec, Size,
};
use serde_json::{Value, json};

use super::names;
use super::place::PROVIDER_CONFIG;
use super::plan::{Part, Plan, State};

/// CloudNativePG refuses a longer name.
const LONGEST_CLUSTER: usize = 50;
/// With `-redis-master`, as long as a StatefulSet's name can be.
const LONGEST_RELEASE: usize = 39;
/// The database that CloudNativePG makes, and its owner.
const APP: &str = "app";
const POSTGRES_PORT: &str = "5432";
const REDIS_PORT: &str = "6379";

/// Words of the phases in which a Cluster needs someone's help.
const FAILED_PHASES: [&str; 5] = [
    "unrecoverable",
    "unable",
    "cannot",
    "invalid",
    "user action",
];

pub(super) fn postgresql(
    inputs: &mut Inputs<PostgreSqlSpec>,
    config: &CloudConfig,
) -> Outcome<PostgreSqlSpec, PostgreSqlReason> {
    let name = names::in_cluster(inputs.name(), LONGEST_CLUSTER);
    let secret = inputs.require("v1", "Secret", &format!("{name}-{APP}"));
    let password = secret.and_then(|secret| secret.secret_value("password"));

    let (spec, namespace) = (inputs.spec(), inputs.namespace());
    let cluster = json!({
        "apiVersion": "postgresql.cnpg.io/v1",
        "kind": "Cluster",
        "metadata": { "name": name, "namespace": namespace },
        "spec": {
            "instances": spec.instances,
            "imageName": format!("{}:{}", config.postgres_repository, spec.version),
            "resources": resources(spec.size, config),
            "storage": { "size": format!("{}Gi", spec.storage_gi) },
        },
    });
    // A Cluster has no policies. Composed directly, it would go with the composite, data and all.
    let object = Composed::new(json!({
        "apiVersion": "kubernetes.m.crossplane.io/v1alpha1",
        "kind": "Object",
        "spec": {
            "forProvider": { "manifest": cluster },
            "readiness": { "policy": "DeriveFromObject" },
        },
    }));
    let object = object
        .named(format!("{}-postgresql", inputs.name()))
        .provider_config(PROVIDER_CONFIG, "default");

    let observed = inputs.observed("cluster");
    let real = observed.and_then(|it| it.object().pointer("/status/atProvider/manifest"));
    let state = cluster_state(Observed::new(real.unwrap_or(&Value::Null)));
    let state = state.max(password_state(password.as_deref()));
    let mut plan = Plan::new(inputs);
    let part = Part::in_cloud(object, "Cluster", &name);
    let part = part.expecting("manifest/metadata/name", &name);
    plan.add("cluster", part.in_state(state));

    let host = format!("{name}-rw.{namespace}.svc");
    let password = password.unwrap_or_default();
    let login = format!("{APP}:{}", percent_encoded(&password));
    Ok(plan.finish_with(&[
        ("host", &host),
        ("port", POSTGRES_PORT),
        ("database", APP),
        ("username", APP),
        ("password", &password),
        (
            "uri",
            &format!("postgresql://{login}@{host}:{POSTGRES_PORT}/{APP}"),
        ),
    ]))
}

fn cluster_state(cluster: Observed) -> State {
    let phase = cluster.text("/status/phase").unwrap_or("not started");
    let message = format!("its phase is: {phase}");
    let lower_case = phase.to_lowercase();
    if FAILED_PHASES.iter().any(|word| lower_case.contains(word)) {
        State::Failed(message)
    } else if cluster.condition("Ready").and_then(|it| it.status) == Some(true) {
        State::Ready
    } else {
        State::Provisioning(message)
    }
}

pub(super) fn redis(
    inputs: &mut Inputs<RedisSpec>,
    config: &CloudConfig,
) -> Outcome<RedisSpec, RedisReason> {
    let name = format!(
        "{}-redis",
        names::in_cluster(inputs.name(), LONGEST_RELEASE)
    );
    let secret = inputs.require("v1", "Secret", &name);
    let password = secret.and_then(|secret| secret.secret_value("redis-password"));

    let spec = inputs.spec();
    let settings = json!({
        "chart": config.redis_chart,
        "skipCreateNamespace": true,
        // Or the release counts as deployed before its pod runs.
        "wait": true,
        "values": {
            "fullnameOverride": name,
            "architecture": "standalone",
            "master": {
                "persistence": { "enabled": spec.persistence },
                "resources": resources(spec.size, config),
            },
        },
    });
    let release = Composed::managed("helm.m.crossplane.io/v1beta1", "Release", settings)
        .named(&name)
        .external_name(&name)
        .provider_config(PROVIDER_CONFIG, "default");

    let state = release_state(
        inputs
            .observed("release")
            .unwrap_or(Observed::new(&Value::Null)),
    );
    let state = state.max(password_state(password.as_deref()));
    let mut plan = Plan::new(inputs);
    plan.add(
        "release",
        Part::in_cloud(release, "Release", &name).in_state(state),
    );

    let host = format!("{name}-master.{}.svc", inputs.namespace());
    let password = password.unwrap_or_default();
    let login = format!(":{}", percent_encoded(&password));
    Ok(plan.finish_with(&[
        ("host", &host),
        ("port", REDIS_PORT),
        ("password", &password),
        ("uri", &format!("redis://{login}@{host}:{REDIS_PORT}")),
    ]))
}

fn release_state(release: Observed) -> State {
    let text = |field| release.text(&format!("/status/atProvider/{field}"));
    match text("state") {
        Some("deployed") => State::Ready,
        Some("failed") => State::Failed(text("releaseDescription").unwrap_or("failed").to_owned()),
        state => State::Provisioning(format!("its state is {}", state.unwrap_or("unknown"))),
    }
}

fn password_state(password: Option<&str>) -> State {
    match password {
        Some(_) => State::Ready,
        None => State::Provisioning("its Secret has no password yet".to_owned()),
    }
}

fn resources(size: Size, config: &CloudConfig) -> Value {
    let sizes = &config.database_sizes;
    let amounts = match size {
        Size::Small => &sizes.small,
        Size::Medium => &sizes.medium,
        Size::Large => &sizes.large,
    };
    json!({
        "requests": { "cpu": amounts.cpu_request, "memory": amounts.memory_request },
        "limits": { "memory": amounts.memory_limit },
    })
}

fn percent_encoded(text: &str) -> String {
    utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
}
