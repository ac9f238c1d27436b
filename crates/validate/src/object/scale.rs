//! The fields behind the scale subresource, which must fit a `Scale`.

use kindsmith::diagnostic::Diagnostic;
use kindsmith::model::Scale;
use serde_json::Value;

use super::collector::Collector;
use crate::cause::{self, abridged};

pub(super) fn check(scale: &Scale, object: &Value, collector: &mut Collector) {
    for path in [&scale.spec_replicas_path, &scale.status_replicas_path] {
        if let Some(error) = replicas_error(object, path) {
            collector.error(|| locate(error, path));
        }
    }
    if let Some(path) = &scale.label_selector_path
        && let Err(detail) = read(object, path, "string", Value::as_str)
    {
        collector.error(|| locate(cause::invalid("", detail), path));
    }
}

fn locate(error: Diagnostic, path: &str) -> Diagnostic {
    error.at(path.split('.').skip(1).collect()).field(path)
}

fn replicas_error(object: &Value, path: &str) -> Option<Diagnostic> {
    let count = match read(object, path, "int64", Value::as_i64) {
        Ok(count) => count?,
        Err(detail) => return Some(cause::invalid(0_i64, detail)),
    };
    if count < 0 {
        return Some(cause::invalid(count, "should be a non-negative integer"));
    }
    if count > i32::MAX.into() {
        let detail = format!("should be less than or equal to {}", i32::MAX);
        return Some(cause::invalid(count, detail));
    }
    None
}

/// The value at a path such as `.spec.replicas`, if there is one.
fn read<'a, T>(
    object: &'a Value,
    path: &str,
    wanted: &str,
    cast: fn(&'a Value) -> Option<T>,
) -> Result<Option<T>, String> {
    let mut value = object;
    let mut walked = 0;
    for key in path.split('.').skip(1) {
        walked += 1 + key.len();
        value = match (value, value.get(key)) {
            (_, Some(inner)) => inner,
            (Value::Null | Value::Object(_), None) => return Ok(None),
            _ => {
                return Err(mismatch(
                    path.get(..walked).unwrap_or(path),
                    value,
                    "map[string]interface{}",
                ));
            }
        };
    }
    cast(value)
        .map(Some)
        .ok_or_else(|| mismatch(path, value, wanted))
}

fn mismatch(path: &str, value: &Value, wanted: &str) -> String {
    let go_type = kindsmith_go::fmt::go_type(value);
    let value = kindsmith_go::fmt::value(value);
    format!(
        "{path} accessor error: {} is of the type {go_type}, expected {wanted}",
        abridged(&value)
    )
}
