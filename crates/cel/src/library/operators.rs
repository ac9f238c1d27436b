//! The operators, and `size`.

use super::Price::{self, Append, Compare, Concatenate, Member, Unit};
use super::{Action, Row, row, time};
use crate::value::Val::{Bool, Bytes, Double, Duration, Int, List, Map, Text, Timestamp, Uint};
use crate::value::{Eval, Fault, Heap, NO_OVERLOAD, Val, order};

const ORDERED: &str = "(T, T) bool for bool int uint double timestamp duration; (int, T) bool for uint double; (uint, T) bool for int double; (double, T) bool for int uint";
const ORDERED_BY_SCAN: &str = "(T, T) bool for string bytes";

pub(super) const ROWS: &[Row] = &[
    row("!_", "(bool) bool", Unit, Action::Not),
    row(
        "_?_:_",
        "(bool, A, A) A",
        Price::Conditional,
        Action::Conditional,
    ),
    row(
        "_==_",
        "(A, A) bool",
        Price::Equal,
        Action::Equal { negated: false },
    ),
    row(
        "_!=_",
        "(A, A) bool",
        Compare,
        Action::Equal { negated: true },
    ),
    row("_<_", ORDERED, Unit, LESS),
    row("_<_", ORDERED_BY_SCAN, Compare, LESS),
    row("_<=_", ORDERED, Unit, AT_MOST),
    row("_<=_", ORDERED_BY_SCAN, Compare, AT_MOST),
    row("_>_", ORDERED, Unit, GREATER),
    row("_>_", ORDERED_BY_SCAN, Compare, GREATER),
    row("_>=_", ORDERED, Unit, AT_LEAST),
    row("_>=_", ORDERED_BY_SCAN, Compare, AT_LEAST),
    row(
        "_+_",
        "(T, T) T for bytes string",
        Concatenate,
        Action::Call(add),
    ),
    row(
        "_+_",
        "(T, T) T for double duration int uint; (duration, timestamp) timestamp; (timestamp, duration) timestamp",
        Unit,
        Action::Call(add),
    ),
    row(
        "_+_",
        "(list(A), list(A)) list(A)",
        Append,
        Action::Call(add),
    ),
    row(
        "_-_",
        "(T, T) T for double duration int uint; (timestamp, duration) timestamp; (timestamp, timestamp) duration",
        Unit,
        Action::Call(subtract),
    ),
    row(
        "_*_",
        "(T, T) T for double int uint",
        Unit,
        Action::Call(multiply),
    ),
    row(
        "_/_",
        "(T, T) T for double int uint",
        Unit,
        Action::Call(divide),
    ),
    row(
        "_%_",
        "(T, T) T for int uint",
        Unit,
        Action::Call(remainder),
    ),
    row("-_", "(T) T for double int", Unit, Action::Call(negate)),
    row(
        "_[_]",
        "(list(A), int) A; (map(A, B), A) B",
        Price::Index,
        Action::Index { optional: false },
    ),
    row(
        "_[_]",
        "(optional(list(A)), int) optional(A); (optional(map(A, B)), A) optional(B)",
        Unit,
        Action::Index { optional: false },
    ),
    row(
        "_[?_]",
        "(list(A), int) optional(A); (optional(list(A)), int) optional(A); (map(A, B), A) optional(B); (optional(map(A, B)), A) optional(B)",
        Unit,
        Action::Index { optional: true },
    ),
    row("@in", "(A, list(A)) bool", Member, Action::Call(is_in)),
    row("@in", "(A, map(A, B)) bool", Unit, Action::Call(is_in)),
    row(
        "cel.@mapInsert",
        "(map(A, B), map(A, B)) map(A, B)",
        Unit,
        Action::Declared,
    ),
    row(
        "size",
        "T.() int for string bytes; list(A).() int; map(A, B).() int; (T) int for string bytes; (list(A)) int; (map(A, B)) int",
        Unit,
        Action::Call(size),
    ),
];

const LESS: Action = Action::Call(|_, args| Ok(Bool(order(args[0], args[1])?.is_lt())));
const AT_MOST: Action = Action::Call(|_, args| Ok(Bool(order(args[0], args[1])?.is_le())));
const GREATER: Action = Action::Call(|_, args| Ok(Bool(order(args[0], args[1])?.is_gt())));
const AT_LEAST: Action = Action::Call(|_, args| Ok(Bool(order(args[0], args[1])?.is_ge())));

pub(super) const OVERFLOW: Fault<'static> = Fault::Said("integer overflow");
pub(super) const UNSIGNED_OVERFLOW: Fault<'static> = Fault::Said("unsigned integer overflow");

