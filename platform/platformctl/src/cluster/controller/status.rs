//! The status of a Workload, from how its reconcile went and from its Deployment.

use kindsmith::diagnostic::Diagnostic;
use kindsmith_kube::condition;
use kube::api::DynamicObject;
use platform::workload::Workload;
use platform_schema::workload::WorkloadStatus;
use serde_json::Value;

use super::objects::Failure;

/// How far a reconcile came.
pub(super) enum Rendered {
    /// This many objects are as they should be.
    Applied(usize),
    Invalid(Vec<Diagnostic>),
    Failed(Failure),
}

/// It equals the stored status unless something has changed.
pub(super) fn of(
    workload: &Workload,
    rendered: &Rendered,
    deployment: Option<&DynamicObject>,
) -> WorkloadStatus {
    let metadata = &workload.metadata;
    let mut conditions = workload.status.clone().unwrap_or_default().conditions;
    let (reason, message) = match rendered {
        Rendered::Applied(count) => ("Rendered", format!("{count} objects")),
        Rendered::Invalid(errors) => (
            "Invalid",
            errors
                .iter()
                .map(Diagnostic::to_string)
                .collect::<Vec<_>>()
                .join("; "),
        ),
        Rendered::Failed(failure) => ("ApplyFailed", failure.to_string()),
    };
    let is_applied = matches!(rendered, Rendered::Applied(_));
    conditions.set(condition(
        metadata, "Rendered", is_applied, reason, &message,
    ));

    let (reason, message) =
        deployment.map_or((UNAVAILABLE, "there is no Deployment"), availability);
    conditions.set(condition(
        metadata,
        "Ready",
        reason == AVAILABLE,
        reason,
        message,
    ));

    let count = |field| {
        let count = deployment.and_then(|it| it.data["status"][field].as_i64());
        count.unwrap_or_default().try_into().ok()
    };
    WorkloadStatus {
        observed_generation: metadata.generation,
        replicas: count("replicas"),
        ready_replicas: count("readyReplicas"),
        conditions,
    }
}

/// One line for the log.
pub(super) fn summary(status: &WorkloadStatus) -> String {
    let conditions = status
        .conditions
        .iter()
        .map(|it| format!("{} ({})", it.reason, it.message));
    conditions.collect::<Vec<_>>().join(", ")
}

const AVAILABLE: &str = "Available";
const PROGRESSING: &str = "Progressing";
const UNAVAILABLE: &str = "Unavailable";

/// The reason and the message of `Ready`.
fn availability(deployment: &DynamicObject) -> (&'static str, &'static str) {
    let status = &deployment.data["status"];
    let condition = |name| {
        let mut conditions = status["conditions"].as_array().into_iter().flatten();
        conditions
            .find(|it| it["type"] == name)
            .unwrap_or(&Value::Null)
    };
    let progress = condition("Progressing");
    if status["observedGeneration"].as_i64() < deployment.metadata.generation {
        (
            PROGRESSING,
            "the Deployment's latest change has not been acted on yet",
        )
    } else if condition("Available")["status"] == "True" {
        (AVAILABLE, "enough replicas are available")
    } else if progress["status"] == "True" && progress["reason"] != "NewReplicaSetAvailable" {
        (PROGRESSING, "the Deployment is rolling out")
    } else {
        (UNAVAILABLE, "too few replicas are available")
    }
}
