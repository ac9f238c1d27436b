//! The kinds that create a resource, and never touch its IAM.

use std::collections::BTreeSet;

use kindsmith::{Resource, Schema};
use serde::{Deserialize, Serialize};

use super::shared::{COMPONENT_READY, GROUP, NAME_IS_A_LABEL, NAME_MESSAGE, VERSION, reasons};
use super::{CloudStatus, Connection, FUNCTION, Location, OnDelete, Ownership, Ref};

const PROJECT: (&str, &str) = ("project", "The cloud project that it is in.");

/// Not for an Identity, whose `onDelete` is `Delete` unless it is set.
const OBSERVED_STAYS: &str = "self.management != 'ObserveOnly' || self.onDelete != 'Delete'";
const OBSERVED_STAYS_MESSAGE: &str = "what is ObserveOnly cannot be deleted; leave onDelete out";

const SUBDOMAIN: &str = r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$";

/// Who a workload is in the cloud; every grant is for one.
///
/// It makes the cloud account, the Kubernetes ServiceAccount and their Workload Identity binding. It has
/// no roles and no keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema, Resource)]
#[resource(xrd(function = FUNCTION))]
#[resource(group = GROUP, version = VERSION, kind = "Identity", plural = "identities")]
#[resource(status = CloudStatus, rule(NAME_IS_A_LABEL, message = NAME_MESSAGE))]
#[resource(name(length = ..=30))]
#[resource(rule(
    "self.metadata.name.size() >= 6",
    message = "name must have 6 to 30 characters"
))]
#[resource(condition(
    COMPONENT_READY,
    reasons = IdentityReason,
    ready = IdentityReason::IdentityReady
))]
#[resource(deletion = "Both accounts and their binding are deleted.")]
#[resource(outputs = [
    ("email", "The address of the cloud account."),
    ("serviceAccountName", "The ServiceAccount that pods run as."),
])]
#[resource(provides("identity"))]
#[resource(example = "../../manifests/cloud/identity.yaml")]
#[serde(rename_all = "camelCase")]
pub struct IdentitySpec {
    /// The ServiceAccount that pods run as; this object's name when absent.
    #[schema(length = 1..=63, pattern = SUBDOMAIN)]
    pub service_account_name: Option<String>,

    /// Where it is, and who owns it.
    #[serde(flatten)]
    pub ownership: Ownership,

    /// What deleting this object does to the accounts.
    #[schema(default = OnDelete::Delete)]
    pub on_delete: OnDelete,

    /// Where its outputs go.
    #[serde(flatten)]
    pub connection: Connection,
}

reasons!(IdentityReason: IdentityReady, IdentityProvisioning, IdentityDegraded);

/// Object storage for files such as uploads and backups.
///
/// Nobody can read it until a BucketGrant says so.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema, Resource)]
#[resource(xrd(function = FUNCTION))]
#[resource(group = GROUP, version = VERSION, kind = "Bucket", plural = "buckets")]
#[resource(status = CloudStatus, rule(NAME_IS_A_LABEL, message = NAME_MESSAGE))]
#[resource(condition(COMPONENT_READY, reasons = BucketReason, ready = BucketReason::BucketReady))]
#[resource(deletion = "The bucket stays, with all its objects.")]
#[resource(outputs = [
    ("bucket", "The bucket's name in the cloud."),
    ("url", "Its `gs://` address."),
    PROJECT,
])]
#[resource(provides("bucket"))]
#[resource(example = "../../manifests/cloud/bucket.yaml")]
#[resource(use_case(
    "Keep uploads for 90 days, and let a browser send them",
    manifests = "../../manifests/cloud/use-cases/browser-uploads.yaml"
))]
#[serde(rename_all = "camelCase")]
#[rule(OBSERVED_STAYS, message = OBSERVED_STAYS_MESSAGE)]
pub struct BucketSpec {
    /// Where its objects are kept.
    pub location: Location,

    /// Trades the price of keeping objects against that of reading them.
    #[schema(default = StorageClass::Standard)]
    pub storage_class: StorageClass,

    /// Whether overwritten and deleted objects are kept.
    #[schema(default = false)]
    pub versioning: bool,

