//! Makes up small values for a schema: to show where its author gave none, and to try on a changed one.

use std::cell::Cell;
use std::collections::HashSet;

use kindsmith::model::{Node, Type};
use serde_json::{Map, Value};

use crate::ValueValidator;

/// Between them, these fit most patterns and every common format.
const TEXTS: &[&str] = &[
    "example",
    "example.com",
    "https://example.com",
    "name@example.com",
    "/example",
    "example:1.0",
    "EXAMPLE",
    "Example",
    "1",
    "1.0.0",
    "30s",
    "192.0.2.1",
    "192.0.2.0/24",
    "2001:db8::1",
    "2024-05-01",
    "2024-05-01T12:00:00Z",
    "ZXhhbXBsZQ==",
    "123e4567-e89b-42d3-a456-426614174000",
];

/// No made-up string, list or map is longer.
pub(crate) const LONGEST: usize = 70_000;

/// The bytes of all values that one search may make or try.
const BUDGET: usize = 16 << 20;

/// What each node of the schema takes from it, however small its value.
const SEARCH_PRICE: usize = 4 << 10;

/// How many fields are added, one at a time, to satisfy the rules of a struct.
const REPAIRS: usize = 4;

/// How many of a struct's unset fields are tried. Each try takes a copy of it.
const TRIED_FIELDS: usize = 256;

/// A value with more errors is past repairing.
const HOPELESS: usize = 64;

/// A small value for `node`: its example, its default, or else one made up. That one is valid where a
/// short search finds any.
pub fn sample(node: &Node) -> Value {
    Sampler::default().sample(node)
}

/// One search. Nested bounds multiply sizes, and nested failures multiply tries, so it has a budget.
/// Past that its values are cut short, and then fit nothing.
#[derive(Default)]
pub(crate) struct Sampler {
    spent: Cell<usize>,
}

impl Sampler {
    fn sample(&self, node: &Node) -> Value {
        match node.example.as_ref().or(node.default.as_ref()) {
            Some(given) if self.pays_for(given) => given.clone(),
            None if self.spend(SEARCH_PRICE) => self.search(node),
            _ => Value::Null,
        }
    }

    fn search(&self, node: &Node) -> Value {
        let validator = ValueValidator::new(node);
        let faults = |value: &Value| match self.pays_for(value) {
            true => validator.validate(value.clone()).errors().count(),
            false => HOPELESS,
        };
        let mut values = self.candidates(node);
        let mut best = values.next().unwrap_or_default();
        if faults(&best) > 0 {
            best = values.find(|value| faults(value) == 0).unwrap_or(best);
        }
        for _ in 0..REPAIRS {
            let remaining = faults(&best);
            let Some(better) = self
                .with_one_more_field(&best, node)
                .take_while(|_| (1..HOPELESS).contains(&remaining))
                .find(|it| faults(it) < remaining)
            else {
                break;
            };
            best = better;
        }
        best
    }

    /// Values of `node`'s type that may fit its keywords, the likeliest first.
    pub(crate) fn candidates<'a>(&'a self, node: &'a Node) -> Box<dyn Iterator<Item = Value> + 'a> {
        let at_least = |bound: Option<i64>, most: usize| {
            usize::try_from(bound.unwrap_or(0)).unwrap_or(0).min(most)
        };
        match &node.ty {
            _ if !node.allowed.is_empty() => Box::new(node.allowed.iter().cloned()),
            _ if node.int_or_string => Box::new(numbers(node).chain(texts(node))),
            Some(Type::Boolean) => Box::new([false, true].into_iter().map(Value::from)),
            Some(Type::Integer | Type::Number) => Box::new(numbers(node)),
            Some(Type::String) => Box::new(texts(node)),
            Some(Type::Array) => Box::new(
                [at_least(node.min_items, 64).max(1), 0, 2]
                    .into_iter()
                    .map(move |count| self.list(node, count)),
            ),
            Some(Type::Object) if node.map_values().is_some() => Box::new(
                [at_least(node.min_properties, 64).max(1), 0]
                    .into_iter()
                    .map(move |count| self.map(node, count)),
            ),
            _ => Box::new([self.required_fields(node)].into_iter()),
        }
    }

