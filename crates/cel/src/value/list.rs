//! Lists, and how the left operand's `x-kubernetes-list-type` decides `==` and `+`.

use std::collections::HashMap;

use kindsmith_go::fmt::go_type;
use serde_json::Value;

use super::compare::equal_parts;
use super::{Eval, Heap, Map, Val, equal};
use crate::shape::{Form, Identity, Shape};

#[derive(Clone, Copy, Debug)]
pub(crate) enum List<'a> {
    /// With the shape of the list. A `Vec`, because a thin reference keeps values small.
    Document(&'a Vec<Value>, &'a Shape),
    Built(&'a [Val<'a>]),
    Sum(&'a Sum<'a>),
}

/// The result of `+`. It copies nothing unless it merges, because it costs only 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sum<'a> {
    parts: [List<'a>; 2],
    len: usize,
    /// The shape of the left operand, if that comes from the document.
    shape: Option<&'a Shape>,
}

impl<'a> List<'a> {
    pub(crate) fn len(self) -> usize {
        match self {
            Self::Document(items, _) => items.len(),
            Self::Built(items) => items.len(),
            Self::Sum(sum) => sum.len,
        }
    }

    /// The item at `index`, which is less than the length.
    #[inline]
    pub(crate) fn at(self, heap: &'a Heap, index: usize) -> Eval<'a> {
        match self {
            Self::Document(items, shape) => {
                Val::read(heap, &items[index], shape.element().unwrap_or(shape))
            }
            Self::Built(items) => Ok(items[index]),
            Self::Sum(_) => self.in_sum(heap, index),
        }
    }

    fn in_sum(mut self, heap: &'a Heap, mut index: usize) -> Eval<'a> {
        let mut appended_to = None;
        while let Self::Sum(&Sum {
            parts: [left, right],
            shape,
            ..
        }) = self
        {
            self = left;
            if index >= left.len() {
                (self, index, appended_to) = (right, index - left.len(), appended_to.or(shape));
            }
        }
        let item = self.at(heap, index)?;
        appended_to
            .and_then(Shape::element)
            .map_or(Ok(item), |shape| item.read_again(heap, shape))
    }

    pub(crate) fn iter(
        self,
        heap: &'a Heap,
    ) -> impl DoubleEndedIterator<Item = Eval<'a>> + ExactSizeIterator {
        (0..self.len()).map(move |index| self.at(heap, index))
    }

    /// How its items are told apart, if it comes from the document.
    pub(crate) fn identity(self) -> Option<&'a Identity> {
        match self.shape()?.form() {
            Form::List(_, identity) => Some(identity),
            _ => None,
        }
    }

