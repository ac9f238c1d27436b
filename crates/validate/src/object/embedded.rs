//! Resources inside a resource: `x-kubernetes-embedded-resource`.

use kindsmith_go::fmt::lower_case;
use kindsmith_go::names;
use serde_json::Value;

use super::collector::Collector;
use super::metadata;
use super::trail::Trail;
use super::visit::Visit;
use crate::cause::{self, abridged};

/// Reports an `apiVersion` or a `kind` that is no string, and tells whether it can be kept.
pub(super) fn decode_type(value: &Value, trail: &Trail<'_>, collector: &mut Collector) -> bool {
    if !value.is_string() {
        collector.error(|| trail.locate(cause::invalid(value, "must be a string")));
    }
    value.is_string()
}

pub(super) fn check(visit: Visit<'_>, collector: &mut Collector) {
    if !visit.schema.contains.embedded_resources {
        return;
    }
    if visit.schema.embedded_resource && !visit.schema.is_root && visit.value.is_object() {
        check_type_field(visit, "apiVersion", api_version_fault, collector);
        check_type_field(visit, "kind", kind_fault, collector);
        let trail = visit.trail.field("metadata");
        metadata::check_embedded(
            &visit.value["metadata"],
            &trail,
            visit.schema.release,
            collector,
        );
    }
    visit.children(|child| check(child, collector));
}

fn check_type_field(
    visit: Visit<'_>,
    name: &str,
    fault: fn(&str) -> Option<String>,
    collector: &mut Collector,
) {
    let trail = visit.trail.field(name);
    let Some(text) = visit.value[name].as_str() else {
        let missing = || cause::missing("must not be empty", visit.schema.release);
        collector.error(|| trail.locate(missing()));
        return;
    };
    let fault = if text.is_empty() {
        Some("must not be empty".to_owned())
    } else {
        fault(text)
    };
    if let Some(fault) = fault {
        collector.error(|| trail.locate(cause::invalid(text, fault)));
    }
}

fn api_version_fault(text: &str) -> Option<String> {
    (text.matches('/').count() > 1)
        .then(|| format!("unexpected GroupVersion string: {}", abridged(text)))
}

pub(crate) fn kind_fault(kind: &str) -> Option<String> {
    let errors = names::dns1035_label(&lower_case(kind)).join(",");
    (!errors.is_empty())
        .then(|| format!("may have mixed case, but should otherwise match: {errors}"))
}
