//! The API server's field errors, in its words. The caller adds the place.

use std::borrow::Cow;
use std::fmt::Display;

use kindsmith::diagnostic::{Diagnostic, KeywordFailure, Reason};
use kindsmith_go::fmt::{float, json, quote};
use serde_json::Value;

/// The server echoes a value of any size; we stop here.
const LONGEST_ECHO: usize = 2048;

/// A summary leaves out a list or object that takes more bytes than this.
const LONGEST_IN_SUMMARY: usize = 60;

pub(crate) fn invalid(value: impl Printed, detail: impl Display) -> Diagnostic {
    invalid_value(Reason::FieldValueInvalid, &value.printed(), detail)
}

pub(crate) fn type_invalid(value: impl Printed, detail: impl Display) -> Diagnostic {
    invalid_value(Reason::FieldValueTypeInvalid, &value.printed(), detail)
}

/// A failed schema keyword: `Invalid value: {value}: {subject} in body {demand}`.
pub(crate) fn in_body(
    reason: Reason,
    value: impl Printed,
    subject: impl Display,
    demand: impl Display,
) -> Diagnostic {
    let failure = KeywordFailure {
        head: format!("Invalid value: {}", value.printed()),
        subject: subject.to_string(),
        demand: demand.to_string(),
    };
    let mut error = Diagnostic::error(reason, failure.to_string());
    error.keyword_failure = Some(Box::new(failure));
    error
}

fn invalid_value(reason: Reason, printed: &str, detail: impl Display) -> Diagnostic {
    let detail = detail.to_string();
    let error = cause(reason, format!("Invalid value: {printed}"), &detail);
    let is_large = printed.starts_with(['{', '[']) && printed.len() > LONGEST_IN_SUMMARY;
    if is_large && !detail.is_empty() {
        error.with_summary(detail)
    } else {
        error
    }
}

pub(crate) fn required(detail: impl Display) -> Diagnostic {
    cause(Reason::FieldValueRequired, "Required value", detail)
}

pub(crate) fn forbidden(detail: impl Display) -> Diagnostic {
    cause(Reason::FieldValueForbidden, "Forbidden", detail)
}

pub(crate) fn not_supported(
    value: impl Printed,
    supported: impl IntoIterator<Item: AsRef<str>>,
) -> Diagnostic {
    let supported: Vec<_> = supported
        .into_iter()
        .map(|one| quote(one.as_ref()))
        .collect();
    cause(
        Reason::FieldValueNotSupported,
        format!("Unsupported value: {}", value.printed()),
        format!("supported values: {}", supported.join(", ")),
    )
}

pub(crate) fn duplicate(value: impl Printed) -> Diagnostic {
    let head = format!("Duplicate value: {}", value.printed());
    cause(Reason::FieldValueDuplicate, head, "")
}

pub(crate) fn too_long(max: i64) -> Diagnostic {
    let detail = match max {
        ..0 => "value is too long".to_owned(),
        _ => format!("may not be more than {}", counted(max, "byte")),
    };
    cause(Reason::FieldValueTooLong, "Too long", detail)
}

pub(crate) fn too_many(actual: usize, max: i64) -> Diagnostic {
    let detail = match max {
        ..0 => "has too many items".to_owned(),
        _ => format!("must have at most {}", counted(max, "item")),
    };
    cause(
        Reason::FieldValueTooMany,
        format!("Too many: {actual}"),
        detail,
    )
}

pub(crate) fn internal(detail: impl Display) -> Diagnostic {
    cause(Reason::InternalError, "Internal error", detail)
}

fn cause(reason: Reason, head: impl Into<String>, detail: impl Display) -> Diagnostic {
    let message = match detail.to_string().as_str() {
        "" => head.into(),
        detail => head.into() + ": " + detail,
    };
    Diagnostic::error(reason, message)
}

fn counted(count: i64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `text`, or its start if it is too long to repeat in a message.
pub(crate) fn abridged(text: &str) -> Cow<'_, str> {
    if text.len() <= LONGEST_ECHO {
        return text.into();
    }
    let start = &text[..text.floor_char_boundary(64)];
    format!("{start}… ({} bytes)", text.len()).into()
}

/// A value as a field error shows it.
pub(crate) trait Printed {
    fn printed(&self) -> String;
}

/// A text that is shown as it is, such as the dump of a Go struct.
pub(crate) struct Verbatim<T>(pub(crate) T);

impl<T: Display> Printed for Verbatim<T> {
    fn printed(&self) -> String {
        abridged(&self.0.to_string()).into_owned()
    }
}

impl<T: Printed + ?Sized> Printed for &T {
    fn printed(&self) -> String {
        T::printed(self)
    }
}

impl Printed for str {
    fn printed(&self) -> String {
        quote(&abridged(self))
    }
}

impl Printed for String {
    fn printed(&self) -> String {
        self.as_str().printed()
    }
}

impl Printed for i64 {
    fn printed(&self) -> String {
        self.to_string()
    }
}

impl Printed for f64 {
    fn printed(&self) -> String {
        float(*self)
    }
}

impl Printed for bool {
    fn printed(&self) -> String {
        self.to_string()
    }
}

impl Printed for Value {
    fn printed(&self) -> String {
        match (self, self.as_f64()) {
            (Self::String(text), _) => text.printed(),
            (_, Some(number)) if !self.is_i64() => number.printed(),
            _ => Verbatim(json(self)).printed(),
        }
    }
}
