//! An expression whose names are resolved and whose parts have types.

use kindsmith_cel_syntax::{Literal, Logic, Macro, Span};

use crate::dialect::Dialect;
use crate::library::Overload;
use crate::types::{Inference, Type};

#[derive(Debug)]
pub(crate) struct Checked {
    pub(crate) root: Typed,
    pub(crate) dialect: Dialect,
    pub(crate) uses_old_self: bool,
    pub(super) inference: Inference,
}

impl Checked {
    pub(crate) fn type_of(&self, node: &Typed) -> Type {
        self.settled(&node.ty)
    }

    pub(crate) fn settled(&self, ty: &Type) -> Type {
        self.inference.settled(ty)
    }
}

#[derive(Debug)]
pub(crate) struct Typed {
    pub(crate) term: Term,
    /// As far as it was known when the node was checked; see [`Checked::type_of`].
    pub(super) ty: Type,
    pub(crate) span: Span,
    pub(crate) anchor: usize,
}

#[derive(Debug)]
pub(crate) enum Term {
    Literal(Literal),
    Variable(Variable),
    TypeName(&'static str),
    Select(Box<Typed>, String, Access),
    Call(Call),
    Logic(Logic, Vec<Typed>),
    List(Vec<Item>),
    Map(Vec<(Typed, Item)>),
    /// A duration or a timestamp, from its `seconds` and `nanos`.
    Message(Vec<(String, Item)>),
    Loop(Box<Loop>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Variable {
    This,
    Old,
    /// The first or second variable of the loop that is `up` loops further out than the innermost.
    Local {
        up: usize,
        position: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Access {
    /// `a.b`.
    Plain,
    /// `a.?b`.
    Optional,
    /// `has(a.b)`.
    Test,
}

/// A function, a method or an operator.
#[derive(Debug)]
pub(crate) struct Call {
    /// The overloads that the static types allow: several, if one of them is `dyn`.
    pub(crate) overloads: Vec<&'static Overload>,
    /// A method's receiver comes first.
    pub(crate) args: Vec<Typed>,
}

/// A value in a list, map or message literal.
#[derive(Debug)]
pub(crate) struct Item {
    pub(crate) value: Typed,
    pub(crate) optional: bool,
}

#[derive(Debug)]
pub(crate) struct Loop {
    pub(crate) kind: Macro,
    pub(crate) range: Typed,
    /// The types of its one or two variables.
    pub(crate) variables: Vec<Type>,
    pub(crate) filter: Option<Typed>,
    pub(crate) body: Typed,
}

impl Typed {
    pub(crate) fn as_text(&self) -> Option<&str> {
        match &self.term {
            Term::Literal(Literal::String(text)) => Some(text),
            _ => None,
        }
    }

    pub(super) fn children(&self) -> Vec<&Self> {
        match &self.term {
            Term::Literal(_) | Term::Variable(_) | Term::TypeName(_) => Vec::new(),
            Term::Select(operand, ..) => vec![operand],
            Term::Call(Call { args, .. }) | Term::Logic(_, args) => args.iter().collect(),
            Term::List(items) => items.iter().map(|item| &item.value).collect(),
            Term::Map(entries) => entries
                .iter()
                .flat_map(|(key, item)| [key, &item.value])
                .collect(),
            Term::Message(fields) => fields.iter().map(|(_, item)| &item.value).collect(),
            Term::Loop(comprehension) => [&comprehension.range]
                .into_iter()
                .chain(&comprehension.filter)
                .chain([&comprehension.body])
                .collect(),
        }
    }
}