    /// `object` with each field that it lacks, in turn.
    pub(crate) fn with_one_more_field<'a>(
        &'a self,
        object: &'a Value,
        node: &'a Node,
    ) -> impl Iterator<Item = Value> + 'a {
        let unset = node
            .properties
            .iter()
            .filter(|(name, _)| object.is_object() && object.get(name).is_none());
        unset.take(TRIED_FIELDS).map_while(move |(name, field)| {
            let mut more = self.pays_for(object).then(|| object.clone())?;
            more[name] = self.sample(field);
            Some(more)
        })
    }

    /// A list of `count` items, which differ where the list demands that.
    pub(crate) fn list(&self, node: &Node, count: usize) -> Value {
        let Some(item) = node.item().filter(|_| count > 0) else {
            return Value::Array(Vec::new());
        };
        let first = self.sample(item);
        let nth = |position| match node
            .list_map_keys
            .first()
            .and_then(|key| item.properties.get_key_value(key))
        {
            Some((key, field)) if first.is_object() => {
                let mut keyed = first.clone();
                keyed[key] = varied(
                    first
                        .get(key)
                        .or(field.default.as_ref())
                        .unwrap_or(&Value::Null),
                    field,
                    position,
                );
                keyed
            }
            _ if node.list_type.is_some() => varied(&first, item, position),
            _ => first.clone(),
        };
        (0..count)
            .map(nth)
            .take_while(|item| self.pays_for(item))
            .collect()
    }

    /// A map of `count` entries.
    pub(crate) fn map(&self, node: &Node, count: usize) -> Value {
        let keys = node
            .notes
            .keys
            .as_deref()
            .cloned()
            .unwrap_or_else(|| Node::of(Type::String));
        let (key, value) = (
            self.sample(&keys),
            node.map_values()
                .map(|values| self.sample(values))
                .unwrap_or_default(),
        );
        (0..count)
            .take_while(|_| self.pays_for(&key) && self.pays_for(&value))
            .map(|position| {
                (
                    varied(&key, &keys, position)
                        .as_str()
                        .unwrap_or_default()
                        .to_owned(),
                    value.clone(),
                )
            })
            .collect()
    }

    fn required_fields(&self, node: &Node) -> Value {
        let identity = [("apiVersion", "v1"), ("kind", "ConfigMap")]
            .into_iter()
            .filter(|_| node.embedded_resource);
        let identity = identity.map(|(key, any)| {
            let listed = node
                .properties
                .get(key)
                .and_then(|field| field.allowed.first());
            (key.to_owned(), listed.cloned().unwrap_or(any.into()))
        });
        let names: HashSet<_> = node.required.iter().collect();
        let required = node
            .properties
            .iter()
            .filter(|(name, _)| names.contains(name));
        required
            .map(|(name, field)| (name.clone(), self.sample(field)))
            .chain(identity)
            .collect::<Map<_, _>>()
            .into()
    }

    fn pays_for(&self, value: &Value) -> bool {
        self.spent.get() <= BUDGET && self.spend(footprint(value))
    }

    /// Tells whether the budget held.
    fn spend(&self, bytes: usize) -> bool {
        self.spent.set(self.spent.get().saturating_add(bytes));
        self.spent.get() <= BUDGET
    }
}

/// Roughly the bytes of memory that `value` takes.
fn footprint(value: &Value) -> usize {
    const EMPTY_MAP: usize = 640;
    let inside = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(footprint).sum(),
        Value::Object(entries) => {
            EMPTY_MAP
                + entries
                    .iter()
                    .map(|(key, it)| key.len() + footprint(it))
                    .sum::<usize>()
        }
        _ => 0,
    };
    size_of::<Value>() + inside
}

fn numbers(node: &Node) -> impl Iterator<Item = Value> + '_ {
    let step = node.multiple_of.filter(|&step| step > 0.0).unwrap_or(1.0);
    let bounds = node.minimum.into_iter().chain(node.maximum);
    let middle = node
        .minimum
        .zip(node.maximum)
        .map(|(least, most)| least.midpoint(most));
    [step]
        .into_iter()
        .chain(bounds.flat_map(move |bound| multiples_near(bound, step)))
        .chain(middle)
        .chain([0.0])
        .map(number)
}

/// The multiples of `step` at, above and below `bound`.
pub(crate) fn multiples_near(bound: f64, step: f64) -> [f64; 3] {
    let steps = bound / step;
    [
        steps.ceil() * step,
        (steps.floor() + 1.0) * step,
        (steps.ceil() - 1.0) * step,
    ]
}

pub(crate) fn number(number: f64) -> Value {
    if number.fract() == 0.0 {
        (number as i64).into()
    } else {
        number.into()
    }
}

fn texts(node: &Node) -> impl Iterator<Item = Value> + '_ {
    let length = |bound: Option<i64>| bound.and_then(|bound| usize::try_from(bound).ok());
    let (least, most) = (
        length(node.min_length).unwrap_or(0).min(LONGEST),
        length(node.max_length).unwrap_or(usize::MAX),
    );
    TEXTS.iter().map(move |text| {
        text.chars()
            .cycle()
            .take(text.len().max(least).min(most))
            .collect::<String>()
            .into()
    })
}

/// Strings of `length` characters: each of `like`, cut short or with one of its characters repeated.
pub(crate) fn texts_of_length(like: &str, length: usize) -> impl Iterator<Item = Value> + '_ {
    [like]
        .into_iter()
        .chain(TEXTS.iter().copied())
        .flat_map(move |text| {
            let letters: Vec<_> = text.chars().take(length).collect();
            [0, 1, letters.len().saturating_sub(1)].map(|at| {
                let (head, tail) = letters.split_at(at.min(letters.len()));
                let padding =
                    std::iter::repeat_n(tail.first().unwrap_or(&'a'), length - letters.len());
                head.iter()
                    .chain(padding)
                    .chain(tail)
                    .collect::<String>()
                    .into()
            })
        })
}

/// Another value like `first` for each `position` after 0.
fn varied(first: &Value, node: &Node, position: usize) -> Value {
    match first {
        _ if position == 0 => first.clone(),
        _ if !node.allowed.is_empty() => node
            .allowed
            .iter()
            .filter(|it| *it != first)
            .nth(position - 1)
            .unwrap_or(first)
            .clone(),
        Value::String(text) => {
            format!("{}{position}", text.chars().take(3).collect::<String>()).into()
        }
        Value::Number(start) => number(start.as_f64().unwrap_or(0.0) + position as f64),
        Value::Bool(flag) => (!flag).into(),
        other => other.clone(),
    }
}
