//! The attribute language: a grammar as data, one parser, and one expansion.
//!
//! Each key expands to a call of the method of the same name on a builder in `kindsmith::__derive`,
//! so a new attribute is a row in [`grammar`] and a method there.

mod expand;
pub(crate) mod grammar;
mod parse;

use syn::{Expr, Ident, LitStr};

pub(crate) use self::expand::{calls, site};
pub(crate) use self::parse::{parse_attributes, refuse_attributes};

/// One `key`, `key = value` or `key(...)`.
pub(crate) struct Entry {
    pub(crate) key: Ident,
    pub(crate) argument: Argument,
}

/// What follows a key; [`grammar::Takes`] describes each.
pub(crate) enum Argument {
    Flag,
    Expr(Expr),
    OptionalExpr(Option<Expr>),
    Value(Expr),
    /// `None` stands for the type's `Default`.
    Default(Option<Expr>),
    Bounds(Expr),
    Names(Vec<LitStr>),
    Word(LitStr),
    Type(syn::Type),
    File(LitStr),
    Function(syn::Path, &'static str),
    Nested(Option<Expr>, Vec<Entry>),
    Branches(Vec<Vec<Entry>>),
}

/// Removes the entry for `key`, which the derive handles itself.
pub(crate) fn take(entries: &mut Vec<Entry>, key: &str) -> Option<Argument> {
    let position = entries.iter().position(|entry| entry.key == key)?;
    Some(entries.remove(position).argument)
}
