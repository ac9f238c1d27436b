//! The operators, and `size`.

use super::declaration::{Action, Declaration, Equality, declare, function};
use super::price::Price::{self, Append, Compare, Concatenate, Member, Unit};
use super::time;
use crate::value::Val::{Bool, Bytes, Double, Duration, Int, List, Map, Text, Timestamp, Uint};
use crate::value::{Arena, Eval, Fault, OVERFLOW, UNSIGNED_OVERFLOW, Val, order};

const EQUALITY: &[&str] = &["(A, A) bool"];
const ORDER: &[&str] = &[
    "(T, T) bool for bool int uint double timestamp duration",
    "(int, T) bool for uint double",
    "(uint, T) bool for int double",
    "(double, T) bool for int uint",
];
const TEXT_ORDER: &[&str] = &["(T, T) bool for string bytes"];
const ADDITION: &[&str] = &[
    "(T, T) T for double duration int uint",
    "(duration, timestamp) timestamp",
    "(timestamp, duration) timestamp",
];
const SUBTRACTION: &[&str] = &[
    "(T, T) T for double duration int uint",
    "(timestamp, duration) timestamp",
    "(timestamp, timestamp) duration",
];
const INDEX: &[&str] = &["(list(A), int) A", "(map(A, B), A) B"];
const INDEX_OF_OPTIONAL: &[&str] = &[
    "(optional(list(A)), int) optional(A)",
    "(optional(map(A, B)), A) optional(B)",
];
const OPTIONAL_INDEX: &[&str] = &[
    "(list(A), int) optional(A)",
    "(optional(list(A)), int) optional(A)",
    "(map(A, B), A) optional(B)",
    "(optional(map(A, B)), A) optional(B)",
];
const SIZE: &[&str] = &[
    "T.() int for string bytes",
    "list(A).() int",
    "map(A, B).() int",
    "(T) int for string bytes",
    "(list(A)) int",
    "(map(A, B)) int",
];

pub(super) const DECLARATIONS: &[Declaration] = &[
    declare("!_", &["(bool) bool"], Unit, Action::Not),
    declare(
        "_?_:_",
        &["(bool, A, A) A"],
        Price::Conditional,
        Action::Conditional,
    ),
    declare(
        "_==_",
        EQUALITY,
        Price::Equal,
        Action::Compare(Equality::Equal),
    ),
    declare(
        "_!=_",
        EQUALITY,
        Compare,
        Action::Compare(Equality::NotEqual),
    ),
    function("_<_", ORDER, Unit, less),
    function("_<_", TEXT_ORDER, Compare, less),
    function("_<=_", ORDER, Unit, less_or_equal),
    function("_<=_", TEXT_ORDER, Compare, less_or_equal),
    function("_>_", ORDER, Unit, greater),
    function("_>_", TEXT_ORDER, Compare, greater),
    function("_>=_", ORDER, Unit, greater_or_equal),
    function("_>=_", TEXT_ORDER, Compare, greater_or_equal),
    function("_+_", &["(T, T) T for bytes string"], Concatenate, add),
    function("_+_", ADDITION, Unit, add),
    function("_+_", &["(list(A), list(A)) list(A)"], Append, add),
    function("_-_", SUBTRACTION, Unit, subtract),
    function("_*_", &["(T, T) T for double int uint"], Unit, multiply),
    function("_/_", &["(T, T) T for double int uint"], Unit, divide),
    function("_%_", &["(T, T) T for int uint"], Unit, remainder),
    function("-_", &["(T) T for double int"], Unit, negate),
    declare("_[_]", INDEX, Price::Index, Action::Index),
    declare("_[_]", INDEX_OF_OPTIONAL, Unit, Action::Index),
    declare("_[?_]", OPTIONAL_INDEX, Unit, Action::OptionalIndex),
    function("@in", &["(A, list(A)) bool"], Member, is_in),
    function("@in", &["(A, map(A, B)) bool"], Unit, is_in),
    declare(
        "cel.@mapInsert",
        &["(map(A, B), map(A, B)) map(A, B)"],
        Unit,
        Action::TypeCheckOnly,
    ),
    function("size", SIZE, Unit, size),
];

fn less<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Bool(order(args[0], args[1])?.is_lt()))
}

fn less_or_equal<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Bool(order(args[0], args[1])?.is_le()))
}

fn greater<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Bool(order(args[0], args[1])?.is_gt()))
}

fn greater_or_equal<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Bool(order(args[0], args[1])?.is_ge()))
}

