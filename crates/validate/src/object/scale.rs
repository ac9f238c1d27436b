//! The fields behind the scale subresource, which must fit a `Scale`.

use kindsmith::diagnostic::Diagnostic;
use kindsmith::model::Scale;
use serde_json::{Map, Value};

use super::collector::Collector;
use crate::cause::{self, abridged};

/// The count that a `Scale` asks for, or that an object of the kind has.
pub(crate) fn replicas_of(object: &Value, scale: &Scale) -> Result<i32, Box<Diagnostic>> {
    let is_scale = object["kind"] == "Scale" && object["apiVersion"] == "autoscaling/v1";
    let path = if is_scale {
        ".spec.replicas"
    } else {
        &scale.spec_replicas_path
    };
    let as_count = |value: &Value| i32::try_from(value.as_i64()?).ok();
    match read(object, path, "int32", as_count) {
        Ok(Some(count)) => Ok(count),
        // Go reads a missing number as 0.
        Ok(None) if is_scale => Ok(0),
        Ok(None) => Err(locate(cause::required("the count to scale to"), path).into()),
        Err(detail) => Err(locate(cause::invalid_unshown(detail), path).into()),
    }
}

/// `object` with `count` as its replicas.
pub(crate) fn with_replicas(mut object: Value, count: i32, scale: &Scale) -> Value {
    let mut value = &mut object;
    for key in scale.spec_replicas_path.split('.').skip(1) {
        if !value.is_object() {
            *value = Map::new().into();
        }
        value = &mut value[key];
    }
    *value = count.into();
    object
}

pub(super) fn check_spec(scale: &Scale, object: &Value, collector: &mut Collector) {
    check_replicas(object, &scale.spec_replicas_path, collector);
}

pub(super) fn check_status(scale: &Scale, object: &Value, collector: &mut Collector) {
    check_replicas(object, &scale.status_replicas_path, collector);
    if let Some(path) = &scale.label_selector_path
        && let Err(detail) = read(object, path, "string", Value::as_str)
    {
        collector.error(|| locate(cause::invalid("", detail), path));
    }
}

fn check_replicas(object: &Value, path: &str, collector: &mut Collector) {
    if let Some(error) = replicas_error(object, path) {
        collector.error(|| locate(error, path));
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
