//! What the [table](crate::table) says about a code, and how codes are found by name.

use std::fmt;
use std::str::FromStr;

use crate::table::{ROWS, Row};
use crate::{Code, Level, Reason, did_you_mean};

impl Code {
    /// Every code, in the order of the manual.
    pub fn all() -> impl Iterator<Item = Self> {
        ROWS.iter().map(|row| row.code)
    }

    /// Its name in reports and settings, such as `unknown-field`.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// Its level where no setting names it.
    pub fn default_level(self) -> Level {
        self.row().level
    }

    /// The group that it belongs to.
    pub fn group(self) -> Group {
        self.row().group
    }

    /// What it means, in a sentence or two of Markdown.
    pub fn explanation(self) -> &'static str {
        self.row().explanation.trim_start()
    }

    /// Whether users may silence it or lower its level.
    pub fn can_be_allowed(self) -> bool {
        self.group().can_be_allowed()
    }

    /// The code called `name`, for a list of codes to allow.
    ///
    /// # Errors
    ///
    /// If there is no such code, or if it cannot be allowed.
    #[doc(hidden)]
    pub fn to_allow(name: &str) -> Result<Self, CodeError> {
        let code: Self = name.parse()?;
        if !code.can_be_allowed() {
            return Err(CodeError::not_allowable(name, code.group()));
        }
        Ok(code)
    }

    pub(crate) fn usual_reason(self) -> Reason {
        self.row().reason
    }

    /// The most general code of an error with `reason`, which is the first in the table.
    pub(crate) fn of_error(reason: Reason) -> Self {
        let first = Self::all().find(|code| code.usual_reason() == reason);
        first.unwrap_or(Self::InvalidValue)
    }

    /// The code of a warning that gives only its `reason`.
    pub(crate) fn of_warning(reason: Reason) -> Self {
        match reason {
            Reason::Deprecated => Self::DeprecatedField,
            Reason::ChangeNeedsReview => Self::ChangeNeedsReview,
            Reason::StaleAcknowledgement => Self::StaleAcknowledgement,
            Reason::NotCarried => Self::NotCarried,
            _ => Self::OtherWarning,
        }
    }

    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }
}

impl FromStr for Code {
    type Err = CodeError;

    fn from_str(name: &str) -> Result<Self, CodeError> {
        let found = Self::all().find(|code| code.name() == name);
        found.ok_or_else(|| CodeError::unknown("code", name, Self::all().map(Self::name)))
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl serde::Serialize for Code {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// Codes whose level can be set together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Group {
    /// What the API server refuses.
    Server,
    /// Input that cannot be read or used.
    Input,
    /// Mistakes in a definition that the server accepts.
    Schema,
    /// Definitions that are too large for some ways of installing them.
    Size,
    /// Gaps in the documentation of Rust types.
    Docs,
    /// Manifests that the server accepts, or that could not be fully checked.
    Manifests,
    /// Departures from Kubernetes' API conventions.
    Conventions,
    /// Cases, and what they leave untested.
    Tests,
    /// Changes to definitions.
    Compat,
    /// What is lost between two formats.
    Translation,
    /// Warnings of programs that are built on kindsmith.
    Other,
}

impl Group {
    /// Every group, in the order of the manual.
    pub fn all() -> impl Iterator<Item = Self> {
        let mut groups: Vec<_> = Code::all().map(Code::group).collect();
        groups.sort();
        groups.dedup();
        groups.into_iter()
    }

    /// Its name in settings, such as `schema`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Server => "server",
            Self::Input => "input",
            Self::Schema => "schema",
            Self::Size => "size",
            Self::Docs => "docs",
            Self::Manifests => "manifests",
            Self::Conventions => "conventions",
            Self::Tests => "tests",
            Self::Compat => "compat",
            Self::Translation => "translation",
            Self::Other => "other",
        }
    }

    /// What its codes have in common, in a sentence.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Server => "What the API server refuses.",
            Self::Input => "Input that cannot be read or used.",
            Self::Schema => "Mistakes in a definition that the server accepts.",
            Self::Size => "Definitions that are too large for some ways of installing them.",
            Self::Docs => "Gaps in the documentation of Rust types.",
            Self::Manifests => {
                "Manifests that the server accepts, or that could not be fully checked."
            }
            Self::Conventions => "Departures from Kubernetes' API conventions.",
            Self::Tests => "Cases, and what they leave untested.",
            Self::Compat => "Changes to definitions.",
            Self::Translation => "What is lost between two formats.",
            Self::Other => "Warnings of programs that are built on kindsmith.",
        }
    }

    /// Its codes.
    pub fn codes(self) -> impl Iterator<Item = Code> {
        Code::all().filter(move |code| code.group() == self)
    }

    /// Whether users may silence its codes or lower their level.
    pub fn can_be_allowed(self) -> bool {
        !matches!(self, Self::Server | Self::Input)
    }
}

/// A name that is no code or group, or that cannot be given the level that was asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CodeError {
    /// What is wrong.
    pub message: String,
    /// What to write instead.
    pub hint: String,
}

impl CodeError {
    pub(crate) fn unknown<'a>(
        expected: &str,
        name: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Self {
        let see_manual = || "the manual's page on findings lists them all".to_owned();
        Self {
            message: format!("unknown {expected} `{name}`"),
            hint: did_you_mean(name, known).unwrap_or_else(see_manual),
        }
    }

    pub(crate) fn not_allowable(name: &str, group: Group) -> Self {
        let why = match group {
            Group::Server => "the API server would refuse it",
            _ => "such input cannot be checked",
        };
        Self {
            message: format!("`{name}` cannot be allowed or made a warning: {why}"),
            hint: "remove this, and fix what is reported".to_owned(),
        }
    }
}

impl fmt::Display for CodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.message, self.hint)
    }
}

impl std::error::Error for CodeError {}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn names_are_unique_and_kebab_case() {
        let mut seen = HashSet::new();
        let groups = Group::all().map(Group::name);
        for name in Code::all().map(Code::name).chain(groups) {
            assert!(seen.insert(name), "{name}");
            assert!(name.chars().all(|c| c.is_ascii_lowercase() || c == '-'));
        }
    }

    #[test]
    fn an_error_with_only_a_reason_gets_the_general_code() {
        let code = Code::of_error;
        assert_eq!(code(Reason::FieldValueTypeInvalid), Code::WrongType);
        assert_eq!(code(Reason::Declaration), Code::InvalidDeclaration);
        assert_eq!(code(Reason::TooLarge), Code::TooLarge);
    }

    #[test]
    fn only_known_warnings_can_be_allowed() {
        assert_eq!(Code::to_allow("missing-docs"), Ok(Code::MissingDocs));
        let misspelt = Code::to_allow("missing_doc").unwrap_err();
        assert_eq!(misspelt.hint, "did you mean `missing-docs`?");
        let refused = Code::to_allow("rule-too-costly").unwrap_err();
        assert!(refused.message.ends_with("the API server would refuse it"));
    }
}
