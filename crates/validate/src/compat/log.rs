//! Records what each comparison finds as a [`Change`].

use kindsmith::diagnostic::{Path, Step};
use kindsmith_core_schemas::Feature;
use serde::Serialize;

use super::change::{Audience, Change, Grade, Witness, affects, transition};
use crate::Kubernetes;

/// The changes of one kind, and the place in it that is being compared.
pub(super) struct ChangeLog<'a> {
    pub(super) changes: &'a mut Vec<Change>,
    pub(super) kind: &'a str,
    pub(super) version: &'a str,
    pub(super) field: String,
    pub(super) path: Path,
    pub(super) kubernetes: Kubernetes,
    /// Whether the new version has the status subresource.
    pub(super) has_status_subresource: bool,
}

/// What refuses a value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Check {
    Keyword,
    Rule,
}

impl ChangeLog<'_> {
    /// The log for what is at `steps` of the definition, and at `suffix` of the field.
    pub(super) fn below<S: Into<Step>>(
        &mut self,
        steps: impl IntoIterator<Item = S>,
        suffix: &str,
    ) -> ChangeLog<'_> {
        let outer = self.path.steps().iter().cloned();
        let path = outer.chain(steps.into_iter().map(Into::into)).collect();
        let field = format!("{}{suffix}", self.field)
            .trim_start_matches('.')
            .to_owned();
        ChangeLog {
            changes: self.changes,
            kind: self.kind,
            version: self.version,
            field,
            path,
            kubernetes: self.kubernetes,
            has_status_subresource: self.has_status_subresource,
        }
    }

    /// What becomes of a stored value that a `check` here now refuses, if a release in use would
    /// not let it stay.
    pub(super) fn advice_without_ratcheting(&self, check: Check) -> Option<String> {
        let oldest = self.kubernetes.oldest();
        let is_in_status = self.field.split(['.', '[']).next() == Some("status");
        // A write to `/status` checks the keywords of the status, and the rules of all the object.
        let stops_status = self.has_status_subresource && (is_in_status || check == Check::Rule);
        let (lack, refused) = if !oldest.has(Feature::Ratcheting) {
            (format!("Kubernetes {oldest} has no ratcheting"), "update")
        } else if !oldest.has(Feature::StatusRatcheting) && stops_status {
            let since = Feature::StatusRatcheting.since();
            let lack = format!("`/status` has no ratcheting before Kubernetes {since}");
            (lack, "write to its status")
        } else {
            return None;
        };
        Some(format!(
            "{lack}: a stored object with such a value refuses every {refused}, \
             so correct those objects first"
        ))
    }

    /// Records a change to `keyword`, or to this whole place if that is empty.
    pub(super) fn add(&mut self, keyword: &str, signature: String, effect: Effect) {
        let Effect {
            grade,
            affects,
            message,
            witness,
            advice,
        } = effect;
        self.changes.push(Change {
            kind: self.kind.to_owned(),
            version: self.version.to_owned(),
            field: self.field.clone(),
            signature,
            message,
            grade,
            affects,
            witness,
            advice,
            acknowledged: None,
            path: if keyword.is_empty() {
                self.path.clone()
            } else {
                self.path.join(keyword)
            },
        });
    }

    /// Records that `keyword` changed, if it did.
    pub(super) fn compare<T: PartialEq + Serialize>(
        &mut self,
        keyword: &str,
        old: T,
        new: T,
        judge: impl FnOnce() -> Effect,
    ) {
        if old != new {
            self.add(keyword, transition(keyword, old, new), judge());
        }
    }
}

/// What a change means.
pub(super) struct Effect {
    grade: Grade,
    affects: &'static [Audience],
    message: String,
    witness: Option<Witness>,
    advice: Option<String>,
}

impl Effect {
    pub(super) fn new(
        grade: Grade,
        affects: &'static [Audience],
        message: impl Into<String>,
    ) -> Self {
        Self {
            grade,
            affects,
            message: message.into(),
            witness: None,
            advice: None,
        }
    }

    /// It turns out to affect nobody, for the reason `why`.
    pub(super) fn harmless(self, why: &str) -> Self {
        safe(format!("{}; {why}", self.message))
    }

    /// Adds what to do about it.
    pub(super) fn advising(self, advice: impl Into<Option<String>>) -> Self {
        let advice = advice.into();
        Self { advice, ..self }
    }

    /// Adds the `witness`, if there is one, which proves that the change is breaking.
    pub(super) fn shown_by(mut self, witness: Option<Witness>) -> Self {
        if witness.is_some() {
            self.grade = Grade::Breaking;
        }
        self.witness = witness;
        self
    }
}

pub(super) fn safe(message: impl Into<String>) -> Effect {
    Effect::new(Grade::Safe, affects::NOBODY, message)
}

/// More is accepted than before, which readers may then meet.
pub(super) fn widened(message: impl Into<String>) -> Effect {
    Effect::new(Grade::Safe, affects::CLIENTS, message)
}

pub(super) fn review(affects: &'static [Audience], message: impl Into<String>) -> Effect {
    Effect::new(Grade::NeedsReview, affects, message)
}

pub(super) fn breaking(affects: &'static [Audience], message: impl Into<String>) -> Effect {
    Effect::new(Grade::Breaking, affects, message)
}

/// A keyword at the place of `log` refuses values that were accepted.
pub(super) fn tightened(log: &ChangeLog, message: impl Into<String>) -> Effect {
    breaking(affects::WRITERS, message).advising(log.advice_without_ratcheting(Check::Keyword))
}
