//! The closing count, and the exit status that follows from it.

use std::fmt;
use std::ops::AddAssign;

use kindsmith::diagnostic::{Reason, Severity};
use serde::Serialize;

use crate::{Error, Exit, Outcome};

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct Tally {
    valid: usize,
    invalid: usize,
    skipped: usize,
    warnings: usize,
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
        } else if outcome.is_skipped {
            tally.skipped = 1;
        } else {
            tally.valid = 1;
        }
        tally
    }

    pub(super) fn exit(&self, denies_warnings: bool) -> Result<Exit, Error> {
        match self {
            Self {
                unreadable: 1.., ..
            } => Ok(Exit::CouldNotRun),
            Self { invalid: 1.., .. } => Ok(Exit::Findings),
            Self {
                valid: 0,
                skipped: 0,
                ..
            } => Err(Error::new(
                "nothing to check: found no document (a directory yields its .yaml, .yml and .json files)",
            )),
            Self { valid: 0, .. } => {
                Err(Error::new("nothing to check: every document was skipped"))
            }
            Self { warnings: 1.., .. } if denies_warnings => Ok(Exit::Findings),
            _ => Ok(Exit::Fine),
        }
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
        let others = [
            (self.warnings, "warning"),
            (self.unreadable, "unreadable path"),
        ];
        others
            .into_iter()
            .try_for_each(|(count, noun)| match count {
                0 => Ok(()),
                _ => write!(f, "; {}", crate::counted(count, noun)),
            })
    }
}
