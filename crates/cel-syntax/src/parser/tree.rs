//! What each parsing function gives, and the sets of tokens that the grammar names.

use crate::Expr;
use crate::token::Set;
use crate::token::Token::*;

/// An expression, with the height that the server limits: operators, selections and method calls.
pub(super) struct Tree {
    pub(super) expr: Box<Expr>,
    pub(super) height: usize,
}

/// What can start an operand.
pub(super) const PRIMARY: Set = Set::of(&[
    OpenBracket,
    OpenBrace,
    OpenParen,
    Dot,
    Minus,
    True,
    False,
    Null,
    Double,
    Int,
    Uint,
    Text,
    Bytes,
    Ident,
]);
/// What can start an expression.
pub(super) const EXPRESSION: Set = PRIMARY.with(&[Bang]);
/// What starts a selection, a method call or an index.
pub(super) const SUFFIXES: Set = Set::of(&[Dot, OpenBracket]);
/// What can follow an operand within an expression.
pub(super) const OPERATORS: Set = RELATIONS
    .union(ARITHMETIC)
    .union(SUFFIXES)
    .with(&[And, Or, Question]);

const RELATIONS: Set = Set::of(&[
    Equal,
    NotEqual,
    In,
    Less,
    LessOrEqual,
    GreaterOrEqual,
    Greater,
]);
const ARITHMETIC: Set = Set::of(&[Plus, Minus, Star, Slash, Percent]);
