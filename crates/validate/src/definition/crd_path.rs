//! Where a check stands in a CRD, both in the document and in the server's spelling.

use std::fmt::Write;

use kindsmith::diagnostic::{Diagnostic, Path, Step};
use kindsmith::model::Node;

/// A chain of borrowed hops, so that a path is built only for a fault.
#[derive(Clone, Copy)]
pub(super) struct CrdPath<'a> {
    parent: Option<&'a CrdPath<'a>>,
    hop: Hop<'a>,
}

/// One or more steps of a path.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hop<'a> {
    /// `.items`
    Key(&'a str),
    /// `.properties[name]`
    Entry(&'a str, &'a str),
    /// `.allOf[0]`
    Nth(&'a str, usize),
    /// Keys that the server spells another way; empty if it leaves them out.
    Renamed(&'a [&'a str], &'a str),
    /// A version whose part the server reports as that of the whole definition.
    Hoisted,
}

impl<'a> CrdPath<'a> {
    pub(super) const SPEC: CrdPath<'static> = CrdPath::top("spec");
    pub(super) const METADATA: CrdPath<'static> = CrdPath::top("metadata");

    const fn top(key: &'a str) -> Self {
        Self {
            parent: None,
            hop: Hop::Key(key),
        }
    }

    pub(super) fn then(&'a self, hop: Hop<'a>) -> Self {
        Self {
            parent: Some(self),
            hop,
        }
    }

    pub(super) fn key(&'a self, key: &'a str) -> Self {
        self.then(Hop::Key(key))
    }

    pub(super) fn nth(&'a self, key: &'a str, index: usize) -> Self {
        self.then(Hop::Nth(key, index))
    }

    pub(super) fn property(&'a self, name: &'a str) -> Self {
        self.then(Hop::Entry("properties", name))
    }

    pub(super) fn renamed(&'a self, keys: &'a [&'a str], field: &'a str) -> Self {
        self.then(Hop::Renamed(keys, field))
    }

    /// Points `diagnostic` here.
    pub(super) fn locate(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(self.path()).field(self.field())
    }

    /// The way here in the document.
    pub(super) fn path(&self) -> Path {
        let steps = self.hops().into_iter().flat_map(|hop| -> Vec<Step> {
            match hop {
                Hop::Key(key) => vec![key.into()],
                Hop::Entry(key, name) => vec![key.into(), name.into()],
                Hop::Nth(key, index) => vec![key.into(), index.into()],
                Hop::Renamed(keys, _) => keys.iter().map(|&key| key.into()).collect(),
                Hop::Hoisted => vec!["versions".into(), 0.into()],
            }
        });
        steps.collect()
    }

    /// The way here as the server spells it.
    pub(super) fn field(&self) -> String {
        let mut field = String::new();
        for hop in self.hops() {
            // Writing to a string cannot fail.
            let _ = match hop {
                Hop::Hoisted | Hop::Renamed(_, "") => Ok(()),
                Hop::Key(key) | Hop::Renamed(_, key) => write!(field, ".{key}"),
                Hop::Entry(key, name) => write!(field, ".{key}[{name}]"),
                Hop::Nth(key, index) => write!(field, ".{key}[{index}]"),
            };
        }
        field.split_off(1)
    }

    fn hops(&self) -> Vec<Hop<'a>> {
        let chain = std::iter::successors(Some(self), |place| place.parent);
        let mut hops: Vec<_> = chain.map(|place| place.hop).collect();
        hops.reverse();
        hops
    }
}

pub(super) const ITEMS: Hop<'static> = Hop::Key("items");
pub(super) const MAP_VALUES: Hop<'static> = Hop::Key("additionalProperties");

/// The schemas of the values inside a value.
pub(super) fn children(node: &Node) -> impl Iterator<Item = (Hop<'_>, &Node)> {
    let properties = node
        .properties
        .iter()
        .map(|(name, child)| (Hop::Entry("properties", name), child));
    let values = node.map_values().map(|values| (MAP_VALUES, values));
    properties
        .chain(values)
        .chain(node.item().map(|item| (ITEMS, item)))
}

/// The schemas under `allOf`, `anyOf`, `oneOf` and `not`.
pub(super) fn branches(node: &Node) -> impl Iterator<Item = (Hop<'_>, &Node)> {
    let lists = [
        ("allOf", &node.all_of),
        ("anyOf", &node.any_of),
        ("oneOf", &node.one_of),
    ];
    let listed = lists.into_iter().flat_map(|(key, list)| {
        list.iter()
            .enumerate()
            .map(move |(index, branch)| (Hop::Nth(key, index), branch))
    });
    listed.chain(node.not.as_deref().map(|not| (Hop::Key("not"), not)))
}

/// The fields that the root and every embedded resource have, whatever their schema says.
pub(super) fn is_resource_field(name: &str) -> bool {
    matches!(name, "apiVersion" | "kind" | "metadata")
}
