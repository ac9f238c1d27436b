//! Reads arguments as the types of a Go signature, converting no more than Go does.

use gotmpl::Value;

use super::Outcome;
use super::value::Map;

/// The type of one parameter.
pub(super) trait Parameter<'a>: Sized {
    const NAME: &'static str;

    fn of(value: &'a Value) -> Option<Self>;
}

macro_rules! parameters {
    ($($type:ty, $name:literal, $pattern:pat => $value:expr;)*) => {$(
        impl<'a> Parameter<'a> for $type {
            const NAME: &'static str = $name;

            fn of(value: &'a Value) -> Option<Self> {
                if let $pattern = value { Some($value) } else { None }
            }
        }
    )*};
}

parameters! {
    &'a str, "string", Value::String(text) => text;
    i64, "int", Value::Int(number) => *number;
    bool, "bool", Value::Bool(truth) => *truth;
    &'a [Value], "list", Value::List(items) => items;
    &'a Map, "map", Value::Map(map) => map;
}

impl<'a> Parameter<'a> for &'a Value {
    const NAME: &'static str = "any value";

    fn of(value: &'a Value) -> Option<Self> {
        Some(value)
    }
}

pub(super) fn typed<'a, A: Parameter<'a>>(value: &'a Value) -> Outcome<A> {
    let found = value.type_name();
    A::of(value).ok_or_else(|| format!("wrong type for value; expected {}; got {found}", A::NAME))
}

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
