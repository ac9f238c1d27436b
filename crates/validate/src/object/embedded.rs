//! Resources inside a resource: `x-kubernetes-embedded-resource`.

use kindsmith_go::fmt::lower_case;
use kindsmith_go::names;
use serde_json::Value;

use super::findings::Findings;
use super::metadata;
use super::place::Place;
use super::visit::Visit;
use crate::cause::{self, abridged};

/// Whether an `apiVersion` or a `kind` can be read at all.
pub(super) fn decode_type(value: &Value, place: &Place<'_>, findings: &mut Findings) -> bool {
    if !value.is_string() {
        findings.error(|| place.blame(cause::invalid(value, "must be a string")));
    }
    value.is_string()
}

pub(super) fn check(visit: Visit<'_>, findings: &mut Findings) {
    if !visit.schema.holds.embedded_resources {
        return;
    }
    if visit.schema.embedded_resource && !visit.schema.is_root && visit.value.is_object() {
        check_type_field(visit, "apiVersion", api_version_fault, findings);
        check_type_field(visit, "kind", kind_fault, findings);
        let place = visit.place.field("metadata");
        metadata::check_embedded(&visit.value["metadata"], &place, findings);
    }
    visit.children(|child| check(child, findings));
}

fn check_type_field(
    visit: Visit<'_>,
    name: &str,
    fault: fn(&str) -> Option<String>,
    findings: &mut Findings,
) {
    let place = visit.place.field(name);
    let Some(text) = visit.value[name].as_str() else {
        return findings.error(|| place.blame(cause::required("")));
    };
    let fault = if text.is_empty() {
        Some("must not be empty".to_owned())
    } else {
        fault(text)
    };
    if let Some(fault) = fault {
        findings.error(|| place.blame(cause::invalid(text, fault)));
    }
}

fn api_version_fault(text: &str) -> Option<String> {
    (text.matches('/').count() > 1)
        .then(|| format!("unexpected GroupVersion string: {}", abridged(text)))
}

fn kind_fault(kind: &str) -> Option<String> {
    let complaints = names::dns1035_label(&lower_case(kind)).join(",");
    (!complaints.is_empty())
        .then(|| format!("may have mixed case, but should otherwise match: {complaints}"))
}
