//! The estimate for the functions that build one list from another.

use kindsmith_cel_syntax::Literal;

use super::{Estimate, Size};
use crate::check::{Call, Term};
use crate::library::price::{NEW_LIST_PRICE, Price, SORTING_FACTOR, TEXT_SORTING_FACTOR};
use crate::types::Type;

/// The work of one call. The server takes its size for that of the result too.
pub(super) struct Work {
    pub(super) size: Size,
    /// What each unit of it costs.
    factor: f64,
}

impl Work {
    /// `None` for the price of any other function.
    pub(super) fn of(price: Price, call: &Call, args: &[Estimate]) -> Option<Self> {
        let list = args.first()?.size_or_unknown();
        let exactly = |size| Size {
            min: size,
            max: size,
        };
        let (size, factor) = match price {
            Price::Slice => {
                let start = literal_count(call, 1).unwrap_or(0);
                let end = literal_count(call, 2).unwrap_or(list.max);
                (exactly(end.wrapping_sub(start)), 1.0)
            }
            Price::Range => (exactly(literal_count(call, 0).unwrap_or(u64::MAX)), 1.0),
            Price::Reverse => (list, 1.0),
            Price::Flatten if args.len() == 1 => (list, 1.0),
            Price::Flatten => (list, literal_count(call, 1).unwrap_or(u64::MAX) as f64),
            Price::Distinct | Price::Sort => (squared(list), SORTING_FACTOR),
            Price::SortText => (squared(list), TEXT_SORTING_FACTOR),
            _ => return None,
        };
        Some(Self { size, factor })
    }

    /// Sorting `count` items by keys of the type `key`.
    pub(super) fn of_sorting_by(count: Size, key: &Type) -> Self {
        let factor = match key {
            Type::String | Type::Bytes | Type::Dyn => TEXT_SORTING_FACTOR,
            _ => SORTING_FACTOR,
        };
        let size = squared(count);
        Self { size, factor }
    }

    pub(super) fn cost(&self) -> u64 {
        NEW_LIST_PRICE.saturating_add((self.size.max as f64 * self.factor).ceil() as u64)
    }
}

/// The argument at `position`, if it is a literal int. A negative one counts as 0.
fn literal_count(call: &Call, position: usize) -> Option<u64> {
    match call.args.get(position)?.term {
        Term::Literal(Literal::Int(count)) => Some(count.max(0).unsigned_abs()),
        _ => None,
    }
}

fn squared(size: Size) -> Size {
    Size {
        min: size.min.saturating_mul(size.min),
        max: size.max.saturating_mul(size.max),
    }
}
