//! The API server's field errors, in its words. The caller adds the place.

use std::borrow::Cow;
use std::fmt::Display;

use kindsmith::diagnostic::{Diagnostic, KeywordFailure, Reason};
use kindsmith_core_schemas::{Feature, Release};
use kindsmith_go::fmt::{float, json, literal, quote};
use kindsmith_go::names::LabelWords;
use serde_json::Value;

/// The server echoes a value of any size; we stop here.
const LONGEST_ECHO: usize = 2048;

/// A summary leaves out a list or object that takes more bytes than this.
const LONGEST_IN_SUMMARY: usize = 60;

pub fn invalid(value: impl Printed, detail: impl Display) -> Diagnostic {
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
    let is_collection = printed.starts_with(['{', '[']) || printed.starts_with("map[");
    let is_large = is_collection && printed.len() > LONGEST_IN_SUMMARY;
    if is_large && !detail.is_empty() {
        error.with_summary(detail)
    } else {
        error
    }
}

pub fn required(detail: impl Display) -> Diagnostic {
    cause(Reason::FieldValueRequired, "Required value", detail)
}

pub fn forbidden(detail: impl Display) -> Diagnostic {
    cause(Reason::FieldValueForbidden, "Forbidden", detail)
}

pub fn not_supported(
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

pub fn duplicate(value: impl Printed) -> Diagnostic {
    let head = format!("Duplicate value: {}", value.printed());
    cause(Reason::FieldValueDuplicate, head, "")
}

/// The error for a string that is longer than its schema's `maxLength`.
pub(crate) fn too_many_characters(max: i64, release: Release) -> Diagnostic {
    if release.has(Feature::TooLongInBytes) || max < 0 {
        return too_long(max, release);
    }
    let detail = format!("may not be longer than {max}");
    cause(Reason::FieldValueTooLong, "Too long", detail)
}

pub fn too_long(max: i64, release: Release) -> Diagnostic {
    let bytes = counted(max, "byte", release);
    let detail = match max {
        ..0 => "value is too long".to_owned(),
        _ if release.has(Feature::TooLongInBytes) => format!("may not be more than {bytes}"),
        _ => format!("must have at most {bytes}"),
    };
    cause(Reason::FieldValueTooLong, "Too long", detail)
}

pub(crate) fn too_many(actual: usize, max: i64, release: Release) -> Diagnostic {
    let detail = match max {
        ..0 => "has too many items".to_owned(),
        _ => format!("must have at most {}", counted(max, "item", release)),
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

fn counted(count: i64, noun: &str, release: Release) -> String {
    let is_singular = count == 1 && release.has(Feature::PlainMessages);
    format!("{count} {noun}{}", if is_singular { "" } else { "s" })
}

/// The error for an empty field, with the `older_detail` that newer servers leave out.
pub(crate) fn missing(older_detail: &str, release: Release) -> Diagnostic {
    required(if release.has(Feature::PlainMessages) {
        ""
    } else {
        older_detail
    })
}

/// A `detail` about the field `name`, which older servers start with that name.
pub(crate) fn about(name: &str, detail: &str, release: Release) -> String {
    if release.has(Feature::PlainMessages) {
        detail.to_owned()
    } else {
        format!("{name} {detail}")
    }
}

/// How `release` words what is wrong with a label.
pub fn label_words(release: Release) -> LabelWords {
    if release.has(Feature::LabelKeyMessages) {
        LabelWords::LabelKey
    } else {
        LabelWords::QualifiedName
    }
}

/// Any `value` as `release` shows it. Older servers write lists and objects as Go does.
pub(crate) fn shown(value: &Value, release: Release) -> Verbatim<String> {
    Verbatim(match value {
        _ if release.has(Feature::PlainMessages) => value.printed(),
        Value::Null => quote("null"),
        Value::Array(_) | Value::Object(_) => literal(value),
        scalar => scalar.printed(),
    })
}

/// A list that Go holds as `[]string`, as `release` shows it.
pub fn shown_texts<'a>(
    texts: impl IntoIterator<Item = &'a str>,
    release: Release,
) -> Verbatim<String> {
    Verbatim(if release.has(Feature::PlainMessages) {
        Value::from_iter(texts).printed()
    } else {
        let quoted = Vec::from_iter(texts.into_iter().map(quote));
        format!("[]string{{{}}}", quoted.join(", "))
    })
}

/// An `Invalid value` error that does not show the value.
pub fn invalid_unshown(detail: impl Display) -> Diagnostic {
    cause(Reason::FieldValueInvalid, "Invalid value", detail)
}

/// A `Duplicate value` error that does not show the value.
pub(crate) fn duplicate_unshown() -> Diagnostic {
    cause(Reason::FieldValueDuplicate, "Duplicate value", "")
}

/// `text`, or its start if it is too long to repeat in a message.
pub fn abridged(text: &str) -> Cow<'_, str> {
    if text.len() <= LONGEST_ECHO {
        return text.into();
    }
    let start = &text[..text.floor_char_boundary(64)];
    format!("{start}… ({} bytes)", text.len()).into()
}

/// A value as a field error shows it.
pub trait Printed {
    fn printed(&self) -> String;
}

/// A text that is shown as it is, such as the dump of a Go struct.
pub struct Verbatim<T>(pub T);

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