    fn shape(self) -> Option<&'a Shape> {
        match self {
            Self::Document(_, shape) => Some(shape),
            Self::Built(_) => None,
            Self::Sum(sum) => sum.shape,
        }
    }

    pub(crate) fn contains(self, heap: &'a Heap, wanted: Val<'a>) -> Eval<'a, bool> {
        let mut fault = None;
        for item in self.iter(heap) {
            match item.and_then(|item| equal(heap, item, wanted)) {
                Ok(true) => return Ok(true),
                Ok(false) => {}
                Err(error) => fault = fault.or(self.identity().and(Some(error))),
            }
        }
        fault.map_or(Ok(false), Err)
    }

    pub(super) fn equals(self, heap: &'a Heap, other: Self) -> Eval<'a, bool> {
        if self.len() != other.len() {
            return Ok(false);
        }
        let keyed = self
            .identity()
            .filter(|identity| !matches!(identity, Identity::Position));
        let positions = keyed
            .map(|identity| self.positions(heap, identity))
            .transpose()?;
        for (index, item) in other.iter(heap).enumerate() {
            let at = |own| equal_parts(heap, self.at(heap, own), item);
            let same = match keyed.zip(positions.as_ref()) {
                // A list that the rule has built passes over items that cannot be compared.
                None if self.shape().is_none() => at(index).unwrap_or(true),
                None => at(index)?,
                Some(_) if item.is_err() => false,
                Some((identity, positions)) => {
                    match (positions.get(&key(heap, item?, identity)?), identity) {
                        (Some(&own), Identity::Keys(_)) => at(own)?,
                        (own, _) => own.is_some(),
                    }
                }
            };
            if !same {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(crate) fn plus(self, heap: &'a Heap, other: Self) -> Eval<'a, Self> {
        let parts = match self.identity() {
            None if self.len() == 0 => return Ok(other),
            None | Some(Identity::Position) => [self, other],
            Some(identity) => [
                heap.descend(self.len().saturating_add(other.len()), || {
                    self.merged(heap, other, identity)
                })?,
                Self::Built(&[]),
            ],
        };
        let len = parts[0]
            .len()
            .checked_add(parts[1].len())
            .ok_or(super::Fault::Limit)?;
        Ok(Self::Sum(heap.keep(Sum {
            parts,
            len,
            shape: self.shape(),
        })))
    }

    /// A set gains the new items of `other`. In a map list they also replace those of the same key.
    fn merged(self, heap: &'a Heap, other: Self, identity: &'a Identity) -> Eval<'a, Self> {
        heap.reserve((self.len() + other.len()) * size_of::<Val<'_>>())?;
        let mut positions = self.positions(heap, identity)?;
        let mut items = self.iter(heap).collect::<Eval<'a, Vec<_>>>()?;
        for item in other.iter(heap) {
            let item = item?;
            let key = key(heap, item, identity)?;
            match (positions.get(&key), identity) {
                (Some(&position), Identity::Keys(_)) => items[position] = item,
                (Some(_), _) => {}
                (None, Identity::Keys(_)) => items.push(item),
                (None, _) => {
                    positions.insert(key, items.len());
                    items.push(item);
                }
            }
        }
        Ok(Self::Built(heap.slice(&items)))
    }

    /// Where the last item of each key is.
    fn positions(self, heap: &'a Heap, identity: &Identity) -> Eval<'a, HashMap<Key<'a>, usize>> {
        let key_at = |index: usize| match (self, identity) {
            // The server indexes a set by its JSON but searches it by CEL value. So a whole `number`,
            // a date or a duration is never found, and such a set is not even equal to itself.
            (Self::Document(items, _), Identity::Value) => json_key(heap, &items[index]),
            _ => key(heap, self.at(heap, index)?, identity),
        };
        (0..self.len())
            .map(|index| Ok((key_at(index)?, index)))
            .collect()
    }
}

/// What an item is known by in a set or a map list.
#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Absent,
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(u64),
    Text(&'a str),
    Duration(i64),
    Timestamp(i64, u32),
    Fields(Vec<Key<'a>>),
}

fn key<'a>(heap: &'a Heap, item: Val<'a>, identity: &Identity) -> Eval<'a, Key<'a>> {
    Ok(match (item, identity) {
        (Val::Map(Map::Document(entries, _)), Identity::Keys(names)) => {
            let fields = names
                .iter()
                .map(|name| json_key(heap, entries.get(name).unwrap_or(&Value::Null)));
            Key::Fields(fields.collect::<Eval<'a, _>>()?)
        }
        (Val::Bool(truth), _) => Key::Bool(truth),
        (Val::Int(number), _) => Key::Int(number),
        (Val::Uint(number), _) => Key::Uint(number),
        (Val::Double(number), _) => Key::Double((number + 0.0).to_bits()),
        (Val::Text(text), _) => Key::Text(text),
        (Val::Duration(nanos), _) => Key::Duration(nanos),
        (Val::Timestamp(time), _) => Key::Timestamp(time.seconds, time.nanos),
        (Val::Bytes(_), _) => return Err(unhashable(heap, "[]uint8")),
        (Val::List(_), Identity::Value) => return Err(unhashable(heap, "[]interface {}")),
        (Val::Map(_), Identity::Value) => return Err(unhashable(heap, "map[string]interface {}")),
        _ => Key::Null,
    })
}

fn json_key<'a>(heap: &'a Heap, value: &'a Value) -> Eval<'a, Key<'a>> {
    Ok(match value {
        Value::Null => Key::Absent,
        Value::Bool(truth) => Key::Bool(*truth),
        Value::Number(number) => number.as_i64().map_or_else(
            || Key::Double((number.as_f64().unwrap_or(0.0) + 0.0).to_bits()),
            Key::Int,
        ),
        Value::String(text) => Key::Text(text),
        Value::Array(_) | Value::Object(_) => return Err(unhashable(heap, go_type(value))),
    })
}

fn unhashable<'a>(heap: &'a Heap, go_type: &str) -> super::Fault<'a> {
    heap.crash(format_args!(
        "runtime error: hash of unhashable type {go_type}"
    ))
}
