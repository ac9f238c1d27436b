//! Reads a function's arguments as the types that it takes. Any other is [`Fault::Arguments`].

use std::net::IpAddr;

use kindsmith_go::net::Prefix;
use kindsmith_go::quantity::Quantity;

use super::{Eval, Fault, List, Semver, Val};

impl<'a> Val<'a> {
    pub(crate) fn as_int(self) -> Eval<'a, i64> {
        match self {
            Self::Int(number) => Ok(number),
            _ => Err(Fault::Arguments),
        }
    }

    pub(crate) fn as_text(self) -> Eval<'a, &'a str> {
        match self {
            Self::Text(text) => Ok(text),
            _ => Err(Fault::Arguments),
        }
    }

    /// In nanoseconds.
    pub(crate) fn as_duration(self) -> Eval<'a, i64> {
        match self {
            Self::Duration(nanos) => Ok(nanos),
            _ => Err(Fault::Arguments),
        }
    }

    pub(crate) fn as_list(self) -> Eval<'a, List<'a>> {
        match self {
            Self::List(list) => Ok(list),
            _ => Err(Fault::Arguments),
        }
    }

    pub(crate) fn as_optional(self) -> Eval<'a, Option<Self>> {
        match self {
            Self::Optional(value) => Ok(value.copied()),
            _ => Err(Fault::Arguments),
        }
    }

    pub(crate) fn as_ip(self) -> Eval<'a, IpAddr> {
        match self {
            Self::Ip(ip) => Ok(*ip),
            _ => Err(Fault::Arguments),
        }
    }

    pub(crate) fn as_cidr(self) -> Eval<'a, &'a Prefix> {
        match self {
            Self::Cidr(prefix) => Ok(prefix),
            _ => Err(Fault::Arguments),
        }
    }

    pub(crate) fn as_quantity(self) -> Eval<'a, &'a Quantity> {
        match self {
            Self::Quantity(quantity) => Ok(quantity),
            _ => Err(Fault::Arguments),
        }
    }

    pub(crate) fn as_semver(self) -> Eval<'a, &'a Semver<'a>> {
        match self {
            Self::Semver(version) => Ok(version),
            _ => Err(Fault::Arguments),
        }
    }
}
