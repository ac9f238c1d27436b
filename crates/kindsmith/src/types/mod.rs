//! Kubernetes' well-known field types. One that is parsed from text is written back unchanged.

mod condition;
mod duration;
mod quantity;
mod time;

use std::any::type_name;

pub use self::condition::{Condition, ConditionStatus, Conditions};
pub use self::duration::Duration;
pub use self::quantity::{IntOrString, Quantity};
pub use self::time::Time;
use crate::model::Node;

/// Whether `name` is the [`type_name`] of one of the types here that hold a single value.
pub(crate) fn is_scalar(name: &str) -> bool {
    let scalars = [
        type_name::<Duration>(),
        type_name::<IntOrString>(),
        type_name::<Quantity>(),
        type_name::<Time>(),
    ];
    scalars.contains(&name)
}

/// Why a text is no [`Quantity`], [`Duration`] or [`Time`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    expected: &'static str,
}

impl std::fmt::Display for ParseError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "expected {}", self.expected)
    }
}

impl std::error::Error for ParseError {}

/// The conversions of a type that keeps its `text`, and is `TryFrom<String>`.
macro_rules! kept_as_text {
    ($ty:ty) => {
        impl std::str::FromStr for $ty {
            type Err = ParseError;

            fn from_str(text: &str) -> Result<Self, ParseError> {
                text.to_owned().try_into()
            }
        }

        impl From<$ty> for String {
            fn from(value: $ty) -> Self {
                value.text
            }
        }

        impl std::fmt::Display for $ty {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.text.fmt(f)
            }
        }
    };
}

use kept_as_text;

/// Marks `node` as the schema of a type that reads every value which it accepts.
fn exact(mut node: Node) -> Node {
    node.notes.rust.is_exact = true;
    node
}
