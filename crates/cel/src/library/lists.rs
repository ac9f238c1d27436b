//! Lists, and lists taken as sets.

use std::cmp::Ordering;

use super::Price::{Pairs, Traverse};
use super::operators::add;
use super::{Row, function};
use crate::value::Val::{Bool, Double, Duration, Int, Uint};
use crate::value::{Eval, Fault, Heap, List, NO_OVERLOAD, Val, equal, order};

const EXTREME: &str = "list(T).() T for int uint double bool duration timestamp string bytes";
const TWO_SETS: &str = "(list(A), list(A)) bool";

pub(super) const ROWS: &[Row] = &[
    function!("isSorted", "list(T).() bool for int uint double bool duration timestamp string bytes", Traverse, |heap| [Val::List(list)] => is_sorted(heap, list)),
    function!("min", EXTREME, Traverse, |heap| [Val::List(list)] => extreme(heap, list, Ordering::Less)?.ok_or(Fault::Said("min called on empty list"))),
    function!("max", EXTREME, Traverse, |heap| [Val::List(list)] => extreme(heap, list, Ordering::Greater)?.ok_or(Fault::Said("max called on empty list"))),
    function!("sum", "list(int).() int", Traverse, |heap| [Val::List(list)] => sum(heap, list, Int(0))),
    function!("sum", "list(uint).() uint", Traverse, |heap| [Val::List(list)] => sum(heap, list, Uint(0))),
    function!("sum", "list(double).() double", Traverse, |heap| [Val::List(list)] => sum(heap, list, Double(0.0))),
    function!("sum", "list(duration).() duration", Traverse, |heap| [Val::List(list)] => sum(heap, list, Duration(0))),
    function!("indexOf", "list(A).(A) int", Traverse, |heap| [Val::List(list), wanted] => Ok(index(list.iter(heap).position(is(heap, wanted))))),
    function!("lastIndexOf", "list(A).(A) int", Traverse, |heap| [Val::List(list), wanted] => Ok(index(list.iter(heap).rposition(is(heap, wanted))))),
    function!("sets.contains", TWO_SETS, Pairs(1), |heap| [Val::List(all), Val::List(some)] => includes(heap, all, some).map(Bool)),
    function!("sets.equivalent", TWO_SETS, Pairs(2), |heap| [Val::List(left), Val::List(right)] => Ok(Bool(includes(heap, left, right)? && includes(heap, right, left)?))),
    function!("sets.intersects", TWO_SETS, Pairs(1), |heap| [Val::List(left), Val::List(right)] => Ok(Bool(intersects(heap, left, right)))),
];

fn index(position: Option<usize>) -> Val<'static> {
    position.map_or(Int(-1), Val::count)
}

fn is<'a>(heap: &'a Heap, wanted: Val<'a>) -> impl Fn(Eval<'a>) -> bool {
    move |item| matches!(item.and_then(|item| equal(heap, item, wanted)), Ok(true))
}

/// The items, each of which must have an order. The server picks an overload by the first alone.
fn ordered<'a>(heap: &'a Heap, list: List<'a>) -> impl Iterator<Item = Eval<'a>> {
    list.iter(heap)
        .enumerate()
        .map(|(index, item)| match order(item?, item?) {
            Err(Fault::Operand) => Err(if index == 0 {
                Fault::Arguments
            } else {
                NO_OVERLOAD
            }),
            _ => item,
        })
}

/// Items that cannot be compared with each other count as being in order.
fn is_sorted<'a>(heap: &'a Heap, list: List<'a>) -> Eval<'a> {
    let mut previous = None;
    for item in ordered(heap, list) {
        let item = item?;
        if previous
            .replace(item)
            .is_some_and(|previous| order(previous, item).is_ok_and(Ordering::is_gt))
        {
            return Ok(Bool(false));
        }
    }
    Ok(Bool(true))
}

fn extreme<'a>(heap: &'a Heap, list: List<'a>, wanted: Ordering) -> Eval<'a, Option<Val<'a>>> {
    ordered(heap, list).try_fold(None, |best, item| {
        let item = item?;
        Ok(best
            .filter(|&best| !order(item, best).is_ok_and(|ordering| ordering == wanted))
            .or(Some(item)))
    })
}

fn sum<'a>(heap: &'a Heap, list: List<'a>, zero: Val<'a>) -> Eval<'a> {
    if list
        .iter(heap)
        .next()
        .transpose()?
        .is_some_and(|first| first.type_name() != zero.type_name())
    {
        return Err(Fault::Arguments);
    }
    list.iter(heap)
        .try_fold(zero, |total, item| add(heap, &[total, item?]))
}

fn includes<'a>(heap: &'a Heap, all: List<'a>, some: List<'a>) -> Eval<'a, bool> {
    for item in some.iter(heap) {
        if !all.contains(heap, item?)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn intersects<'a>(heap: &'a Heap, left: List<'a>, right: List<'a>) -> bool {
    right.len() > 0
        && left
            .iter(heap)
            .any(|item| matches!(item.and_then(|item| right.contains(heap, item)), Ok(true)))
}
