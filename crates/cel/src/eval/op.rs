//! The operations that an expression is lowered to.

use std::sync::OnceLock;

use kindsmith_cel_syntax::{Logic, Macro};
use kindsmith_go::regex::Regex;

use crate::check::Variable;
use crate::library::price::Price;
use crate::library::{Action, Equality, Fallback};
use crate::shape::Shape;
use crate::value::Val;

#[derive(Debug)]
pub(crate) enum Op {
    Value(Val<'static>),
    Text(Box<str>),
    Bytes(Box<[u8]>),
    /// A constant, built free of charge at most once in a run and kept in a numbered slot.
    Constant(usize, Box<Op>),
    Path(Path),
    Logic(Logic, Vec<Op>),
    Not(Box<Op>),
    Compare(Equality, Box<[Op; 2]>),
    Conditional(Box<[Op; 3]>),
    /// `in` a list of constant scalars, which is free.
    OneOf(Box<Op>, Vec<Op>),
    Fallback(Fallback, Box<[Op; 2]>),
    Call(Box<Call>),
    List(Vec<Item>),
    Map(Vec<(Op, Item)>),
    /// `google.protobuf.Duration{seconds: 1}`.
    Duration(Vec<TimeField>),
    /// `google.protobuf.Timestamp{seconds: 1}`.
    Timestamp(Vec<TimeField>),
    Loop(Box<Loop>),
}

/// A variable or a computed value, and the selections and indexes that follow it.
#[derive(Debug)]
pub(crate) struct Path {
    pub(super) root: Root,
    pub(super) steps: Vec<Step>,
    /// What it costs besides its steps: 1, but 0 in `has`, as a key and as a branch of `?:`.
    pub(super) base_cost: u64,
    /// Whether it only asks if the last step exists.
    pub(super) is_test: bool,
}

#[derive(Debug)]
pub(super) enum Root {
    Variable(Variable),
    Computed(Box<Op>),
}

#[derive(Debug)]
pub(super) struct Step {
    pub(super) key: Op,
    /// Set if the step is known to lead to an object's property.
    pub(super) property: Option<Property>,
    /// Whether it is written with `?`.
    pub(super) optional: bool,
}

#[derive(Debug)]
pub(super) struct Property {
    /// The name in the document, which is not escaped.
    pub(super) name: Box<str>,
    pub(super) shape: Shape,
}

/// The `seconds` or the `nanos` of a message literal.
#[derive(Debug)]
pub(crate) struct TimeField {
    pub(super) unit_nanos: i64,
    pub(super) count: Item,
}

#[derive(Debug)]
pub(crate) struct Call {
    pub(super) name: &'static str,
    pub(super) price: Price,
    /// Tried in turn, until one takes the arguments.
    pub(super) actions: Vec<Action>,
    pub(super) args: Vec<Op>,
    /// A literal pattern, compiled when it is first used.
    pub(super) pattern: Option<OnceLock<Result<Regex, kindsmith_go::Error>>>,
}

#[derive(Debug)]
pub(crate) struct Item {
    pub(super) value: Op,
    pub(super) optional: bool,
}

#[derive(Debug)]
pub(crate) struct Loop {
    pub(super) kind: Macro,
    pub(super) range: Op,
    pub(super) has_two_variables: bool,
    pub(super) filter: Option<Op>,
    pub(super) body: Op,
}

impl Op {
    pub(super) fn is_constant(&self) -> bool {
        matches!(
            self,
            Self::Value(_) | Self::Text(_) | Self::Bytes(_) | Self::Constant(..)
        )
    }
}
