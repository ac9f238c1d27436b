//! The cause types of the API server, and our own beside them.

use std::fmt;

/// The class of a [`Diagnostic`](crate::Diagnostic): the API server's cause types, then our own.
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
    /// A name refers to nothing in the same object. This is a cause type of the API server too.
    FieldValueNotFound,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
