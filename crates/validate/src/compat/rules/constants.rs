//! The constants in a rule, and the numbers on either side of them.

use kindsmith_cel_syntax::{Expr, Kind, Literal, Operator};
use serde_json::Value;

use super::parsed::{field_name, parts};
use crate::sample::number;

/// Beyond this, a half step from an integer is no longer exact as an `f64`.
pub(super) const MAX_INTEGER: u64 = 1 << 50;

/// The value of `expr`, if it is a literal that a proof can compare with.
pub(super) fn constant(expr: &Expr) -> Option<Value> {
    match &expr.kind {
        Kind::Literal(Literal::Bool(flag)) => Some((*flag).into()),
        Kind::Literal(Literal::Int(int)) if int.unsigned_abs() < MAX_INTEGER => Some((*int).into()),
        Kind::Literal(Literal::Double(double)) if double.abs() < MAX_INTEGER as f64 => {
            Some(number(*double))
        }
        Kind::Literal(Literal::String(text)) => Some(text.as_str().into()),
        _ => None,
    }
}

pub(super) fn constants_in(expr: &Expr) -> Vec<Value> {
    parts(expr).into_iter().filter_map(constant).collect()
}

/// Each of the `cuts`, and a number from each interval that they cut all numbers into.
pub(super) fn numbers_around(cuts: &[f64]) -> Vec<f64> {
    let cuts = sorted(cuts.to_vec());
    let mut numbers = cuts.clone();
    numbers.extend(cuts.windows(2).map(|pair| pair[0].midpoint(pair[1])));
    numbers.extend(cuts.first().map(|least| least - 1.0));
    numbers.push(cuts.last().map_or(0.0, |most| most + 1.0));
    numbers
}

/// The same among the integers from `min` to `max`.
pub(super) fn integers_around(cuts: &[f64], min: Option<f64>, max: Option<f64>) -> Vec<f64> {
    // The server cuts off a bound's fraction.
    let (min, max) = (min.map(f64::trunc), max.map(f64::trunc));
    let mut integers = Vec::from_iter(min.into_iter().chain(max).chain([0.0]));
    for cut in cuts {
        integers.extend([cut.floor(), cut.floor() + 1.0, cut.ceil() - 1.0]);
    }
    integers.retain(|&value| min.is_none_or(|min| value >= min));
    integers.retain(|&value| max.is_none_or(|max| value <= max));
    sorted(integers)
}

fn sorted(mut numbers: Vec<f64>) -> Vec<f64> {
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    numbers
}

/// If `expr` compares fields or calls a function on them: each field, with the constants there.
pub(super) fn hints_in(expr: &Expr) -> Vec<(String, Vec<Value>)> {
    match &expr.kind {
        Kind::Operation(Operator::Conditional | Operator::Not, _) => Vec::new(),
        Kind::Operation(..) | Kind::Call { .. } => {
            let names = expr.children().filter_map(field_name);
            names.map(|name| (name, constants_in(expr))).collect()
        }
        _ => Vec::new(),
    }
}
