//! The keywords of numbers, with the server's arithmetic.

use kindsmith::diagnostic::Diagnostic;
use serde_json::Number;

use super::in_body;
use crate::cause::{self, Printed};
use crate::object::findings::Findings;
use crate::object::place::Place;
use crate::object::visit::Visit;

/// Above this, a float cannot tell neighbouring integers apart.
const LARGEST_EXACT: f64 = 9_007_199_254_740_991.0;

pub(super) fn check(number: &Number, visit: Visit<'_>, findings: &mut Findings) {
    match number.as_i64() {
        Some(whole) => check_as(whole, visit, findings),
        None => check_as(number.as_f64().unwrap_or_default(), visit, findings),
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

fn check_as<N: Arithmetic>(number: N, visit: Visit<'_>, findings: &mut Findings) {
    let Visit { schema, place, .. } = visit;
    match schema.multiple_of.map(N::cast) {
        Some(factor) if factor <= N::default() => findings.error(|| unusable_factor(factor, place)),
        Some(factor) if !number.is_multiple(factor) => findings.error(|| {
            in_body(
                number,
                place,
                format!("should be a multiple of {}", factor.printed()),
            )
        }),
        _ => {}
    }
    let bounds = [
        (schema.minimum, "greater", N::gt as fn(&N, &N) -> bool),
        (schema.maximum, "less", N::lt),
    ];
    for (bound, side, is_inside) in bounds {
        let Some(bound) = bound else { continue };
        let limit = N::cast(bound.limit);
        if !is_inside(&number, &limit) && (bound.exclusive || number != limit) {
            let or_equal = if bound.exclusive { "" } else { " or equal to" };
            findings.error(|| {
                in_body(
                    number,
                    place,
                    format!("should be {side} than{or_equal} {}", limit.printed()),
                )
            });
        }
    }
}

fn unusable_factor(factor: impl Printed, place: &Place<'_>) -> Diagnostic {
    let path = place.path();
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
    number.abs() <= LARGEST_EXACT && (number.fract() == 0.0 || is_near())
}
