//! The steps that a walk has taken into a document.
//!
//! It is a linked list on the stack, so a valid document allocates no path.

use std::fmt;

use kindsmith::diagnostic::{Diagnostic, Focus, Path, Reason, Step};

use crate::cause::abridged;

#[derive(Clone, Copy)]
pub enum Trail<'a> {
    Root,
    /// A declared property.
    Field(&'a Trail<'a>, &'a str),
    /// An entry of a map.
    Entry(&'a Trail<'a>, &'a str),
    Item(&'a Trail<'a>, usize),
}

impl<'a> Trail<'a> {
    pub fn field(&'a self, name: &'a str) -> Self {
        Self::Field(self, name)
    }

    pub fn item(&'a self, index: usize) -> Self {
        Self::Item(self, index)
    }

    /// The path to here. It prints as errors of OpenAPI keywords spell a field: `a.key`.
    pub fn path(&self) -> Path {
        let mut steps = Vec::new();
        let mut trail = self;
        loop {
            let (parent, step) = match *trail {
                Self::Root => return steps.into_iter().rev().collect(),
                Self::Field(parent, key) | Self::Entry(parent, key) => (parent, Step::from(key)),
                Self::Item(parent, index) => (parent, Step::from(index)),
            };
            steps.push(step);
            trail = parent;
        }
    }

    /// Points `diagnostic` here, and spells its field as all other errors do: `a[key]`.
    pub(super) fn locate(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(self.path()).field(self.to_string())
    }

    /// The error for an unknown field here, which the server spells as `field`.
    pub fn unknown_field(&self, field: String) -> Diagnostic {
        let message = format!("unknown field \"{}\"", abridged(&field));
        Diagnostic::error(Reason::UnknownField, message)
            .at(self.path())
            .field(field)
            .focus(Focus::Key)
    }
}

/// As the server's `field.Path` prints: `a[key]`.
impl fmt::Display for Trail<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => Ok(()),
            Self::Field(Self::Root, name) => f.write_str(name),
            Self::Field(parent, name) => write!(f, "{parent}.{name}"),
            Self::Entry(parent, key) => write!(f, "{parent}[{key}]"),
            Self::Item(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}
