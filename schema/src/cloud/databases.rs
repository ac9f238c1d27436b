//! The databases that run in the cluster.

use kindsmith::{Resource, Schema};
use serde::{Deserialize, Serialize};

use super::shared::{COMPONENT_READY, GROUP, NAME_IS_A_LABEL, NAME_MESSAGE, VERSION, reasons};
use super::{CloudStatus, Connection, FUNCTION, OnDelete};

/// A PostgreSQL database of one's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema, Resource)]
#[resource(xrd(function = FUNCTION))]
#[resource(group = GROUP, version = VERSION, kind = "PostgreSQL", plural = "postgresqls")]
#[resource(status = CloudStatus, rule(NAME_IS_A_LABEL, message = NAME_MESSAGE))]
#[resource(condition(
    COMPONENT_READY,
    reasons = PostgreSqlReason,
    ready = PostgreSqlReason::PostgreSQLReady
))]
#[resource(deletion = "The database stays, with its data.")]
#[resource(outputs = [
    ("host", "The address of the primary."),
    ("port", "Its port."),
    ("database", "The database's name."),
    ("username", "The user that owns it."),
    ("password", "That user's password."),
    ("uri", "All of these as one connection string."),
])]
#[resource(provides("postgres", aliases = [("name", "database")]))]
#[resource(example = "../../manifests/cloud/postgresql.yaml")]
#[resource(use_case(
    "Run a database that survives losing a node, with a cache beside it",
    manifests = "../../manifests/cloud/use-cases/database-and-cache.yaml"
))]
#[serde(rename_all = "camelCase")]
pub struct PostgreSqlSpec {
    /// How much CPU and memory it gets.
    pub size: Size,

    /// How many servers run. With more than one, a replica takes over on failure.
    #[schema(range = 1..=3, default = 1)]
    pub instances: u8,

    /// The major version.
    #[schema(values = [16, 17], default = 17, immutable)]
    pub version: u8,

    /// The size of each server's disk, in GiB. It can grow, but never shrink.
    #[schema(range = 1..=1024, default = 10)]
    #[rule("self >= oldSelf", message = "storageGi cannot shrink")]
    pub storage_gi: u16,

    /// What deleting this object does to the database.
    #[schema(default = OnDelete::Orphan)]
    pub on_delete: OnDelete,

    /// Where its outputs go.
    #[serde(flatten)]
    pub connection: Connection,
}

reasons!(PostgreSqlReason: PostgreSQLReady, PostgreSQLProvisioning, PostgreSQLDegraded);

/// A Redis cache of one's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema, Resource)]
#[resource(xrd(function = FUNCTION))]
#[resource(group = GROUP, version = VERSION, kind = "Redis", plural = "redises")]
#[resource(status = CloudStatus, rule(NAME_IS_A_LABEL, message = NAME_MESSAGE))]
#[resource(condition(COMPONENT_READY, reasons = RedisReason, ready = RedisReason::RedisReady))]
#[resource(deletion = "The cache stays, with its data.")]
#[resource(outputs = [
    ("host", "The server's address."),
    ("port", "Its port."),
    ("password", "Its password."),
    ("uri", "All of these as one connection string."),
])]
#[resource(provides("redis", constants = [("username", "default")]))]
#[resource(example = "../../manifests/cloud/redis.yaml")]
#[serde(rename_all = "camelCase")]
pub struct RedisSpec {
    /// How much CPU and memory it gets.
    pub size: Size,

    /// Whether the data is written to disk, and so survives a restart.
    #[schema(default = false)]
    pub persistence: bool,

    /// What deleting this object does to the cache.
    #[schema(default = OnDelete::Orphan)]
    pub on_delete: OnDelete,

    /// Where its outputs go.
    #[serde(flatten)]
    pub connection: Connection,
}

reasons!(RedisReason: RedisReady, RedisProvisioning, RedisReleaseFailed);

/// How much CPU and memory a server gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Schema)]
#[serde(rename_all = "lowercase")]
#[schema(default = Size::Small)]
pub enum Size {
    /// For development, and light use.
    Small,
    /// For most production services.
    Medium,
    /// For heavy use, or much data in memory.
    Large,
}
