//! The one way that every part of kindsmith reports a fault.
//!
//! A check knows *what* is wrong and the [`Path`] to it. Whoever read the input turns that path into
//! a [`Location`]: a line of YAML for a document, a line of Rust for a derived definition.

mod location;
mod path;
mod suggest;

use std::fmt;
use std::ops::Range;

pub use location::Location;
pub use path::{Path, Step};
pub use suggest::{did_you_mean, nearest};

/// A fault or a piece of advice, with its place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it changes the verdict.
    pub severity: Severity,
    /// The class of fault.
    pub reason: Reason,
    /// The field as the API server spells it; empty where the server says `<nil>`.
    pub field: String,
    /// What is wrong, in the server's words where it has any.
    pub message: String,
    /// Our advice on how to mend it.
    pub hint: Option<String>,
    /// The way to the offending value in its document.
    pub path: Path,
    /// Which part of the entry at `path` is at fault.
    pub focus: Focus,
    /// Where that is in a file, once known.
    pub location: Option<Location>,
}

impl Diagnostic {
    /// A fault that makes the input invalid.
    pub fn error(reason: Reason, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            reason,
            field: String::new(),
            message: message.into(),
            hint: None,
            path: Path::default(),
            focus: Focus::Value,
            location: None,
        }
    }

    /// Advice that leaves the input valid.
    pub fn warning(reason: Reason, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(reason, message)
        }
    }

    /// Points at `path`, and spells the field after it.
    #[must_use]
    pub fn at(self, path: Path) -> Self {
        Self {
            field: path.to_string(),
            path,
            ..self
        }
    }

    /// Spells the field another way than its path does, as the server often does.
    #[must_use]
    pub fn field(self, field: impl Into<String>) -> Self {
        Self {
            field: field.into(),
            ..self
        }
    }

    /// Narrows the place to a part of the entry.
    #[must_use]
    pub fn focus(self, focus: Focus) -> Self {
        Self { focus, ..self }
    }

    /// Adds advice, if there is any.
    #[must_use]
    pub fn hint(self, hint: impl Into<Option<String>>) -> Self {
        Self {
            hint: hint.into().or(self.hint),
            ..self
        }
    }

    /// Sets the place in a file, if it is known.
    #[must_use]
    pub fn located(self, location: impl Into<Option<Location>>) -> Self {
        Self {
            location: location.into().or(self.location),
            ..self
        }
    }

    /// Whether this makes the input invalid.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// One line: `file:line:column: field: message (hint)`, without the parts that are unknown.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        if !self.field.is_empty() {
            write!(f, "{}: ", self.field)?;
        }
        f.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, " ({hint})"))
    }
}

impl std::error::Error for Diagnostic {}

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The input is refused.
    Error,
    /// The input is accepted, but probably not what was meant.
    Warning,
    /// Nothing is wrong.
    Note,
}

/// The part of a map entry or list item that a [`Diagnostic`] is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Focus {
    /// Its value.
    Value,
    /// Its key.
    Key,
    /// A byte range of its string value, such as one name in a CEL rule.
    Text(Range<usize>),
}

/// The class of a [`Diagnostic`]: the API server's cause types, then our own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[non_exhaustive]
pub enum Reason {
    /// A value breaks a constraint or a rule.
    FieldValueInvalid,
    /// A value has the wrong type or format.
    FieldValueTypeInvalid,
    /// A required value is missing.
    FieldValueRequired,
    /// A value is not one of those listed.
    FieldValueNotSupported,
    /// A value is not allowed here.
    FieldValueForbidden,
    /// A value is repeated.
    FieldValueDuplicate,
    /// A string is too long.
    FieldValueTooLong,
    /// A list or map has too many entries.
    FieldValueTooMany,
    /// The server could not run a check.
    InternalError,
    /// The schema has no such field.
    UnknownField,
    /// A map holds a key twice.
    DuplicateField,
    /// The text is no well-formed document, or is past a limit.
    Syntax,
    /// The group is known, but not this kind or version.
    UnknownKind,
    /// A deprecated field or version is in use.
    Deprecated,
    /// A definition says something that cannot work as meant.
    Declaration,
    /// A definition is too large for some ways of applying it.
    TooLarge,
    /// A file or directory could not be read.
    Unreadable,
    /// A template, or the tree that it is in, cannot be rendered.
    Template,
    /// A change to a definition stops something from working.
    BreakingChange,
    /// A change to a definition may stop something from working.
    ChangeNeedsReview,
    /// A change to a definition stops nothing from working.
    SafeChange,
    /// A change to a definition is known to be meant.
    AcknowledgedChange,
    /// An acknowledgement matches no change.
    StaleAcknowledgement,
    /// A part of a definition that the imported types do not say.
    NotCarried,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
