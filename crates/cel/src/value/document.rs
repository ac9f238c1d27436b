//! Reads a part of the document as the value that its schema makes of it.

use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use kindsmith_go::fmt::go_type;
use kindsmith_go::time;
use serde_json::Value;

use super::{Eval, Fault, Heap, List, Map, Val};
use crate::shape::{Form, Shape};

/// The schema check wants the standard alphabet, so `+` and `/` pass there and fail here.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &URL_SAFE,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

impl<'a> Val<'a> {
    #[inline]
    pub(crate) fn read(heap: &'a Heap, value: &'a Value, shape: &'a Shape) -> Eval<'a> {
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
                .ok_or_else(|| invalid(heap, go_type(value), shape)),
            _ => read_rare(heap, value, shape),
        }
    }

    /// The server takes an item that `+` appends to a document's list for raw JSON, and reads it
    /// again. That fails for a time, for bytes and for whatever the rule has built.
    pub(super) fn read_again(self, heap: &'a Heap, shape: &'a Shape) -> Eval<'a> {
        let go_type = match (self, shape.form()) {
            (Self::Text(_), Form::String | Form::IntOrString)
            | (Self::Int(_), Form::Int | Form::IntOrString)
            | (Self::Double(_), Form::Double)
            | (Self::Bool(_), Form::Bool)
            | (Self::Map(Map::Document(..)), Form::Object(_) | Form::Map(_)) => return Ok(self),
            (Self::List(list), Form::List(..)) if list.identity().is_some() => return Ok(self),
            (Self::Int(number), Form::Double) => return Ok(Self::Double(number as f64)),
            (Self::Null, _) => "structpb.NullValue",
            (Self::Int(_), _) => "int64",
            (Self::Double(_), _) => "float64",
            (Self::Bytes(_), _) => "[]uint8",
            (Self::Duration(_), _) => "time.Duration",
            (Self::Timestamp(_), _) => "time.Time",
            _ => self.type_name(),
        };
        Err(invalid(heap, go_type, shape))
    }
}

fn read_rare<'a>(heap: &'a Heap, value: &'a Value, shape: &'a Shape) -> Eval<'a> {
    match (value, shape.form()) {
        (Value::Null, _) if shape.is_nullable() => Ok(Val::Null),
        (Value::Null, _) => Err(Fault::Said(
            "invalid data, got null for schema with nullable=false",
        )),
        (_, Form::Untyped) => Ok(Val::Untyped(value)),
        (Value::Number(number), Form::Double) => {
            Ok(Val::Double(number.as_f64().unwrap_or(f64::NAN)))
        }
        (Value::String(text), Form::Duration) => time::parse_lenient_duration(text)
            .map(Val::Duration)
            .map_err(|error| heap.fault(format_args!("Invalid duration {text}: {error}"))),
        (Value::String(text), Form::Date) => {
            time::parse_date(text).map(Val::Timestamp).map_err(|error| {
                heap.fault(format_args!(
                    "Invalid date formatted string {text}: {error}"
                ))
            })
        }
        (Value::String(text), Form::DateTime) => time::parse_date_time(text)
            .map(Val::Timestamp)
            .map_err(|error| {
                heap.fault(format_args!(
                    "Invalid date-time formatted string {text}: {error}"
                ))
            }),
        (Value::String(text), Form::Bytes) => decode(heap, text),
        _ => Err(invalid(heap, go_type(value), shape)),
    }
}

fn decode<'a>(heap: &'a Heap, text: &str) -> Eval<'a> {
    heap.reserve(text.len())?;
    BASE64
        .decode(text.replace(['\r', '\n'], ""))
        .map(|bytes| Val::Bytes(heap.slice(&bytes)))
        .map_err(|_| {
            let foreign = text.find(|c: char| !c.is_ascii_alphanumeric() && !"-_\r\n".contains(c));
            let at = foreign.unwrap_or(text.len() / 4 * 4);
            heap.fault(format_args!(
                "Invalid byte formatted string {text}: illegal base64 data at input byte {at}"
            ))
        })
}

/// The fault for a value of the wrong type, which ratcheting lets through to the rules.
#[cold]
fn invalid<'a>(heap: &'a Heap, go_type: &str, shape: &Shape) -> Fault<'a> {
    let expected = match shape.form() {
        Form::IntOrString => {
            return Fault::Said(
                "invalid data, expected XIntOrString value to be either a string or integer",
            );
        }
        Form::Object(_) | Form::Map(_) => {
            return Fault::Said(
                "invalid data, expected a map for the provided schema with type=object",
            );
        }
        Form::List(..) => {
            return Fault::Said(
                "invalid data, expected an array for the provided schema with type=array",
            );
        }
        Form::Bool => "bool",
        Form::Int => "int",
        Form::Double => "float",
        _ => "string",
    };
    heap.fault(format_args!(
        "invalid data, expected {expected}, got {go_type}"
    ))
}
