//! The status of a Workload, from how its reconcile went and from its Deployment.

use kindsmith::diagnostic::Diagnostic;
use kindsmith_kube::{KubeObject, Observation, Readiness, StatusWriter};
use kube::api::DynamicObject;
use platform_schema::workload::v1beta1::WorkloadSpec;
use serde_json::Value;

use super::objects::Failure;

/// How far a reconcile came.
pub(super) enum Rendered {
    /// This many objects are as they should be.
    Applied(usize),
    Invalid(Vec<Diagnostic>),
    Failed(Failure),
}

/// Writes the status if it has changed, and then returns a line for the log.
pub(super) async fn report(
    writer: &StatusWriter,
    workload: &KubeObject<WorkloadSpec>,
    rendered: &Rendered,
    deployment: Option<&DynamicObject>,
) -> Result<Option<String>, Failure> {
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
    let ready = readiness(deployment);
    let summary = format!("{reason} ({message}), {} ({})", ready.reason, ready.message);

    let count = |field| {
        let count = deployment.and_then(|deployment| deployment.data["status"][field].as_i64());
        count.unwrap_or_default().try_into().ok()
    };
    let written = writer.report_with(workload, ready, |status| {
        let generation = workload.metadata.generation;
        status.conditions.set(rendered.at_generation(generation));
        status.replicas = count("replicas");
        status.ready_replicas = count("readyReplicas");
    });
    Ok(written.await?.then_some(summary))
}

const PROGRESSING: &str = "Progressing";
const DEADLINE_EXCEEDED: &str = "ProgressDeadlineExceeded";
const UNAVAILABLE: &str = "Unavailable";

fn readiness(deployment: Option<&DynamicObject>) -> Readiness {
    let Some(deployment) = deployment else {
        return Readiness::not_ready(UNAVAILABLE, "there is no Deployment");
    };

    let status = &deployment.data["status"];
    let condition = |name| {
        let mut conditions = status["conditions"].as_array().into_iter().flatten();
        conditions
            .find(|condition| condition["type"] == name)
            .unwrap_or(&Value::Null)
    };
    let progress = condition("Progressing");
    let count = |field: &str| status[field].as_i64().unwrap_or_default();
    let wanted = deployment.data["spec"]["replicas"].as_i64().unwrap_or(1);
    let (updated, available) = (count("updatedReplicas"), count("availableReplicas"));
    // As `kubectl rollout status` has it. `Available` alone holds on the old pods too.
    let is_rolled_out = updated >= wanted && count("replicas") <= updated && available >= updated;
    let is_moving = progress["status"] == "True" && progress["reason"] != "NewReplicaSetAvailable";

    if status["observedGeneration"].as_i64() < deployment.metadata.generation {
        Readiness::not_ready(
            PROGRESSING,
            "the Deployment's latest change has not been acted on yet",
        )
    } else if progress["reason"] == DEADLINE_EXCEEDED {
        Readiness::not_ready(DEADLINE_EXCEEDED, "the rollout is past its deadline")
    } else if is_rolled_out {
        Readiness::ready("Available").with_message("all replicas are up to date and available")
    } else if is_moving || condition("Available")["status"] == "True" {
        Readiness::not_ready(PROGRESSING, "the Deployment is rolling out")
    } else {
        Readiness::not_ready(UNAVAILABLE, "too few replicas are available")
    }
}
