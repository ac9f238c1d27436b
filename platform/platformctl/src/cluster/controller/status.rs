//! The status of a Workload, from how its reconcile went and from its Deployment.

use kindsmith::diagnostic::Diagnostic;
use kindsmith_kube::Observation;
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
        Rendered::Invalid(errors) => {
            let messages: Vec<_> = errors.iter().map(Diagnostic::to_string).collect();
            ("Invalid", messages.join("; "))
        }
        Rendered::Failed(failure) => ("ApplyFailed", failure.to_string()),
    };
    let is_applied = matches!(rendered, Rendered::Applied(_));
    let rendered = Observation {
        type_: "Rendered",
        status: is_applied.into(),
        reason,
        message: &message,
    };
    conditions.set(rendered.to_condition(metadata));
    conditions.set(readiness(deployment).to_condition(metadata));

    let count = |field| {
        let count = deployment.and_then(|deployment| deployment.data["status"][field].as_i64());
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
        .map(|condition| format!("{} ({})", condition.reason, condition.message));
    conditions.collect::<Vec<_>>().join(", ")
}

const AVAILABLE: &str = "Available";
const PROGRESSING: &str = "Progressing";
const UNAVAILABLE: &str = "Unavailable";

/// The `Ready` condition.
fn readiness(deployment: Option<&DynamicObject>) -> Observation<'static> {
    let ready = |reason, message| Observation {
        type_: "Ready",
        status: (reason == AVAILABLE).into(),
        reason,
        message,
    };
    let Some(deployment) = deployment else {
        return ready(UNAVAILABLE, "there is no Deployment");
    };

    let status = &deployment.data["status"];
    let condition = |name| {
        let mut conditions = status["conditions"].as_array().into_iter().flatten();
        conditions
            .find(|condition| condition["type"] == name)
            .unwrap_or(&Value::Null)
    };
    let progress = condition("Progressing");
    if status["observedGeneration"].as_i64() < deployment.metadata.generation {
        ready(
            PROGRESSING,
            "the Deployment's latest change has not been acted on yet",
        )
    } else if condition("Available")["status"] == "True" {
        ready(AVAILABLE, "enough replicas are available")
    } else if progress["status"] == "True" && progress["reason"] != "NewReplicaSetAvailable" {
        ready(PROGRESSING, "the Deployment is rolling out")
    } else {
        ready(UNAVAILABLE, "too few replicas are available")
    }
}
