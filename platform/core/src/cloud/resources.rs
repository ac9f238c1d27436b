//! The kinds that make a resource for data. None of them touches its IAM.

use kindsmith_compose::{Inputs, Outcome};
use platform_schema::cloud::config::CloudConfig;
use platform_schema::cloud::resources::{
    BucketReason, BucketSpec, DatasetReason, DatasetSpec, SecretBundleReason, SecretBundleSpec,
    SubscriptionReason, SubscriptionSpec, TopicReason, TopicSpec,
};
use serde_json::json;

use super::place::{CloudKind, Owned, derived_name};
use super::plan::{Plan, keys_with};
use super::references::{Target, resolve};
use super::{names, spelling};

const BUCKET: CloudKind = CloudKind("storage", "Bucket");
const TOPIC: CloudKind = CloudKind("pubsub", "Topic");
const SUBSCRIPTION: CloudKind = CloudKind("pubsub", "Subscription");
const DATASET: CloudKind = CloudKind("bigquery", "Dataset");
const SECRET: CloudKind = CloudKind("secretmanager", "Secret");

const LONGEST_BUCKET: usize = 63;
/// Room for any namespace and name, which all the other services have.
const LONGEST_NAME: usize = 140;
const SECONDS_A_DAY: u64 = 24 * 60 * 60;
const LOCATION: &str = "/spec/forProvider/location";

pub(super) fn bucket(
    inputs: &mut Inputs<BucketSpec>,
    config: &CloudConfig,
) -> Outcome<BucketSpec, BucketReason> {
    let spec = inputs.spec();
    // All the world's buckets share their names.
    let project = config.provider_configs.of(spec.ownership.provider_config);
    let derived = names::derived(
        &[inputs.namespace(), inputs.name(), project],
        LONGEST_BUCKET,
    );
    let owned = Owned::new(inputs, "bucket", &spec.ownership, derived, config);

    let expiry = |days| json!([{ "action": { "type": "Delete" }, "condition": { "age": days } }]);
    let cors = json!([{
        "origin": spec.cors_origins,
        "method": ["GET", "HEAD", "PUT", "POST"],
        "responseHeader": ["Content-Type"],
    }]);
    let settings = json!({
        "location": spec.location,
        "storageClass": spec.storage_class,
        "versioning": { "enabled": spec.versioning },
        "lifecycleRule": spec.expire_after_days.map(expiry),
        "cors": (!spec.cors_origins.is_empty()).then_some(cors),
    });

    let mut plan = Plan::new(inputs);
    let bucket = owned.part(BUCKET, settings);
    plan.add(
        "bucket",
        bucket.with(|it| it.named(inputs.name()).fixed(LOCATION)),
    );
    Ok(plan.finish_with(&[
        ("bucket", &owned.name),
        ("url", &format!("gs://{}", owned.name)),
        ("project", &owned.place.project),
    ]))
}

pub(super) fn topic(
    inputs: &mut Inputs<TopicSpec>,
    config: &CloudConfig,
) -> Outcome<TopicSpec, TopicReason> {
    let spec = inputs.spec();
    let derived = derived_name(inputs, LONGEST_NAME);
    let owned = Owned::new(inputs, "topic", &spec.ownership, derived, config);
    let duration = |days| format!("{}s", u64::from(days) * SECONDS_A_DAY);
    let settings = json!({ "messageRetentionDuration": spec.retention_days.map(duration) });

    let mut plan = Plan::new(inputs);
    let topic = owned.part(TOPIC, settings);
    plan.add("topic", topic.with(|it| it.named(inputs.name())));
    Ok(plan.finish_with(&[("topic", &owned.name), ("project", &owned.place.project)]))
}

pub(super) fn subscription(
    inputs: &mut Inputs<SubscriptionSpec>,
    config: &CloudConfig,
) -> Outcome<SubscriptionSpec, SubscriptionReason> {
    let spec = inputs.spec().clone();
    let topic = resolve::<TopicSpec, SubscriptionReason>(inputs, &spec.topic_ref);
    let mut dead_letter_policy = None;
    if let Some(dead_letter) = &spec.dead_letter {
        let topic = resolve::<TopicSpec, SubscriptionReason>(inputs, &dead_letter.topic_ref)?;
        dead_letter_policy = Some(json!({
            "deadLetterTopic": topic_path(&topic),
            "maxDeliveryAttempts": dead_letter.max_attempts,
        }));
    }
    let topic = topic?;

    let derived = derived_name(inputs, LONGEST_NAME);
    let owned = Owned::new(inputs, "subscription", &spec.ownership, derived, config);
    let settings = json!({
        "topic": topic_path(&topic),
        "ackDeadlineSeconds": spec.ack_deadline_seconds,
        "deadLetterPolicy": dead_letter_policy,
        // Or the cloud deletes it after a month without a consumer.
        "expirationPolicy": { "ttl": "" },
    });

    let mut plan = Plan::new(inputs);
    let subscription = owned
        .part(SUBSCRIPTION, settings)
        .expecting("topic", &topic_path(&topic))
        .with(|it| it.named(inputs.name()).fixed("/spec/forProvider/topic"));
    plan.add("subscription", subscription);
    Ok(plan.finish_with(&[
        ("subscription", &owned.name),
        ("topic", &topic.name),
        ("project", &owned.place.project),
    ]))
}

fn topic_path(topic: &Target) -> String {
    format!("projects/{}/topics/{}", topic.place.project, topic.name)
}

pub(super) fn dataset(
    inputs: &mut Inputs<DatasetSpec>,
    config: &CloudConfig,
) -> Outcome<DatasetSpec, DatasetReason> {
    let spec = inputs.spec();
    let derived = derived_name(inputs, LONGEST_NAME).replace('-', "_");
    let owned = Owned::new(inputs, "dataset", &spec.ownership, derived, config);
    let milliseconds = |days| u64::from(days) * SECONDS_A_DAY * 1000;
    let settings = json!({
        "location": spec.location,
        "defaultTableExpirationMs": spec.table_expiration_days.map(milliseconds),
    });

    let mut plan = Plan::new(inputs);
    let dataset = owned.part(DATASET, settings);
    plan.add(
        "dataset",
        dataset.with(|it| it.named(inputs.name()).fixed(LOCATION)),
    );

    // One that is observed or adopted may be elsewhere than the spec says.
    let observed = inputs.observed("dataset");
    let real = observed.and_then(|it| it.text("/status/atProvider/location"));
    Ok(plan.finish_with(&[
        ("dataset", &owned.name),
        ("location", real.unwrap_or(&spelling(spec.location))),
        ("project", &owned.place.project),
    ]))
}

pub(super) fn secret_bundle(
    inputs: &mut Inputs<SecretBundleSpec>,
    config: &CloudConfig,
) -> Outcome<SecretBundleSpec, SecretBundleReason> {
    let spec = inputs.spec();
    let derived = derived_name(inputs, LONGEST_NAME);
    let owned = Owned::new(inputs, "bundle", &spec.ownership, derived, config);
    let prefix = format!("{}-", owned.name);

    let mut plan = Plan::new(inputs);
    for key in &spec.keys {
        let name = format!("{prefix}{}", key.0);
        let secret = owned.part_named(SECRET, &name, json!({ "replication": { "auto": {} } }));
        plan.add(format!("secret/{}", key.0), secret.expecting("id", &name));
    }
    let mut desired = plan.finish_with(&[("prefix", &prefix), ("project", &owned.place.project)]);
    for key in keys_with(inputs, "secret/") {
        desired.retire(key);
    }
    Ok(desired)
}
