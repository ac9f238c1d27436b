//! The keywords of numbers, with the server's arithmetic.

use kindsmith::diagnostic::{Diagnostic, Keyword};
use kindsmith_core_schemas::{Feature, Release};
use serde_json::Number;

use super::in_body;
use crate::cause::{self, Printed};
use crate::object::collector::Collector;
use crate::object::trail::Trail;
use crate::object::visit::Visit;
use crate::schema::{Bound, NumberRange};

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
    fn is_multiple(self, factor: Self, release: Release) -> bool;
    fn fits(self, range: NumberRange) -> bool;
    fn to_float(self) -> f64;
}

impl Arithmetic for i64 {
    fn cast(bound: f64) -> Self {
        truncated(bound)
    }

    fn is_multiple(self, factor: Self, _: Release) -> bool {
        self % factor == 0
    }

    fn fits(self, range: NumberRange) -> bool {
        range.holds_integer(self)
    }

    fn to_float(self) -> f64 {
        self as f64
    }
}

impl Arithmetic for f64 {
    fn cast(bound: f64) -> Self {
        bound
    }

    fn is_multiple(self, factor: Self, release: Release) -> bool {
        let quotient = if factor < 1.0 {
            1.0 / factor * self
        } else {
            self / factor
        };
        is_roughly_whole(quotient, release)
    }

    fn fits(self, range: NumberRange) -> bool {
        range.holds_float(self)
    }

    fn to_float(self) -> f64 {
        self
    }
}

fn check_as<N: Arithmetic>(number: N, visit: Visit<'_>, collector: &mut Collector) {
    let schema = visit.schema;
    check_range(number, "Checked", visit, collector);

    // A keyword whose own number is out of range is an error, and is then applied to a float.
    if let Some(factor) = schema.multiple_of {
        if check_range(factor, "MultipleOf", visit, collector) {
            check_multiple(number, factor, visit, collector);
        } else {
            check_multiple(number.to_float(), factor, visit, collector);
        }
    }
    for (side, bound) in [
        (Side::Minimum, schema.minimum),
        (Side::Maximum, schema.maximum),
    ] {
        let Some(bound) = bound else { continue };
        if check_range(bound.limit, side.subject(), visit, collector) {
            check_bound(number, side, bound, visit.trail, collector);
        } else {
            check_bound(number.to_float(), side, bound, visit.trail, collector);
        }
    }
}

/// Reports a `number` that does not fit the schema's type and format, and tells whether it fits.
fn check_range(
    number: impl Arithmetic,
    subject: &str,
    visit: Visit<'_>,
    collector: &mut Collector,
) -> bool {
    let Some(range) = visit
        .schema
        .number_range
        .filter(|&range| !number.fits(range))
    else {
        return true;
    };
    collector.error(|| {
        let path = visit.trail.path();
        let format = match range.format {
            Some(format) => format!("with format {format}"),
            None => "(default format)".to_owned(),
        };
        let detail = format!(
            "{subject} value must be of type {} {format} in {path}",
            range.ty
        );
        cause::invalid("", detail).at(path).field("")
    });
    false
}

fn check_multiple<N: Arithmetic>(
    number: N,
    factor: f64,
    visit: Visit<'_>,
    collector: &mut Collector,
) {
    let factor = N::cast(factor);
    if factor <= N::default() {
        collector.error(|| unusable_factor(factor, visit.trail));
    } else if !number.is_multiple(factor, visit.schema.release) {
        let demand = || format!("should be a multiple of {}", factor.printed());
        collector.error(|| in_body(number, visit.trail, demand()).of_keyword(Keyword::MultipleOf));
    }
}

#[derive(Clone, Copy)]
enum Side {
    Minimum,
    Maximum,
}

impl Side {
    fn subject(self) -> &'static str {
        match self {
            Self::Minimum => "Minimum boundary",
            Self::Maximum => "Maximum boundary",
        }
    }
}

fn check_bound<N: Arithmetic>(
    number: N,
    side: Side,
    bound: Bound,
    trail: &Trail<'_>,
    collector: &mut Collector,
) {
    let limit = N::cast(bound.limit);
    let (is_beyond, wanted, keyword) = match side {
        Side::Minimum => (number < limit, "greater", Keyword::Minimum),
        Side::Maximum => (number > limit, "less", Keyword::Maximum),
    };
    if is_beyond || (bound.exclusive && number == limit) {
        collector.error(|| out_of_bounds(number, wanted, bound, trail).of_keyword(keyword));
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
pub(crate) fn truncated(number: f64) -> i64 {
    if number.abs() < i64::MAX as f64 {
        number as i64
    } else {
        i64::MIN
    }
}

/// The server's test for an integer, which lets a number be off by a billionth of itself. Older
/// servers allow that only for a positive number that is too large.
pub(super) fn is_roughly_whole(number: f64, release: Release) -> bool {
    const TOLERANCE: f64 = 1e-9;
    let is_near = || {
        if release.has(Feature::RoundedIntegers) {
            (number - number.round()).abs() < TOLERANCE * number.round().abs()
        } else {
            number > 1.0 && number.fract() / (number + number.trunc()) < TOLERANCE
        }
    };
    number.abs() <= MAX_EXACT_INTEGER && (number.fract() == 0.0 || is_near())
}