    /// Deletes each object when it is this many days old.
    #[schema(range = 1..=3650)]
    pub expire_after_days: Option<u16>,

    /// The web origins from which browsers may reach it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(length = ..=16)]
    pub cors_origins: Vec<Origin>,

    /// Where it is, and who owns it.
    #[serde(flatten)]
    pub ownership: Ownership,

    /// What deleting this object does to the bucket.
    #[schema(default = OnDelete::Orphan)]
    pub on_delete: OnDelete,

    /// Where its outputs go.
    #[serde(flatten)]
    pub connection: Connection,
}

reasons!(BucketReason: BucketReady, BucketProvisioning, BucketDegraded);

/// The price plans of a bucket.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Schema)]
#[serde(rename_all = "UPPERCASE")]
pub enum StorageClass {
    /// For objects that are read often.
    Standard,
    /// For objects read about once a month.
    Nearline,
    /// For objects read about once a quarter.
    Coldline,
    /// For objects read less than once a year.
    Archive,
}

/// A web origin, such as `https://shop.example.com`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[schema(length = ..=2048, format = "uri")]
pub struct Origin(pub String);

/// A channel that services publish messages to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema, Resource)]
#[resource(xrd(function = FUNCTION))]
#[resource(group = GROUP, version = VERSION, kind = "Topic", plural = "topics")]
#[resource(status = CloudStatus, rule(NAME_IS_A_LABEL, message = NAME_MESSAGE))]
#[resource(condition(COMPONENT_READY, reasons = TopicReason, ready = TopicReason::TopicReady))]
#[resource(deletion = "The topic stays.")]
#[resource(outputs = [
    ("topic", "The topic's name in the cloud."),
    PROJECT,
])]
#[resource(provides("topic"))]
#[resource(example = "../../manifests/cloud/topic.yaml")]
#[serde(rename_all = "camelCase")]
#[rule(OBSERVED_STAYS, message = OBSERVED_STAYS_MESSAGE)]
pub struct TopicSpec {
    /// Keeps messages for this many days, so that they can be replayed.
    #[schema(range = 1..=31)]
    pub retention_days: Option<u8>,

    /// Where it is, and who owns it.
    #[serde(flatten)]
    pub ownership: Ownership,

    /// What deleting this object does to the topic.
    #[schema(default = OnDelete::Orphan)]
    pub on_delete: OnDelete,

    /// Where its outputs go.
    #[serde(flatten)]
    pub connection: Connection,
}

reasons!(TopicReason: TopicReady, TopicProvisioning, TopicDegraded);

/// A queue of a Topic's messages for one consumer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema, Resource)]
#[resource(xrd(function = FUNCTION))]
#[resource(group = GROUP, version = VERSION, kind = "Subscription", plural = "subscriptions")]
#[resource(status = CloudStatus, rule(NAME_IS_A_LABEL, message = NAME_MESSAGE))]
#[resource(condition(
    COMPONENT_READY,
    reasons = SubscriptionReason,
    ready = SubscriptionReason::SubscriptionReady
))]
#[resource(deletion = "The subscription stays, with its undelivered messages.")]
#[resource(outputs = [
    ("subscription", "The subscription's name in the cloud."),
    ("topic", "The name of its topic in the cloud."),
    PROJECT,
])]
#[resource(provides("subscription"))]
#[resource(example = "../../manifests/cloud/subscription.yaml")]
#[serde(rename_all = "camelCase")]
#[rule(
    "!has(self.deadLetter) || self.deadLetter.topicRef.name != self.topicRef.name",
    message = "the dead-letter topic must not be the subscription's own topic"
)]
#[rule(OBSERVED_STAYS, message = OBSERVED_STAYS_MESSAGE)]
pub struct SubscriptionSpec {
    /// The Topic whose messages it gets.
    pub topic_ref: Ref,

    /// How long a consumer has for a message before it is delivered again.
    #[schema(range = 10..=600, default = 10)]
    pub ack_deadline_seconds: u16,

    /// Sets aside the messages that keep failing.
    pub dead_letter: Option<DeadLetter>,

