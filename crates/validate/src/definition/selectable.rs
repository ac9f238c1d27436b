//! The fields that field selectors can ask about.

use std::collections::HashSet;

use kindsmith::diagnostic::Diagnostic;
use kindsmith::model::{Node, SelectableField, Type};

use super::place::Place;
use crate::cause::{duplicate, invalid, required, too_many};
use crate::field_path::{self, Notation};

const FIELDS: &str = "selectableFields";
const MAX_FIELDS: usize = 8;

/// `schema` is absent unless the server holds it at the same level as the `fields`.
pub(super) fn check(
    fields: &[SelectableField],
    schema: Option<&Node>,
    is_hoisted: bool,
    at: &Place<'_>,
    out: &mut Vec<Diagnostic>,
) {
    let Some(schema) = schema else {
        return out.extend(
            (!fields.is_empty()).then(|| at.key(FIELDS).blame(apart_from_schema(is_hoisted))),
        );
    };
    let mut seen = HashSet::new();
    for (index, SelectableField { json_path, .. }) in fields.iter().enumerate() {
        let faults = path_faults(json_path, schema, &mut seen);
        out.extend(
            faults
                .into_iter()
                .map(|fault| at.nth(FIELDS, index).key("jsonPath").blame(fault)),
        );
    }
    if seen.len() > MAX_FIELDS {
        out.push(
            at.key(FIELDS)
                .blame(too_many(seen.len(), MAX_FIELDS as i64)),
        );
    }
}

fn apart_from_schema(is_hoisted: bool) -> Diagnostic {
    let detail = match is_hoisted {
        true => "may only be set when validations.schema is included",
        false => "may only be set when `version.schema.openAPIV3Schema` is not included",
    };
    let hint =
        "versions that all share one schema must share their selectable fields, and the reverse";
    invalid("", detail).hint(hint.to_owned())
}

fn path_faults<'a>(path: &'a str, schema: &Node, seen: &mut HashSet<&'a str>) -> Vec<Diagnostic> {
    if path.is_empty() {
        return vec![required("")];
    }
    let target = match field_path::resolve(path, schema, Notation::Dots) {
        Ok(target) => target,
        Err(error) => {
            let fault = invalid(path, format!("is an invalid path: {error}"));
            return vec![error.explain(fault)];
        }
    };
    let is_scalar = matches!(
        target.and_then(|target| target.ty.as_ref()),
        Some(Type::String | Type::Boolean | Type::Integer)
    );
    let wrong_type = "must point to a field of type string, boolean or integer. Enum string fields and strings with formats are allowed.";
    let faults = [
        (path.split('.').nth(1) == Some("metadata"))
            .then(|| invalid(path, "must not point to fields in metadata")),
        (!is_scalar).then(|| invalid(path, wrong_type)),
        (!seen.insert(path)).then(|| duplicate(path)),
    ];
    faults.into_iter().flatten().collect()
}
