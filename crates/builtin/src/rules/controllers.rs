//! Deployment, ReplicaSet, DaemonSet and ReplicationController.

use kindsmith::diagnostic::did_you_mean;
use kindsmith_validate::internal::cause;

use super::{pod, selector, share};
use crate::field::Field;

const DEFAULT_PROGRESS_DEADLINE: i64 = 600;

pub(super) fn check_deployment(object: Field<'_>) {
    check_replica_set(object);
    let spec = object.get("spec");
    spec.not_negative(&["revisionHistoryLimit", "progressDeadlineSeconds"]);
    let deadline = spec.get("progressDeadlineSeconds");
    let seconds = deadline.integer().unwrap_or(DEFAULT_PROGRESS_DEADLINE);
    if seconds <= spec.get("minReadySeconds").count() {
        deadline.invalid_as(seconds, "must be greater than minReadySeconds");
    }

    let strategy = spec.get("strategy");
    let rolling = strategy.get("rollingUpdate");
    match strategy.get("type").text() {
        "" | "RollingUpdate" => {
            let (unavailable, surge) = (rolling.get("maxUnavailable"), rolling.get("maxSurge"));
            share::check_at_most_all(unavailable);
            share::check(surge);
            if share::is_zero(unavailable) && share::is_zero(surge) {
                share::invalid(unavailable, "may not be 0 when `maxSurge` is 0");
            }
        }
        "Recreate" => {
            rolling.forbidden_if_set("may not be specified when strategy `type` is 'Recreate'");
        }
        _ => unsupported_strategy(strategy, ["Recreate", "RollingUpdate"]),
    }
}

pub(super) fn check_replica_set(object: Field<'_>) {
    let spec = object.get("spec");
    spec.not_negative(&["replicas", "minReadySeconds"]);
    selector::check_against_template(spec, "deployment");
    pod::check_template(spec.get("template"));
    check_runs_forever(spec.get("template.spec"), "ReplicaSet");
}

pub(super) fn check_daemon_set(object: Field<'_>) {
    let spec = object.get("spec");
    spec.not_negative(&["minReadySeconds", "revisionHistoryLimit"]);
    selector::check_against_template(spec, "daemonset");
    pod::check_template(spec.get("template"));
    check_runs_forever(spec.get("template.spec"), "DaemonSet");

    let strategy = spec.get("updateStrategy");
    match strategy.get("type").text() {
        "" | "RollingUpdate" => check_rolling_daemons(strategy.get("rollingUpdate")),
        "OnDelete" => {}
        _ => unsupported_strategy(strategy, ["RollingUpdate", "OnDelete"]),
    }
}

/// A node's pod is replaced either after it stops or before. By default it is after.
fn check_rolling_daemons(rolling: Field<'_>) {
    let (unavailable, surge) = (rolling.get("maxUnavailable"), rolling.get("maxSurge"));
    if !unavailable.passes(share::check_at_most_all) | !surge.passes(share::check_at_most_all) {
        return;
    }
    let stops_first = !share::is_zero(unavailable);
    let starts_first = surge.is_set() && !share::is_zero(surge);
    if stops_first && starts_first {
        share::invalid(surge, "may not be set when maxUnavailable is non-zero");
    } else if !stops_first && !starts_first {
        unavailable.missing("cannot be 0 when maxSurge is 0");
    }
}

pub(super) fn check_replication_controller(object: Field<'_>) {
    let spec = object.get("spec");
    spec.not_negative(&["replicas", "minReadySeconds"]);
    let template = spec.get("template");
    let labels = template.get("metadata.labels");
    // The selector defaults to the template's labels.
    if labels.is_empty() {
        spec.get("selector").required();
    }
    if !template.is_set() {
        return template.missing("");
    }
    selector::check_has_labels(spec.get("selector"), labels);
    pod::check_template(template);
    check_runs_forever(template.get("spec"), "ReplicationController");
}

/// The pods of a `controller` that keeps them running cannot be meant to end.
pub(super) fn check_runs_forever(pod: Field<'_>, controller: &str) {
    pod.get("restartPolicy").empty_or_one_of(&["Always"]);
    if let Some(deadline) = pod.get("activeDeadlineSeconds").if_set() {
        deadline.forbidden(format!(
            "activeDeadlineSeconds in {controller} is not Supported"
        ));
    }
}

fn unsupported_strategy(strategy: Field<'_>, supported: [&str; 2]) {
    let type_field = strategy.get("type").spelled_as(strategy);
    let hint = did_you_mean(type_field.text(), supported);
    type_field.report(cause::not_supported(strategy, supported).hint(hint));
}
