//! Numbers and ranges of any Rust type, as attributes give them.

use std::fmt;
use std::ops::{Bound, Range, RangeBounds, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};

#[derive(Clone, Copy, Debug)]
pub enum Number {
    Whole(i128),
    Float(f64),
    /// A quantity or a duration.
    Text(&'static str),
}

impl Number {
    /// The number as the server holds a bound, unless that changes it.
    pub(crate) fn as_bound(self) -> Option<f64> {
        match self {
            Self::Float(float) => float.is_finite().then_some(float),
            // The limit of a 64-bit type goes on to the check that explains how the server
            // overflows.
            Self::Whole(whole) if whole >= i64::MAX.into() => Some(whole as f64),
            Self::Whole(whole) => Some(whole as f64).filter(|&float| float as i128 == whole),
            Self::Text(_) => None,
        }
    }

    pub(crate) fn as_length(self) -> Option<i64> {
        match self {
            Self::Whole(whole) => whole.try_into().ok().filter(|&length| length >= 0),
            Self::Float(_) | Self::Text(_) => None,
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(whole) => whole.fmt(f),
            Self::Float(float) => float.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

macro_rules! whole_numbers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Number {
            fn from(whole: $integer) -> Self {
                Self::Whole(whole.try_into().unwrap_or(i128::MAX))
            }
        }

        impl From<$integer> for Bounds {
            fn from(exactly: $integer) -> Self {
                (exactly..=exactly).into()
            }
        }
    )*};
}

whole_numbers!(
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize
);

impl From<f64> for Number {
    fn from(float: f64) -> Self {
        Self::Float(float)
    }
}

impl From<f32> for Number {
    fn from(float: f32) -> Self {
        Self::Float(crate::wire::widen(float))
    }
}

impl From<&'static str> for Number {
    fn from(text: &'static str) -> Self {
        Self::Text(text)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub(crate) start: Bound<Number>,
    pub(crate) end: Bound<Number>,
}

impl Bounds {
    pub fn between(start: Bound<Number>, end: Bound<Number>) -> Self {
        Self { start, end }
    }
}

macro_rules! ranges {
    ($($range:ty),*) => {$(
        impl<N: Into<Number> + Copy> From<$range> for Bounds {
            fn from(range: $range) -> Self {
                let convert = |bound: Bound<&N>| bound.map(|&number| number.into());
                Self { start: convert(range.start_bound()), end: convert(range.end_bound()) }
            }
        }
    )*};
}

ranges!(
    Range<N>,
    RangeInclusive<N>,
    RangeFrom<N>,
    RangeTo<N>,
    RangeToInclusive<N>,
    (Bound<N>, Bound<N>)
);
