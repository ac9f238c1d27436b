//! Label selectors, and whether one selects a template's pods.

use kindsmith::diagnostic::Diagnostic;
use kindsmith_validate::internal::cause;

use crate::field::Field;
use crate::{shown, syntax};

pub(super) fn check(selector: Field<'_>) {
    selector.get("matchLabels").labels();
    for requirement in selector.get("matchExpressions").items() {
        check_requirement(requirement);
        check_values(requirement);
    }
}

/// Checks the key and the operator of a requirement, and that it has values if it needs them.
pub(super) fn check_requirement(requirement: Field<'_>) {
    requirement.get("key").must_be(syntax::LABEL_KEY);
    let operator = requirement.get("operator");
    let values = requirement.get("values");
    match (operator.text(), values.len()) {
        ("In" | "NotIn", 0) => {
            values.missing("must be specified when `operator` is 'In' or 'NotIn'");
        }
        ("Exists" | "DoesNotExist", 1..) => {
            values.forbidden("may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
        }
        ("In" | "NotIn" | "Exists" | "DoesNotExist", _) => {}
        _ => operator.invalid("not a valid selector operator"),
    }
}

pub(super) fn check_values(requirement: Field<'_>) {
    for value in requirement.get("values").items() {
        value.must_be(syntax::LABEL_VALUE);
    }
}

/// Checks that the selector in a controller's `spec` is valid and selects its template. The server
/// calls the controller `noun`.
pub(super) fn check_against_template(spec: Field<'_>, noun: &str) {
    let selector = spec.get("selector");
    let labels = spec.get("template.metadata.labels");
    if !selector.is_set() {
        // For a DaemonSet the server reports only that nothing is selected.
        if noun != "daemonset" {
            selector.missing("");
        }
        let hint = "set `selector.matchLabels` to these labels".to_owned();
        labels.report(mismatch(labels, hint));
    } else if selector.get("matchLabels").is_empty() && selector.get("matchExpressions").is_empty()
    {
        let detail = format!("empty selector is invalid for {noun}");
        selector.invalid_as(shown::selector(selector), detail);
    } else if selector.passes(check) {
        check_selects(selector, labels);
    }
}

pub(super) fn check_selects<'a>(selector: Field<'a>, labels: Field<'a>) {
    let mut requirements = selector.get("matchExpressions").items();
    match requirements.find(|&requirement| !may_be_met(requirement, labels)) {
        Some(unmet) => {
            let key = unmet.get("key").text();
            let hint = format!("the expression on `{key}` is not met");
            labels.report(mismatch(labels, hint));
        }
        None => check_has_labels(selector.get("matchLabels"), labels),
    }
}

pub(super) fn check_has_labels<'a>(wanted: Field<'a>, labels: Field<'a>) {
    let mut wanted = wanted.entries();
    let unmet = wanted.find(|(key, value)| {
        labels.value[key] != *value.value && is_valid_label(labels.entry(key))
    });
    if let Some((key, value)) = unmet {
        let label = format!("{key}: {}", value.text());
        let hint = format!("the selector needs `{}`", cause::abridged(&label));
        let at_fault = if is_valid_label(value) {
            labels
        } else {
            value.spelled_as(labels)
        };
        at_fault.report(mismatch(labels, hint));
    }
}

/// An invalid label has an error of its own, and may be a variable.
fn is_valid_label(label: Field<'_>) -> bool {
    syntax::label_value(label.text()).is_empty()
}

fn mismatch(labels: Field<'_>, hint: String) -> Diagnostic {
    let detail = "`selector` does not match template `labels`";
    cause::invalid(shown::labels(labels), detail).hint(hint)
}

fn may_be_met<'a>(requirement: Field<'a>, labels: Field<'a>) -> bool {
    let label = labels.entry(requirement.get("key").text());
    let values = requirement.get("values");
    let is_listed = values.items().any(|value| value.value == label.value);
    match requirement.get("operator").text() {
        "In" => is_listed || !is_valid_label(label) || !values.value.is_array(),
        "NotIn" => !is_listed,
        "Exists" => label.is_set(),
        _ => !label.is_set(),
    }
}

/// A controller's selector never changes.
pub(super) fn check_change<'a>(object: Field<'a>, old: Field<'a>) {
    let selector = object.get("spec.selector");
    if differ(selector, old.get("spec.selector")) {
        selector.changed(shown::selector(selector));
    }
}

/// An empty list or map is the same as none.
pub(super) fn differ<'a>(left: Field<'a>, right: Field<'a>) -> bool {
    let filled = |field: Field<'a>| field.if_filled().map(|field| field.value);
    let parts = |selector: Field<'a>| {
        let requirements = selector.get("matchExpressions").items();
        let requirements =
            requirements.map(|it| ["key", "operator", "values"].map(|name| filled(it.get(name))));
        (
            filled(selector.get("matchLabels")),
            Vec::from_iter(requirements),
        )
    };
    parts(left) != parts(right)
}
