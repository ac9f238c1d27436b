//! What the API server does with a custom resource, pass by pass.

mod collector;
mod defaults;
mod embedded;
pub mod internal;
mod keywords;
mod lists;
mod metadata;
mod observe;
mod passes;
mod prune;
mod rules;
mod scale;
mod status;
mod trail;
mod visit;

use kindsmith::diagnostic::{Code, Diagnostic, Reason};
use kindsmith::model::Version;
use kindsmith_cel::Budget;
use kindsmith_core_schemas::Feature;
use serde_json::Value;

use self::collector::{Collector, Mark};
pub(crate) use self::embedded::kind_fault;
pub(crate) use self::keywords::truncated;
pub(crate) use self::passes::{
    embedded_faults, keyword_faults, metadata_faults, rule_faults, unknown_fields,
};
pub(crate) use self::rules::Ratcheting;
pub(crate) use self::scale::{replicas_of, with_replicas};
use self::visit::Visit;
use crate::cause;
use crate::schema::Schema;

/// Where objects of one version of a kind are sent.
pub(crate) struct Endpoint<'a> {
    pub(crate) version: &'a Version,
    pub(crate) schema: &'a Schema,
    /// The schema that objects are stored under, if it is another and no webhook converts.
    pub(crate) storage: Option<&'a Schema>,
    pub(crate) namespaced: bool,
}

/// What a request writes to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Object,
    Status,
}

/// Where an old object comes from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    /// It was applied before, and lost its status then.
    Manifest,
    Cluster,
}

impl Origin {
    pub(crate) fn of(old: &Value) -> Self {
        let metadata = &old["metadata"];
        if metadata["uid"].is_null() && metadata["resourceVersion"].is_null() {
            Self::Manifest
        } else {
            Self::Cluster
        }
    }
}

impl Endpoint<'_> {
    /// Judges a create, or an update of the [stored](Self::store) `old`.
    ///
    /// Afterwards `object` is what the server would answer with: pruned, and with its defaults.
    pub(crate) fn admit(&self, object: &mut Value, old: Option<&Value>) -> Vec<Diagnostic> {
        let mut collector = Collector::new();
        // Decoding reports a name that is no string and removes it. It is not also missing.
        let had_invalid_name =
            !matches!(object["metadata"]["name"], Value::Null | Value::String(_));
        self.decode(object, &mut collector);
        self.keep_status(object, old);

        let start = collector.mark();
        let release = self.schema.release;
        match old {
            Some(old) => metadata::check_update(
                &object["metadata"],
                &old["metadata"],
                release,
                &mut collector,
            ),
            None => metadata::check_create(&object["metadata"], release, &mut collector),
        }
        if !had_invalid_name {
            metadata::require_name(&object["metadata"], &mut collector);
        }
        if let Some(paths) = self.version.scale() {
            scale::check_spec(paths, object, &mut collector);
            scale::check_status(paths, object, &mut collector);
        }
        let ratcheting = Ratcheting::with(Feature::Ratcheting, release);
        let visit = Visit::root(self.schema, object, old);
        validate(visit, ratcheting, start, &mut collector);
        if old.is_none() {
            metadata::clear_deletion_fields(object);
        }
        self.read_back(object);
        collector.finish()
    }

    /// Prunes, fills in defaults and prepares the metadata, as the server does with a request.
    fn decode(&self, object: &mut Value, collector: &mut Collector) {
        prune::prune(self.schema, object, collector);
        defaults::fill(self.schema, object);
        if let Some(Value::Object(entries)) = object.get_mut("metadata") {
            if !self.namespaced {
                entries.remove("namespace");
            }
            metadata::prepare(entries);
        }
    }

    /// Turns an old object into what the server would read from storage under today's schema.
    pub(crate) fn store(&self, old: &mut Value, origin: Origin) {
        self.decode(old, &mut Collector::counting());
        if origin == Origin::Manifest {
            self.keep_status(old, None);
            metadata::clear_deletion_fields(old);
        }
        self.read_back(old);
    }

    /// With the status subresource, a write to the object itself cannot change `status`.
    fn keep_status(&self, object: &mut Value, old: Option<&Value>) {
        if self.version.has_status_subresource()
            && let Some(entries) = object.as_object_mut()
        {
            match old.and_then(|old| old.get("status")) {
                Some(status) => entries.insert("status".into(), status.clone()),
                None => entries.remove("status"),
            };
        }
    }

    /// Changes `object` as storing it and reading it back does: pruned, and defaulted again.
    fn read_back(&self, object: &mut Value) {
        if let Some(storage) = self.storage {
            prune::prune(storage, object, &mut Collector::counting());
            defaults::fill(storage, object);
            prune::prune(self.schema, object, &mut Collector::counting());
        } else if self.version.has_status_subresource()
            && object.get("status").is_none()
            && let Some(status) = self.schema.property("status")
            && let (Some(default), Some(entries)) = (&status.default, object.as_object_mut())
        {
            defaults::fill(status, entries.entry("status").or_insert(default.clone()));
        }
    }
}

