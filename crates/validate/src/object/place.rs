//! Where a walk is in a document. It lives on the stack, and is spelled out only for a fault.

use std::fmt;

use kindsmith::diagnostic::{Diagnostic, Path, Step};

#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    Root,
    /// A declared property.
    Field(&'a Place<'a>, &'a str),
    /// An entry of a map.
    Entry(&'a Place<'a>, &'a str),
    Item(&'a Place<'a>, usize),
}

impl<'a> Place<'a> {
    pub(super) fn field(&'a self, name: &'a str) -> Self {
        Self::Field(self, name)
    }

    pub(super) fn item(&'a self, index: usize) -> Self {
        Self::Item(self, index)
    }

    /// Its `Display` is how schema errors spell the place: `a.key`.
    pub(super) fn path(&self) -> Path {
        let mut steps = Vec::new();
        let mut place = self;
        loop {
            let (parent, step) = match *place {
                Self::Root => return steps.into_iter().rev().collect(),
                Self::Field(parent, key) | Self::Entry(parent, key) => (parent, Step::from(key)),
                Self::Item(parent, index) => (parent, Step::from(index)),
            };
            steps.push(step);
            place = parent;
        }
    }

    /// Points `diagnostic` here, in the spelling of all but schema errors.
    pub(super) fn blame(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(self.path()).field(self.to_string())
    }
}

/// As the server's `field.Path` prints: `a[key]`.
impl fmt::Display for Place<'_> {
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
