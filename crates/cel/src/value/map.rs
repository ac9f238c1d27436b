//! Maps and objects.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use kindsmith_cel_syntax::{escape, unescape};
use kindsmith_core_schemas::Feature;
use serde_json::Value;

use super::compare::equal_parts;
use super::{Arena, Eval, Fault, Val, order};

use crate::shape::{Form, Shape};

type Object = serde_json::Map<String, Value>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Map<'a> {
    Document(&'a Object, &'a Shape),
    /// Sorted by key.
    Built(&'a [(Val<'a>, Val<'a>)]),
}

impl<'a> Map<'a> {
    pub(crate) fn len(self) -> usize {
        match self {
            Self::Document(entries, _) => entries.len(),
            Self::Built(entries) => entries.len(),
        }
    }

    /// The value under `key`. An object's keys are escaped, and its nulls count as absent.
    pub(crate) fn get(self, arena: &'a Arena, key: Val<'a>) -> Eval<'a, Option<Val<'a>>> {
        match (self, key) {
            (Self::Built(entries), _) => {
                let found = entries.binary_search_by(|(own, _)| Key(*own).cmp(&Key(key)));
                Ok(found.ok().map(|index| entries[index].1))
            }
            (Self::Document(entries, shape), Val::Text(key)) => {
                read_entry(arena, entries, shape, key).transpose()
            }
            (Self::Document(..), _) => Err(Fault::NoOverload),
        }
    }

    /// The entries in the order of their keys, where the server's order is random.
    pub(crate) fn iter(self, arena: &'a Arena) -> impl Iterator<Item = (Val<'a>, Eval<'a>)> {
        // One of the two is empty. Chaining them gives both variants one type, without a `Box`.
        let (built, document) = match self {
            Self::Built(entries) => (entries, None),
            Self::Document(entries, shape) => (&[][..], Some(read_entries(arena, entries, shape))),
        };
        let built = built.iter().map(|&(key, value)| (key, Ok(value)));
        built.chain(document.into_iter().flatten())
    }

    pub(super) fn equals(self, arena: &'a Arena, other: Self) -> Eval<'a, bool> {
        if self.len() != other.len() {
            return Ok(false);
        }
        if let Self::Document(entries, shape) = self
            && let Some(properties) = shape.properties()
        {
            return self.object_equals(arena, entries, properties, other);
        }

        for (key, _) in self.iter(arena) {
            match self.has_same_value(arena, other, key) {
                Ok(false) => return Ok(false),
                Err(fault) if matches!(self, Self::Document(..)) => return Err(fault),
                // A map that the rule has built passes over values that cannot be compared.
                Ok(true) | Err(_) => {}
            }
        }
        Ok(true)
    }

    /// Compares an object of the document, which has these `entries` and `properties`.
    fn object_equals(
        self,
        arena: &'a Arena,
        entries: &'a Object,
        properties: &BTreeMap<Box<str>, Shape>,
        other: Self,
    ) -> Eval<'a, bool> {
        for (name, value) in sorted(entries) {
            let is_same = if properties.contains_key(name.as_str()) {
                let is_misread = arena.dialect.has(Feature::UnescapedEquality);
                let key = if is_misread || !name.contains("__") {
                    Val::Text(name)
                } else {
                    key_of(arena, name)
                };
                self.has_same_value(arena, other, key)?
            } else if let Self::Document(others, _) = other {
                // The server compares an unknown field only where both sides have it.
                others.get(name).is_none_or(|other| other == value)
            } else {
                return Err(Fault::NoOverload);
            };
            if !is_same {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether both have the same value under `key`, or both have none.
    fn has_same_value(self, arena: &'a Arena, other: Self, key: Val<'a>) -> Eval<'a, bool> {
        let own = self.get(arena, key).transpose();
        let other = other.get(arena, key).transpose();
        match (own, other) {
            (Some(own), Some(other)) => equal_parts(arena, own, other),
            (None, None) => Ok(true),
            _ => Ok(false),
        }
    }
}

/// The value that a rule selects with `key` from an object or a map of the document.
fn read_entry<'a>(
    arena: &'a Arena,
    entries: &'a Object,
    shape: &'a Shape,
    key: &str,
) -> Option<Eval<'a>> {
    let Form::Object(properties) = shape.form() else {
        return Some(Val::read(arena, entries.get(key)?, shape.element()?));
    };
    let name = unescape(key)?;
    let value = entries.get(&*name).filter(|value| !value.is_null())?;
    Some(Val::read(arena, value, properties.get(&*name)?))
}

/// The entries that have a schema, with an object's names escaped.
fn read_entries<'a>(
    arena: &'a Arena,
    entries: &'a Object,
    shape: &'a Shape,
) -> impl Iterator<Item = (Val<'a>, Eval<'a>)> {
    sorted(entries).filter_map(move |(name, value)| match shape.form() {
        Form::Object(properties) => {
            let value = Val::read(arena, value, properties.get(name.as_str())?);
            Some((key_of(arena, name), value))
        }
        _ => Some((Val::Text(name), Val::read(arena, value, shape.element()?))),
    })
}

/// The key with which a rule selects the property `name`.
fn key_of<'a>(arena: &'a Arena, name: &'a str) -> Val<'a> {
    escape(name).map_or(Val::Text(name), |escaped| arena.text(&escaped))
}

/// The entries by name. It allocates only if `serde_json` does not keep them so.
fn sorted(entries: &Object) -> impl Iterator<Item = (&String, &Value)> {
    let mut in_place = None;
    let mut reordered = Vec::new();
    if entries.keys().is_sorted() {
        in_place = Some(entries);
    } else {
        reordered.extend(entries);
        reordered.sort_unstable_by_key(|&(name, _)| name);
    }
    in_place.into_iter().flatten().chain(reordered)
}

#[derive(Default)]
pub(crate) struct MapBuilder<'a>(BTreeMap<Key<'a>, Val<'a>>);

impl<'a> MapBuilder<'a> {
    /// Gives the value that was under `key` before.
    pub(crate) fn insert(
        &mut self,
        arena: &'a Arena,
        key: Val<'a>,
        value: Val<'a>,
    ) -> Option<Val<'a>> {
        self.0.insert(Key::new(arena, key), value)
    }

    pub(crate) fn remove(&mut self, arena: &'a Arena, key: Val<'a>) {
        self.0.remove(&Key::new(arena, key));
    }

    pub(crate) fn finish(self, arena: &'a Arena) -> Val<'a> {
        let mut entries = arena.vec();
        entries.extend(self.0.into_iter().map(|(Key(key), value)| (key, value)));
        Val::Map(Map::Built(entries.into_bump_slice()))
    }
}

/// Orders values of any type. Numbers that are equal are one key.
struct Key<'a>(Val<'a>);

impl<'a> Key<'a> {
    /// Bytes cannot be the key of a Go map, so they end the run.
    fn new(arena: &Arena, key: Val<'a>) -> Self {
        if let Val::Bytes(_) = key {
            arena.crash("runtime error: hash of unhashable type types.Bytes");
        }
        Self(key)
    }
}

impl Ord for Key<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        let class = |value| match value {
            Val::Double(number) if number.is_nan() => "NaN",
            Val::Int(_) | Val::Uint(_) | Val::Double(_) => "number",
            Val::Type(name) => name,
            other => other.type_name(),
        };
        order(self.0, other.0).unwrap_or_else(|_| class(self.0).cmp(class(other.0)))
    }
}

impl PartialOrd for Key<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Key<'_> {}
