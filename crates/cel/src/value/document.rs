//! Reads a part of the document as the value that its schema makes of it.

use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use kindsmith_go::fmt::go_type;
use kindsmith_go::time;
use serde_json::Value;

use super::{Arena, Eval, Fault, List, Map, Val};
use crate::shape::{Form, Shape};

/// The schema check wants the standard alphabet, so `+` and `/` pass there and fail here.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &URL_SAFE,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

impl<'a> Val<'a> {
    #[inline(always)]
    pub(crate) fn read(arena: &'a Arena, value: &'a Value, shape: &'a Shape) -> Eval<'a> {
        match (value, shape.form()) {
            (Value::String(text), Form::String | Form::IntOrString) => Ok(Self::Text(text)),
            (Value::Object(entries), Form::Object(_) | Form::Map(_)) => {
                Ok(Self::Map(Map::Document(entries, shape)))
            }
            (Value::Array(items), Form::List(..)) => Ok(Self::List(List::Document(items, shape))),
            (Value::Bool(truth), Form::Bool) => Ok(Self::Bool(*truth)),
            (Value::Number(number), Form::Int | Form::IntOrString) => number
                .as_i64()
                .map(Self::Int)
                .ok_or_else(|| wrong_type(arena, go_type(value), shape)),
            _ => read_slow(arena, value, shape),
        }
    }

    /// The server takes an item that `+` appends to a document's list for raw JSON, and reads it
    /// again. That fails for a time, for bytes and for whatever the rule has built.
    pub(super) fn read_again(self, arena: &'a Arena, shape: &'a Shape) -> Eval<'a> {
        let go_type = match (self, shape.form()) {
            (Self::Text(_), Form::String | Form::IntOrString)
            | (Self::Int(_), Form::Int | Form::IntOrString)
            | (Self::Double(_), Form::Double)
            | (Self::Bool(_), Form::Bool)
            | (Self::Map(Map::Document(..)), Form::Object(_) | Form::Map(_)) => return Ok(self),
            (Self::List(list), Form::List(..)) if list.is_from_document() => return Ok(self),
            (Self::Int(number), Form::Double) => return Ok(Self::Double(number as f64)),
            (Self::Null, _) => "structpb.NullValue",
            (Self::Int(_), _) => "int64",
            (Self::Double(_), _) => "float64",
            (Self::Bytes(_), _) => "[]uint8",
            (Self::Duration(_), _) => "time.Duration",
            (Self::Timestamp(_), _) => "time.Time",
            _ => self.type_name(),
        };
        Err(wrong_type(arena, go_type, shape))
    }
}

/// [`Val::read`] for the less common types, kept apart so that `read` can be inlined.
fn read_slow<'a>(arena: &'a Arena, value: &'a Value, shape: &'a Shape) -> Eval<'a> {
    match (value, shape.form()) {
        (Value::Null, _) if shape.is_nullable() => Ok(Val::Null),
        (Value::Null, _) => Err(Fault::Message(
            "invalid data, got null for schema with nullable=false",
        )),
        (_, Form::Untyped) => Ok(Val::Untyped(value)),
        (Value::Number(number), Form::Double) => {
            Ok(Val::Double(number.as_f64().unwrap_or(f64::NAN)))
        }
        (Value::String(text), Form::Duration) => time::parse_lenient_duration(text)
            .map(Val::Duration)
            .map_err(|error| arena.fault(format_args!("Invalid duration {text}: {error}"))),
        (Value::String(text), Form::Date) => {
            time::parse_date(text).map(Val::Timestamp).map_err(|error| {
                arena.fault(format_args!(
                    "Invalid date formatted string {text}: {error}"
                ))
            })
        }
        (Value::String(text), Form::DateTime) => time::parse_date_time(text)
            .map(Val::Timestamp)
            .map_err(|error| {
                arena.fault(format_args!(
                    "Invalid date-time formatted string {text}: {error}"
                ))
            }),
        (Value::String(text), Form::Bytes) => decode_base64(arena, text),
        _ => Err(wrong_type(arena, go_type(value), shape)),
    }
}

fn decode_base64<'a>(arena: &'a Arena, text: &str) -> Eval<'a> {
    arena.check_room(text.len())?;
    if let Ok(bytes) = BASE64.decode(text.replace(['\r', '\n'], "")) {
        return Ok(Val::Bytes(arena.slice(&bytes)));
    }

    // Go points at the first character outside the alphabet, or else at the incomplete last group.
    let illegal = text.find(|c: char| !c.is_ascii_alphanumeric() && !"-_\r\n".contains(c));
    let at = illegal.unwrap_or(text.len() / 4 * 4);
    Err(arena.fault(format_args!(
        "Invalid byte formatted string {text}: illegal base64 data at input byte {at}"
    )))
}

/// The fault for a value of the wrong type, which ratcheting lets through to the rules.
#[cold]
fn wrong_type<'a>(arena: &'a Arena, go_type: &str, shape: &Shape) -> Fault<'a> {
    let expected = match shape.form() {
        Form::IntOrString => {
            return Fault::Message(
                "invalid data, expected XIntOrString value to be either a string or integer",
            );
        }
        Form::Object(_) | Form::Map(_) => {
            return Fault::Message(
                "invalid data, expected a map for the provided schema with type=object",
            );
        }
        Form::List(..) => {
            return Fault::Message(
                "invalid data, expected an array for the provided schema with type=array",
            );
        }
        Form::Bool => "bool",
        Form::Int => "int",
        Form::Double => "float",
        _ => "string",
    };
    arena.fault(format_args!(
        "invalid data, expected {expected}, got {go_type}"
    ))
}
