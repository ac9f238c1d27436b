//! The types that are written as an integer or as a string.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{ParseError, exact};
use crate::derive::core_types::QUANTITY_PATTERN;
use crate::model::Node;
use crate::{Context, Schema};

/// An exponent has at most two digits, so that whatever matches also parses.
const PARSING_PATTERN: &str =
    r"^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$";

/// A number or a name, such as a port; or a count or a percentage.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Schema)]
#[serde(untagged, expecting = "expected an integer or a string")]
pub enum IntOrString {
    /// An integer.
    Int(i64),
    /// A string.
    String(String),
}

impl From<i64> for IntOrString {
    fn from(int: i64) -> Self {
        Self::Int(int)
    }
}

impl From<&str> for IntOrString {
    fn from(text: &str) -> Self {
        Self::String(text.to_owned())
    }
}

impl fmt::Display for IntOrString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(int) => int.fmt(f),
            Self::String(text) => text.fmt(f),
        }
    }
}

/// An amount such as `2`, `500m` or `1.5Gi`. A fraction without a unit needs quotes: `"0.5"`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Schema)]
#[serde(try_from = "IntOrString", into = "IntOrString")]
#[schema(with = QuantitySchema)]
pub struct Quantity(IntOrString);

struct QuantitySchema;

impl Schema for QuantitySchema {
    fn schema(cx: &Context) -> Node {
        let pattern = if cx.conventions.like_controller_gen {
            QUANTITY_PATTERN
        } else {
            PARSING_PATTERN
        };
        exact(Node {
            pattern: Some(pattern.to_owned()),
            ..Node::integer_or_string()
        })
    }
}

impl Quantity {
    /// Thousandths, as for CPU: `500m`.
    pub fn millis(count: u32) -> Self {
        Self(IntOrString::String(format!("{count}m")))
    }

    /// Mebibytes: `256Mi`.
    pub fn mebibytes(count: u32) -> Self {
        Self(IntOrString::String(format!("{count}Mi")))
    }

    /// Gibibytes: `2Gi`.
    pub fn gibibytes(count: u32) -> Self {
        Self(IntOrString::String(format!("{count}Gi")))
    }

    /// The amount, to the precision of a float: 0.5 for `500m`.
    pub fn to_f64(&self) -> f64 {
        amount(&self.0).unwrap_or_default()
    }
}

fn amount(written: &IntOrString) -> Option<f64> {
    written
        .to_string()
        .parse()
        .ok()
        .map(kindsmith_go::quantity::Quantity::approximate)
}

impl TryFrom<IntOrString> for Quantity {
    type Error = ParseError;

    fn try_from(written: IntOrString) -> Result<Self, ParseError> {
        // Go's parser takes a unit alone for zero.
        let has_number = written
            .to_string()
            .trim_start_matches(['+', '-', '.'])
            .starts_with(|c: char| c.is_ascii_digit());
        match amount(&written) {
            Some(_) if has_number => Ok(Self(written)),
            _ => Err(ParseError {
                expected: "a quantity such as `2`, `500m` or `1Gi`",
            }),
        }
    }
}

impl FromStr for Quantity {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        IntOrString::from(text).try_into()
    }
}

impl From<i64> for Quantity {
    fn from(count: i64) -> Self {
        Self(count.into())
    }
}

impl From<Quantity> for IntOrString {
    fn from(quantity: Quantity) -> Self {
        quantity.0
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
