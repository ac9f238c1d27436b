//! Judges `ownerReferences`.

use std::cell::LazyCell;

use kindsmith::diagnostic::Diagnostic;
use kindsmith_core_schemas::{Feature, Release};
use kindsmith_go::fmt::json;
use serde_json::Value;

use super::decode::owner_fields;
use super::text;
use crate::cause::{self, Verbatim, abridged};
use crate::object::collector::Collector;
use crate::object::trail::Trail;

pub(super) fn check(
    references: &[Value],
    trail: &Trail<'_>,
    release: Release,
    collector: &mut Collector,
) {
    for (index, reference) in references.iter().enumerate() {
        check_one(reference, trail, index, release, collector);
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

fn check_one(
    reference: &Value,
    list: &Trail<'_>,
    index: usize,
    release: Release,
    collector: &mut Collector,
) {
    let trail = list.item(index);
    let reported = if release.has(Feature::IndexedOwners) {
        &trail
    } else {
        list
    };
    for name in ["apiVersion", "kind", "name", "uid"] {
        if let Some(fault) = field_fault(name, text(reference, name), release) {
            let field = reported.field(name);
            collector.error(|| fault.at(trail.field(name).path()).field(field.to_string()));
        }
    }

    let is_core = matches!(text(reference, "apiVersion"), "v1" | "/v1");
    if is_core && text(reference, "kind") == "Event" {
        collector.error(|| {
            let detail = "/v1, Kind=Event is disallowed from being an owner";
            let found = cause::invalid(Verbatim(to_json(reference)), detail);
            found.at(trail.path()).field(reported.to_string())
        });
    }
}

/// What is wrong with the `value` of a reference's field `name`.
fn field_fault(name: &str, value: &str, release: Release) -> Option<Diagnostic> {
    const EMPTY: &str = "must not be empty";
    let (_, version) = value.split_once('/').unwrap_or(("", value));
    let lacks_version = name == "apiVersion" && (version.is_empty() || version.contains('/'));
    if !lacks_version && !value.is_empty() {
        return None;
    }

    Some(match release.has(Feature::IndexedOwners) {
        true if value.is_empty() => cause::required(EMPTY),
        true => cause::invalid(value, "must be <group>/<version> or <version>"),
        false if lacks_version => cause::invalid(value, format!("version {EMPTY}")),
        false => cause::invalid(value, cause::about(name, EMPTY, release)),
    })
}

/// A reference as the server's messages show it, with its fields in Go's order.
fn to_json(reference: &Value) -> String {
    let fields = owner_fields()
        .filter_map(|name| Some(format!("\"{name}\":{}", json(reference.get(name)?))));
    format!("{{{}}}", fields.collect::<Vec<_>>().join(","))
}
