//! Reads arguments as the types of a Go signature, converting no more than Go does.

use std::collections::BTreeMap;
use std::sync::Arc;

use gotmpl::Value;

use super::Outcome;
use crate::template::maps::Map;

/// The type of one parameter.
pub(super) trait Parameter<'a>: Sized {
    const NAME: &'static str;

    fn of(value: &'a Value) -> Option<Self>;
}

impl<'a> Parameter<'a> for &'a str {
    const NAME: &'static str = "string";

    fn of(value: &'a Value) -> Option<Self> {
        value.as_str()
    }
}

impl Parameter<'_> for i64 {
    const NAME: &'static str = "int";

    fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Int(number) => Some(*number),
            _ => None,
        }
    }
}

impl Parameter<'_> for bool {
    const NAME: &'static str = "bool";

    fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Bool(truth) => Some(*truth),
            _ => None,
        }
    }
}

impl<'a> Parameter<'a> for &'a [Value] {
    const NAME: &'static str = "list";

    fn of(value: &'a Value) -> Option<Self> {
        match value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }
}

impl<'a> Parameter<'a> for &'a Map {
    const NAME: &'static str = "map";

    fn of(value: &'a Value) -> Option<Self> {
        match value {
            Value::Map(map) => Some(map),
            _ => None,
        }
    }
}

/// A map that is only read, for which Go takes nil too.
pub(super) struct Entries<'a>(pub(super) &'a BTreeMap<Arc<str>, Value>);

impl<'a> Parameter<'a> for Entries<'a> {
    const NAME: &'static str = "map";

    fn of(value: &'a Value) -> Option<Self> {
        static NONE: BTreeMap<Arc<str>, Value> = BTreeMap::new();
        match value {
            Value::Map(map) => Some(Self(map)),
            Value::Nil => Some(Self(&NONE)),
            _ => None,
        }
    }
}

impl<'a> Parameter<'a> for &'a Value {
    const NAME: &'static str = "any value";

    fn of(value: &'a Value) -> Option<Self> {
        Some(value)
    }
}

/// Reads one argument as an `A`.
pub(super) fn typed<'a, A: Parameter<'a>>(value: &'a Value) -> Outcome<A> {
    let found = value.type_name();
    A::of(value).ok_or_else(|| format!("wrong type for value; expected {}; got {found}", A::NAME))
}

/// Reads the arguments of a function that takes exactly one. [`two`] and [`three`] do likewise.
pub(super) fn one<'a, A: Parameter<'a>>(args: &'a [Value]) -> Outcome<A> {
    let [a] = exactly(args)?;
    typed(a)
}

pub(super) fn two<'a, A: Parameter<'a>, B: Parameter<'a>>(args: &'a [Value]) -> Outcome<(A, B)> {
    let [a, b] = exactly(args)?;
    Ok((typed(a)?, typed(b)?))
}

pub(super) fn three<'a, A: Parameter<'a>, B: Parameter<'a>, C: Parameter<'a>>(
    args: &'a [Value],
) -> Outcome<(A, B, C)> {
    let [a, b, c] = exactly(args)?;
    Ok((typed(a)?, typed(b)?, typed(c)?))
}

/// Reads any number of arguments of one type.
pub(super) fn each<'a, A: Parameter<'a>>(args: &'a [Value]) -> Outcome<Vec<A>> {
    args.iter().map(typed).collect()
}

pub(super) fn first_and_rest<'a, A: Parameter<'a>>(args: &'a [Value]) -> Outcome<(A, &'a [Value])> {
    let (first, rest) = args
        .split_first()
        .ok_or("wrong number of args: want at least 1 got 0")?;
    Ok((typed(first)?, rest))
}

fn exactly<const N: usize>(args: &[Value]) -> Outcome<&[Value; N]> {
    let wrong = |_| format!("wrong number of args: want {N} got {}", args.len());
    args.try_into().map_err(wrong)
}
