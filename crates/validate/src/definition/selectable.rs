//! The fields that field selectors can ask about.

use std::collections::HashSet;

use kindsmith::diagnostic::Diagnostic;
use kindsmith::model::{Node, SelectableField, Type};
use kindsmith_core_schemas::{Feature, Release};

use super::crd_path::CrdPath;
use crate::cause::{about, duplicate, invalid, required, too_many};
use crate::field_path::{self, Notation};

const FIELDS: &str = "selectableFields";
const MAX_FIELDS: usize = 8;

pub(super) fn only_with_shared_schema(release: Release) -> String {
    about(
        FIELDS,
        "may only be set when validations.schema is included",
        release,
    )
}

pub(super) fn only_with_own_schema(release: Release) -> String {
    let schema = if release.has(Feature::PlainMessages) {
        "`version.schema.openAPIV3Schema`"
    } else {
        "version.schema.openAPIV3Schema"
    };
    about(
        FIELDS,
        &format!("may only be set when {schema} is not included"),
        release,
    )
}

pub(super) fn check(
    fields: &[SelectableField],
    schema: &Node,
    at: &CrdPath<'_>,
    release: Release,
    out: &mut Vec<Diagnostic>,
) {
    let mut seen = HashSet::new();
    for (index, field) in fields.iter().enumerate() {
        for fault in path_faults(&field.json_path, schema, &mut seen) {
            out.push(at.nth(FIELDS, index).key("jsonPath").locate(fault));
        }
    }
    if seen.len() > MAX_FIELDS {
        let fault = too_many(seen.len(), MAX_FIELDS as i64, release);
        out.push(at.key(FIELDS).locate(fault));
    }
}

/// Refuses `fields` that the server does not hold at the same level as their schema.
pub(super) fn refuse_any(
    fields: &[SelectableField],
    detail: &str,
    at: &CrdPath<'_>,
    out: &mut Vec<Diagnostic>,
) {
    if fields.is_empty() {
        return;
    }
    let hint =
        "versions that all share one schema must share their selectable fields, and the reverse";
    let fault = invalid("", detail).hint(hint.to_owned());
    out.push(at.key(FIELDS).locate(fault));
}

/// The faults of one field's `path`. Adds it to those `seen`, if it leads anywhere.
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

    let mut faults = Vec::new();
    if path.split('.').nth(1) == Some("metadata") {
        faults.push(invalid(path, "must not point to fields in metadata"));
    }
    if !is_scalar {
        let detail = "must point to a field of type string, boolean or integer. Enum \
            string fields and strings with formats are allowed.";
        faults.push(invalid(path, detail));
    }
    if !seen.insert(path) {
        faults.push(duplicate(path));
    }
    faults
}
