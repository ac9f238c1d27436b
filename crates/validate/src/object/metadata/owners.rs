//! Judges `ownerReferences`.

use std::cell::LazyCell;

use kindsmith_go::fmt::json;
use serde_json::Value;

use super::decode::owner_fields;
use super::text;
use crate::cause::{self, Verbatim, abridged};
use crate::object::collector::Collector;
use crate::object::trail::Trail;

pub(super) fn check(references: &[Value], trail: &Trail<'_>, collector: &mut Collector) {
    for (index, reference) in references.iter().enumerate() {
        check_one(reference, trail, index, collector);
    }
    check_single_controller(references, trail, collector);
}

fn check_single_controller(references: &[Value], trail: &Trail<'_>, collector: &mut Collector) {
    let is_controller = |(_, reference): &(usize, &Value)| reference["controller"] == true;
    let mut controllers = references.iter().enumerate().filter(is_controller);
    let Some((_, first)) = controllers.next() else {
        return;
    };

    // Each error shows the whole list, so it is printed at most once.
    let all = LazyCell::new(|| references.iter().map(to_json).collect::<Vec<_>>().join(","));
    for (index, other) in controllers {
        collector.error(|| {
            let detail = format!(
                "Only one reference can have Controller set to true. \
                 Found \"true\" in references for {} and {}",
                kind_and_name(first),
                kind_and_name(other)
            );
            let error = cause::invalid(Verbatim(format!("[{}]", abridged(&all))), detail);
            error.at(trail.item(index).path()).field(trail.to_string())
        });
    }
}

fn kind_and_name(owner: &Value) -> String {
    let whole = format!("{}/{}", text(owner, "kind"), text(owner, "name"));
    abridged(&whole).into_owned()
}

fn check_one(reference: &Value, list: &Trail<'_>, index: usize, collector: &mut Collector) {
    let trail = list.item(index);
    let mut refuse = |name, detail| {
        collector.error(|| {
            let found = cause::invalid(text(reference, name), detail).at(trail.field(name).path());
            found.field(list.field(name).to_string())
        });
    };
    let api_version = text(reference, "apiVersion");
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    if version.is_empty() || version.contains('/') {
        refuse("apiVersion", "version must not be empty");
    }
    for name in ["kind", "name", "uid"] {
        if text(reference, name).is_empty() {
            refuse(name, "must not be empty");
        }
    }
    if group.is_empty() && version == "v1" && text(reference, "kind") == "Event" {
        collector.error(|| {
            let detail = "/v1, Kind=Event is disallowed from being an owner";
            let found = cause::invalid(Verbatim(to_json(reference)), detail);
            found.at(trail.path()).field(list.to_string())
        });
    }
}

/// A reference as the server's messages show it, with its fields in Go's order.
fn to_json(reference: &Value) -> String {
    let fields = owner_fields()
        .filter_map(|name| Some(format!("\"{name}\":{}", json(reference.get(name)?))));
    format!("{{{}}}", fields.collect::<Vec<_>>().join(","))
}
