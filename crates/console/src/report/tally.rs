//! The closing count, and the exit status that follows from it.

use std::fmt;
use std::ops::AddAssign;

use kindsmith::diagnostic::{Reason, Severity};
use serde::Serialize;

use crate::outcome::Role;
use crate::{Error, Exit, Outcome, counted};

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct Tally {
    valid: usize,
    invalid: usize,
    skipped: usize,
    pub(super) warnings: usize,
    pub(super) unreadable: usize,
}

impl Tally {
    pub(super) fn of(outcome: &Outcome) -> Self {
        let diagnostics = || outcome.diagnostics.iter();
        let warnings = diagnostics()
            .filter(|found| found.severity == Severity::Warning)
            .count();
        let mut tally = Self {
            warnings,
            ..Self::default()
        };
        if diagnostics().any(|found| found.reason == Reason::Unreadable) {
            tally.unreadable = 1;
        } else if !outcome.is_valid() {
            tally.invalid = 1;
        } else if outcome.role == Role::Skipped {
            tally.skipped = 1;
        } else if outcome.role == Role::Checked {
            tally.valid = 1;
        }
        tally
    }

    /// The exit status, where warnings do not count.
    pub(super) fn exit(&self) -> Result<Exit, Error> {
        if self.unreadable > 0 {
            return Ok(Exit::CouldNotRun);
        }
        if self.invalid > 0 {
            return Ok(Exit::Findings);
        }
        if self.valid > 0 {
            return Ok(Exit::Fine);
        }

        let why = if self.skipped > 0 {
            "every document was skipped"
        } else {
            "found no document (a directory yields its .yaml, .yml and .json files)"
        };
        Err(Error::new(format!("nothing to check: {why}")))
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.valid += other.valid;
        self.invalid += other.invalid;
        self.skipped += other.skipped;
        self.warnings += other.warnings;
        self.unreadable += other.unreadable;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} valid, {} invalid, {} skipped",
            self.valid, self.invalid, self.skipped
        )?;
        if self.warnings > 0 {
            write!(f, "; {}", counted(self.warnings, "warning"))?;
        }
        if self.unreadable > 0 {
            write!(f, "; {}", counted(self.unreadable, "unreadable path"))?;
        }
        Ok(())
    }
}
