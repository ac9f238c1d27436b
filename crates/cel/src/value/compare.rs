//! Equality and order.

use std::cmp::Ordering;

use super::{Eval, Fault, Heap, Map, NO_OVERLOAD, Val};
use crate::library::url;

/// Values of different types are unequal, but some types fail instead when they are on the left.
#[inline]
pub(crate) fn equal<'a>(heap: &'a Heap, left: Val<'a>, right: Val<'a>) -> Eval<'a, bool> {
    match (left, right) {
        (Val::Text(left), Val::Text(right)) => Ok(left == right),
        (Val::Int(left), Val::Int(right)) => Ok(left == right),
        _ => equal_rare(heap, left, right),
    }
}

/// Compares two items or fields. One on the right that cannot be read just differs from a scalar.
pub(super) fn equal_parts<'a>(heap: &'a Heap, left: Eval<'a>, right: Eval<'a>) -> Eval<'a, bool> {
    match (left?, right) {
        (left @ (Val::List(_) | Val::Map(_)), right) | (left, right @ Ok(_)) => {
            equal(heap, left, right?)
        }
        (_, Err(_)) => Ok(false),
    }
}

fn equal_rare<'a>(heap: &'a Heap, left: Val<'a>, right: Val<'a>) -> Eval<'a, bool> {
    Ok(match (left, right) {
        (Val::Null, Val::Null) => true,
        (Val::Null, _) | (_, Val::Null) => false,
        (Val::List(left), Val::List(right)) => {
            return heap.descend(left.len().min(right.len()), || left.equals(heap, right));
        }
        (Val::Map(left), Val::Map(right)) => {
            return heap.descend(left.len().min(right.len()), || left.equals(heap, right));
        }
        (Val::Optional(Some(left)), Val::Optional(Some(right))) => {
            return heap.descend(1, || equal(heap, *left, *right));
        }
        (Val::Optional(left), Val::Optional(right)) => left.is_none() && right.is_none(),
        (Val::Type(left), Val::Type(right)) => left == right,
        (Val::Untyped(left), Val::Untyped(right)) => left == right,
        (Val::Ip(left), Val::Ip(right)) => left == right,
        (Val::Cidr(left), Val::Cidr(right)) => left == right,
        (Val::Url(left), Val::Url(right)) => url::are_equal(left, right),
        (Val::Quantity(left), Val::Quantity(right)) => left == right,
        (Val::Semver(left), Val::Semver(right)) => left.precedence(right).is_eq(),
        (Val::Format(left), Val::Format(right)) => std::ptr::eq(left, right),
        (Val::List(list), _) if list.identity().is_some() => return Err(NO_OVERLOAD),
        (Val::Map(Map::Document(..)), _) => return Err(NO_OVERLOAD),
        _ if left.is_from_library() => return Err(NO_OVERLOAD),
        _ => order(left, right).is_ok_and(Ordering::is_eq),
    })
}

pub(crate) fn order(left: Val<'_>, right: Val<'_>) -> Eval<'static, Ordering> {
    use Val::{Bool, Bytes, Double, Duration, Int, Text, Timestamp, Uint};
    let floats = |left: f64, right: f64| {
        left.partial_cmp(&right)
            .ok_or(Fault::Said("NaN values cannot be ordered"))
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
            Ok((left.seconds, left.nanos).cmp(&(right.seconds, right.nanos)))
        }
        (
            Int(_) | Uint(_) | Double(_) | Bool(_) | Text(_) | Bytes(_) | Duration(_)
            | Timestamp(_),
            _,
        ) => Err(NO_OVERLOAD),
        _ => Err(Fault::Operand),
    }
}
