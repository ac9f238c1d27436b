//! Lists, and lists taken as sets.

use std::cmp::Ordering;

use kindsmith_core_schemas::Feature::SetsLibrary;

use super::declaration::{Declaration, function};
use super::operators::add;
use super::price::Price::{Pairs, Traverse};
use crate::value::Val::{Bool, Double, Duration, Int, Uint};
use crate::value::{Arena, Eval, Fault, List, Val, equal, order};

const IS_SORTED: &[&str] =
    &["list(T).() bool for int uint double bool duration timestamp string bytes"];
const MIN_OR_MAX: &[&str] =
    &["list(T).() T for int uint double bool duration timestamp string bytes"];
const SEARCH: &[&str] = &["list(A).(A) int"];
const TWO_SETS: &[&str] = &["(list(A), list(A)) bool"];

pub(super) const DECLARATIONS: &[Declaration] = &[
    function("isSorted", IS_SORTED, Traverse, is_sorted),
    function("min", MIN_OR_MAX, Traverse, min),
    function("max", MIN_OR_MAX, Traverse, max),
    function("sum", &["list(int).() int"], Traverse, sum_ints),
    function("sum", &["list(uint).() uint"], Traverse, sum_uints),
    function("sum", &["list(double).() double"], Traverse, sum_doubles),
    function(
        "sum",
        &["list(duration).() duration"],
        Traverse,
        sum_durations,
    ),
    function("indexOf", SEARCH, Traverse, index_of),
    function("lastIndexOf", SEARCH, Traverse, last_index_of),
    function("sets.contains", TWO_SETS, Pairs(1), sets_contains).in_library(SetsLibrary),
    function("sets.equivalent", TWO_SETS, Pairs(2), sets_equivalent).in_library(SetsLibrary),
    function("sets.intersects", TWO_SETS, Pairs(1), sets_intersects).in_library(SetsLibrary),
];

/// Items that cannot be compared with each other count as being in order.
fn is_sorted<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let mut previous = None;
    for item in orderable_items(arena, args[0].as_list()?) {
        let item = item?;
        if let Some(previous) = previous
            && order(previous, item).is_ok_and(Ordering::is_gt)
        {
            return Ok(Bool(false));
        }
        previous = Some(item);
    }
    Ok(Bool(true))
}

fn min<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let least = extreme(arena, args[0].as_list()?, Ordering::Less)?;
    least.ok_or(Fault::Message("min called on empty list"))
}

fn max<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let greatest = extreme(arena, args[0].as_list()?, Ordering::Greater)?;
    greatest.ok_or(Fault::Message("max called on empty list"))
}

/// The item that lies furthest in `direction`.
fn extreme<'a>(arena: &'a Arena, list: List<'a>, direction: Ordering) -> Eval<'a, Option<Val<'a>>> {
    let mut best = None;
    for item in orderable_items(arena, list) {
        let item = item?;
        let beats = |best| order(item, best).is_ok_and(|ordering| ordering == direction);
        if best.is_none_or(beats) {
            best = Some(item);
        }
    }
    Ok(best)
}

/// The items, with a fault for each that has no order. The server picks an overload by the first.
fn orderable_items<'a>(arena: &'a Arena, list: List<'a>) -> impl Iterator<Item = Eval<'a>> {
    list.iter(arena).enumerate().map(|(index, item)| {
        let item = item?;
        match order(item, item) {
            Err(Fault::Operand) if index == 0 => Err(Fault::Arguments),
            Err(Fault::Operand) => Err(Fault::NoOverload),
            _ => Ok(item),
        }
    })
}

fn sum_ints<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    sum(arena, args[0].as_list()?, Int(0))
}

fn sum_uints<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    sum(arena, args[0].as_list()?, Uint(0))
}

fn sum_doubles<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    sum(arena, args[0].as_list()?, Double(0.0))
}

fn sum_durations<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    sum(arena, args[0].as_list()?, Duration(0))
}

fn sum<'a>(arena: &'a Arena, list: List<'a>, zero: Val<'a>) -> Eval<'a> {
    if let Some(first) = list.iter(arena).next()
        && first?.type_name() != zero.type_name()
    {
        return Err(Fault::Arguments);
    }

    let mut total = zero;
    for item in list.iter(arena) {
        total = add(arena, &[total, item?])?;
    }
    Ok(total)
}

fn index_of<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let mut items = args[0].as_list()?.iter(arena);
    let position = items.position(|item| is_equal(arena, item, args[1]));
    Ok(position.map_or(Int(-1), Val::count))
}

fn last_index_of<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let mut items = args[0].as_list()?.iter(arena);
    let position = items.rposition(|item| is_equal(arena, item, args[1]));
    Ok(position.map_or(Int(-1), Val::count))
}

/// An item that cannot be read or compared is not equal.
fn is_equal<'a>(arena: &'a Arena, item: Eval<'a>, wanted: Val<'a>) -> bool {
    item.is_ok_and(|item| matches!(equal(arena, item, wanted), Ok(true)))
}

fn sets_contains<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    contains_all(arena, args[0].as_list()?, args[1].as_list()?).map(Bool)
}

fn sets_equivalent<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let left = args[0].as_list()?;
    let right = args[1].as_list()?;
    let is_equivalent = contains_all(arena, left, right)? && contains_all(arena, right, left)?;
    Ok(Bool(is_equivalent))
}

fn contains_all<'a>(arena: &'a Arena, list: List<'a>, wanted: List<'a>) -> Eval<'a, bool> {
    for item in wanted.iter(arena) {
        if !list.contains(arena, item?)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn sets_intersects<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let left = args[0].as_list()?;
    let right = args[1].as_list()?;
    let is_shared = |item| matches!(right.contains(arena, item), Ok(true));
    // An empty `right` makes the call almost free, so it must not walk `left`.
    let intersects = right.len() > 0 && left.iter(arena).flatten().any(is_shared);
    Ok(Bool(intersects))
}