    /// Where it is, and who owns it.
    #[serde(flatten)]
    pub ownership: Ownership,

    /// What deleting this object does to the subscription.
    #[schema(default = OnDelete::Orphan)]
    pub on_delete: OnDelete,

    /// Where its outputs go.
    #[serde(flatten)]
    pub connection: Connection,
}

reasons!(
    SubscriptionReason:
    SubscriptionReady, SubscriptionProvisioning, SubscriptionDegraded, SubscriptionReferenceNotFound
);

/// Where failing messages go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
pub struct DeadLetter {
    /// The Topic that gets them.
    pub topic_ref: Ref,

    /// How often a message is delivered first.
    #[schema(range = 5..=100, default = 5)]
    pub max_attempts: u8,
}

/// A home for analytics tables.
///
/// It has no access list: access comes from a DatasetGrant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema, Resource)]
#[resource(xrd(function = FUNCTION))]
#[resource(group = GROUP, version = VERSION, kind = "Dataset", plural = "datasets")]
#[resource(status = CloudStatus, rule(NAME_IS_A_LABEL, message = NAME_MESSAGE))]
#[resource(condition(
    COMPONENT_READY,
    reasons = DatasetReason,
    ready = DatasetReason::DatasetReady
))]
#[resource(deletion = "The dataset stays, with all its tables.")]
#[resource(outputs = [
    ("dataset", "The dataset's name in the cloud."),
    ("location", "Where it is kept."),
    PROJECT,
])]
#[resource(provides("dataset"))]
#[resource(example = "../../manifests/cloud/dataset.yaml")]
#[serde(rename_all = "camelCase")]
#[rule(OBSERVED_STAYS, message = OBSERVED_STAYS_MESSAGE)]
pub struct DatasetSpec {
    /// Where its tables are kept.
    pub location: Location,

    /// Deletes each new table when it is this many days old.
    #[schema(range = 1..=3650)]
    pub table_expiration_days: Option<u16>,

    /// Where it is, and who owns it.
    #[serde(flatten)]
    pub ownership: Ownership,

    /// What deleting this object does to the dataset.
    #[schema(default = OnDelete::Orphan)]
    pub on_delete: OnDelete,

    /// Where its outputs go.
    #[serde(flatten)]
    pub connection: Connection,
}

reasons!(DatasetReason: DatasetReady, DatasetProvisioning, DatasetDegraded);

/// Empty containers for secrets in the cloud's secret manager.
///
/// It never holds a value: put those in by hand, or from another system.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema, Resource)]
#[resource(xrd(function = FUNCTION))]
#[resource(group = GROUP, version = VERSION, kind = "SecretBundle", plural = "secretbundles")]
#[resource(status = CloudStatus, rule(NAME_IS_A_LABEL, message = NAME_MESSAGE))]
#[resource(condition(
    COMPONENT_READY,
    reasons = SecretBundleReason,
    ready = SecretBundleReason::SecretBundleReady
))]
#[resource(deletion = "The secrets stay, with their values.")]
#[resource(outputs = [
    ("prefix", "What the name of each secret starts with in the cloud."),
    PROJECT,
])]
#[resource(provides("secret-bundle"))]
#[resource(example = "../../manifests/cloud/secretbundle.yaml")]
#[serde(rename_all = "camelCase")]
#[rule(OBSERVED_STAYS, message = OBSERVED_STAYS_MESSAGE)]
pub struct SecretBundleSpec {
    /// The names of the secrets.
    #[schema(length = 1..=32)]
    pub keys: BTreeSet<SecretKey>,

    /// Where it is, and who owns it.
    #[serde(flatten)]
    pub ownership: Ownership,

    /// What deleting this object does to the secrets.
    #[schema(default = OnDelete::Orphan)]
    pub on_delete: OnDelete,

    /// Where its outputs go.
    #[serde(flatten)]
    pub connection: Connection,
}

reasons!(SecretBundleReason: SecretBundleReady, SecretBundleProvisioning, SecretBundleDegraded);

/// The name of one secret.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Schema)]
#[schema(length = ..=63, pattern = "^[A-Za-z][A-Za-z0-9_-]*$")]
pub struct SecretKey(pub String);
