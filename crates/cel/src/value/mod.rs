//! Values at run time. They borrow from the document, the program or the arena, and are `Copy`.

mod arena;
mod arguments;
mod compare;
mod document;
mod fault;
mod list;
mod map;
mod named_format;
mod semver;

use std::fmt;
use std::net::IpAddr;

use kindsmith_go::net::Prefix;
use kindsmith_go::quantity::Quantity;
use kindsmith_go::time::Time;

pub(crate) use self::arena::Arena;
pub(crate) use self::compare::{equal, order};
pub(crate) use self::fault::{Fault, OVERFLOW, UNSIGNED_OVERFLOW};
pub(crate) use self::list::List;
pub(crate) use self::map::{Map, MapBuilder};
pub(crate) use self::named_format::NamedFormat;
pub(crate) use self::semver::Semver;
use crate::types;

/// Its tag is a whole word, so that copies of it are aligned. Otherwise each stalls the processor.
#[derive(Clone, Copy, Debug)]
#[repr(usize)]
pub(crate) enum Val<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
    /// In nanoseconds.
    Duration(i64),
    Timestamp(Time),
    List(List<'a>),
    /// A map, or an object.
    Map(Map<'a>),
    Optional(Option<&'a Val<'a>>),
    Type(&'static str),
    Ip(&'a IpAddr),
    Cidr(&'a Prefix),
    /// The text of a valid URL.
    Url(&'a str),
    Quantity(&'a Quantity),
    Semver(&'a Semver<'a>),
    Format(&'static NamedFormat),
    /// Part of the document that has no type, and can only be compared.
    Untyped(&'a serde_json::Value),
}

/// The result of evaluating something.
pub(crate) type Eval<'a, T = Val<'a>> = Result<T, Fault<'a>>;

impl<'a> Val<'a> {
    /// A size or an index as an `int`.
    pub(crate) fn count(count: usize) -> Self {
        Self::Int(i64::try_from(count).unwrap_or(i64::MAX))
    }

    pub(crate) fn type_name(self) -> &'static str {
        match self {
            Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Uint(_) => "uint",
            Self::Double(_) => "double",
            Self::Text(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::Duration(_) => types::DURATION,
            Self::Timestamp(_) => types::TIMESTAMP,
            Self::List(_) => "list",
            Self::Map(_) => "map",
            Self::Optional(_) => "optional_type",
            Self::Type(_) => "type",
            Self::Ip(_) => types::IP,
            Self::Cidr(_) => types::CIDR,
            Self::Url(_) => types::URL,
            Self::Quantity(_) => types::QUANTITY,
            Self::Semver(_) => types::SEMVER,
            Self::Format(_) => types::FORMAT,
            Self::Untyped(_) => "unknown",
        }
    }

    /// The name of the Go type that holds it, which some messages show.
    pub(crate) fn go_type(self) -> &'static str {
        match self {
            Self::Null => "types.Null",
            Self::Bool(_) => "types.Bool",
            Self::Int(_) => "types.Int",
            Self::Uint(_) => "types.Uint",
            Self::Double(_) => "types.Double",
            Self::Text(_) => "types.String",
            Self::Bytes(_) => "types.Bytes",
            Self::Duration(_) => "types.Duration",
            Self::Timestamp(_) => "types.Timestamp",
            Self::Optional(_) => "*types.Optional",
            other => other.type_name(),
        }
    }

    /// Whether its type is one of those that Kubernetes adds to CEL.
    pub(crate) fn is_from_library(self) -> bool {
        matches!(
            self,
            Self::Ip(_)
                | Self::Cidr(_)
                | Self::Url(_)
                | Self::Quantity(_)
                | Self::Semver(_)
                | Self::Format(_)
        )
    }

    /// The size that costs are charged by.
    pub(crate) fn size(self) -> u64 {
        let mut value = self;
        while let Self::Optional(Some(inner)) = value {
            value = *inner;
        }
        match value {
            Self::Text(text) => text.chars().count() as u64,
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::List(list) => list.len() as u64,
            Self::Map(map) => map.len() as u64,
            Self::Ip(IpAddr::V4(_)) => 4,
            Self::Ip(IpAddr::V6(_)) => 16,
            Self::Cidr(prefix) => prefix.bits.div_ceil(8).into(),
            _ => 1,
        }
    }

    /// The value of an operand that must be a bool.
    pub(crate) fn as_condition(self) -> Eval<'a, bool> {
        match self {
            Self::Bool(truth) => Ok(truth),
            _ => Err(Fault::NoOverload),
        }
    }
}

/// As a key or an index appears in a message.
impl fmt::Display for Val<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(truth) => truth.fmt(f),
            Self::Int(number) => number.fmt(f),
            Self::Uint(number) => number.fmt(f),
            Self::Double(number) => f.write_str(&kindsmith_go::fmt::float(*number)),
            Self::Text(text) => f.write_str(text),
            other => f.write_str(other.type_name()),
        }
    }
}
