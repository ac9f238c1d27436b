//! Records what each comparison finds as a [`Change`].

use kindsmith::diagnostic::{Path, Step};
use serde::Serialize;

use super::change::{Audience, Change, Grade, Witness, hits, transition};

/// The changes of one kind, and the place in it that is being compared.
pub(super) struct Log<'a> {
    pub(super) changes: &'a mut Vec<Change>,
    pub(super) kind: &'a str,
    pub(super) version: &'a str,
    pub(super) field: String,
    pub(super) path: Path,
}

impl Log<'_> {
    /// The log for what is at `steps` of the definition, and at `suffix` of the field.
    pub(super) fn below<S: Into<Step>>(
        &mut self,
        steps: impl IntoIterator<Item = S>,
        suffix: &str,
    ) -> Log<'_> {
        let path = self
            .path
            .steps()
            .iter()
            .cloned()
            .chain(steps.into_iter().map(Into::into))
            .collect();
        let field = format!("{}{suffix}", self.field)
            .trim_start_matches('.')
            .to_owned();
        Log {
            changes: self.changes,
            kind: self.kind,
            version: self.version,
            field,
            path,
        }
    }

    /// Records a change to `keyword`.
    pub(super) fn add(&mut self, keyword: &str, signature: String, finding: Finding) {
        let Finding {
            grade,
            affects,
            message,
            witness,
        } = finding;
        self.changes.push(Change {
            kind: self.kind.to_owned(),
            version: self.version.to_owned(),
            field: self.field.clone(),
            signature,
            message,
            grade,
            affects,
            witness,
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
        judge: impl FnOnce() -> Finding,
    ) {
        if old != new {
            self.add(keyword, transition(keyword, old, new), judge());
        }
    }
}

/// What a change means.
pub(super) struct Finding {
    grade: Grade,
    affects: &'static [Audience],
    message: String,
    witness: Option<Witness>,
}

impl Finding {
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
        }
    }

    /// It turns out to hit nobody, for the reason `why`.
    pub(super) fn harmless(self, why: &str) -> Self {
        safe(format!("{}; {why}", self.message))
    }

    /// A witness settles any doubt.
    pub(super) fn shown_by(self, witness: Option<Witness>) -> Self {
        Self {
            grade: if witness.is_some() {
                Grade::Breaking
            } else {
                self.grade
            },
            witness,
            ..self
        }
    }
}

pub(super) fn safe(message: impl Into<String>) -> Finding {
    Finding::new(Grade::Safe, hits::NOBODY, message)
}

/// More is accepted than before, which readers may then meet.
pub(super) fn widened(message: impl Into<String>) -> Finding {
    Finding::new(Grade::Safe, hits::CLIENTS, message)
}

pub(super) fn review(affects: &'static [Audience], message: impl Into<String>) -> Finding {
    Finding::new(Grade::NeedsReview, affects, message)
}

pub(super) fn breaking(affects: &'static [Audience], message: impl Into<String>) -> Finding {
    Finding::new(Grade::Breaking, affects, message)
}
