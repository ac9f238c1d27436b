//! The downward API: references to a pod's own fields and resources.

use kindsmith::diagnostic::did_you_mean;
use kindsmith_go::fmt::lower_case;
use kindsmith_validate::internal::cause::{self, abridged};

use crate::amount::Amount;
use crate::field::Field;
use crate::syntax;

const FOR_VARIABLES: [&str; 9] = [
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];
const FOR_FILES: [&str; 5] = [
    "metadata.annotations",
    "metadata.labels",
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
];
/// Paths that the server knows, but offers to neither.
const FOR_NEITHER: [&str; 3] = ["spec.restartPolicy", "spec.schedulerName", "status.phase"];

const RESOURCES: [&str; 6] = [
    "limits.cpu",
    "limits.ephemeral-storage",
    "limits.memory",
    "requests.cpu",
    "requests.ephemeral-storage",
    "requests.memory",
];
const SIZE_DIVISORS: &str = "1, 1k, 1M, 1G, 1T, 1P, 1E, 1Ki, 1Mi, 1Gi, 1Ti, 1Pi, 1Ei";

/// What a reference fills.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Variable,
    File,
}

pub(super) fn check_field(reference: Field<'_>, usage: Use) {
    let Some(field) = reference.get("fieldPath").required() else {
        return;
    };
    let offered: &[&str] = match usage {
        Use::Variable => &FOR_VARIABLES,
        Use::File => &FOR_FILES,
    };
    let path = match field.text() {
        "spec.host" => "spec.nodeName",
        path => path,
    };
    let unreadable = |problem: &str, culprit: &str| {
        let detail = format!(
            "error converting fieldPath: {problem}: {}",
            abridged(culprit)
        );
        let hint = did_you_mean(path, offered.iter().copied()).filter(|_| culprit == path);
        field.report(cause::invalid(field, detail).hint(hint));
    };

    let version = reference.get("apiVersion").text_or("v1");
    if version != "v1" {
        return unreadable("unsupported pod version", version);
    }
    match path.strip_suffix("']").and_then(|it| it.split_once("['")) {
        Some(("metadata.labels", key)) => check_key(field.spelled_as(reference), key),
        Some(("metadata.annotations", key)) => {
            check_key(field.spelled_as(reference), &lower_case(key));
        }
        Some(_) => unreadable("field label does not support subscript", path),
        None if is_known(path) => {
            if !offered.contains(&path) {
                field.unsupported(offered);
            }
        }
        None => unreadable("field label not supported", path),
    }
}

fn is_known(path: &str) -> bool {
    FOR_VARIABLES.contains(&path) || FOR_FILES.contains(&path) || FOR_NEITHER.contains(&path)
}

fn check_key(field: Field<'_>, key: &str) {
    for fault in syntax::qualified_name(key) {
        field.invalid_as(key, fault);
    }
}

pub(super) fn check_resource(reference: Field<'_>, usage: Use) {
    if usage == Use::File && reference.get("containerName").required().is_none() {
        return;
    }
    let Some(resource) = reference.get("resource").required() else {
        return;
    };
    let name = resource.text();
    if !name.starts_with("limits.hugepages-") && !name.starts_with("requests.hugepages-") {
        resource.one_of(&RESOURCES);
    }

    let divisor = reference.get("divisor");
    let Some(amount) = Amount::of(divisor.value).filter(|amount| amount.millis != 0) else {
        return;
    };
    let amount = amount.to_string();
    match name {
        "limits.cpu" | "requests.cpu" if amount != "1m" && amount != "1" => {
            let detail = "only divisor's values 1m and 1 are supported with the cpu resource";
            divisor.invalid_as(name, detail);
        }
        "limits.memory" | "requests.memory"
            if !SIZE_DIVISORS.split(", ").any(|it| it == amount) =>
        {
            let detail = format!(
                "only divisor's values {SIZE_DIVISORS} are supported with the memory resource"
            );
            divisor.invalid_as(name, detail);
        }
        _ => {}
    }
}
