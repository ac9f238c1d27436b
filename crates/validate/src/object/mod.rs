//! What the API server does with a custom resource, pass by pass.

mod defaults;
mod embedded;
mod findings;
mod keywords;
mod lists;
mod metadata;
mod parts;
mod place;
mod prune;
mod rules;
mod scale;
mod visit;

use kindsmith::diagnostic::{Code, Diagnostic, Reason};
use kindsmith::model::Version;
use kindsmith_cel::Budget;
use serde_json::Value;

use self::findings::{Findings, Mark};
pub(crate) use self::parts::{
    embedded_faults, keyword_faults, metadata_faults, rule_faults, unknown_fields,
};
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

impl Endpoint<'_> {
    /// Judges a create, or an update of the [stored](Self::store) `old`, and leaves the server's answer in `object`.
    pub(crate) fn admit(&self, object: &mut Value, old: Option<&Value>) -> Vec<Diagnostic> {
        let mut findings = Findings::new();
        let has_unreadable_name = has_unreadable_name(object);
        self.decode(object, &mut findings);
        self.keep_status(object, old);

        let start = findings.mark();
        match old {
            Some(old) => {
                metadata::check_update(&object["metadata"], &old["metadata"], &mut findings)
            }
            None => metadata::check_create(&object["metadata"], &mut findings),
        }
        if !has_unreadable_name {
            metadata::require_name(&object["metadata"], &mut findings);
        }
        if let Some(paths) = self.version.scale() {
            scale::check(paths, object, &mut findings);
        }
        validate(Visit::root(self.schema, object, old), start, &mut findings);
        if old.is_none() {
            metadata::forget_deletion(object);
        }
        self.read_back(object);
        findings.finish()
    }

    fn decode(&self, object: &mut Value, findings: &mut Findings) {
        prune::prune(self.schema, object, findings);
        defaults::fill(self.schema, object);
        if let Some(Value::Object(entries)) = object.get_mut("metadata") {
            metadata::prepare(entries, self.namespaced);
        }
    }

    /// Turns an old object into what the server would read from storage under today's schema.
    pub(crate) fn store(&self, old: &mut Value) {
        self.decode(old, &mut Findings::counting());
        // A manifest lost its status when it was created. What was read from a cluster has a real one.
        if ["uid", "resourceVersion"]
            .iter()
            .all(|name| old["metadata"][name].is_null())
        {
            self.keep_status(old, None);
            metadata::forget_deletion(old);
        }
        self.read_back(old);
    }

    /// With the status subresource, a write to the object itself cannot change `status`.
    fn keep_status(&self, object: &mut Value, old: Option<&Value>) {
        if let Some(entries) = object
            .as_object_mut()
            .filter(|_| self.version.has_status_subresource())
        {
            match old.and_then(|old| old.get("status")) {
                Some(status) => entries.insert("status".into(), status.clone()),
                None => entries.remove("status"),
            };
        }
    }

    /// Storing prunes, and reading fills in defaults again.
    fn read_back(&self, object: &mut Value) {
        if let Some(storage) = self.storage {
            prune::prune(storage, object, &mut Findings::counting());
            defaults::fill(storage, object);
            prune::prune(self.schema, object, &mut Findings::counting());
        } else if self.version.has_status_subresource()
            && object.get("status").is_none()
            && let Some(status) = self.schema.property("status")
            && let (Some(default), Some(entries)) = (&status.default, object.as_object_mut())
        {
            defaults::fill(status, entries.entry("status").or_insert(default.clone()));
        }
    }
}

/// Such a name is reported when it is decoded, and must not be missed as well.
fn has_unreadable_name(object: &Value) -> bool {
    !matches!(object["metadata"]["name"], Value::Null | Value::String(_))
}

/// Prunes, defaults and judges a value that is no resource.
pub(crate) fn admit_value(schema: &Schema, value: &mut Value) -> Vec<Diagnostic> {
    let mut findings = Findings::new();
    prune::prune(schema, value, &mut findings);
    defaults::fill(schema, value);
    validate(
        Visit::root(schema, value, None),
        findings.mark(),
        &mut findings,
    );
    findings.finish()
}

/// Everything that the schema asks for. Errors found since `start` may keep the rules from running.
fn validate(visit: Visit<'_>, start: Mark, findings: &mut Findings) {
    let alone = Visit { old: None, ..visit };
    keywords::check(visit, findings);
    embedded::check(alone, findings);
    if !visit.old.is_some_and(|old| {
        has_repeats(Visit {
            value: old,
            ..alone
        })
    }) {
        lists::check(alone, findings);
    }
    if !visit.schema.holds.rules {
        return;
    }
    let blocker = findings
        .errors_since(start)
        .find(|error| blocks_rules(error));
    if let Some(path) = blocker.map(|error| error.path.clone()) {
        let detail = "some validation rules were not checked because the object was invalid; correct the existing errors to complete validation";
        findings.error(|| {
            cause::invalid(Value::Null, detail)
                .with_code(Code::RulesNotChecked)
                .at(path)
                .field("")
        });
    } else {
        rules::check(visit, &mut Budget::default(), findings);
    }
}

/// One repeat anywhere in the old object turns the check off for the whole new one.
fn has_repeats(visit: Visit<'_>) -> bool {
    let mut findings = Findings::counting();
    let start = findings.mark();
    lists::check(visit, &mut findings);
    findings.failed_since(start)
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