/// Prunes, defaults and judges a value that is no resource, and that may replace an `old` one.
pub(crate) fn admit_value(
    schema: &Schema,
    value: &mut Value,
    mut old: Option<Value>,
    ratcheting: Ratcheting,
) -> Vec<Diagnostic> {
    if let Some(old) = &mut old {
        prune::prune(schema, old, &mut Collector::counting());
        defaults::fill(schema, old);
    }
    let mut collector = Collector::new();
    prune::prune(schema, value, &mut collector);
    defaults::fill(schema, value);
    validate(
        Visit::root(schema, value, old.as_ref()),
        ratcheting,
        collector.mark(),
        &mut collector,
    );
    collector.finish()
}

/// Checks all that the schema asks for. Errors since `start` may keep the rules from running.
fn validate(visit: Visit<'_>, ratcheting: Ratcheting, start: Mark, collector: &mut Collector) {
    keywords::check(ratcheting.for_keywords(visit), collector);
    embedded::check(visit.without_old(), collector);
    check_lists_and_rules(visit, ratcheting, start, collector);
}

/// The checks that see the whole object, even in a write to its status.
fn check_lists_and_rules(
    visit: Visit<'_>,
    ratcheting: Ratcheting,
    start: Mark,
    collector: &mut Collector,
) {
    if !old_has_duplicates(visit) {
        lists::check(visit.without_old(), collector);
    }
    if !visit.schema.contains.rules {
        return;
    }
    let blocker = collector
        .errors_since(start)
        .find(|error| blocks_rules(error));
    if let Some(path) = blocker.map(|error| error.path.clone()) {
        let detail = "some validation rules were not checked because the object was invalid; \
                      correct the existing errors to complete validation";
        collector.error(|| {
            cause::invalid(cause::shown(&Value::Null, visit.schema.release), detail)
                .with_code(Code::RulesNotChecked)
                .at(path)
                .field("")
        });
    } else {
        rules::check(visit, ratcheting, &mut Budget::default(), collector);
    }
}

/// One duplicate item anywhere in the old object turns the check off for the whole new one.
fn old_has_duplicates(visit: Visit<'_>) -> bool {
    let Some(old) = visit.old else {
        return false;
    };
    let mut collector = Collector::counting();
    let start = collector.mark();
    lists::check(Visit::root(visit.schema, old, None), &mut collector);
    collector.failed_since(start)
}

/// Rules rely on types and sizes, so they do not run where those are wrong.
fn blocks_rules(error: &Diagnostic) -> bool {
    matches!(
        error.reason,
        Reason::FieldValueTypeInvalid
            | Reason::FieldValueRequired
            | Reason::FieldValueNotSupported
            | Reason::FieldValueTooLong
            | Reason::FieldValueTooMany
    )
}
