//! Conversions between types.

use kindsmith_go::fmt;
use kindsmith_go::time::{Time, parse_duration};

use super::declaration::{Action, Declaration, Function, declare};
use super::price::Price::{self, Decode, Encode};
use super::time;
use crate::value::Val::{Bool, Bytes, Cidr, Double, Duration, Int, Ip, Text, Timestamp, Uint};
use crate::value::{Arena, Eval, Fault, OVERFLOW, UNSIGNED_OVERFLOW, Val};

pub(super) const DECLARATIONS: &[Declaration] = &[
    declare("dyn", &["(A) dyn"], Price::Dyn, Action::Convert(to_dyn)),
    conversion("type", &["(A) type(A)"], type_of),
    conversion("bool", &["(T) bool for bool string"], to_bool),
    conversion("bytes", &["(bytes) bytes"], to_bytes),
    declare(
        "bytes",
        &["(string) bytes"],
        Encode,
        Action::Convert(to_bytes),
    ),
    conversion(
        "double",
        &["(T) double for double int string uint"],
        to_double,
    ),
    conversion(
        "duration",
        &["(T) duration for duration int string"],
        to_duration,
    ),
    conversion(
        "int",
        &["(T) int for int double duration string timestamp uint"],
        to_int,
    ),
    conversion(
        "string",
        &["(T) string for string bool double duration int timestamp uint ip cidr"],
        to_string,
    ),
    declare(
        "string",
        &["(bytes) string"],
        Decode,
        Action::Convert(to_string),
    ),
    conversion(
        "timestamp",
        &["(T) timestamp for timestamp int string"],
        to_timestamp,
    ),
    conversion("uint", &["(T) uint for uint double int string"], to_uint),
];

const fn conversion(
    name: &'static str,
    signatures: &'static [&'static str],
    convert: Function,
) -> Declaration {
    declare(name, signatures, Price::Unit, Action::Convert(convert))
}

fn to_dyn<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(args[0])
}

fn type_of<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Val::Type(args[0].type_name()))
}

fn to_bool<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    match args[0] {
        Bool(_) => Ok(args[0]),
        Text("1" | "t" | "T" | "true" | "True" | "TRUE") => Ok(Bool(true)),
        Text("0" | "f" | "F" | "false" | "False" | "FALSE") => Ok(Bool(false)),
        Text(_) => Err(Fault::Message(
            "type conversion error from 'string' to 'bool'",
        )),
        _ => Err(Fault::Arguments),
    }
}

fn to_bytes<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    match args[0] {
        Bytes(_) => Ok(args[0]),
        Text(text) => Ok(Bytes(text.as_bytes())),
        _ => Err(Fault::Arguments),
    }
}

fn to_double<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    match args[0] {
        Double(_) => Ok(args[0]),
        Int(number) => Ok(Double(number as f64)),
        Uint(number) => Ok(Double(number as f64)),
        Text(text) => parse_float(text).map(Double).ok_or(Fault::Message(
            "type conversion error from 'string' to 'double'",
        )),
        _ => Err(Fault::Arguments),
    }
}

/// Go's `ParseFloat`: it takes `_` and hexadecimal, and refuses a signed NaN and an overflow.
fn parse_float(written: &str) -> Option<f64> {
    let is_digit = |at: usize| written.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    for (at, _) in written.match_indices('_') {
        if at == 0 || !is_digit(at - 1) || !is_digit(at + 1) {
            return None;
        }
    }

    let text = &written.replace('_', "");
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let number: f64 = match unsigned.strip_prefix("0x").or(unsigned.strip_prefix("0X")) {
        Some(hex) if text.starts_with('-') => -parse_hex_float(hex)?,
        Some(hex) => parse_hex_float(hex)?,
        None => text.parse().ok()?,
    };

    let is_signed_nan = number.is_nan() && text != unsigned;
    let is_overflow = number.is_infinite() && !unsigned.starts_with(['i', 'I']);
    if is_signed_nan || is_overflow {
        None
    } else {
        Some(number)
    }
}

/// Reads what follows `0x`, such as `1.8p3`.
fn parse_hex_float(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if whole.starts_with('+') {
        return None;
    }
    let digits = u128::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    let fraction_bits = i32::try_from(4 * fraction.len()).ok()?;
    let exponent = exponent.parse::<i32>().ok()?.checked_sub(fraction_bits)?;

    // In two steps, because one power of two may be out of range although the result is not.
    let half = exponent / 2;
    Some(digits as f64 * 2_f64.powi(half) * 2_f64.powi(exponent - half))
}

fn to_duration<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    match args[0] {
        Duration(_) => Ok(args[0]),
        Int(_) => Err(Fault::Message(
            "type conversion error from 'int' to 'google.protobuf.Duration'",
        )),
        Text(text) => parse_duration(text).map(Duration).map_err(|_| {
            Fault::Message("type conversion error from 'string' to 'google.protobuf.Duration'")
        }),
        _ => Err(Fault::Arguments),
    }
}

fn to_int<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    match args[0] {
        Int(number) | Duration(number) => Ok(Int(number)),
        Uint(number) => number.try_into().map(Int).map_err(|_| OVERFLOW),
        Double(number) if number.abs() < i64::MAX as f64 => Ok(Int(number as i64)),
        Double(_) => Err(OVERFLOW),
        Timestamp(time) => Ok(Int(time.seconds)),
        Text(text) => text
            .parse()
            .map(Int)
            .map_err(|_| Fault::Message("type conversion error from 'string' to 'int'")),
        _ => Err(Fault::Arguments),
    }
}

fn to_uint<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    match args[0] {
        Uint(_) => Ok(args[0]),
        Int(number) => number.try_into().map(Uint).map_err(|_| UNSIGNED_OVERFLOW),
        Double(number) if (0.0..u64::MAX as f64).contains(&number) => Ok(Uint(number as u64)),
        Double(_) => Err(UNSIGNED_OVERFLOW),
        Text(text) => match text.parse() {
            Ok(number) if !text.starts_with('+') => Ok(Uint(number)),
            _ => Err(Fault::Message(
                "type conversion error from 'string' to 'uint'",
            )),
        },
        _ => Err(Fault::Arguments),
    }
}

fn to_timestamp<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    match args[0] {
        Timestamp(_) => Ok(args[0]),
        Int(seconds) => time::in_range(Time {
            seconds,
            ..Time::default()
        }),
        Text(text) => time::timestamp_from(text),
        _ => Err(Fault::Arguments),
    }
}

fn to_string<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    text_of(arena, args[0]).map(Text)
}

/// What `string(value)` gives.
pub(super) fn text_of<'a>(arena: &'a Arena, value: Val<'a>) -> Eval<'a, &'a str> {
    Ok(match value {
        Text(text) => text,
        Bool(_) | Int(_) | Uint(_) => arena.print(value),
        Double(number) => arena.print(fmt::float(number)),
        Bytes(bytes) => str::from_utf8(bytes)
            .map_err(|_| Fault::Message("invalid UTF-8 in bytes, cannot convert to string"))?,
        Duration(nanos) => arena.print(format_args!("{}s", time::seconds(nanos))),
        Timestamp(time) => arena.print(time::rfc3339(time)),
        Ip(address) => arena.print(address),
        Cidr(prefix) => arena.print(format_args!("{}/{}", prefix.address, prefix.bits)),
        _ => return Err(Fault::Arguments),
    })
}
