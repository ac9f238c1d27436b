//! Collects what the checks find, in bounded memory.

use std::collections::HashSet;

use kindsmith::diagnostic::{Code, Diagnostic, Reason};

/// Roughly how much text one document's findings may hold. Further ones are only counted.
const ROOM: usize = 4 << 20;
/// What a finding takes besides its text.
const OVERHEAD: usize = 256;
/// How many findings get a hint that takes a search.
const ADVISED: usize = 256;

pub(super) struct Findings {
    recorded: Vec<Diagnostic>,
    room: usize,
    /// Recorded or not.
    errors: usize,
}

/// A moment in a run, to ask what was found since.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    recorded: usize,
    errors: usize,
}

impl Findings {
    pub(super) fn new() -> Self {
        Self {
            room: ROOM,
            ..Self::counting()
        }
    }

    /// Findings that build no message: for trying a value against a branch.
    pub(super) fn counting() -> Self {
        Self {
            recorded: Vec::new(),
            room: 0,
            errors: 0,
        }
    }

    pub(super) fn is_recording(&self) -> bool {
        self.room > 0
    }

    pub(super) fn error(&mut self, build: impl FnOnce() -> Diagnostic) {
        self.errors += 1;
        self.record(build);
    }

    /// An error with a hint that is dear to find, which a flood of errors goes without.
    pub(super) fn advised_error(
        &mut self,
        build: impl FnOnce() -> Diagnostic,
        advise: impl FnOnce() -> Option<String>,
    ) {
        let is_advised = self.recorded.len() < ADVISED;
        self.error(|| build().hint(is_advised.then(advise).flatten()));
    }

    pub(super) fn warning(&mut self, build: impl FnOnce() -> Diagnostic) {
        self.record(build);
    }

    #[cold]
    fn record(&mut self, build: impl FnOnce() -> Diagnostic) {
        if self.is_recording() {
            let found = build();
            let size = OVERHEAD + found.field.len() + found.message.len();
            self.room = self.room.saturating_sub(size);
            self.recorded.push(found);
        }
    }

    pub(super) fn mark(&self) -> Mark {
        Mark {
            recorded: self.recorded.len(),
            errors: self.errors,
        }
    }

    pub(super) fn failed_since(&self, mark: Mark) -> bool {
        self.errors > mark.errors
    }

    pub(super) fn errors_since(&self, mark: Mark) -> impl Iterator<Item = &Diagnostic> {
        self.recorded[mark.recorded..]
            .iter()
            .filter(|found| found.is_error())
    }

    /// Ratcheting: what an update leaves unchanged may stay wrong, which earns a warning.
    pub(super) fn forgive_since(&mut self, mark: Mark) {
        self.errors = mark.errors;
        for found in &mut self.recorded[mark.recorded..] {
            found.set_code(Code::Ratcheted);
            found.hint = Some("the server lets this pass only while the value is unchanged".into());
        }
    }

    /// Keeps the first of each set of identical findings.
    pub(super) fn merge_since(&mut self, mark: Mark) {
        if self.recorded.len() < mark.recorded + 2 {
            return;
        }
        let mut seen = HashSet::new();
        for found in self.recorded.split_off(mark.recorded) {
            if seen.insert((
                found.severity as u8,
                found.field.clone(),
                found.message.clone(),
            )) {
                self.recorded.push(found);
            } else {
                self.errors -= usize::from(found.is_error());
            }
        }
    }

    /// The findings in the order of their paths, with those about the whole object last.
    pub(super) fn finish(self) -> Vec<Diagnostic> {
        let mut all = self.recorded;
        all.sort_by(|a, b| {
            let is_whole = |found: &Diagnostic| found.path.steps().is_empty();
            (is_whole(a), &a.path).cmp(&(is_whole(b), &b.path))
        });
        let omitted = self.errors - all.iter().filter(|found| found.is_error()).count();
        if omitted > 0 {
            let message = format!("{omitted} more errors are not shown");
            all.push(Diagnostic::error(Reason::FieldValueInvalid, message));
        }
        all
    }
}