pub(super) fn add<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    match (args[0], args[1]) {
        (Int(left), Int(right)) => left.checked_add(right).map(Int).ok_or(OVERFLOW),
        (Uint(left), Uint(right)) => left.checked_add(right).map(Uint).ok_or(UNSIGNED_OVERFLOW),
        (Double(left), Double(right)) => Ok(Double(left + right)),
        (Text(left), Text(right)) => {
            arena.check_room(left.len() + right.len())?;
            Ok(Text(arena.print(format_args!("{left}{right}"))))
        }
        (Bytes(left), Bytes(right)) => {
            arena.check_room(left.len() + right.len())?;
            Ok(Bytes(arena.slice(&[left, right].concat())))
        }
        (List(left), List(right)) => left.concat(arena, right).map(List),
        (Duration(left), Duration(right)) => left.checked_add(right).map(Duration).ok_or(OVERFLOW),
        (Timestamp(time), Duration(nanos)) | (Duration(nanos), Timestamp(time)) => {
            time::shifted(time, nanos.into())
        }
        (Bytes(_) | List(_), _) => Err(Fault::NoOverload),
        (left, _) => Err(wrong_operands(left)),
    }
}

fn subtract<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    match (args[0], args[1]) {
        (Int(left), Int(right)) => left.checked_sub(right).map(Int).ok_or(OVERFLOW),
        (Uint(left), Uint(right)) => left.checked_sub(right).map(Uint).ok_or(UNSIGNED_OVERFLOW),
        (Double(left), Double(right)) => Ok(Double(left - right)),
        (Duration(left), Duration(right)) => left.checked_sub(right).map(Duration).ok_or(OVERFLOW),
        (Timestamp(time), Duration(nanos)) => time::shifted(time, -i128::from(nanos)),
        (Timestamp(left), Timestamp(right)) => {
            let nanos = time::nanos(left) - time::nanos(right);
            i64::try_from(nanos).map(Duration).map_err(|_| OVERFLOW)
        }
        (left, _) => Err(wrong_operands(left)),
    }
}

fn multiply<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    match (args[0], args[1]) {
        (Int(left), Int(right)) => left.checked_mul(right).map(Int).ok_or(OVERFLOW),
        (Uint(left), Uint(right)) => left.checked_mul(right).map(Uint).ok_or(UNSIGNED_OVERFLOW),
        (Double(left), Double(right)) => Ok(Double(left * right)),
        (left, _) => Err(wrong_operands(left)),
    }
}

fn divide<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    match (args[0], args[1]) {
        (Int(_), Int(0)) | (Uint(_), Uint(0)) => Err(Fault::Message("division by zero")),
        (Int(left), Int(right)) => left.checked_div(right).map(Int).ok_or(OVERFLOW),
        (Uint(left), Uint(right)) => Ok(Uint(left / right)),
        (Double(left), Double(right)) => Ok(Double(left / right)),
        (left, _) => Err(wrong_operands(left)),
    }
}

fn remainder<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    match (args[0], args[1]) {
        (Int(_), Int(0)) | (Uint(_), Uint(0)) => Err(Fault::Message("modulus by zero")),
        (Int(left), Int(right)) => left.checked_rem(right).map(Int).ok_or(OVERFLOW),
        (Uint(left), Uint(right)) => Ok(Uint(left % right)),
        (Double(_), _) => Err(Fault::Operand),
        (left, _) => Err(wrong_operands(left)),
    }
}

fn negate<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    match args[0] {
        Int(number) => number.checked_neg().map(Int).ok_or(OVERFLOW),
        Double(number) => Ok(Double(-number)),
        Duration(nanos) => nanos.checked_neg().map(Duration).ok_or(OVERFLOW),
        Bool(_) | Text(_) | Timestamp(_) => Err(Fault::NoOverload),
        _ => Err(Fault::Operand),
    }
}

/// The server names the operator only if the left operand has no arithmetic and no methods.
fn wrong_operands(left: Val<'_>) -> Fault<'static> {
    match left {
        Int(_) | Uint(_) | Double(_) | Text(_) | Duration(_) | Timestamp(_) => Fault::NoOverload,
        _ => Fault::Operand,
    }
}

fn is_in<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    match args[1] {
        List(list) => list.contains(arena, args[0]).map(Bool),
        Map(map) => Ok(Bool(map.get(arena, args[0])?.is_some())),
        _ => Err(Fault::NoOverload),
    }
}

fn size<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    match args[0] {
        Text(_) | Bytes(_) | List(_) | Map(_) => Ok(Val::count(args[0].size() as usize)),
        Duration(_) | Timestamp(_) => Err(Fault::NoOverload),
        _ => Err(Fault::Operand),
    }
}
