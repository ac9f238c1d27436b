//! The one way that every part of kindsmith reports an error or a warning.
//!
//! A check knows *what* is wrong, which its [`Code`] names, and the [`Path`] to it. Whoever read
//! the input turns that path into a [`Location`]: a line of YAML for a document, a line of Rust for
//! a derived definition.

mod code;
mod keyword;
mod level;
mod location;
mod path;
mod reason;
mod suggest;
mod table;

use std::fmt;
use std::ops::Range;

pub use code::{CodeError, Group};
#[doc(hidden)]
pub use keyword::Keyword;
pub use level::{Level, Levels};
pub use location::Location;
pub use path::{Path, Step};
pub use reason::Reason;
pub use suggest::{did_you_mean, nearest};
pub use table::Code;

/// An error, a warning or a note, with its place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it changes the verdict.
    pub severity: Severity,
    /// Which finding this is.
    pub code: Code,
    /// The API server's cause type, or a class of our own. It is coarser than `code`.
    pub reason: Reason,
    /// The field as the API server spells it; empty where the server says `<nil>`.
    pub field: String,
    /// What is wrong, in the server's words where it has any.
    pub message: String,
    /// A shorter `message` for readers who see the source, without the server's quotation of it.
    pub summary: Option<String>,
    /// The parts of `message`, if it is about a schema keyword.
    #[doc(hidden)]
    pub keyword_failure: Option<Box<KeywordFailure>>,
    /// The bound, pattern or enum of the value's own schema that it comes from, if any.
    #[doc(hidden)]
    pub keyword: Option<Keyword>,
    /// What `hint` proposes, if it is about a rule that is over budget.
    #[doc(hidden)]
    pub cost_fix: Option<Box<CostFix>>,
    /// The CEL rule that it comes from, if any.
    #[doc(hidden)]
    pub rule: Option<Box<RuleRun>>,
    /// How to fix it.
    pub hint: Option<String>,
    /// The way to the offending value in its document.
    pub path: Path,
    /// Which part of the entry at `path` is at fault.
    pub focus: Focus,
    /// Where that is in a file, once known.
    pub location: Option<Location>,
    /// The releases that have it, such as `1.29..1.30`, if others that were asked do not.
    pub kubernetes: Option<String>,
}

impl Diagnostic {
    /// A finding at the default level of its `code`.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self::error(code.usual_reason(), message).with_code(code)
    }

    /// An error with the most general code of its `reason`.
    pub fn error(reason: Reason, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code: Code::of_error(reason),
            reason,
            field: String::new(),
            message: message.into(),
            summary: None,
            keyword_failure: None,
            keyword: None,
            cost_fix: None,
            rule: None,
            hint: None,
            path: Path::default(),
            focus: Focus::Value,
            location: None,
            kubernetes: None,
        }
    }

    /// A warning with a general code. [`Diagnostic::new`] lets users tell it from other warnings.
    pub fn warning(reason: Reason, message: impl Into<String>) -> Self {
        Self::error(reason, message).with_code(Code::of_warning(reason))
    }

    /// Sets the code, and the severity that the code has by default. The reason stays.
    #[must_use]
    pub fn with_code(mut self, code: Code) -> Self {
        self.set_code(code);
        self
    }

    /// [`with_code`](Self::with_code), in place.
    #[doc(hidden)]
    pub fn set_code(&mut self, code: Code) {
        self.code = code;
        self.severity = code.default_level().severity().unwrap_or(Severity::Warning);
    }

    /// Replaces the message, and drops what was derived from the old one.
    #[must_use]
    pub fn with_message(self, message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            summary: None,
            keyword_failure: None,
            ..self
        }
    }

    #[doc(hidden)]
    #[must_use]
    pub fn of_keyword(self, keyword: Keyword) -> Self {
        Self {
            keyword: Some(keyword),
            ..self
        }
    }

    /// Sets the [`summary`](Self::summary).
    #[must_use]
    pub fn with_summary(self, summary: impl Into<String>) -> Self {
        Self {
            summary: Some(summary.into()),
            ..self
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
        if let Some(releases) = &self.kubernetes {
            write!(f, "on Kubernetes {releases}: ")?;
        }
        if !self.field.is_empty() {
            write!(f, "{}: ", self.field)?;
        }
        f.write_str(&self.message)?;
        if let Some(hint) = &self.hint {
            write!(f, " ({hint})")?;
        }
        Ok(())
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

/// A CEL rule, and the value that it ran on.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleRun {
    /// The rule's text.
    pub expression: String,
    /// The way to its `self`.
    pub subject: Path,
    /// Its own message, without the server's words around it, if it was false.
    pub says: Option<String>,
}

/// Bounds that together bring a rule within its budget.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CostFix {
    /// For the strings, lists and maps that the rule reads.
    pub sizes: Vec<SizeLimit>,
    /// The most values that the lists and maps around the rule may hold together.
    pub max_runs: Option<u64>,
}

/// A greatest size for one place at or below a rule's `self`.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SizeLimit {
    /// Fields as CEL spells them; `None` is each item of a list, or each value of a map.
    pub steps: Vec<Option<String>>,
    /// The most characters, items or entries.
    pub limit: u64,
}

/// The parts of the server's message for a failed keyword: `{head}: {subject} in body {demand}`.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeywordFailure {
    /// Such as `Invalid value: 11`.
    pub head: String,
    /// The path of the value; empty for the value at the top.
    pub subject: String,
    /// Such as `should be less than or equal to 10`.
    pub demand: String,
}

impl fmt::Display for KeywordFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} in body {}", self.head, self.subject, self.demand)
    }
}
