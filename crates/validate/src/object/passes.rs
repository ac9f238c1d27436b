//! Single passes, for judging a definition's defaults and its own metadata.
//!
//! Paths and fields are relative to the value.

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith_cel::Budget;
use serde_json::Value;

use super::collector::Collector;
use super::rules::Ratcheting;
use super::trail::Trail;
use super::visit::Visit;
use super::{embedded, keywords, metadata, prune, rules};
use crate::Release;
use crate::schema::Schema;

/// What pruning would take out of `value`, other than in embedded metadata.
pub(crate) fn unknown_fields(schema: &Schema, value: &Value) -> Vec<Diagnostic> {
    let mut found = collect(|collector| prune::prune(schema, &mut value.clone(), collector));
    found.retain(|found| found.reason == Reason::UnknownField);
    found
}

/// What is wrong with the embedded resources in `value`.
pub(crate) fn embedded_faults(schema: &Schema, value: &Value) -> Vec<Diagnostic> {
    let mut decoded = value.clone();
    let mut found = collect(|collector| prune::prune(schema, &mut decoded, collector));
    found.retain(|found| found.is_error() && found.reason != Reason::UnknownField);
    if found.is_empty() {
        found =
            collect(|collector| embedded::check(Visit::root(schema, &decoded, None), collector));
    }
    found
}

/// Where `value` breaks an OpenAPI keyword.
pub(crate) fn keyword_faults(schema: &Schema, value: &Value) -> Vec<Diagnostic> {
    collect(|collector| keywords::check(Visit::root(schema, value, None), collector))
}

/// The rules that `value` breaks, whether or not it equals `old`.
pub(crate) fn rule_faults(
    schema: &Schema,
    value: &Value,
    old: Option<&Value>,
    budget: &mut Budget,
) -> Vec<Diagnostic> {
    collect(|collector| {
        rules::check(
            Visit::root(schema, value, old),
            Ratcheting::Off,
            budget,
            collector,
        )
    })
}

/// What is wrong with the metadata of a new cluster-scoped `document`.
pub(crate) fn metadata_faults(document: &Value, release: Release) -> Vec<Diagnostic> {
    collect(|collector| {
        let mut value = document["metadata"].clone();
        metadata::decode(&mut value, &Trail::Root.field("metadata"), collector);
        if let Value::Object(entries) = &mut value {
            entries.remove("namespace");
            metadata::prepare(entries);
        }
        metadata::require_name(&value, collector);
        metadata::check_create(&value, release, collector);
    })
}

pub(super) fn collect(pass: impl FnOnce(&mut Collector)) -> Vec<Diagnostic> {
    let mut collector = Collector::new();
    pass(&mut collector);
    collector.finish()
}
