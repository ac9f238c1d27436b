//! The kinds that give an Identity roles on one target. There is no free-text principal.

use std::collections::BTreeSet;

use kindsmith::{Resource, Schema};
use serde::{Deserialize, Serialize};

use super::roles::{BucketRole, DatabaseRole, DatasetRole, ProjectRole, TopicRole};
use super::shared::{COMPONENT_READY, GROUP, NAME_IS_A_LABEL, NAME_MESSAGE, VERSION, reasons};
use super::{CloudStatus, Connection, FUNCTION, OnDelete, Ref};

const REVOKED: &str = "The access is revoked; its target stays.";

/// Who gets which roles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
pub struct Grant<Role: Ord> {
    /// The Identity that gets the roles.
    pub identity_ref: Ref,

    /// What it may do. No other role can be had.
    #[schema(length = 1..=8)]
    pub roles: BTreeSet<Role>,

    /// What deleting this object does to the access.
    #[schema(default = OnDelete::Delete)]
    pub on_delete: OnDelete,
}

/// Gives an Identity read or telemetry roles on a whole project.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema, Resource)]
#[resource(xrd(function = FUNCTION))]
#[resource(group = GROUP, version = VERSION, kind = "ProjectGrant", plural = "projectgrants")]
#[resource(status = CloudStatus, rule(NAME_IS_A_LABEL, message = NAME_MESSAGE))]
#[resource(condition(
    COMPONENT_READY,
    reasons = ProjectGrantReason,
    ready = ProjectGrantReason::ProjectGrantReady
))]
#[resource(deletion = REVOKED)]
#[resource(example = "../../manifests/cloud/projectgrant.yaml")]
#[serde(rename_all = "camelCase")]
pub struct ProjectGrantSpec {
    /// The project.
    #[schema(immutable)]
    pub project: Project,

    /// Who gets which roles.
    #[serde(flatten)]
    pub grant: Grant<ProjectRole>,
}

reasons!(
    ProjectGrantReason:
    ProjectGrantReady, ProjectGrantProvisioning, ProjectGrantDegraded, ProjectGrantReferenceNotFound
);

/// The cloud projects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Schema)]
#[serde(rename_all = "kebab-case")]
pub enum Project {
    /// The environment's own project.
    Apps,
    /// The project that all environments share.
    Shared,
    /// Production's data, which only production clusters can reach.
    ProdData,
}

/// Gives an Identity access to one Bucket.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema, Resource)]
#[resource(xrd(function = FUNCTION))]
#[resource(group = GROUP, version = VERSION, kind = "BucketGrant", plural = "bucketgrants")]
#[resource(status = CloudStatus, rule(NAME_IS_A_LABEL, message = NAME_MESSAGE))]
#[resource(condition(
    COMPONENT_READY,
    reasons = BucketGrantReason,
    ready = BucketGrantReason::BucketGrantReady
))]
#[resource(deletion = REVOKED)]
#[resource(example = "../../manifests/cloud/bucketgrant.yaml")]
#[resource(use_case(
    "Let a worker read a bucket",
    manifests = "../../manifests/cloud/use-cases/read-a-bucket.yaml"
))]
#[resource(use_case(
    "Get access to a bucket that another team owns",
    manifests = "../../manifests/cloud/use-cases/another-teams-bucket.yaml"
))]
#[serde(rename_all = "camelCase")]
pub struct BucketGrantSpec {
    /// The Bucket, which also decides the project.
    pub bucket_ref: Ref,

    /// Who gets which roles.
    #[serde(flatten)]
    pub grant: Grant<BucketRole>,
}

reasons!(
    BucketGrantReason:
    BucketGrantReady, BucketGrantProvisioning, BucketGrantDegraded, BucketGrantReferenceNotFound
);

