//! Collects what the checks find, in bounded memory.

use std::collections::HashSet;

use kindsmith::diagnostic::{Code, Diagnostic, Reason};

/// Roughly how much text one document's findings may hold. Further ones are only counted.
const MAX_TEXT_BYTES: usize = 4 << 20;
/// What a finding takes besides its text.
const OVERHEAD_BYTES: usize = 256;
/// How many findings get a hint that takes a search.
const MAX_SEARCHED_HINTS: usize = 256;

pub struct Collector {
    recorded: Vec<Diagnostic>,
    /// How many more bytes of findings may be recorded.
    room: usize,
    /// How many errors were found, recorded or not.
    errors: usize,
}

/// A moment in a run, to ask what was found since.
#[derive(Clone, Copy)]
pub struct Mark {
    recorded: usize,
    errors: usize,
}

impl Default for Collector {
    fn default() -> Self {
        Self::new()
    }
}

impl Collector {
    pub fn new() -> Self {
        Self {
            room: MAX_TEXT_BYTES,
            ..Self::counting()
        }
    }

    /// A collector that only counts errors, and builds no message.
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

    pub fn error(&mut self, build: impl FnOnce() -> Diagnostic) {
        self.errors += 1;
        self.record(build);
    }

    /// An error whose hint takes a search. After very many findings the hint is left out.
    pub fn error_with_hint(
        &mut self,
        build: impl FnOnce() -> Diagnostic,
        find_hint: impl FnOnce() -> Option<String>,
    ) {
        if self.recorded.len() < MAX_SEARCHED_HINTS {
            self.error(|| build().hint(find_hint()));
        } else {
            self.error(build);
        }
    }

    pub fn warning(&mut self, build: impl FnOnce() -> Diagnostic) {
        self.record(build);
    }

    #[cold]
    fn record(&mut self, build: impl FnOnce() -> Diagnostic) {
        if self.is_recording() {
            let found = build();
            let size = OVERHEAD_BYTES + found.field.len() + found.message.len();
            self.room = self.room.saturating_sub(size);
            self.recorded.push(found);
        }
    }

    pub fn mark(&self) -> Mark {
        Mark {
            recorded: self.recorded.len(),
            errors: self.errors,
        }
    }

    pub fn failed_since(&self, mark: Mark) -> bool {
        self.errors > mark.errors
    }

    pub(super) fn errors_since(&self, mark: Mark) -> impl Iterator<Item = &Diagnostic> {
        self.recorded[mark.recorded..]
            .iter()
            .filter(|found| found.is_error())
    }

    /// Turns the errors since `mark` into warnings: an update may leave an invalid value as it is.
    pub(super) fn ratchet_since(&mut self, mark: Mark) {
        self.errors = mark.errors;
        for found in &mut self.recorded[mark.recorded..] {
            found.set_code(Code::Ratcheted);
            found.hint = Some("the server lets this pass only while the value is unchanged".into());
        }
    }

    pub(super) fn change_since(&mut self, mark: Mark, change: impl FnMut(&mut Diagnostic)) {
        self.recorded[mark.recorded..].iter_mut().for_each(change);
    }

    /// Keeps the first of each set of identical findings.
    pub(super) fn dedup_since(&mut self, mark: Mark) {
        if self.recorded.len() < mark.recorded + 2 {
            return;
        }
        let mut seen = HashSet::new();
        for found in self.recorded.split_off(mark.recorded) {
            let key = (
                found.severity as u8,
                found.field.clone(),
                found.message.clone(),
            );
            if seen.insert(key) {
                self.recorded.push(found);
            } else if found.is_error() {
                self.errors -= 1;
            }
        }
    }

    /// The findings in the order of their paths, with those about the whole object last.
    pub fn finish(self) -> Vec<Diagnostic> {
        let mut all = self.recorded;
        let is_root = |found: &Diagnostic| found.path.steps().is_empty();
        all.sort_by(|a, b| {
            is_root(a)
                .cmp(&is_root(b))
                .then_with(|| a.path.cmp(&b.path))
        });

        let omitted = self.errors - all.iter().filter(|found| found.is_error()).count();
        if omitted > 0 {
            let message = format!("{omitted} more errors are not shown");
            all.push(Diagnostic::error(Reason::FieldValueInvalid, message));
        }
        all
    }
}
