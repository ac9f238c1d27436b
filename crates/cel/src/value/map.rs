//! Maps and objects.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use kindsmith_cel_syntax::{escape, unescape};
use serde_json::Value;

use super::compare::equal_parts;
use super::{Eval, Heap, NO_OVERLOAD, Val, order};
use crate::shape::{Form, Shape};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Map<'a> {
    Document(&'a serde_json::Map<String, Value>, &'a Shape),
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
    pub(crate) fn get(self, heap: &'a Heap, key: Val<'a>) -> Eval<'a, Option<Val<'a>>> {
        let found = match (self, key) {
            (Self::Built(entries), _) => {
                return Ok(entries
                    .binary_search_by(|(own, _)| Key(*own).cmp(&Key(key)))
                    .ok()
                    .map(|index| entries[index].1));
            }
            (Self::Document(entries, shape), Val::Text(key)) => match shape.form() {
                Form::Object(properties) => unescape(key).and_then(|name| {
                    entries
                        .get(&*name)
                        .filter(|value| !value.is_null())
                        .zip(properties.get(&*name))
                }),
                _ => entries.get(key).zip(shape.element()),
            },
            (Self::Document(..), _) => return Err(NO_OVERLOAD),
        };
        found
            .map(|(value, shape)| Val::read(heap, value, shape))
            .transpose()
    }

    /// The entries in the order of their keys, where the server's order is random.
    pub(crate) fn iter(self, heap: &'a Heap) -> impl Iterator<Item = (Val<'a>, Eval<'a>)> {
        let (built, document) = match self {
            Self::Built(entries) => (entries, None),
            Self::Document(entries, shape) => (&[][..], Some((entries, shape))),
        };
        let read = document.into_iter().flat_map(move |(entries, shape)| {
            sorted(entries).filter_map(move |(name, value)| match shape.form() {
                Form::Object(properties) => {
                    let key = escape(name).map_or(Val::Text(name), |escaped| heap.text(&escaped));
                    Some((key, Val::read(heap, value, properties.get(name.as_str())?)))
                }
                _ => Some((Val::Text(name), Val::read(heap, value, shape.element()?))),
            })
        });
        built
            .iter()
            .map(|&(key, value)| (key, Ok(value)))
            .chain(read)
    }

    pub(super) fn equals(self, heap: &'a Heap, other: Self) -> Eval<'a, bool> {
        if self.len() != other.len() {
            return Ok(false);
        }
        if let Self::Document(entries, shape) = self
            && let Some(properties) = shape.properties()
        {
            for (name, value) in sorted(entries) {
                let same = match other {
                    _ if properties.contains_key(name.as_str()) => {
                        self.agrees(heap, other, Val::Text(name))?
                    }
                    // The server compares an unknown field only where both sides have it.
                    Self::Document(others, _) => {
                        others.get(name).is_none_or(|other| other == value)
                    }
                    Self::Built(_) => return Err(NO_OVERLOAD),
                };
                if !same {
                    return Ok(false);
                }
            }
            return Ok(true);
        }
        for (key, _) in self.iter(heap) {
            let same = match self.agrees(heap, other, key) {
                // A map that the rule has built passes over values that cannot be compared.
                Err(_) if matches!(self, Self::Built(_)) => true,
                same => same?,
            };
            if !same {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether both have the same value under `key`, or both have none.
    fn agrees(self, heap: &'a Heap, other: Self, key: Val<'a>) -> Eval<'a, bool> {
        match (
            self.get(heap, key).transpose(),
            other.get(heap, key).transpose(),
        ) {
            (Some(own), Some(other)) => equal_parts(heap, own, other),
            (own, other) => Ok(own.is_none() && other.is_none()),
        }
    }
}

/// The entries by name, whether or not `serde_json` keeps them so.
fn sorted(entries: &serde_json::Map<String, Value>) -> impl Iterator<Item = (&String, &Value)> {
    let is_sorted = entries.keys().is_sorted();
    let mut reordered = if is_sorted {
        Vec::new()
    } else {
        entries.iter().collect()
    };
    reordered.sort_unstable_by_key(|&(name, _)| name);
    entries
        .iter()
        .take(if is_sorted { usize::MAX } else { 0 })
        .chain(reordered)
}

#[derive(Default)]
pub(crate) struct MapBuilder<'a>(BTreeMap<Key<'a>, Val<'a>>);

impl<'a> MapBuilder<'a> {
    /// Sets or removes the value under `key`, and tells whether there was one.
    pub(crate) fn set(&mut self, heap: &'a Heap, key: Val<'a>, value: Option<Val<'a>>) -> bool {
        if let Val::Bytes(_) = key {
            heap.crash("runtime error: hash of unhashable type types.Bytes");
        }
        match value {
            Some(value) => self.0.insert(Key(key), value).is_some(),
            None => self.0.remove(&Key(key)).is_some(),
        }
    }

    pub(crate) fn finish(self, heap: &'a Heap) -> Val<'a> {
        let mut entries = heap.vec();
        entries.extend(self.0.into_iter().map(|(Key(key), value)| (key, value)));
        Val::Map(Map::Built(entries.into_bump_slice()))
    }
}

/// Orders values of any type. Numbers that are equal are one key.
struct Key<'a>(Val<'a>);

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