/// Lets an Identity publish to a Topic, or consume from one of its Subscriptions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema, Resource)]
#[resource(xrd(function = FUNCTION))]
#[resource(group = GROUP, version = VERSION, kind = "TopicGrant", plural = "topicgrants")]
#[resource(status = CloudStatus, rule(NAME_IS_A_LABEL, message = NAME_MESSAGE))]
#[resource(condition(
    COMPONENT_READY,
    reasons = TopicGrantReason,
    ready = TopicGrantReason::TopicGrantReady
))]
#[resource(deletion = REVOKED)]
#[resource(example = "../../manifests/cloud/topicgrant.yaml")]
#[resource(use_case(
    "Consume messages from a topic, and set aside those that keep failing",
    manifests = "../../manifests/cloud/use-cases/consume-a-topic.yaml"
))]
#[serde(rename_all = "camelCase")]
#[rule(
    "has(self.subscriptionRef) == ('roles/pubsub.subscriber' in self.roles)",
    message = "subscriptionRef is set exactly when roles/pubsub.subscriber is listed"
)]
pub struct TopicGrantSpec {
    /// The Topic, which also decides the project.
    pub topic_ref: Ref,

    /// The Subscription that the subscriber role is bound on.
    pub subscription_ref: Option<Ref>,

    /// Who gets which roles.
    #[serde(flatten)]
    pub grant: Grant<TopicRole>,
}

reasons!(
    TopicGrantReason:
    TopicGrantReady, TopicGrantProvisioning, TopicGrantDegraded, TopicGrantReferenceNotFound
);

/// Gives an Identity access to the tables of one Dataset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema, Resource)]
#[resource(xrd(function = FUNCTION))]
#[resource(group = GROUP, version = VERSION, kind = "DatasetGrant", plural = "datasetgrants")]
#[resource(status = CloudStatus, rule(NAME_IS_A_LABEL, message = NAME_MESSAGE))]
#[resource(condition(
    COMPONENT_READY,
    reasons = DatasetGrantReason,
    ready = DatasetGrantReason::DatasetGrantReady
))]
#[resource(deletion = REVOKED)]
#[resource(example = "../../manifests/cloud/datasetgrant.yaml")]
#[serde(rename_all = "camelCase")]
pub struct DatasetGrantSpec {
    /// The Dataset, which also decides the project.
    pub dataset_ref: Ref,

    /// Who gets which roles.
    #[serde(flatten)]
    pub grant: Grant<DatasetRole>,
}

reasons!(
    DatasetGrantReason:
    DatasetGrantReady, DatasetGrantProvisioning, DatasetGrantDegraded, DatasetGrantReferenceNotFound
);

/// Lets an Identity sign in to one database of a managed SQL instance.
///
/// Unlike other grants it creates something: the database's IAM user, and then its SQL grants. That
/// takes 2 to 5 minutes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema, Resource)]
#[resource(xrd(function = FUNCTION))]
#[resource(group = GROUP, version = VERSION)]
#[resource(kind = "DatabaseGrant", plural = "databasegrants")]
#[resource(status = CloudStatus, rule(NAME_IS_A_LABEL, message = NAME_MESSAGE))]
#[resource(condition(
    COMPONENT_READY,
    reasons = DatabaseGrantReason,
    ready = DatabaseGrantReason::DatabaseGrantReady
))]
#[resource(deletion = "The SQL grants are revoked; the database user stays.")]
#[resource(outputs = [
    ("host", "The instance's address."),
    ("port", "Its port."),
    ("database", "The database's name."),
    ("username", "The IAM user, which has no password."),
])]
#[resource(example = "../../manifests/cloud/databasegrant.yaml")]
#[serde(rename_all = "camelCase")]
pub struct DatabaseGrantSpec {
    /// The managed SQL instance: its name in the Identity's project, or `project:name`.
    #[schema(length = 1..=98)]
    pub instance: String,

    /// The database in it.
    #[schema(length = 1..=63)]
    pub database: String,

    /// Who gets which roles.
    #[serde(flatten)]
    pub grant: Grant<DatabaseRole>,

    /// Where its outputs go.
    #[serde(flatten)]
    pub connection: Connection,
}

reasons!(
    DatabaseGrantReason:
    DatabaseGrantReady, DatabaseGrantProvisioning, DatabaseGrantDegraded,
    DatabaseGrantReferenceNotFound
);
