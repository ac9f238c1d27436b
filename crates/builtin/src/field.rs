//! A place in a decoded object: what the rules read, and where they report.

use std::cell::RefCell;
use std::fmt::Display;

use bumpalo::Bump;
use kindsmith::diagnostic::{Code, Diagnostic, Reason, did_you_mean};
use kindsmith_core_schemas::{Feature, Release};
use kindsmith_validate::internal::cause::{self, Printed};
use kindsmith_validate::internal::{Collector, Trail};
use serde_json::Value;

/// One run of the rules over one object.
pub(crate) struct Run<'a> {
    release: Release,
    /// The object that an update replaces.
    old: Option<&'a Value>,
    collector: RefCell<Collector>,
    trails: Bump,
}

impl<'a> Run<'a> {
    pub(crate) fn new(release: Release, old: Option<&'a Value>) -> Self {
        Self {
            release,
            old,
            collector: Collector::new().into(),
            trails: Bump::new(),
        }
    }

    pub(crate) fn root(&'a self, object: &'a Value) -> Field<'a> {
        Field {
            value: object,
            path: &Trail::Root,
            spelling: &Trail::Root,
            warning: None,
            run: self,
        }
    }

    pub(crate) fn finish(self) -> Vec<Diagnostic> {
        self.collector.into_inner().finish()
    }
}

/// A field, entry or item. It may be absent, and then reads as Go's zero value.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub(crate) value: &'a Value,
    path: &'a Trail<'a>,
    /// How the server names the place, which is not always its path.
    spelling: &'a Trail<'a>,
    /// Set where faults are no errors, but warnings with this code.
    warning: Option<Code>,
    run: &'a Run<'a>,
}

/// Moving about.
impl<'a> Field<'a> {
    /// The field `name`. Dots lead further down.
    pub(crate) fn get(self, name: &'a str) -> Self {
        name.split('.').fold(self, |parent, name| {
            parent.step(&parent.value[name], |trail| trail.field(name))
        })
    }

    /// The entry `key` of a map.
    pub(crate) fn entry(self, key: &'a str) -> Self {
        self.step(&self.value[key], |trail| Trail::Entry(trail, key))
    }

    pub(crate) fn item(self, index: usize) -> Self {
        self.step(&self.value[index], |trail| trail.item(index))
    }

    pub(crate) fn items(self) -> impl Iterator<Item = Self> + Clone {
        let count = self.value.as_array().map_or(0, Vec::len);
        (0..count).map(move |index| self.item(index))
    }

    pub(crate) fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let keys = self
            .value
            .as_object()
            .into_iter()
            .flat_map(|map| map.keys());
        keys.map(move |key| (key.as_str(), self.entry(key)))
    }

    /// Those of the fields `names` that are set, in that order.
    pub(crate) fn those_set(self, names: &'a [&'a str]) -> impl Iterator<Item = (&'a str, Self)> {
        let set = names.iter().filter(move |name| !self.value[name].is_null());
        set.map(move |&name| (name, self.get(name)))
    }

    /// The whole object that an update replaces.
    pub(crate) fn old_object(self) -> Option<Self> {
        Some(self.run.root(self.run.old?))
    }

    /// This place, under the name that the server gives `other`.
    pub(crate) fn spelled_as(self, other: Self) -> Self {
        Self {
            spelling: other.spelling,
            ..self
        }
    }

    /// This place, where faults at and below it are only warnings with `code`.
    pub(crate) fn warning_only(self, code: Code) -> Self {
        Self {
            warning: Some(code),
            ..self
        }
    }

    fn step(self, value: &'a Value, extend: impl Fn(&'a Trail<'a>) -> Trail<'a>) -> Self {
        Self {
            value,
            path: self.run.trails.alloc(extend(self.path)),
            spelling: self.run.trails.alloc(extend(self.spelling)),
            ..self
        }
    }
}

/// Reading.
impl<'a> Field<'a> {
    pub(crate) fn release(self) -> Release {
        self.run.release
    }

    /// Whether the release that judges has `feature`.
    pub(crate) fn since(self, feature: Feature) -> bool {
        self.run.release.has(feature)
    }

    pub(crate) fn is_set(self) -> bool {
        !self.value.is_null()
    }

    pub(crate) fn if_set(self) -> Option<Self> {
        self.is_set().then_some(self)
    }

    /// Whether a list of structs could be read. If not, its items cannot be looked up.
    pub(crate) fn has_readable_items(self) -> bool {
        match self.value {
            Value::Array(items) => items.iter().all(Value::is_object),
            other => other.is_null(),
        }
    }

    pub(crate) fn len(self) -> usize {
        match self.value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.len(),
            Value::Object(entries) => entries.len(),
            Value::Null | Value::Bool(_) | Value::Number(_) => 0,
        }
    }

    /// Whether a string, list or map is absent or has nothing in it.
    pub(crate) fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub(crate) fn if_filled(self) -> Option<Self> {
        (!self.is_empty()).then_some(self)
    }

    pub(crate) fn text(self) -> &'a str {
        self.value.as_str().unwrap_or_default()
    }

    /// The text, or the `default` that the server puts in place of an empty one.
    pub(crate) fn text_or(self, default: &'a str) -> &'a str {
        self.if_filled().map_or(default, Self::text)
    }

    pub(crate) fn integer(self) -> Option<i64> {
        self.value.as_i64()
    }

    /// The integer, for a field in which Go cannot tell 0 from none.
    pub(crate) fn count(self) -> i64 {
        self.integer().unwrap_or(0)
    }

    pub(crate) fn is_true(self) -> bool {
        *self.value == true
    }
}

/// Reporting.
impl Field<'_> {
    /// Reports `found`, whose own path and field go on from here.
    pub(crate) fn report(self, mut found: Diagnostic) {
        let path = self.path.path();
        found.path = Iterator::chain(path.steps().iter(), found.path.steps())
            .cloned()
            .collect();
        found.field.insert_str(0, &self.spelling.to_string());
        if let Some(code) = self.warning {
            found.set_code(code);
        }

        let mut collector = self.run.collector.borrow_mut();
        if found.is_error() {
            collector.error(|| found);
        } else {
            collector.warning(|| found);
        }
    }

    /// Runs `check`, and tells whether it found no error.
    pub(crate) fn passes(self, check: impl FnOnce(Self)) -> bool {
        let start = self.run.collector.borrow().mark();
        check(self);
        !self.run.collector.borrow().failed_since(start)
    }

    pub(crate) fn missing(self, detail: impl Display) {
        self.report(cause::required(detail));
    }

    pub(crate) fn forbidden(self, detail: impl Display) {
        self.report(cause::forbidden(detail));
    }

    pub(crate) fn invalid(self, detail: impl Display) {
        self.invalid_as(self, detail);
    }

    /// The error for an invalid value, where the server shows another than this one.
    pub(crate) fn invalid_as(self, shown: impl Printed, detail: impl Display) {
        self.report(cause::invalid(shown, detail));
    }

    pub(crate) fn duplicate(self, shown: impl Printed) {
        self.report(cause::duplicate(shown));
    }

    pub(crate) fn unsupported(self, supported: &[&str]) {
        let hint = did_you_mean(self.text(), supported.iter().copied());
        self.report(cause::not_supported(self, supported).hint(hint));
    }

    /// The error for a name that is none of the `known` ones.
    pub(crate) fn not_found<'k>(self, known: impl IntoIterator<Item = &'k str>) {
        let message = format!("Not found: {}", self.printed());
        let hint = did_you_mean(self.text(), known);
        self.report(Diagnostic::error(Reason::FieldValueNotFound, message).hint(hint));
    }
}
