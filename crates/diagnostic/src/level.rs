//! The levels that users give to codes and groups.

use std::collections::BTreeMap;

use crate::{Code, CodeError, Diagnostic, Group, Severity};

/// How a finding is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Not at all.
    Allow,
    /// As a note.
    Note,
    /// As a warning.
    Warn,
    /// As an error.
    Deny,
}

impl Level {
    /// Its name in settings and in the manual.
    pub fn name(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Note => "note",
            Self::Warn => "warn",
            Self::Deny => "deny",
        }
    }

    /// The severity of a finding at this level, if it is reported.
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Allow => None,
            Self::Note => Some(Severity::Note),
            Self::Warn => Some(Severity::Warning),
            Self::Deny => Some(Severity::Error),
        }
    }
}

/// The levels that one source sets, such as a settings file or a command line.
///
/// A code beats its group. Of two levels for the same name, the stricter one counts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Levels {
    groups: BTreeMap<Group, Level>,
    codes: BTreeMap<Code, Level>,
}

impl Levels {
    /// Gives `level` to the code or group called `name`.
    ///
    /// # Errors
    ///
    /// If there is no such name, or if its findings must stay errors.
    pub fn set(&mut self, name: &str, level: Level) -> Result<(), CodeError> {
        let code = Code::all().find(|code| code.name() == name);
        let named_group = || Group::all().find(|group| group.name() == name);
        let Some(group) = code.map(Code::group).or_else(named_group) else {
            let known = Code::all().map(Code::name);
            let known = known.chain(Group::all().map(Group::name));
            return Err(CodeError::unknown("code or group", name, known));
        };
        if level != Level::Deny && !group.can_be_allowed() {
            return Err(CodeError::not_allowable(name, group));
        }

        let current = match code {
            Some(code) => self.codes.entry(code).or_insert(level),
            None => self.groups.entry(group).or_insert(level),
        };
        *current = level.max(*current);
        Ok(())
    }

    /// These levels, except where `stronger` has one for a code or for its group.
    #[must_use]
    pub fn overridden_by(mut self, stronger: &Self) -> Self {
        for code in Code::all() {
            if let Some(level) = stronger.get(code) {
                self.codes.insert(code, level);
            }
        }
        self
    }

    /// The level that is set for `code` or its group, if any. A group's level never raises a note.
    pub fn get(&self, code: Code) -> Option<Level> {
        if let Some(&level) = self.codes.get(&code) {
            return Some(level);
        }
        let level = *self.groups.get(&code.group())?;
        let raises_a_note = code.default_level() == Level::Note && level > Level::Note;
        (!raises_a_note).then_some(level)
    }

    /// Whether findings with `code` are reported.
    pub fn reports(&self, code: Code) -> bool {
        self.get(code).unwrap_or(code.default_level()) != Level::Allow
    }

    /// Whether findings with any code of `group` are reported.
    #[doc(hidden)]
    pub fn reports_any_of(&self, group: Group) -> bool {
        group.codes().any(|code| self.reports(code))
    }

    /// `diagnostic` at the level that is set for it; `None` if it is allowed.
    pub fn apply(&self, mut diagnostic: Diagnostic) -> Option<Diagnostic> {
        if let Some(level) = self.get(diagnostic.code) {
            diagnostic.severity = level.severity()?;
        }
        self.reports(diagnostic.code).then_some(diagnostic)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn levels(entries: &[(&str, Level)]) -> Levels {
        let mut levels = Levels::default();
        for &(name, level) in entries {
            levels.set(name, level).unwrap();
        }
        levels
    }

    #[test]
    fn denying_a_group_leaves_its_notes_alone() {
        let compat = levels(&[("compat", Level::Deny)]);
        assert_eq!(compat.get(Code::ChangeNeedsReview), Some(Level::Deny));
        assert_eq!(compat.get(Code::SafeChange), None);
    }

    #[test]
    fn a_code_beats_its_group_and_a_stronger_source_beats_both() {
        let file = levels(&[("ratcheted", Level::Allow), ("manifests", Level::Deny)]);
        assert_eq!(file.get(Code::Ratcheted), Some(Level::Allow));
        assert_eq!(file.get(Code::SkippedKind), Some(Level::Deny));
        assert_eq!(file.get(Code::MissingDocs), None);

        let both = file.overridden_by(&levels(&[("manifests", Level::Warn)]));
        assert_eq!(both.get(Code::Ratcheted), Some(Level::Warn));
    }

    #[test]
    fn a_code_that_is_off_by_default_needs_a_level() {
        let skipped = Diagnostic::new(Code::SkippedKind, "skipped");
        assert_eq!(Levels::default().apply(skipped.clone()), None);
        let denied = levels(&[("skipped-kind", Level::Deny)]).apply(skipped);
        assert!(denied.unwrap().is_error());
    }

    #[test]
    fn what_the_server_refuses_stays_an_error() {
        for name in ["server", "unknown-field", "syntax"] {
            assert!(Levels::default().set(name, Level::Warn).is_err());
            assert!(Levels::default().set(name, Level::Deny).is_ok());
        }
    }
}
