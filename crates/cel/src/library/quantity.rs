//! Resource quantities.

use std::cmp::Ordering;

use kindsmith_core_schemas::Feature::QuantityParsingCost;
use kindsmith_go::quantity::Quantity;

use super::declaration::{Declaration, function};
use super::price::Price::{Parse, Unit};
use crate::value::Val::{Bool, Double, Int};
use crate::value::{Arena, Eval, Fault, Val};

const ARITHMETIC: &[&str] = &["quantity.(T) quantity for quantity int"];
const COMPARISON: &[&str] = &["quantity.(quantity) bool"];

const TEXT_TEST: &[&str] = &["(string) bool"];
const FROM_TEXT: &[&str] = &["(string) quantity"];

pub(super) const DECLARATIONS: &[Declaration] = &[
    function("isQuantity", TEXT_TEST, Unit, is_quantity).until(QuantityParsingCost),
    function("isQuantity", TEXT_TEST, Parse, is_quantity).since(QuantityParsingCost),
    function("quantity", FROM_TEXT, Unit, quantity).until(QuantityParsingCost),
    function("quantity", FROM_TEXT, Parse, quantity).since(QuantityParsingCost),
    function("sign", &["(quantity) int"], Unit, sign),
    function("isInteger", &["quantity.() bool"], Unit, is_integer),
    function("asInteger", &["quantity.() int"], Unit, as_integer),
    function(
        "asApproximateFloat",
        &["quantity.() double"],
        Unit,
        as_approximate_float,
    ),
    function("add", ARITHMETIC, Unit, add),
    function("sub", ARITHMETIC, Unit, sub),
    function("isLessThan", COMPARISON, Unit, is_less_than),
    function("isGreaterThan", COMPARISON, Unit, is_greater_than),
    function("compareTo", &["quantity.(quantity) int"], Unit, compare_to),
];

fn is_quantity<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Bool(args[0].as_text()?.parse::<Quantity>().is_ok()))
}

fn quantity<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    match args[0].as_text()?.parse() {
        Ok(quantity) => Ok(Val::Quantity(arena.alloc(quantity))),
        Err(error) => Err(arena.fault(error)),
    }
}

fn sign<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Int(args[0].as_quantity()?.sign()))
}

fn is_integer<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Bool(args[0].as_quantity()?.as_i64().is_some()))
}

fn as_integer<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    match args[0].as_quantity()?.as_i64() {
        Some(number) => Ok(Int(number)),
        None => Err(Fault::Message("cannot convert value to integer")),
    }
}

fn as_approximate_float<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Double(args[0].as_quantity()?.approximate()))
}

fn add<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let sum = *args[0].as_quantity()? + quantity_or_int(args[1])?;
    Ok(Val::Quantity(arena.alloc(sum)))
}

fn sub<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let difference = *args[0].as_quantity()? - quantity_or_int(args[1])?;
    Ok(Val::Quantity(arena.alloc(difference)))
}

fn quantity_or_int(value: Val<'_>) -> Eval<'_, Quantity> {
    match value {
        Int(number) => Ok(number.into()),
        _ => value.as_quantity().copied(),
    }
}

fn is_less_than<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Bool(compare(args)?.is_lt()))
}

fn is_greater_than<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Bool(compare(args)?.is_gt()))
}

fn compare_to<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Int(compare(args)? as i64))
}

fn compare<'a>(args: &[Val<'a>]) -> Eval<'a, Ordering> {
    Ok(args[0].as_quantity()?.cmp(args[1].as_quantity()?))
}
