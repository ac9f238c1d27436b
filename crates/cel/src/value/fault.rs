//! Why an expression has no value.

use std::fmt;

use crate::error::EvalError;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Fault<'a> {
    /// A function does not take these arguments. Its caller adds its name and their types.
    Arguments,
    /// An operator does not take its first operand. Its caller adds its name.
    Operand,
    /// An operation met values of the wrong types, and the server does not say which.
    NoOverload,
    /// The same, with the call as the server describes it: `size`, or `hasValue(int)`.
    NoOverloadFor(&'a str),
    NoSuchKey(&'a str),
    /// Any other failure, in the server's words.
    Message(&'a str),
    /// The run has cost too much.
    Limit,
}

pub(crate) const OVERFLOW: Fault<'static> = Fault::Message("integer overflow");
pub(crate) const UNSIGNED_OVERFLOW: Fault<'static> = Fault::Message("unsigned integer overflow");

impl fmt::Display for Fault<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Arguments | Self::Operand | Self::NoOverload => f.write_str("no such overload"),
            Self::NoOverloadFor(call) => write!(f, "no such overload: {call}"),
            Self::NoSuchKey(key) => write!(f, "no such key: {key}"),
            Self::Message(text) => f.write_str(text),
            Self::Limit => EvalError::CostLimit.fmt(f),
        }
    }
}

impl From<Fault<'_>> for EvalError {
    fn from(fault: Fault<'_>) -> Self {
        match fault {
            Fault::Arguments | Fault::Operand | Fault::NoOverload | Fault::NoOverloadFor(_) => {
                Self::NoSuchOverload(fault.to_string())
            }
            Fault::NoSuchKey(_) | Fault::Message(_) => Self::Failed(fault.to_string()),
            Fault::Limit => Self::CostLimit,
        }
    }
}
