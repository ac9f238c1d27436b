//! Conversions between types.

use kindsmith_go::fmt;
use kindsmith_go::time::{Time, parse_duration};

use super::Action::Convert;
use super::Price::{self, Decode, Encode, Unit};
use super::operators::{OVERFLOW, UNSIGNED_OVERFLOW};
use super::{Row, row, time};
use crate::value::Val::{Bool, Bytes, Cidr, Double, Duration, Int, Ip, Text, Timestamp, Uint};
use crate::value::{Eval, Fault, Heap, Val};

pub(super) const ROWS: &[Row] = &[
    row("dyn", "(A) dyn", Price::Dyn, Convert(|_, args| Ok(args[0]))),
    row(
        "type",
        "(A) type(A)",
        Unit,
        Convert(|_, args| Ok(Val::Type(args[0].type_name()))),
    ),
    row("bool", "(T) bool for bool string", Unit, Convert(to_bool)),
    row("bytes", "(bytes) bytes", Unit, Convert(to_bytes)),
    row("bytes", "(string) bytes", Encode, Convert(to_bytes)),
    row(
        "double",
        "(T) double for double int string uint",
        Unit,
        Convert(to_double),
    ),
    row(
        "duration",
        "(T) duration for duration int string",
        Unit,
        Convert(to_duration),
    ),
    row(
        "int",
        "(T) int for int double duration string timestamp uint",
        Unit,
        Convert(to_int),
    ),
    row(
        "string",
        "(T) string for string bool double duration int timestamp uint ip cidr",
        Unit,
        Convert(to_string),
    ),
    row("string", "(bytes) string", Decode, Convert(to_string)),
    row(
        "timestamp",
        "(T) timestamp for timestamp int string",
        Unit,
        Convert(to_timestamp),
    ),
    row(
        "uint",
        "(T) uint for uint double int string",
        Unit,
        Convert(to_uint),
    ),
];

