//! Arithmetic on 64-bit integers, which wraps as Go's does.

use gotmpl::Value;

use super::Function::Makes;
use super::arguments::{first_and_rest, one, two};
use super::value::{NODE_SIZE, list};
use super::{Outcome, Table, within_limit};

pub(super) const FUNCTIONS: Table = &[
    ("int", Makes(|args| integer(one(args)?).map(Value::Int))),
    ("int64", Makes(|args| integer(one(args)?).map(Value::Int))),
    ("atoi", Makes(|args| decimal(one(args)?).map(Value::Int))),
    (
        "add1",
        Makes(|args| Ok(Value::Int(integer(one(args)?)?.wrapping_add(1)))),
    ),
    ("add", Makes(|args| fold(args, i64::wrapping_add))),
    ("mul", Makes(|args| fold(args, i64::wrapping_mul))),
    ("max", Makes(|args| fold(args, i64::max))),
    ("min", Makes(|args| fold(args, i64::min))),
    (
        "sub",
        Makes(|args| binary(args, |a, b| Some(a.wrapping_sub(b)))),
    ),
    (
        "div",
        Makes(|args| binary(args, |a, b| (b != 0).then(|| a.wrapping_div(b)))),
    ),
    (
        "mod",
        Makes(|args| binary(args, |a, b| (b != 0).then(|| a.wrapping_rem(b)))),
    ),
    ("until", Makes(until)),
];

/// Sprig makes 0 of what is no number, and reads `010` as octal. Those are refused.
fn integer(value: &Value) -> Outcome<i64> {
    match value {
        Value::Nil => Ok(0),
        Value::Bool(truth) => Ok((*truth).into()),
        Value::Int(number) => Ok(*number),
        Value::Float(number) if number.abs() < i64::MAX as f64 => Ok(*number as i64),
        Value::String(text) if text.is_empty() => Ok(0),
        Value::String(text) => match decimal(text)? {
            number if number.to_string() == **text => Ok(number),
            _ => Err("only plain decimal numbers are converted; `atoi` takes leading zeros".into()),
        },
        other => Err(format!(
            "this {} has no value as an integer",
            other.type_name()
        )),
    }
}

fn decimal(text: &str) -> Outcome<i64> {
    text.parse()
        .map_err(|_| format!("{text:?} is no whole number"))
}

fn fold(args: &[Value], combine: fn(i64, i64) -> i64) -> Outcome {
    let (first, rest) = first_and_rest(args)?;
    let step = |total, next| Ok(combine(total, integer(next)?));
    rest.iter().try_fold(integer(first)?, step).map(Value::Int)
}

fn binary(args: &[Value], combine: fn(i64, i64) -> Option<i64>) -> Outcome {
    let (a, b) = two(args)?;
    let result = combine(integer(a)?, integer(b)?);
    result
        .map(Value::Int)
        .ok_or_else(|| "integer divide by zero".to_owned())
}

fn until(args: &[Value]) -> Outcome {
    let end: i64 = one(args)?;
    within_limit((end.unsigned_abs() as usize).saturating_mul(NODE_SIZE))?;
    Ok(list(
        (0..end.abs()).map(|index| Value::Int(index * end.signum())),
    ))
}
