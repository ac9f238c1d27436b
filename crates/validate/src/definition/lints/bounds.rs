//! Lints about the bounds of numbers and sizes.

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::Type;
use kindsmith_go::fmt::float;

use super::{NodeSite, accepts_type};
use crate::schema::NumberRange;

/// 2⁶³. The server casts a bound to int64 before it compares an integer with it.
const INT64_END: f64 = i64::MAX as f64;

const SWAP_BOUNDS: &str = "swap the bounds, or move one of them";

pub(super) fn impossible_sizes(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    let node = site.node;
    let sizes = [
        ("Length", node.min_length, node.max_length),
        ("Items", node.min_items, node.max_items),
        ("Properties", node.min_properties, node.max_properties),
    ];
    for (unit, min, max) in sizes {
        let Some(max) = max else { continue };
        if max < 0 {
            let keyword = format!("max{unit}");
            let message = format!("no value can pass: `{keyword}` is negative");
            let hint = "raise or remove it";
            out.push(site.finding(Code::ImpossibleBounds, &keyword, message, hint));
        } else if let Some(min) = min
            && min > max
        {
            let keyword = format!("min{unit}");
            let message =
                format!("no value can pass: `{keyword}` {min} is above `max{unit}` {max}");
            out.push(site.finding(Code::ImpossibleBounds, &keyword, message, SWAP_BOUNDS));
        }
    }
}

pub(super) fn impossible_range(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    let node = site.node;
    let (Some(min), Some(max)) = (node.minimum, node.maximum) else {
        return;
    };
    let excluded_ends = u8::from(node.exclusive_minimum) + u8::from(node.exclusive_maximum);
    let is_empty = if node.is(Type::Integer) {
        max - min < f64::from(excluded_ends)
    } else {
        min > max || (min == max && excluded_ends > 0)
    };
    if !is_empty {
        return;
    }

    let relation = if min > max {
        "is above"
    } else {
        "leaves no room below"
    };
    let message = format!(
        "no value can pass: `minimum` {} {relation} `maximum` {}",
        float(min),
        float(max)
    );
    out.push(site.finding(Code::ImpossibleBounds, "minimum", message, SWAP_BOUNDS));
}

pub(super) fn exclusive_without_bound(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    let mut report = |flag: &str, bound: &str| {
        let message = format!("`{flag}` has no effect without `{bound}`");
        let hint = format!("add `{bound}`");
        out.push(site.finding(Code::IneffectiveKeyword, flag, message, &hint));
    };
    if site.node.exclusive_minimum && site.node.minimum.is_none() {
        report("exclusiveMinimum", "minimum");
    }
    if site.node.exclusive_maximum && site.node.maximum.is_none() {
        report("exclusiveMaximum", "maximum");
    }
}

pub(super) fn bounds_out_of_range(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    let node = site.node;
    let Some(range) = NumberRange::of(node, site.release) else {
        return;
    };
    for (keyword, number) in [
        ("minimum", node.minimum),
        ("maximum", node.maximum),
        ("multipleOf", node.multiple_of),
    ] {
        if number.is_some_and(|number| !range.holds_float(number)) {
            let ty = range.format.unwrap_or(range.ty);
            let message = format!("no value can pass: this `{keyword}` does not fit the type {ty}");
            let hint = "remove it, or write a number of that type";
            out.push(site.finding(Code::ImpossibleBounds, keyword, message, hint));
        }
    }
}

pub(super) fn inexact_bounds(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    let node = site.node;
    // Servers that check a number's range refuse such a bound, and do not cut it.
    if NumberRange::of(node, site.release).is_some() && node.is(Type::Integer) {
        return;
    }
    for (keyword, bound) in [("minimum", node.minimum), ("maximum", node.maximum)] {
        let Some(bound) = bound else { continue };
        if bound >= INT64_END && accepts_type(node, &Type::Integer) {
            let message = format!(
                "the server overflows on this `{keyword}`, and compares integers with {} instead",
                i64::MIN
            );
            let hint = format!(
                "remove it: no integer above {} is accepted anyway",
                i64::MAX
            );
            out.push(site.finding(Code::InexactBound, keyword, message, &hint));
        } else if bound.fract() != 0.0 && node.is(Type::Integer) {
            // Adding zero turns -0 into 0.
            let truncated = float(bound.trunc() + 0.0);
            let message = format!("the server cuts this `{keyword}` to {truncated}");
            out.push(site.finding(Code::InexactBound, keyword, message, "use a whole number"));
        }
    }
}

pub(super) fn inexact_multiple(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    let Some(factor) = site.node.multiple_of else {
        return;
    };
    let is_positive_integer = factor > 0.0 && factor.fract() == 0.0;
    if is_positive_integer || !accepts_type(site.node, &Type::Integer) {
        return;
    }

    let mut report = |code, message: &str| {
        let hint = "use a positive whole number, or a rule";
        out.push(site.finding(code, "multipleOf", message, hint));
    };
    if factor <= 0.0 {
        report(
            Code::ImpossibleBounds,
            "no value can pass: `multipleOf` is not positive",
        );
    } else if factor < 1.0 {
        let message = "the server refuses every whole number under a `multipleOf` below 1";
        report(Code::InexactBound, message);
    } else {
        let truncated = float(factor.trunc());
        let message = format!("the server checks whole numbers against {truncated} instead");
        report(Code::InexactBound, &message);
    }
}
