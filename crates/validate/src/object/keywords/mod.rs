//! The OpenAPI keywords of a schema, with ratcheting.

mod combinators;
mod number;
mod scalar;

use std::fmt::Display;

use kindsmith::diagnostic::{Diagnostic, Focus, Reason};
use serde_json::{Map, Value};

use super::findings::Findings;
use super::place::Place;
use super::visit::Visit;
use crate::cause::{self, Printed, abridged};
use crate::schema::{OtherKeys, Size};

pub(super) fn check(visit: Visit<'_>, findings: &mut Findings) {
    let start = findings.mark();
    walk(visit, findings);
    findings.merge_since(start);
}

/// How many checks the server would have run. It explains a failed `anyOf` or `oneOf` by the branch
/// that ran the most, so the count follows its way of counting.
type Checks = usize;

fn walk(visit: Visit<'_>, findings: &mut Findings) -> Checks {
    let start = findings.mark();
    let checks = keywords(visit, findings);
    if findings.failed_since(start) && visit.is_unchanged() {
        findings.forgive_since(start);
    }
    checks
}

fn keywords(visit: Visit<'_>, findings: &mut Findings) -> Checks {
    let mut checks = scalar::check_type(visit, findings);
    if let Some(branches) = visit
        .schema
        .combinators
        .as_ref()
        .filter(|_| !visit.value.is_null())
    {
        checks += combinators::check(branches, visit, findings);
    }
    checks += match visit.value {
        Value::Null => 0,
        Value::Bool(_) => 4,
        Value::Number(number) => {
            number::check(number, visit, findings);
            6
        }
        Value::String(text) => {
            scalar::check_text(text, visit, findings);
            5 + usize::from(visit.schema.format.is_some())
        }
        Value::Array(items) => {
            check_size(
                items.len(),
                visit.schema.item_count,
                "items",
                visit.place,
                findings,
            );
            6
        }
        Value::Object(entries) => {
            check_object(entries, visit, findings);
            5
        }
    };
    scalar::check_enum(visit, findings);
    visit.children(|child| checks += walk(child, findings));
    checks
}

fn check_object(entries: &Map<String, Value>, visit: Visit<'_>, findings: &mut Findings) {
    let Visit { schema, place, .. } = visit;
    check_size(
        entries.len(),
        schema.entry_count,
        "properties",
        place,
        findings,
    );
    if matches!(schema.other_keys, OtherKeys::Forbidden) {
        for key in entries.keys().filter(|key| schema.property(key).is_none()) {
            findings.error(|| {
                let path = place.path();
                let detail = format!("{path}.{} in body is a forbidden property", abridged(key));
                let found = cause::invalid(key, detail).at(path.join(key.as_str()));
                found.field(path.to_string()).focus(Focus::Key)
            });
        }
    }
    for name in schema
        .required
        .iter()
        .filter(|name| !entries.contains_key(*name))
    {
        findings.error(|| cause::required("").at(place.field(name).path()));
    }
}

fn check_size(size: usize, limits: Size, noun: &str, place: &Place<'_>, findings: &mut Findings) {
    let count = size as i64;
    if let Some(min) = limits.min.filter(|&min| count < min) {
        findings.error(|| in_body(count, place, format!("should have at least {min} {noun}")));
    }
    if let Some(max) = limits.max.filter(|&max| count > max) {
        findings.error(|| cause::too_many(size, max).at(place.path()));
    }
}

fn in_body(value: impl Printed, place: &Place<'_>, demand: impl Display) -> Diagnostic {
    let path = place.path();
    cause::in_body(Reason::FieldValueInvalid, value, &path, demand).at(path)
}