pub(super) fn add<'a>(heap: &'a Heap, args: &[Val<'a>]) -> Eval<'a> {
    match (args[0], args[1]) {
        (Int(left), Int(right)) => left.checked_add(right).map(Int).ok_or(OVERFLOW),
        (Uint(left), Uint(right)) => left.checked_add(right).map(Uint).ok_or(UNSIGNED_OVERFLOW),
        (Double(left), Double(right)) => Ok(Double(left + right)),
        (Text(left), Text(right)) => heap
            .reserve(left.len() + right.len())
            .map(|()| Text(heap.print(format_args!("{left}{right}")))),
        (Bytes(left), Bytes(right)) => heap
            .reserve(left.len() + right.len())
            .map(|()| Bytes(heap.slice(&[left, right].concat()))),
        (List(left), List(right)) => left.plus(heap, right).map(List),
        (Duration(left), Duration(right)) => left.checked_add(right).map(Duration).ok_or(OVERFLOW),
        (Timestamp(time), Duration(nanos)) | (Duration(nanos), Timestamp(time)) => {
            time::shifted(time, nanos.into())
        }
        (Bytes(_) | List(_), _) => Err(NO_OVERLOAD),
        (left, _) => Err(refusal(left)),
    }
}

fn subtract<'a>(_: &'a Heap, args: &[Val<'a>]) -> Eval<'a> {
    match (args[0], args[1]) {
        (Int(left), Int(right)) => left.checked_sub(right).map(Int).ok_or(OVERFLOW),
        (Uint(left), Uint(right)) => left.checked_sub(right).map(Uint).ok_or(UNSIGNED_OVERFLOW),
        (Double(left), Double(right)) => Ok(Double(left - right)),
        (Duration(left), Duration(right)) => left.checked_sub(right).map(Duration).ok_or(OVERFLOW),
        (Timestamp(time), Duration(nanos)) => time::shifted(time, -i128::from(nanos)),
        (Timestamp(left), Timestamp(right)) => (time::nanos(left) - time::nanos(right))
            .try_into()
            .map(Duration)
            .map_err(|_| OVERFLOW),
        (left, _) => Err(refusal(left)),
    }
}

fn multiply<'a>(_: &'a Heap, args: &[Val<'a>]) -> Eval<'a> {
    match (args[0], args[1]) {
        (Int(left), Int(right)) => left.checked_mul(right).map(Int).ok_or(OVERFLOW),
        (Uint(left), Uint(right)) => left.checked_mul(right).map(Uint).ok_or(UNSIGNED_OVERFLOW),
        (Double(left), Double(right)) => Ok(Double(left * right)),
        (left, _) => Err(refusal(left)),
    }
}

fn divide<'a>(_: &'a Heap, args: &[Val<'a>]) -> Eval<'a> {
    match (args[0], args[1]) {
        (Int(_), Int(0)) | (Uint(_), Uint(0)) => Err(Fault::Said("division by zero")),
        (Int(left), Int(right)) => left.checked_div(right).map(Int).ok_or(OVERFLOW),
        (Uint(left), Uint(right)) => Ok(Uint(left / right)),
        (Double(left), Double(right)) => Ok(Double(left / right)),
        (left, _) => Err(refusal(left)),
    }
}

fn remainder<'a>(_: &'a Heap, args: &[Val<'a>]) -> Eval<'a> {
    match (args[0], args[1]) {
        (Int(_), Int(0)) | (Uint(_), Uint(0)) => Err(Fault::Said("modulus by zero")),
        (Int(left), Int(right)) => left.checked_rem(right).map(Int).ok_or(OVERFLOW),
        (Uint(left), Uint(right)) => Ok(Uint(left % right)),
        (Double(_), _) => Err(Fault::Operand),
        (left, _) => Err(refusal(left)),
    }
}

fn negate<'a>(_: &'a Heap, args: &[Val<'a>]) -> Eval<'a> {
    match args[0] {
        Int(number) => number.checked_neg().map(Int).ok_or(OVERFLOW),
        Double(number) => Ok(Double(-number)),
        Duration(nanos) => nanos.checked_neg().map(Duration).ok_or(OVERFLOW),
        Bool(_) | Text(_) | Timestamp(_) => Err(NO_OVERLOAD),
        _ => Err(Fault::Operand),
    }
}

/// The server names the operator only if the left operand has no arithmetic and no methods.
fn refusal(left: Val<'_>) -> Fault<'static> {
    match left {
        Int(_) | Uint(_) | Double(_) | Text(_) | Duration(_) | Timestamp(_) => NO_OVERLOAD,
        _ => Fault::Operand,
    }
}

fn is_in<'a>(heap: &'a Heap, args: &[Val<'a>]) -> Eval<'a> {
    match args[1] {
        List(list) => list.contains(heap, args[0]).map(Bool),
        Map(map) => Ok(Bool(map.get(heap, args[0])?.is_some())),
        _ => Err(NO_OVERLOAD),
    }
}

fn size<'a>(_: &'a Heap, args: &[Val<'a>]) -> Eval<'a> {
    match args[0] {
        Text(_) | Bytes(_) | List(_) | Map(_) => Ok(Val::count(args[0].size() as usize)),
        Duration(_) | Timestamp(_) => Err(NO_OVERLOAD),
        _ => Err(Fault::Operand),
    }
}
