//! The keywords of numbers, with the server's arithmetic.

use kindsmith::diagnostic::Diagnostic;
use serde_json::Number;

use super::in_body;
use crate::cause::{self, Printed};
use crate::object::collector::Collector;
use crate::object::trail::Trail;
use crate::object::visit::Visit;
use crate::schema::Bound;

/// Above this, a float cannot tell neighbouring integers apart.
const MAX_EXACT_INTEGER: f64 = 9_007_199_254_740_991.0;

pub(super) fn check(number: &Number, visit: Visit<'_>, collector: &mut Collector) {
    match number.as_i64() {
        Some(whole) => check_as(whole, visit, collector),
        None => check_as(number.as_f64().unwrap_or_default(), visit, collector),
    }
}

/// The server compares in the type of the value, so an integer meets a bound cut to an integer.
trait Arithmetic: Printed + PartialOrd + Default + Copy {
    fn cast(bound: f64) -> Self;
    fn is_multiple(self, factor: Self) -> bool;
}

impl Arithmetic for i64 {
    fn cast(bound: f64) -> Self {
        truncated(bound)
    }

    fn is_multiple(self, factor: Self) -> bool {
        self % factor == 0
    }
}

impl Arithmetic for f64 {
    fn cast(bound: f64) -> Self {
        bound
    }

    fn is_multiple(self, factor: Self) -> bool {
        is_roughly_whole(if factor < 1.0 {
            1.0 / factor * self
        } else {
            self / factor
        })
    }
}

fn check_as<N: Arithmetic>(number: N, visit: Visit<'_>, collector: &mut Collector) {
    let Visit { schema, trail, .. } = visit;
    match schema.multiple_of.map(N::cast) {
        Some(factor) if factor <= N::default() => {
            collector.error(|| unusable_factor(factor, trail))
        }
        Some(factor) if !number.is_multiple(factor) => collector.error(|| {
            in_body(
                number,
                trail,
                format!("should be a multiple of {}", factor.printed()),
            )
        }),
        _ => {}
    }

    if let Some(minimum) = schema.minimum {
        let limit = N::cast(minimum.limit);
        if number < limit || (minimum.exclusive && number == limit) {
            collector.error(|| out_of_bounds(number, "greater", minimum, trail));
        }
    }
    if let Some(maximum) = schema.maximum {
        let limit = N::cast(maximum.limit);
        if number > limit || (maximum.exclusive && number == limit) {
            collector.error(|| out_of_bounds(number, "less", maximum, trail));
        }
    }
}

fn out_of_bounds<N: Arithmetic>(
    number: N,
    side: &str,
    bound: Bound,
    trail: &Trail<'_>,
) -> Diagnostic {
    let or_equal = if bound.exclusive { "" } else { " or equal to" };
    let limit = N::cast(bound.limit).printed();
    in_body(
        number,
        trail,
        format!("should be {side} than{or_equal} {limit}"),
    )
}

fn unusable_factor(factor: impl Printed, trail: &Trail<'_>) -> Diagnostic {
    let path = trail.path();
    let detail = format!(
        "factor MultipleOf declared for {path} must be positive: {}",
        factor.printed()
    );
    cause::invalid(factor, detail).at(path)
}

/// Go's `int64(x)` on x86-64, where whatever does not fit becomes the least integer.
pub(super) fn truncated(number: f64) -> i64 {
    if number.abs() < i64::MAX as f64 {
        number as i64
    } else {
        i64::MIN
    }
}

/// The server's test for an integer, which lets a positive number be a billionth too large.
pub(super) fn is_roughly_whole(number: f64) -> bool {
    let is_near = || number > 1.0 && number.fract() / (number + number.trunc()) < 1e-9;
    number.abs() <= MAX_EXACT_INTEGER && (number.fract() == 0.0 || is_near())
}
