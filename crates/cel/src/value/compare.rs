//! Equality and order.

use std::cmp::Ordering;

use kindsmith_go::url::Url;

use super::{Arena, Eval, Fault, Map, Val};

/// Values of different types are unequal, but some types fail instead when they are on the left.
#[inline]
pub(crate) fn equal<'a>(arena: &'a Arena, left: Val<'a>, right: Val<'a>) -> Eval<'a, bool> {
    match (left, right) {
        (Val::Text(left), Val::Text(right)) => Ok(left == right),
        (Val::Int(left), Val::Int(right)) => Ok(left == right),
        _ => equal_slow(arena, left, right),
    }
}

/// Compares two items or fields. One on the right that cannot be read just differs from a scalar.
pub(super) fn equal_parts<'a>(arena: &'a Arena, left: Eval<'a>, right: Eval<'a>) -> Eval<'a, bool> {
    let left = left?;
    let is_scalar = !matches!(left, Val::List(_) | Val::Map(_));
    if is_scalar && right.is_err() {
        return Ok(false);
    }
    equal(arena, left, right?)
}

/// [`equal`] for the less common types, kept apart so that `equal` can be inlined.
fn equal_slow<'a>(arena: &'a Arena, left: Val<'a>, right: Val<'a>) -> Eval<'a, bool> {
    Ok(match (left, right) {
        (Val::Null, Val::Null) => true,
        (Val::Null, _) | (_, Val::Null) => false,
        (Val::List(left), Val::List(right)) => {
            return arena.descend(left.len().min(right.len()), || left.equals(arena, right));
        }
        (Val::Map(left), Val::Map(right)) => {
            return arena.descend(left.len().min(right.len()), || left.equals(arena, right));
        }
        (Val::Optional(Some(left)), Val::Optional(Some(right))) => {
            return arena.descend(1, || equal(arena, *left, *right));
        }
        (Val::Optional(left), Val::Optional(right)) => left.is_none() && right.is_none(),
        (Val::Type(left), Val::Type(right)) => left == right,
        (Val::Untyped(left), Val::Untyped(right)) => left == right,
        (Val::Ip(left), Val::Ip(right)) => left == right,
        (Val::Cidr(left), Val::Cidr(right)) => left == right,
        (Val::Url(left), Val::Url(right)) => printed_url(left) == printed_url(right),
        (Val::Quantity(left), Val::Quantity(right)) => left == right,
        (Val::Semver(left), Val::Semver(right)) => left.precedence(right).is_eq(),
        (Val::Format(left), Val::Format(right)) => std::ptr::eq(left, right),
        (Val::List(list), _) if list.is_from_document() => return Err(Fault::NoOverload),
        (Val::Map(Map::Document(..)), _) => return Err(Fault::NoOverload),
        _ if left.is_from_library() => return Err(Fault::NoOverload),
        _ => order(left, right).is_ok_and(Ordering::is_eq),
    })
}

fn printed_url(text: &str) -> Option<String> {
    Url::parse(text).ok().map(|url| url.to_string())
}

/// Orders two scalars of one type, or two numbers of any type.
pub(crate) fn order(left: Val<'_>, right: Val<'_>) -> Eval<'static, Ordering> {
    use Val::{Bool, Bytes, Double, Duration, Int, Text, Timestamp, Uint};
    let floats = |left: f64, right: f64| {
        left.partial_cmp(&right)
            .ok_or(Fault::Message("NaN values cannot be ordered"))
    };
    match (left, right) {
        (Int(left), Int(right)) | (Duration(left), Duration(right)) => Ok(left.cmp(&right)),
        (Uint(left), Uint(right)) => Ok(left.cmp(&right)),
        (Int(left), Uint(right)) => Ok(i128::from(left).cmp(&right.into())),
        (Double(left), Double(right)) => floats(left, right),
        (Double(left), Int(right)) => floats(left, right as f64),
        (Double(left), Uint(right)) => floats(left, right as f64),
        (Uint(_), Int(_)) | (Int(_) | Uint(_), Double(_)) => {
            order(right, left).map(Ordering::reverse)
        }
        (Bool(left), Bool(right)) => Ok(left.cmp(&right)),
        (Text(left), Text(right)) => Ok(left.cmp(right)),
        (Bytes(left), Bytes(right)) => Ok(left.cmp(right)),
        (Timestamp(left), Timestamp(right)) => {
            let by_seconds = left.seconds.cmp(&right.seconds);
            Ok(by_seconds.then(left.nanos.cmp(&right.nanos)))
        }
        (
            Int(_) | Uint(_) | Double(_) | Bool(_) | Text(_) | Bytes(_) | Duration(_)
            | Timestamp(_),
            _,
        ) => Err(Fault::NoOverload),
        _ => Err(Fault::Operand),
    }
}
