//! The roles that each grant allows. A list only grows, and never has an admin, editor or owner
//! role on a project.

use kindsmith::Schema;
use serde::{Deserialize, Serialize};

/// A role on a whole project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Schema)]
pub enum ProjectRole {
    /// To read every bucket of the project.
    #[serde(rename = "roles/storage.objectViewer")]
    ObjectViewer,
    /// To list topics and subscriptions.
    #[serde(rename = "roles/pubsub.viewer")]
    PubsubViewer,
    /// To read logs.
    #[serde(rename = "roles/logging.viewer")]
    LoggingViewer,
    /// To read metrics.
    #[serde(rename = "roles/monitoring.viewer")]
    MonitoringViewer,
    /// When the code sends logs straight to the cloud's API.
    #[serde(rename = "roles/logging.logWriter")]
    LogWriter,
    /// When the code sends metrics straight to the cloud's API.
    #[serde(rename = "roles/monitoring.metricWriter")]
    MetricWriter,
}

/// A role on one bucket.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Schema)]
pub enum BucketRole {
    /// To read: download and list objects.
    #[serde(rename = "roles/storage.objectViewer")]
    ObjectViewer,
    /// To upload, without reading or overwriting.
    #[serde(rename = "roles/storage.objectCreator")]
    ObjectCreator,
    /// To read, overwrite and delete objects.
    #[serde(rename = "roles/storage.objectUser")]
    ObjectUser,
}

/// A role on one topic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Schema)]
pub enum TopicRole {
    /// To inspect the topic.
    #[serde(rename = "roles/pubsub.viewer")]
    Viewer,
    /// To send messages.
    #[serde(rename = "roles/pubsub.publisher")]
    Publisher,
    /// To consume from `subscriptionRef`, on which it is bound.
    #[serde(rename = "roles/pubsub.subscriber")]
    Subscriber,
}

/// A role on one dataset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Schema)]
pub enum DatasetRole {
    /// To see tables and their schemas.
    #[serde(rename = "roles/bigquery.metadataViewer")]
    MetadataViewer,
    /// To read rows.
    #[serde(rename = "roles/bigquery.dataViewer")]
    DataViewer,
    /// To write rows and create tables.
    #[serde(rename = "roles/bigquery.dataEditor")]
    DataEditor,
}

/// A role in one database.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Schema)]
#[serde(rename_all = "lowercase")]
pub enum DatabaseRole {
    /// For SELECT only.
    Reader,
    /// For INSERT, UPDATE and DELETE too.
    Writer,
    /// To change the schema too.
    Migrator,
}
