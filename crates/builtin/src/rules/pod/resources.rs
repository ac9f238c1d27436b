//! A container's requests and limits.

use kindsmith::diagnostic::{Focus, did_you_mean};
use kindsmith_core_schemas::Feature;
use kindsmith_validate::internal::cause::{self, abridged};

use super::offers::Names;
use crate::amount::Amount;
use crate::field::Field;
use crate::syntax;

const FOR_CONTAINERS: [&str; 3] = ["cpu", "ephemeral-storage", "memory"];
const HUGE_PAGES: &str = "hugepages-";

pub(super) fn check(resources: Field<'_>, claims: &Names<'_>) {
    let (limits, requests) = (resources.get("limits"), resources.get("requests"));
    let all = || limits.entries().chain(requests.entries());
    for (name, amount) in all() {
        check_entry(name, amount);
    }
    for (name, request) in requests.entries() {
        check_request(name, request.spelled_as(requests), limits);
    }

    if all().any(|(name, _)| name.starts_with(HUGE_PAGES))
        && !all().any(|(name, _)| name == "cpu" || name == "memory")
    {
        resources.forbidden("HugePages require cpu or memory");
    }
    if resources.since(Feature::ResourceClaims) {
        for claim in resources.get("claims").items() {
            claims.check(claim.get("name").spelled_as(claim));
        }
    }
}

/// The name of a resource that a container can have.
pub(in crate::rules) fn resource_name(name: &str) -> Vec<String> {
    let mut faults = syntax::qualified_name(name);
    if !name.contains('/') && !FOR_CONTAINERS.contains(&name) && !name.starts_with(HUGE_PAGES) {
        // `storage` is a resource, but one of claims.
        if faults.is_empty() && name != "storage" {
            faults.push("must be a standard resource type or fully qualified".to_owned());
        }
        faults.push("must be a standard resource for containers".to_owned());
    }
    faults
}

fn check_entry(name: &str, entry: Field<'_>) {
    for fault in resource_name(name) {
        let error = cause::invalid(name, fault).focus(Focus::Key);
        entry.report(error.hint(did_you_mean(name, FOR_CONTAINERS)));
    }
    let Some(amount) = Amount::of(entry.value) else {
        return;
    };
    if amount.millis < 0 {
        entry.invalid_as(amount.to_string(), "must be greater than or equal to 0");
    }
    if is_extended(name) && !amount.is_whole() {
        entry.invalid_as(amount.to_string(), "must be an integer");
    }
}

fn check_request<'a>(name: &'a str, request: Field<'a>, limits: Field<'a>) {
    let is_exclusive = is_extended(name) || name.starts_with(HUGE_PAGES);
    let limit = limits.entry(name);
    if is_exclusive && !limit.is_set() {
        return limits.missing("Limit must be set for non overcommitable resources");
    }

    let (Some(wanted), Some(most)) = (Amount::of(request.value), Amount::of(limit.value)) else {
        return;
    };
    let demand = if is_exclusive && wanted.millis != most.millis {
        "equal to"
    } else if wanted.millis > most.millis {
        "less than or equal to"
    } else {
        return;
    };
    let detail = format!("must be {demand} {} limit of {most}", abridged(name));
    request.invalid_as(wanted.to_string(), detail);
}

/// Whether a device plugin offers the resource, as with `nvidia.com/gpu`.
fn is_extended(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/")
}
