//! When a Job has failed or succeeded, and when it replaces a pod.

use std::collections::HashSet;

use kindsmith_core_schemas::Feature;
use kindsmith_validate::internal::cause;

use super::pod;
use crate::field::Field;
use crate::syntax;

const ACTIONS: [&str; 4] = ["Count", "FailIndex", "FailJob", "Ignore"];

pub(super) fn check(spec: Field<'_>) {
    let failure_policy = spec.get("podFailurePolicy");
    let containers = pod::container_names(spec.get("template.spec"));
    for rule in failure_policy.get("rules").items() {
        check_failure_rule(rule, spec, &containers);
    }

    let replacement = spec.get("podReplacementPolicy");
    if failure_policy.is_set() {
        replacement.unset_or_one_of(&["Failed"]);
    } else {
        replacement.unset_or_one_of(&["Failed", "TerminatingOrFailed"]);
    }

    if let Some(policy) = spec.get("successPolicy").if_set()
        && spec.since(Feature::JobSuccessPolicy)
    {
        check_success_policy(policy, spec);
    }
}

fn check_failure_rule(rule: Field<'_>, spec: Field<'_>, containers: &pod::Names<'_>) {
    let action = rule.get("action");
    required_one_of(action, &ACTIONS);
    if action.text() == "FailIndex" && !spec.get("backoffLimitPerIndex").is_set() {
        action.invalid("requires the backoffLimitPerIndex to be set");
    }

    let (exit_codes, conditions) = (rule.get("onExitCodes"), rule.get("onPodConditions"));
    let has_conditions = !conditions.is_empty();
    if exit_codes.is_set() == has_conditions {
        let message = if has_conditions {
            "specifying both OnExitCodes and OnPodConditions is not supported"
        } else {
            "specifying one of OnExitCodes and OnPodConditions is required"
        };
        rule.report(cause::invalid_unshown(message));
    }

    if exit_codes.is_set() {
        check_exit_codes(exit_codes, containers);
    }
    for condition in conditions.items() {
        condition.get("type").must_be(syntax::LABEL_KEY);
        let status = condition.get("status");
        status.empty_or_one_of(&["False", "True", "Unknown"]);
    }
}

fn check_exit_codes(requirement: Field<'_>, containers: &pod::Names<'_>) {
    let operator = requirement.get("operator");
    required_one_of(operator, &["In", "NotIn"]);
    if let Some(name) = requirement.get("containerName").if_set()
        && containers.lacks(name.text())
    {
        name.invalid("must be one of the container or initContainer names in the pod template");
    }

    let codes = requirement.get("values");
    if codes.is_empty() {
        codes.invalid_as(codes.value, "at least one value is required");
    } else if !codes.items().map(Field::count).is_sorted() {
        codes.invalid("must be ordered");
    }
    let mut seen = HashSet::new();
    for code in codes.items() {
        if code.count() == 0 && operator.text() == "In" {
            code.invalid("must not be 0 for the In operator");
        }
        if !seen.insert(code.count()) {
            code.duplicate(code);
        }
    }
}

fn check_success_policy(policy: Field<'_>, spec: Field<'_>) {
    if spec.get("completionMode").text() != "Indexed" {
        return policy.invalid("requires indexed completion mode");
    }
    let rules = policy.get("rules");
    rules.required_because(
        "at least one rules must be specified when the successPolicy is specified",
    );
    for rule in rules.items() {
        rule.required_because(
            "at least one of succeededCount or succeededIndexes must be specified",
        );
        rule.not_negative(&["succeededCount"]);
        if let Some(all) = spec.get("completions").integer() {
            let detail = format!(
                "must be less than or equal to {all} (the number of specified completions)"
            );
            rule.get("succeededCount").within(i64::MIN..=all, &detail);
        }
    }
}

fn required_one_of(field: Field<'_>, supported: &[&str]) {
    if field.is_empty() {
        field.missing(format!(r#"valid values: ["{}"]"#, supported.join(r#"" ""#)));
    } else {
        field.one_of(supported);
    }
}
