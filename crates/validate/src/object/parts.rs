//! Single passes, for judging a definition's defaults and its own metadata.
//!
//! Paths and fields are relative to the value.

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith_cel::Budget;
use serde_json::Value;

use super::findings::Findings;
use super::place::Place;
use super::visit::Visit;
use super::{embedded, keywords, metadata, prune, rules};
use crate::schema::Schema;

/// What pruning would take out of `value`, other than in embedded metadata.
pub(crate) fn unknown_fields(schema: &Schema, value: &Value) -> Vec<Diagnostic> {
    let mut found = collect(|findings| prune::prune(schema, &mut value.clone(), findings));
    found.retain(|found| found.reason == Reason::UnknownField);
    found
}

/// What is wrong with the embedded resources in `value`.
pub(crate) fn embedded_faults(schema: &Schema, value: &Value) -> Vec<Diagnostic> {
    let mut decoded = value.clone();
    let mut found = collect(|findings| prune::prune(schema, &mut decoded, findings));
    found.retain(|found| found.is_error() && found.reason != Reason::UnknownField);
    if found.is_empty() {
        found = collect(|findings| embedded::check(Visit::root(schema, &decoded, None), findings));
    }
    found
}

/// Where `value` breaks an OpenAPI keyword.
pub(crate) fn keyword_faults(schema: &Schema, value: &Value) -> Vec<Diagnostic> {
    collect(|findings| keywords::check(Visit::root(schema, value, None), findings))
}

/// The rules that `value` breaks, whether or not it equals `old`.
pub(crate) fn rule_faults(
    schema: &Schema,
    value: &Value,
    old: Option<&Value>,
    budget: &mut Budget,
) -> Vec<Diagnostic> {
    collect(|findings| {
        rules::check_without_ratcheting(Visit::root(schema, value, old), budget, findings)
    })
}

/// What is wrong with the metadata of a new cluster-scoped `document`.
pub(crate) fn metadata_faults(document: &Value) -> Vec<Diagnostic> {
    collect(|findings| {
        let mut value = document["metadata"].clone();
        metadata::decode(&mut value, &Place::Root.field("metadata"), findings);
        if let Value::Object(entries) = &mut value {
            metadata::prepare(entries, false);
        }
        metadata::require_name(&value, findings);
        metadata::check_create(&value, findings);
    })
}

fn collect(pass: impl FnOnce(&mut Findings)) -> Vec<Diagnostic> {
    let mut findings = Findings::new();
    pass(&mut findings);
    findings.finish()
}
