//! The compositions of the cloud kinds.

mod compose;
#[cfg(feature = "function")]
mod crossplane;
mod rounds;

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use kindsmith::Registry;
use kindsmith_tests::{documents, files_below, workspace, yaml};
use kindsmith_validate::{Catalog, Lookup};
use serde_json::Value;

const NAMESPACE: &str = "shop";

/// A manifest of a cloud kind, with its defaults.
fn composite(kind: &str, name: &str, spec: &str) -> Value {
    with_defaults(yaml(&format!(
        "{{apiVersion: cloud.kindsmith.dev/v1alpha1, kind: {kind},
          metadata: {{name: {name}}}, spec: {{{spec}}}}}"
    )))
}

fn with_defaults(mut object: Value) -> Value {
    static KINDS: LazyLock<Catalog> = LazyLock::new(|| {
        Catalog::from_iter(
            platform_schema::cloud::register(Registry::new())
                .build()
                .kinds,
        )
    });
    object["metadata"]["namespace"] = NAMESPACE.into();
    let Lookup::Found(validator) = KINDS.find(&object) else {
        panic!("{object} is of no cloud kind");
    };
    let (object, findings) = validator.create(object).into_parts();
    object.unwrap_or_else(|| panic!("{findings:?}"))
}

fn documents_in(files: impl IntoIterator<Item = PathBuf>) -> Vec<Value> {
    let files = files
        .into_iter()
        .filter(|it| it.extension() == Some("yaml".as_ref()));
    files
        .flat_map(|file| documents(&fs::read_to_string(file).unwrap()))
        .collect()
}

/// An example of each kind, and objects that use the fields which those leave out.
fn examples() -> Vec<Value> {
    let folder = workspace().join("schema/manifests/cloud");
    let files = files_below(&folder)
        .into_iter()
        .filter(|it| it.parent() == Some(&folder));
    let mut all: Vec<_> = documents_in(files).into_iter().map(with_defaults).collect();
    all.extend([
        composite(
            "Bucket",
            "site",
            "corsOrigins: ['https://a.example'], onDelete: Delete",
        ),
        composite(
            "Bucket",
            "theirs",
            "management: ObserveOnly, externalName: theirs",
        ),
        composite(
            "Identity",
            "observed",
            "management: ObserveOnly, externalName: theirs",
        ),
        composite("Topic", "failed", "providerConfig: shared"),
        composite(
            "Subscription",
            "retried",
            "topicRef: {name: orders}, deadLetter: {topicRef: {name: failed}}",
        ),
        composite(
            "TopicGrant",
            "consumer",
            "identityRef: {name: worker}, topicRef: {name: orders},
             subscriptionRef: {name: billing}, roles: [roles/pubsub.subscriber]",
        ),
        composite(
            "Alert",
            "logs",
            "environment: dev, intervalSeconds: 15, rules: [{name: errors, threshold: 3,
             logMetric: {name: errors, filter: 'logName:\"{project}\" severity>=ERROR'}}]",
        ),
    ]);
    all
}

/// The Secrets that the operators of the example databases would make.
fn operator_secrets() -> Vec<Value> {
    let secret = |name, key| {
        yaml(&format!(
            "{{apiVersion: v1, kind: Secret, metadata: {{name: {name}, namespace: {NAMESPACE}}},
              data: {{{key}: cC93}}}}"
        ))
    };
    vec![
        secret("ledger-app", "password"),
        secret("cache-redis", "redis-password"),
    ]
}
