//! Why an expression was refused, and why a run of it gave no answer.

use std::fmt;

use kindsmith_cel_syntax::Span;

use crate::types::SELF_TYPE;

/// Why the server would refuse an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CompileError {
    /// The server's words for every fault, such as `compilation failed: ERROR: <input>:1:5: …`.
    pub message: String,
    /// One line about the first fault.
    pub summary: String,
    /// The bytes of the source that hold that fault.
    pub span: Span,
    /// How to fix it.
    pub hint: Option<String>,
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for CompileError {}

/// Why a run gave no answer. It prints in the server's words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EvalError {
    /// The [`Budget`](crate::Budget) ran out.
    OutOfBudget,
    /// The run cost more than the 1,000,000 that one expression may.
    CostLimit,
    /// An operation met values of types that it does not take.
    NoSuchOverload(String),
    /// Any other failure, such as a missing key.
    Failed(String),
}

impl fmt::Display for EvalError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OutOfBudget => "running out of cost budget",
            Self::CostLimit => "operation cancelled: actual cost limit exceeded",
            Self::NoSuchOverload(text) | Self::Failed(text) => text,
        })
    }
}

impl std::error::Error for EvalError {}

/// One fault of an expression that parses.
#[derive(Debug)]
pub(crate) struct Problem {
    pub(crate) span: Span,
    /// The byte that the server points at.
    pub(crate) anchor: usize,
    pub(crate) message: Message,
    pub(crate) hint: Option<String>,
}

#[derive(Debug)]
pub(crate) struct Message {
    /// The server's words.
    pub(crate) full: String,
    /// The same without the parts that mean nothing to a rule's author.
    pub(crate) summary: String,
}

impl From<String> for Message {
    fn from(full: String) -> Self {
        // The server names the type of `self.a` after its path, as `selfType.a`.
        let summary = full.replace(SELF_TYPE, "self");
        Self { full, summary }
    }
}

impl Problem {
    /// Makes this the first fault of an error. `message` is the server's text for all the faults.
    pub(crate) fn into_error(self, message: String) -> CompileError {
        CompileError {
            message,
            summary: self.message.summary,
            span: self.span,
            hint: self.hint,
        }
    }
}
