//! Gives scalars the types that they have once kubectl has turned them into JSON.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use serde_json::Value;

use crate::event::{Fault, Scalar, Span, Style, Tag, fault};

/// What a scalar is in YAML 1.1, without sexagesimals and timestamps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Resolved {
    Null,
    Bool(bool),
    Int(i64),
    /// Above `i64::MAX`.
    Unsigned(u64),
    Float(f64),
    String,
}

impl Scalar<'_> {
    pub(crate) fn into_value(self, span: &Span) -> Result<Value, Fault> {
        Ok(match self.resolve(span)? {
            Resolved::Null => Value::Null,
            Resolved::Bool(value) => value.into(),
            Resolved::Int(value) => value.into(),
            Resolved::Unsigned(value) => (value as f64).into(),
            Resolved::Float(value) if value.is_finite() => through_json(value),
            Resolved::Float(_) => {
                let hint = "put it in quotes to make it a string";
                return Err(fault(span.clone(), "JSON has no infinity and no NaN", hint));
            }
            Resolved::String => self.into_string(span)?.into(),
        })
    }

    /// A key is resolved like a value and then printed: `on` is `true`, and `010` is `8`.
    pub(crate) fn into_key(self, span: &Span) -> Result<String, Fault> {
        match self.resolve(span)? {
            Resolved::String => self.into_string(span),
            Resolved::Bool(value) => Ok(value.to_string()),
            Resolved::Int(value) => Ok(value.to_string()),
            Resolved::Float(value) => Ok(float_key(value as f32)),
            Resolved::Null | Resolved::Unsigned(_) => Err(fault(
                span.clone(),
                "a key cannot be null, or an integer above 9223372036854775807",
                "put the key in quotes",
            )),
        }
    }

    pub(crate) fn is_merge_key(&self) -> bool {
        self.text == "<<" && self.style == Style::Plain && self.tag.is_none()
    }

    fn resolve(&self, span: &Span) -> Result<Resolved, Fault> {
        let tag = match self.tag {
            None if self.style == Style::Plain => return Ok(resolve_plain(&self.text)),
            None | Some(Tag::String | Tag::Binary) => return Ok(Resolved::String),
            Some(tag) => tag,
        };
        match (tag, resolve_plain(&self.text)) {
            (Tag::Float, Resolved::Int(value)) => Ok(Resolved::Float(value as f64)),
            (Tag::Null, fits @ Resolved::Null)
            | (Tag::Bool, fits @ Resolved::Bool(_))
            | (Tag::Int, fits @ (Resolved::Int(_) | Resolved::Unsigned(_)))
            | (Tag::Float, fits @ Resolved::Float(_)) => Ok(fits),
            _ => {
                let message = format!("cannot decode this as a !!{tag:?}").to_lowercase();
                Err(fault(span.clone(), message, "remove the tag"))
            }
        }
    }

    fn into_string(self, span: &Span) -> Result<String, Fault> {
        if self.tag != Some(Tag::Binary) {
            return Ok(self.text.into_owned());
        }
        let config = GeneralPurposeConfig::new()
            .with_decode_allow_trailing_bits(true)
            .with_decode_padding_mode(DecodePaddingMode::RequireCanonical);
        let message = "!!binary value contains invalid base64 data";
        let bytes = GeneralPurpose::new(&base64::alphabet::STANDARD, config)
            .decode(self.text.replace(['\n', '\r'], ""))
            .map_err(|_| fault(span.clone(), message, None))?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// The type and value of a scalar that has no quotes and no tag.
pub(crate) fn resolve_plain(text: &str) -> Resolved {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Resolved::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Resolved::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Resolved::Bool(false)
        }
        _ => resolve_number(text),
    }
}

/// The number that `text` spells, or else a string.
fn resolve_number(text: &str) -> Resolved {
    if !matches!(text.as_bytes(), [b'0'..=b'9' | b'+' | b'-' | b'.', ..]) {
        return Resolved::String;
    }
    match text {
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Resolved::Float(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => Resolved::Float(f64::NEG_INFINITY),
        ".nan" | ".NaN" | ".NAN" => Resolved::Float(f64::NAN),
        _ => finite_number(text).unwrap_or(Resolved::String),
    }
}

fn finite_number(text: &str) -> Option<Resolved> {
    let mut digits = Cow::Borrowed(text);
    if text.contains('_') {
        // Underscores are dropped wherever they stand, except in a number that starts with a point.
        if text.starts_with('.') && !underscores_are_between_digits(text) {
            return None;
        }
        digits = text.replace('_', "").into();
    }
    if let Some(integer) = integer(&digits) {
        return Some(integer);
    }
    let float: f64 = digits.parse().ok()?;
    float.is_finite().then_some(Resolved::Float(float))
}

fn underscores_are_between_digits(text: &str) -> bool {
    let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    text.match_indices('_')
        .all(|(at, _)| is_digit(at - 1) && is_digit(at + 1))
}

fn integer(text: &str) -> Option<Resolved> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    if digits.starts_with('+') {
        return None;
    }
    let magnitude = u64::from_str_radix(digits, radix).ok()?;
    let sign = if text.starts_with('-') { -1 } else { 1 };
    match i64::try_from(sign * i128::from(magnitude)) {
        Ok(value) => Some(Resolved::Int(value)),
        Err(_) => (text == unsigned).then_some(Resolved::Unsigned(magnitude)),
    }
}

/// JSON writes a whole float without a point, so the server reads it as an integer if it fits.
fn through_json(value: f64) -> Value {
    if value.fract() == 0.0
        && let Ok(whole) = value.to_string().parse::<i64>()
    {
        return whole.into();
    }
    value.into()
}

/// Go's shortest `%g`, with YAML's names for what is not finite.
fn float_key(value: f32) -> String {
    if value.is_nan() {
        return ".nan".to_owned();
    }
    let scientific = format!("{value:e}");
    let Some((digits, exponent)) = scientific.split_once('e') else {
        return scientific.replace("inf", ".inf");
    };
    match exponent.parse::<i32>().unwrap_or_default() {
        -4..6 => value.to_string(),
        exponent => format!("{digits}e{exponent:+03}"),
    }
}
