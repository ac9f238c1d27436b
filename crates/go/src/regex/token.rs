//! The elements that a pattern is read into.

use regex_syntax::hir::Look;

use super::class::Class;

/// One element of a valid pattern. Groups are balanced, and each repeat follows its operand.
#[derive(Debug)]
pub(super) enum Token {
    Literal(char),
    Class(Class),
    /// An assertion such as `^` or `\b`.
    Look(Look),
    Open {
        captures: bool,
        name: Option<Box<str>>,
    },
    Close,
    Or,
    Repeat(Repeat),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Repeat {
    pub(super) min: u32,
    pub(super) max: Option<u32>,
    pub(super) greedy: bool,
}
