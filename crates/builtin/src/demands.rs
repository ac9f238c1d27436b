//! The demands that many rules make of one value.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use kindsmith_validate::internal::{annotation_faults, cause, label_faults};

use crate::field::Field;
use crate::syntax::{self, Syntax};

pub(crate) const PROTOCOLS: [&str; 3] = ["SCTP", "TCP", "UDP"];

impl<'a> Field<'a> {
    /// Reports an empty string, list or map, and gives back any other.
    pub(crate) fn required(self) -> Option<Self> {
        self.required_because("")
    }

    pub(crate) fn required_because(self, detail: &str) -> Option<Self> {
        if self.is_empty() {
            self.missing(detail);
        }
        self.if_filled()
    }

    pub(crate) fn must_be(self, syntax: impl Syntax) {
        for fault in syntax.faults(self.text(), self.release()) {
            self.invalid(fault);
        }
    }

    /// Like [`must_be`](Self::must_be), but an empty text is a missing one.
    pub(crate) fn required_to_be(self, syntax: impl Syntax) {
        if let Some(filled) = self.required() {
            filled.must_be(syntax);
        }
    }

    /// Like [`must_be`](Self::must_be), but the text may be empty.
    pub(crate) fn empty_or(self, syntax: impl Syntax) {
        if !self.is_empty() {
            self.must_be(syntax);
        }
    }

    /// Like [`must_be`](Self::must_be), but the field may be absent.
    pub(crate) fn unset_or(self, syntax: impl Syntax) {
        if self.is_set() {
            self.must_be(syntax);
        }
    }

    pub(crate) fn one_of(self, supported: &[&str]) {
        if !supported.contains(&self.text()) {
            self.unsupported(supported);
        }
    }

    pub(crate) fn empty_or_one_of(self, supported: &[&str]) {
        if !self.is_empty() {
            self.one_of(supported);
        }
    }

    pub(crate) fn unset_or_one_of(self, supported: &[&str]) {
        if self.is_set() {
            self.one_of(supported);
        }
    }

    /// Reports a text that is in `seen`, and adds it.
    pub(crate) fn unique_among(self, seen: &mut HashSet<&'a str>) {
        if !self.is_empty() && !seen.insert(self.text()) {
            self.duplicate(self);
        }
    }

    pub(crate) fn forbidden_if_set(self, detail: &str) {
        if self.is_set() {
            self.forbidden(detail);
        }
    }

    /// An integer that is set must be in `range`.
    pub(crate) fn within(self, range: RangeInclusive<i64>, detail: &str) {
        if self.integer().is_some_and(|value| !range.contains(&value)) {
            self.invalid(detail);
        }
    }

    /// Like [`within`](Self::within), but an absent integer is 0.
    pub(crate) fn required_within(self, range: RangeInclusive<i64>, detail: &str) {
        if !range.contains(&self.count()) {
            self.invalid_as(self.count(), detail);
        }
    }

    pub(crate) fn between(self, low: i64, high: i64) {
        if self.is_set() {
            let detail = format!("must be between {low} and {high}, inclusive");
            self.within(low..=high, &detail);
        }
    }

    /// None of the integer fields `names` may be negative.
    pub(crate) fn not_negative(self, names: &[&'a str]) {
        for name in names {
            let field = self.get(name);
            field.within(0..=i64::MAX, "must be greater than or equal to 0");
        }
    }

    /// A port's number or, where the type allows a string, its name.
    pub(crate) fn port(self) {
        if self.value.is_string() {
            self.must_be(syntax::port_name);
        } else {
            self.required_within(1..=65535, "must be between 1 and 65535, inclusive");
        }
    }

    /// Like [`port`](Self::port), but 0 and the empty name stand for none.
    pub(crate) fn optional_port(self) {
        if self.count() != 0 || !self.is_empty() {
            self.port();
        }
    }

    pub(crate) fn labels(self) {
        let faults = label_faults(self.value, self.release());
        faults.into_iter().for_each(|fault| self.report(fault));
    }

    pub(crate) fn annotations(self) {
        let faults = annotation_faults(self.value, self.release());
        faults.into_iter().for_each(|fault| self.report(fault));
    }

    /// Reports a change, with advice, since the message leaves people at a loss.
    pub(crate) fn changed(self, shown: impl cause::Printed) {
        let hint = "delete the object and create it again, or give it a new name";
        self.report(cause::invalid(shown, "field is immutable").hint(hint.to_owned()));
    }
}
