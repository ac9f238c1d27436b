//! The fields behind the scale subresource, which must fit a `Scale`.

use kindsmith::diagnostic::Diagnostic;
use kindsmith::model::Scale;
use serde_json::Value;

use super::findings::Findings;
use crate::cause::{self, abridged};

pub(super) fn check(scale: &Scale, object: &Value, findings: &mut Findings) {
    let replicas = [&scale.spec_replicas_path, &scale.status_replicas_path];
    let replicas = replicas.map(|path| (path, replicas_fault(object, path)));
    let selector = scale.label_selector_path.as_ref().map(|path| {
        let fault = read(object, path, "string", Value::as_str).err();
        (path, fault.map(|fault| cause::invalid("", fault)))
    });
    for (path, fault) in replicas.into_iter().chain(selector) {
        if let Some(fault) = fault {
            findings.error(|| fault.at(path.split('.').skip(1).collect()).field(path));
        }
    }
}

fn replicas_fault(object: &Value, path: &str) -> Option<Diagnostic> {
    match read(object, path, "int64", Value::as_i64).transpose()? {
        Err(fault) => Some(cause::invalid(0_i64, fault)),
        Ok(count @ ..0) => Some(cause::invalid(count, "should be a non-negative integer")),
        Ok(count) => (count > i32::MAX.into()).then(|| {
            cause::invalid(
                count,
                format!("should be less than or equal to {}", i32::MAX),
            )
        }),
    }
}

/// The value at a path such as `.spec.replicas`, if there is one.
fn read<'a, T>(
    object: &'a Value,
    path: &str,
    wanted: &str,
    cast: fn(&'a Value) -> Option<T>,
) -> Result<Option<T>, String> {
    let (mut value, mut walked) = (object, 0);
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
