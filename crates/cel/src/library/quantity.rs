//! Resource quantities.

use kindsmith_go::quantity::Quantity as Amount;

use super::Price::{Parse, Unit};
use super::{Row, function};
use crate::value::Fault;
use crate::value::Val::{Bool, Double, Int, Quantity, Text};

const ARITHMETIC: &str = "quantity.(T) quantity for quantity int";

pub(super) const ROWS: &[Row] = &[
    function!("isQuantity", "(string) bool", Parse, |_| [Text(text)] => Ok(Bool(text.parse::<Amount>().is_ok()))),
    function!("quantity", "(string) quantity", Parse, |heap| [Text(text)] => Ok(Quantity(heap.keep(text.parse().map_err(|error| heap.fault(error))?)))),
    function!("sign", "(quantity) int", Unit, |_| [Quantity(amount)] => Ok(Int(amount.sign()))),
    function!("isInteger", "quantity.() bool", Unit, |_| [Quantity(amount)] => Ok(Bool(amount.as_i64().is_some()))),
    function!("asInteger", "quantity.() int", Unit, |_| [Quantity(amount)] => amount.as_i64().map(Int).ok_or(Fault::Said("cannot convert value to integer"))),
    function!("asApproximateFloat", "quantity.() double", Unit, |_| [Quantity(amount)] => Ok(Double(amount.approximate()))),
    function!("add", ARITHMETIC, Unit, |heap|
        [Quantity(&left), Quantity(&right)] => Ok(Quantity(heap.keep(left + right))),
        [Quantity(&left), Int(right)] => Ok(Quantity(heap.keep(left + right.into()))),
    ),
    function!("sub", ARITHMETIC, Unit, |heap|
        [Quantity(&left), Quantity(&right)] => Ok(Quantity(heap.keep(left - right))),
        [Quantity(&left), Int(right)] => Ok(Quantity(heap.keep(left - right.into()))),
    ),
    function!("isLessThan", "quantity.(quantity) bool", Unit, |_| [Quantity(left), Quantity(right)] => Ok(Bool(left < right))),
    function!("isGreaterThan", "quantity.(quantity) bool", Unit, |_| [Quantity(left), Quantity(right)] => Ok(Bool(left > right))),
    function!("compareTo", "quantity.(quantity) int", Unit, |_| [Quantity(left), Quantity(right)] => Ok(Int(left.cmp(right) as i64))),
];
