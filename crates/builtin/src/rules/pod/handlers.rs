//! Probes and lifecycle hooks.

use kindsmith_core_schemas::Feature;

use crate::field::Field;
use crate::syntax;

/// Of several, the server takes the first in this order.
const ACTIONS: [&str; 5] = ["exec", "httpGet", "tcpSocket", "grpc", "sleep"];
const DEFAULT_GRACE_PERIOD: i64 = 30;

pub(super) fn check(container: Field<'_>, pod: Field<'_>) {
    let lifecycle = container.get("lifecycle");
    for (_, hook) in lifecycle.those_set(&["postStart", "preStop"]) {
        if hook.since(Feature::SleepAction) || !hook.get("sleep").is_set() {
            check_handler(hook, pod);
        }
    }

    let probes = &["livenessProbe", "readinessProbe", "startupProbe"];
    for (name, probe) in container.those_set(probes) {
        check_handler(probe, pod);
        probe.not_negative(&[
            "failureThreshold",
            "initialDelaySeconds",
            "periodSeconds",
            "successThreshold",
            "timeoutSeconds",
        ]);
        let grace_period = probe.get("terminationGracePeriodSeconds");
        grace_period.within(1..=i64::MAX, "must be greater than 0");
        if name != "readinessProbe" {
            // 0 stands for the default, which is 1.
            probe.get("successThreshold").within(0..=1, "must be 1");
        } else if grace_period.is_set() {
            grace_period.invalid("must not be set for readinessProbes");
        }
    }
}

fn check_handler(handler: Field<'_>, pod: Field<'_>) {
    let mut actions = handler.those_set(&ACTIONS);
    match actions.next() {
        None => handler.missing("must specify a handler type"),
        Some(("exec", exec)) => {
            exec.get("command").required();
        }
        Some(("httpGet", request)) => check_request(request),
        Some(("sleep", sleep)) => check_sleep(sleep, pod),
        Some((_, connection)) => connection.get("port").port(),
    }
    for (_, extra) in actions {
        extra.forbidden("may not specify more than 1 handler type");
    }
}

fn check_request(request: Field<'_>) {
    request.get("port").port();
    request.get("scheme").empty_or_one_of(&["HTTP", "HTTPS"]);
    let headers = request.get("httpHeaders");
    for header in headers.items() {
        let name = header.get("name").spelled_as(headers);
        name.must_be(syntax::header_name);
    }
}

fn check_sleep(sleep: Field<'_>, pod: Field<'_>) {
    let grace_period = pod.get("terminationGracePeriodSeconds").integer();
    let longest = match grace_period.unwrap_or(DEFAULT_GRACE_PERIOD) {
        ..0 => 1,
        seconds => seconds,
    };
    let (shortest, demand) = if sleep.since(Feature::ZeroSleep) {
        (0, "non-negative")
    } else {
        (1, "greater than 0")
    };
    let detail =
        format!("must be {demand} and less than terminationGracePeriodSeconds ({longest})");
    let seconds = sleep.get("seconds").spelled_as(sleep);
    seconds.required_within(shortest..=longest, &detail);
}
