//! Optional values.

use super::Action::Fallback;
use super::Price::Unit;
use super::{Row, function, row, time};
use crate::value::Val::{Bool, Optional};
use crate::value::{Eval, Fault, Heap, List, Map, Val};

pub(super) const ROWS: &[Row] = &[
    function!("optional.of", "(A) optional(A)", Unit, |heap| [value] => Ok(heap.optional(Some(value)))),
    function!("optional.ofNonZeroValue", "(A) optional(A)", Unit, |heap| [value] => Ok(heap.optional((!is_zero(value)).then_some(value)))),
    function!("optional.none", "() optional(A)", Unit, |_| [] => Ok(Optional(None))),
    function!("hasValue", "optional(A).() bool", Unit, |_| [Optional(value)] => Ok(Bool(value.is_some()))),
    function!("value", "optional(A).() A", Unit, |_| [Optional(value)] => value.copied().ok_or(Fault::Said("optional.none() dereference"))),
    row(
        "or",
        "optional(A).(optional(A)) optional(A)",
        Unit,
        Fallback { unwraps: false },
    ),
    row(
        "orValue",
        "optional(A).(A) A",
        Unit,
        Fallback { unwraps: true },
    ),
    function!("first", "list(A).() optional(A)", Unit, |heap| [Val::List(list)] => Ok(heap.optional(list.iter(heap).next().transpose()?))),
    function!("last", "list(A).() optional(A)", Unit, |heap| [Val::List(list)] => Ok(heap.optional(list.iter(heap).next_back().transpose()?))),
    function!("optional.unwrap", "(list(optional(A))) list(A)", Unit, |heap| [Val::List(list)] => unwrap(heap, list)),
    function!("unwrapOpt", "list(optional(A)).() list(A)", Unit, |heap| [Val::List(list)] => unwrap(heap, list)),
];

/// A list or a map from the document is never zero, even if it is empty.
fn is_zero(value: Val<'_>) -> bool {
    match value {
        Val::Null
        | Bool(false)
        | Val::Int(0)
        | Val::Uint(0)
        | Val::Double(0.0)
        | Val::Duration(0) => true,
        Val::Text("") | Val::Bytes([]) | Val::Map(Map::Built([])) => true,
        Val::Timestamp(at) => at.seconds == *time::SECONDS.start() && at.nanos == 0,
        Val::List(list) => list.len() == 0 && list.identity().is_none(),
        _ => false,
    }
}

fn unwrap<'a>(heap: &'a Heap, list: List<'a>) -> Eval<'a> {
    heap.reserve(list.len().saturating_mul(size_of::<Val<'_>>()))?;
    let mut values = heap.vec();
    for (index, item) in list.iter(heap).enumerate() {
        match item? {
            Optional(value) => values.extend(value.copied()),
            _ if index == 0 => return Err(Fault::Arguments),
            other => return Err(heap.fault(format_args!("value {other} is not optional"))),
        }
    }
    Ok(Val::List(List::Built(values.into_bump_slice())))
}
