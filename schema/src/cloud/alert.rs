//! Alert: one Grafana rule group.

use kindsmith::{Resource, Schema};
use serde::{Deserialize, Serialize};

use super::shared::{COMPONENT_READY, GROUP, NAME_IS_A_LABEL, NAME_MESSAGE, VERSION, reasons};
use super::{CloudStatus, FUNCTION, OnDelete};

/// Notifies someone when a query or a count of log lines passes a threshold.
///
/// It is one Grafana rule group. A rule's uid is `<alert>-<rule>-<environment>`, and cannot be set,
/// since silences hang on it. A query that fails gives the state `Error`, never `OK`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema, Resource)]
#[resource(xrd(function = FUNCTION))]
#[resource(group = GROUP, version = VERSION, kind = "Alert", plural = "alerts")]
#[resource(status = CloudStatus, rule(NAME_IS_A_LABEL, message = NAME_MESSAGE))]
#[resource(rule(
    "self.spec.rules.all(r, self.metadata.name.size() + r.name.size() + \
     self.spec.environment.size() + 2 <= 40)",
    message = "each rule's uid, <alert>-<rule>-<environment>, has at most 40 characters"
))]
#[resource(condition(COMPONENT_READY, reasons = AlertReason, ready = AlertReason::AlertReady))]
#[resource(deletion = "The rule group is deleted.")]
#[resource(example = "../../manifests/cloud/alert.yaml")]
#[resource(use_case(
    "Be alerted when errors appear in the logs",
    manifests = "../../manifests/cloud/use-cases/alert-on-logs.yaml"
))]
#[serde(rename_all = "camelCase")]
pub struct AlertSpec {
    /// The environment that it watches.
    pub environment: Stage,

    /// How often the rules are evaluated.
    #[schema(range = 10..=3600, default = 60)]
    pub interval_seconds: u16,

    /// The rules.
    #[schema(length = 1..=20, list_map_keys = [name])]
    pub rules: Vec<AlertRule>,

    /// What deleting this object does to the rule group.
    #[schema(default = OnDelete::Delete)]
    pub on_delete: OnDelete,
}

reasons!(AlertReason: AlertReady, AlertProvisioning, AlertDegraded);

/// The environments that can be watched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Schema)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// Development.
    Dev,
    /// The rehearsal for production.
    Staging,
    /// Production.
    Prod,
}

/// One thing to watch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
#[schema(exactly_one_of = [query, log_metric])]
pub struct AlertRule {
    /// Its name, which is part of its uid.
    #[schema(length = 1..=16, pattern = "^[A-Za-z0-9_-]+$")]
    pub name: String,

    /// It fires above this value.
    pub threshold: f64,

    /// How long the value must stay above the threshold first.
    #[schema(default = 300)]
    pub for_seconds: u32,

    /// How urgent it is.
    #[schema(default = Severity::Warning)]
    pub severity: Severity,

    /// A PromQL query that gives the value.
    #[schema(length = 1..=2048)]
    pub query: Option<String>,

    /// A count of log lines that gives the value.
    pub log_metric: Option<LogMetric>,
}

/// How urgent an alert is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Schema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It can wait for working hours.
    Warning,
    /// Someone must look now.
    Critical,
}

/// A counter of log lines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
pub struct LogMetric {
    /// The counter's name. It is fixed, because a renamed counter restarts at zero.
    #[schema(length = 1..=100, immutable)]
    pub name: String,

    /// Which lines count. `{project}` stands for the cloud project.
    #[schema(length = 1..=2048)]
    pub filter: String,
}
