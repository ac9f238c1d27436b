//! Arithmetic on 64-bit integers, which wraps as Go's does.

use gotmpl::Value;

use super::Function::Makes;
use super::arguments::{each, first_and_rest, one, three, two};
use super::value::{list, text};
use super::{Outcome, Table};
use crate::template::limits::{NODE_SIZE, within_limit};

pub(super) const FUNCTIONS: Table = &[
    ("int", Makes(|args| integer(one(args)?).map(Value::Int))),
    ("int64", Makes(|args| integer(one(args)?).map(Value::Int))),
    ("atoi", Makes(|args| decimal(one(args)?).map(Value::Int))),
    ("add1", Makes(add1)),
    ("add", Makes(|args| fold(args, i64::wrapping_add))),
    ("mul", Makes(|args| fold(args, i64::wrapping_mul))),
    ("max", Makes(|args| fold(args, i64::max))),
    ("min", Makes(|args| fold(args, i64::min))),
    ("sub", Makes(sub)),
    ("div", Makes(|args| divide(args, i64::wrapping_div))),
    ("mod", Makes(|args| divide(args, i64::wrapping_rem))),
    ("until", Makes(until)),
    ("untilStep", Makes(until_step)),
    ("seq", Makes(seq)),
];

/// Converts as Sprig does, but fails where Sprig would give 0 for a word or read `010` as octal.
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

fn add1(args: &[Value]) -> Outcome {
    Ok(Value::Int(integer(one(args)?)?.wrapping_add(1)))
}

/// Combines one or more arguments, from left to right.
fn fold(args: &[Value], combine: fn(i64, i64) -> i64) -> Outcome {
    let (first, rest) = first_and_rest(args)?;
    let mut total = integer(first)?;
    for next in rest {
        total = combine(total, integer(next)?);
    }
    Ok(Value::Int(total))
}

fn sub(args: &[Value]) -> Outcome {
    let (left, right) = two(args)?;
    Ok(Value::Int(integer(left)?.wrapping_sub(integer(right)?)))
}

fn divide(args: &[Value], operation: fn(i64, i64) -> i64) -> Outcome {
    let (dividend, divisor) = two(args)?;
    let dividend = integer(dividend)?;
    let divisor = integer(divisor)?;
    if divisor == 0 {
        return Err("integer divide by zero".to_owned());
    }
    Ok(Value::Int(operation(dividend, divisor)))
}

/// Counts from 0 towards the argument, which is left out and may be negative.
fn until(args: &[Value]) -> Outcome {
    let end: i64 = one(args)?;
    let numbers = steps(0, end.into(), end.signum())?;
    Ok(list(numbers.map(Value::Int)))
}

fn until_step(args: &[Value]) -> Outcome {
    let (start, end, step): (i64, i64, i64) = three(args)?;
    Ok(list(steps(start, end.into(), step)?.map(Value::Int)))
}

/// As the shell's `seq`, on one line: the end is included, and it counts down if that is lower.
fn seq(args: &[Value]) -> Outcome {
    let (start, step, end) = match each::<i64>(args)?[..] {
        [end] => (1, None, end),
        [start, end] => (start, None, end),
        [start, step, end] => (start, Some(step), end),
        _ => return Ok(text("")),
    };
    let direction = if end < start { -1 } else { 1 };
    let past_the_end = i128::from(end) + i128::from(direction);
    let numbers = steps(start, past_the_end, step.unwrap_or(direction))?;
    let words: Vec<_> = numbers.map(|number| number.to_string()).collect();
    Ok(text(words.join(" ")))
}

/// The numbers from `start` that lie before `end`. There are none unless `step` leads towards it.
fn steps(start: i64, end: i128, step: i64) -> Outcome<impl Iterator<Item = i64>> {
    let distance = end - i128::from(start);
    let count = if step != 0 && distance.signum() == step.signum().into() {
        distance.unsigned_abs().div_ceil(step.unsigned_abs().into())
    } else {
        0
    };
    let count = usize::try_from(count).unwrap_or(usize::MAX);
    within_limit(count.saturating_mul(NODE_SIZE))?;
    let numbers = std::iter::successors(Some(start), move |number| number.checked_add(step));
    Ok(numbers.take(count))
}