fn to_bool<'a>(_: &'a Heap, args: &[Val<'a>]) -> Eval<'a> {
    match args[0] {
        Bool(_) => Ok(args[0]),
        Text("1" | "t" | "T" | "true" | "True" | "TRUE") => Ok(Bool(true)),
        Text("0" | "f" | "F" | "false" | "False" | "FALSE") => Ok(Bool(false)),
        Text(_) => Err(Fault::Said("type conversion error from 'string' to 'bool'")),
        _ => Err(Fault::Arguments),
    }
}

fn to_bytes<'a>(_: &'a Heap, args: &[Val<'a>]) -> Eval<'a> {
    match args[0] {
        Bytes(_) => Ok(args[0]),
        Text(text) => Ok(Bytes(text.as_bytes())),
        _ => Err(Fault::Arguments),
    }
}

fn to_double<'a>(_: &'a Heap, args: &[Val<'a>]) -> Eval<'a> {
    match args[0] {
        Double(_) => Ok(args[0]),
        Int(number) => Ok(Double(number as f64)),
        Uint(number) => Ok(Double(number as f64)),
        Text(text) => parse_float(text).map(Double).ok_or(Fault::Said(
            "type conversion error from 'string' to 'double'",
        )),
        _ => Err(Fault::Arguments),
    }
}

/// As Go reads a float: with `_` or in hexadecimal, never as a signed NaN or rounded to infinity.
fn parse_float(written: &str) -> Option<f64> {
    let is_digit = |at: usize| written.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    if !written
        .match_indices('_')
        .all(|(at, _)| is_digit(at.wrapping_sub(1)) && is_digit(at + 1))
    {
        return None;
    }
    let text = &written.replace('_', "");
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let number = match unsigned.strip_prefix("0x").or(unsigned.strip_prefix("0X")) {
        Some(hex) => parse_hex_float(hex)?.copysign(if text.starts_with('-') { -1.0 } else { 1.0 }),
        None => text.parse().ok()?,
    };
    let is_spelt_out = if f64::is_nan(number) {
        text == unsigned
    } else {
        unsigned.starts_with(['i', 'I'])
    };
    (f64::is_finite(number) || is_spelt_out).then_some(number)
}

fn parse_hex_float(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = u128::from_str_radix(&[whole, fraction].concat(), 16)
        .ok()
        .filter(|_| !whole.starts_with('+'))?;
    let exponent = exponent
        .parse::<i32>()
        .ok()?
        .checked_sub(i32::try_from(4 * fraction.len()).ok()?)?;
    Some(digits as f64 * 2_f64.powi(exponent / 2) * 2_f64.powi(exponent - exponent / 2))
}

fn to_duration<'a>(_: &'a Heap, args: &[Val<'a>]) -> Eval<'a> {
    match args[0] {
        Duration(_) => Ok(args[0]),
        Int(_) => Err(Fault::Said(
            "type conversion error from 'int' to 'google.protobuf.Duration'",
        )),
        Text(text) => parse_duration(text).map(Duration).map_err(|_| {
            Fault::Said("type conversion error from 'string' to 'google.protobuf.Duration'")
        }),
        _ => Err(Fault::Arguments),
    }
}

fn to_int<'a>(_: &'a Heap, args: &[Val<'a>]) -> Eval<'a> {
    match args[0] {
        Int(number) | Duration(number) => Ok(Int(number)),
        Uint(number) => number.try_into().map(Int).map_err(|_| OVERFLOW),
        Double(number) if number.abs() < i64::MAX as f64 => Ok(Int(number as i64)),
        Double(_) => Err(OVERFLOW),
        Timestamp(time) => Ok(Int(time.seconds)),
        Text(text) => text
            .parse()
            .map(Int)
            .map_err(|_| Fault::Said("type conversion error from 'string' to 'int'")),
        _ => Err(Fault::Arguments),
    }
}

fn to_uint<'a>(_: &'a Heap, args: &[Val<'a>]) -> Eval<'a> {
    match args[0] {
        Uint(_) => Ok(args[0]),
        Int(number) => number.try_into().map(Uint).map_err(|_| UNSIGNED_OVERFLOW),
        Double(number) if (0.0..u64::MAX as f64).contains(&number) => Ok(Uint(number as u64)),
        Double(_) => Err(UNSIGNED_OVERFLOW),
        Text(text) => text
            .parse()
            .ok()
            .filter(|_| !text.starts_with('+'))
            .map(Uint)
            .ok_or(Fault::Said("type conversion error from 'string' to 'uint'")),
        _ => Err(Fault::Arguments),
    }
}

fn to_timestamp<'a>(_: &'a Heap, args: &[Val<'a>]) -> Eval<'a> {
    match args[0] {
        Timestamp(_) => Ok(args[0]),
        Int(seconds) => time::shifted(
            Time {
                seconds,
                ..Time::default()
            },
            0,
        ),
        Text(text) => time::timestamp_from(text),
        _ => Err(Fault::Arguments),
    }
}

fn to_string<'a>(heap: &'a Heap, args: &[Val<'a>]) -> Eval<'a> {
    text_of(heap, args[0]).map(Text)
}

pub(super) fn text_of<'a>(heap: &'a Heap, value: Val<'a>) -> Eval<'a, &'a str> {
    Ok(match value {
        Text(text) => text,
        Bool(_) | Int(_) | Uint(_) => heap.print(value),
        Double(number) => heap.print(fmt::float(number)),
        Bytes(bytes) => str::from_utf8(bytes)
            .map_err(|_| Fault::Said("invalid UTF-8 in bytes, cannot convert to string"))?,
        Duration(nanos) => heap.print(format_args!("{}s", time::seconds(nanos))),
        Timestamp(time) => heap.print(time::rfc3339(time)),
        Ip(address) => heap.print(address),
        Cidr((address, bits)) => heap.print(format_args!("{address}/{bits}")),
        _ => return Err(Fault::Arguments),
    })
}
