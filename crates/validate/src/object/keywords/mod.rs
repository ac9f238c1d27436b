//! The OpenAPI keywords of a schema, with ratcheting.

mod combinators;
mod number;
mod scalar;

use std::fmt::Display;

use kindsmith::diagnostic::{Diagnostic, Focus, Keyword, Reason};
use kindsmith_cel::lookup::field;
use serde_json::{Map, Value};

pub(crate) use self::number::truncated;
use super::collector::Collector;
use super::trail::Trail;
use super::visit::Visit;
use crate::cause::{self, Printed, abridged};
use crate::schema::OtherKeys;

pub(super) fn check(visit: Visit<'_>, collector: &mut Collector) {
    let start = collector.mark();
    walk(visit, collector);
    collector.dedup_since(start);
}

/// How many checks the server would have run.
///
/// It explains a failed `anyOf` or `oneOf` by the branch that ran the most. So the numbers in
/// [`keywords`] are those that the server counts for each type of value.
type Checks = usize;

/// Checks a value and all inside it. Errors become warnings if an update left it unchanged.
fn walk(visit: Visit<'_>, collector: &mut Collector) -> Checks {
    let start = collector.mark();
    let checks = keywords(visit, collector);
    if collector.failed_since(start) && visit.is_unchanged() {
        collector.ratchet_since(start);
    }
    checks
}

fn keywords(visit: Visit<'_>, collector: &mut Collector) -> Checks {
    let mut checks = scalar::check_type(visit, collector);
    if let Some(branches) = &visit.schema.combinators
        && !visit.value.is_null()
    {
        let start = collector.mark();
        checks += combinators::check(branches, visit, collector);
        collector.change_since(start, |found| found.keyword = None);
    }
    checks += match visit.value {
        Value::Null => 0,
        Value::Bool(_) => 4,
        Value::Number(number) => {
            number::check(number, visit, collector);
            6
        }
        Value::String(text) => {
            scalar::check_text(text, visit, collector);
            5 + usize::from(visit.schema.format.is_some())
        }
        Value::Array(items) => {
            check_size(items.len(), Counted::Items, visit, collector);
            6
        }
        Value::Object(entries) => {
            check_object(entries, visit, collector);
            5
        }
    };
    scalar::check_enum(visit, collector);
    visit.children(|child| checks += walk(child, collector));
    checks
}

fn check_object(entries: &Map<String, Value>, visit: Visit<'_>, collector: &mut Collector) {
    let Visit { schema, trail, .. } = visit;
    check_size(entries.len(), Counted::Properties, visit, collector);
    if matches!(schema.other_keys, OtherKeys::Forbidden) {
        for key in entries.keys().filter(|key| schema.property(key).is_none()) {
            collector.error(|| {
                let path = trail.path();
                let detail = format!("{path}.{} in body is a forbidden property", abridged(key));
                let found = cause::invalid(key, detail).at(path.join(key.as_str()));
                found.field(path.to_string()).focus(Focus::Key)
            });
        }
    }
    for name in schema
        .required
        .iter()
        .filter(|name| field(entries, name).is_none())
    {
        collector.error(|| cause::required("").at(trail.field(name).path()));
    }
}

#[derive(Clone, Copy)]
enum Counted {
    Items,
    Properties,
}

fn check_size(size: usize, counted: Counted, visit: Visit<'_>, collector: &mut Collector) {
    use Keyword::{MaxItems, MaxProperties, MinItems, MinProperties};

    let Visit { schema, trail, .. } = visit;
    let (limits, noun, minimum, maximum) = match counted {
        Counted::Items => (schema.item_count, "items", MinItems, MaxItems),
        Counted::Properties => (
            schema.entry_count,
            "properties",
            MinProperties,
            MaxProperties,
        ),
    };
    let count = size as i64;
    if let Some(min) = limits.min.filter(|&min| count < min) {
        let demand = || format!("should have at least {min} {noun}");
        collector.error(|| in_body(count, trail, demand()).of_keyword(minimum));
    }
    if let Some(max) = limits.max.filter(|&max| count > max) {
        let error = || cause::too_many(size, max, schema.release);
        collector.error(|| error().at(trail.path()).of_keyword(maximum));
    }
}

/// The error for a failed keyword: `spec.size in body should be …`.
fn in_body(value: impl Printed, trail: &Trail<'_>, demand: impl Display) -> Diagnostic {
    let path = trail.path();
    cause::in_body(Reason::FieldValueInvalid, value, &path, demand).at(path)
}
