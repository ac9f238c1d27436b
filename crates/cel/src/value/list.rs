//! Lists, and how the left operand's `x-kubernetes-list-type` decides `==` and `+`.

use std::collections::{HashMap, HashSet};

use kindsmith_core_schemas::Feature;
use kindsmith_go::fmt::go_type;
use serde_json::Value;

use super::compare::equal_parts;
use super::{Arena, Eval, Fault, Map, Val, equal};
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
    pub(crate) fn at(self, arena: &'a Arena, index: usize) -> Eval<'a> {
        match self {
            Self::Document(items, shape) => {
                Val::read(arena, &items[index], shape.element().unwrap_or(shape))
            }
            Self::Built(items) => Ok(items[index]),
            Self::Sum(_) => self.item_of_sum(arena, index),
        }
    }

    /// Walks down to the operand that holds the item, in a loop because sums can nest deeply.
    fn item_of_sum(self, arena: &'a Arena, mut index: usize) -> Eval<'a> {
        let mut list = self;
        let mut appended_to = None;
        while let Self::Sum(sum) = list {
            let [left, right] = sum.parts;
            if index < left.len() {
                list = left;
            } else {
                list = right;
                index -= left.len();
                appended_to = appended_to.or(sum.shape);
            }
        }

        let item = list.at(arena, index)?;
        match appended_to.and_then(Shape::element) {
            Some(shape) => item.read_again(arena, shape),
            None => Ok(item),
        }
    }

    pub(crate) fn iter(
        self,
        arena: &'a Arena,
    ) -> impl DoubleEndedIterator<Item = Eval<'a>> + ExactSizeIterator {
        (0..self.len()).map(move |index| self.at(arena, index))
    }

    /// Whether it is a list of the document, or the result of appending to one.
    pub(crate) fn is_from_document(self) -> bool {
        self.identity().is_some()
    }

    /// How its items are told apart, if it comes from the document.
    fn identity(self) -> Option<&'a Identity> {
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

    /// Without a match, an item of the document that could not be compared fails the search.
    pub(crate) fn contains(self, arena: &'a Arena, wanted: Val<'a>) -> Eval<'a, bool> {
        let mut first_fault = None;
        for item in self.iter(arena) {
            match item.and_then(|item| equal(arena, item, wanted)) {
                Ok(true) => return Ok(true),
                Ok(false) => {}
                Err(fault) => first_fault = first_fault.or(Some(fault)),
            }
        }
        match first_fault {
            Some(fault) if self.is_from_document() => Err(fault),
            _ => Ok(false),
        }
    }

    pub(super) fn equals(self, arena: &'a Arena, other: Self) -> Eval<'a, bool> {
        if self.len() != other.len() {
            return Ok(false);
        }
        match self.identity() {
            None | Some(Identity::Position) => self.equals_in_order(arena, other),
            Some(identity) => self.equals_in_any_order(arena, other, identity),
        }
    }

    fn equals_in_order(self, arena: &'a Arena, other: Self) -> Eval<'a, bool> {
        for (index, item) in other.iter(arena).enumerate() {
            match equal_parts(arena, self.at(arena, index), item) {
                Ok(false) => return Ok(false),
                Err(fault) if self.is_from_document() => return Err(fault),
                // A list that the rule has built passes over items that cannot be compared.
                Ok(true) | Err(_) => {}
            }
        }
        Ok(true)
    }

    /// Compares a set or a map list.
    fn equals_in_any_order(
        self,
        arena: &'a Arena,
        other: Self,
        identity: &Identity,
    ) -> Eval<'a, bool> {
        let positions = self.positions(arena, identity)?;
        let mut matched = HashSet::new();
        for item in other.iter(arena) {
            let Ok(item) = item else {
                return Ok(false);
            };
            let Some(&position) = positions.get(&key(arena, item, identity)?) else {
                return Ok(false);
            };
            let is_map_list = matches!(identity, Identity::Keys(_));
            if is_map_list && !equal_parts(arena, self.at(arena, position), Ok(item))? {
                return Ok(false);
            }
            matched.insert(position);
        }
        Ok(matched.len() == positions.len() || !arena.dialect.has(Feature::ExactSetEquality))
    }

    /// `+`.
    pub(crate) fn concat(self, arena: &'a Arena, other: Self) -> Eval<'a, Self> {
        let [left, right] = match self.identity() {
            None if self.len() == 0 => return Ok(other),
            None | Some(Identity::Position) => [self, other],
            Some(identity) => {
                let visits = self.len().saturating_add(other.len());
                let merged = arena.descend(visits, || self.merged(arena, other, identity))?;
                [merged, Self::Built(&[])]
            }
        };
        Ok(Self::Sum(arena.alloc(Sum {
            parts: [left, right],
            len: left.len().checked_add(right.len()).ok_or(Fault::Limit)?,
            shape: self.shape(),
        })))
    }

    /// A set gains the new items of `other`. In a map list they also replace those of the same key.
    fn merged(self, arena: &'a Arena, other: Self, identity: &'a Identity) -> Eval<'a, Self> {
        arena.check_room((self.len() + other.len()) * size_of::<Val<'_>>())?;
        let mut positions = self.positions(arena, identity)?;
        let mut items = self.iter(arena).collect::<Eval<'a, Vec<_>>>()?;
        for item in other.iter(arena) {
            let item = item?;
            let key = key(arena, item, identity)?;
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
        Ok(Self::Built(arena.slice(&items)))
    }

    /// Where the last item of each key is.
    fn positions(self, arena: &'a Arena, identity: &Identity) -> Eval<'a, HashMap<Key<'a>, usize>> {
        let key_at = |index: usize| match (self, identity) {
            // The server indexes a set by its JSON but searches it by CEL value. So a whole
            // `number`, a date or a duration is never found, and such a set differs from itself.
            (Self::Document(items, _), Identity::Value) => json_key(arena, &items[index]),
            _ => key(arena, self.at(arena, index)?, identity),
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

fn key<'a>(arena: &'a Arena, item: Val<'a>, identity: &Identity) -> Eval<'a, Key<'a>> {
    Ok(match (item, identity) {
        (Val::Map(Map::Document(entries, _)), Identity::Keys(names)) => {
            let fields = names
                .iter()
                .map(|name| json_key(arena, entries.get(name).unwrap_or(&Value::Null)));
            Key::Fields(fields.collect::<Eval<'a, _>>()?)
        }
        (Val::Bool(truth), _) => Key::Bool(truth),
        (Val::Int(number), _) => Key::Int(number),
        (Val::Uint(number), _) => Key::Uint(number),
        (Val::Double(number), _) => double_key(number),
        (Val::Text(text), _) => Key::Text(text),
        (Val::Duration(nanos), _) => Key::Duration(nanos),
        (Val::Timestamp(time), _) => Key::Timestamp(time.seconds, time.nanos),
        (Val::Bytes(_), _) => return Err(unhashable(arena, "[]uint8")),
        (Val::List(_), Identity::Value) => return Err(unhashable(arena, "[]interface {}")),
        (Val::Map(_), Identity::Value) => return Err(unhashable(arena, "map[string]interface {}")),
        _ => Key::Null,
    })
}

fn json_key<'a>(arena: &'a Arena, value: &'a Value) -> Eval<'a, Key<'a>> {
    Ok(match value {
        Value::Null => Key::Absent,
        Value::Bool(truth) => Key::Bool(*truth),
        Value::Number(number) => match number.as_i64() {
            Some(whole) => Key::Int(whole),
            None => double_key(number.as_f64().unwrap_or(0.0)),
        },
        Value::String(text) => Key::Text(text),
        Value::Array(_) | Value::Object(_) => return Err(unhashable(arena, go_type(value))),
    })
}

fn double_key(number: f64) -> Key<'static> {
    // Adding zero turns -0.0 into 0.0, which it equals.
    Key::Double((number + 0.0).to_bits())
}

/// Go panics when such a value is the key of a map.
fn unhashable<'a>(arena: &'a Arena, go_type: &str) -> Fault<'a> {
    arena.crash(format_args!(
        "runtime error: hash of unhashable type {go_type}"
    ))
}
