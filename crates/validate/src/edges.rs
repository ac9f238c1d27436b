//! Draws valid values from the edges of a schema: its bounds, and the oddest text that its formats
//! and patterns let through.

use std::collections::HashMap;
use std::ptr;

use fastrand::Rng;
use kindsmith::model::{ListType, Node, Type};
use serde_json::{Map, Value, json};

use crate::{ValueValidator, sample};

/// Ordinary texts, and those that a format accepts though a careful parser would not.
const TEXTS: &[&str] = &[
    "example",
    "",
    " ",
    "Example",
    "é\u{1f980}",
    "a\nb",
    "example.com",
    "name@example.com",
    "https://example.com",
    "/",
    "*",
    "0",
    "-1",
    "007",
    "99999999999999999999",
    "50%",
    // Quantities
    "1Gi",
    "+.5m",
    "5.",
    "1e99",
    "99999999999Ei",
    // Durations
    "1h30m",
    "-1.5h",
    "1.5d",
    "5 bananas and 3s",
    "9999999999999w",
    // Times
    "2024-02-29",
    "2024-05-01T12:00:00Z",
    "0000-01-01t00:00:00z",
    "0000-01-01T00:00:00+23:59",
    "8999-12-31T23:59:59.999999999-23:59",
    "9999-12-31T23:59:59Z",
    "2024-05-01T12:00:00.0123456789012Z",
    "2024-05-01T12:00:00x5Z",
    "2024-05-01T12:00:00+99:99",
    "2024-05-01T12:00:00ZTrailing",
    // Addresses
    "192.0.2.1",
    "255.255.255.255",
    "192.000.002.001",
    "192.0.2.0/24",
    "::",
    "::ffff:192.0.2.1",
    "::ffff:192.0.2.01",
    "00000::1",
    "fe80::1%eth0",
    // Base64 and UUIDs
    "YQ==",
    "YR==",
    "YWJ=",
    "-_-_",
    "123e4567-e89b-42d3-a456-426614174000",
    "123E4567E89B42D3A456426614174000",
    "123e4567-e89b42d3-a456426614174000",
];

/// No drawn string is longer, whatever its bounds.
const LONGEST_TEXT: i64 = 1024;

/// No drawn list or map has more elements, whatever its bounds.
const MOST_ELEMENTS: i64 = 64;

/// How often a value with rules or combinators is drawn again, before a plain sample stands in.
const ATTEMPTS: usize = 8;

/// Values that `node` accepts, with its defaults filled in.
///
/// A scalar gives each of its edges. Anything else is drawn `draws` times, in the same way for the
/// same `seed`, and a draw that turns out invalid is left out.
pub fn edge_values(node: &Node, seed: u64, draws: usize) -> Vec<Value> {
    if is_scalar(node) {
        return scalar_edges(node);
    }
    let mut drawer = Drawer {
        rng: Rng::with_seed(seed),
        scalars: HashMap::new(),
        validators: HashMap::new(),
    };
    let validator = ValueValidator::new(node);
    (0..draws)
        .filter_map(|_| validator.validate(drawer.draw(node)).object().cloned())
        .collect()
}

/// What it has worked out for a node, it keeps by the node's address.
struct Drawer {
    rng: Rng,
    scalars: HashMap<*const Node, Vec<Value>>,
    validators: HashMap<*const Node, ValueValidator>,
}

impl Drawer {
    fn draw(&mut self, node: &Node) -> Value {
        if is_scalar(node) {
            let edges = self.scalars.entry(ptr::from_ref(node));
            let edges = edges.or_insert_with(|| scalar_edges(node));
            let chosen = self.rng.choice(edges.iter()).cloned();
            return chosen.unwrap_or_else(|| sample(node));
        }
        if node.rules.is_empty() && !node.has_combinator() && node.allowed.is_empty() {
            return self.draw_container(node);
        }

        for _ in 0..ATTEMPTS {
            let value = self.draw_container(node);
            let validator = self.validators.entry(ptr::from_ref(node));
            let validator = validator.or_insert_with(|| ValueValidator::new(node));
            if validator.validate(value.clone()).is_valid() {
                return value;
            }
        }
        sample(node)
    }

    fn draw_container(&mut self, node: &Node) -> Value {
        if node.nullable && self.rng.u8(..4) == 0 {
            return Value::Null;
        }
        if let Some(item) = node.item() {
            return self.draw_list(node, item).into();
        }
        match node.map_values() {
            Some(values) => self.draw_map(node, values).into(),
            None => self.draw_struct(node).into(),
        }
    }

    fn draw_list(&mut self, list: &Node, item: &Node) -> Vec<Value> {
        let is_same_item = |a: &Value, b: &Value| match list.list_type {
            Some(ListType::Set) => a == b,
            Some(ListType::Map) => list.list_map_keys.iter().any(|key| a[key] == b[key]),
            _ => false,
        };
        let mut items = Vec::new();
        for _ in 0..self.count(list.min_items, list.max_items) {
            let value = self.draw(item);
            if !items.iter().any(|earlier| is_same_item(earlier, &value)) {
                items.push(value);
            }
        }
        items
    }

    fn draw_map(&mut self, map: &Node, values: &Node) -> Map<String, Value> {
        let mut entries = Map::new();
        for _ in 0..self.count(map.min_properties, map.max_properties) {
            let key = match map.notes.keys.as_deref() {
                Some(keys) => self.draw(keys),
                None => self.rng.choice(TEXTS).copied().into(),
            };
            let key = key.as_str().unwrap_or_default().to_owned();
            entries.insert(key, self.draw(values));
        }
        entries
    }

    fn draw_struct(&mut self, object: &Node) -> Map<String, Value> {
        // An embedded resource needs an `apiVersion` and a `kind` that its schema may not list.
        let mut fields = match object.embedded_resource.then(|| sample(object)) {
            Some(Value::Object(identity)) => identity,
            _ => Map::new(),
        };
        for (name, field) in &object.properties {
            if !fields.contains_key(name) && (object.requires(name) || self.rng.bool()) {
                fields.insert(name.clone(), self.draw(field));
            }
        }
        fields
    }

    /// How many elements to draw: the fewest allowed, or up to two more.
    fn count(&mut self, least: Option<i64>, most: Option<i64>) -> i64 {
        let count = least.unwrap_or(0).saturating_add(self.rng.i64(0..=2));
        count.min(most.unwrap_or(i64::MAX)).min(MOST_ELEMENTS)
    }
}

pub(crate) fn is_scalar(node: &Node) -> bool {
    !node.is(Type::Object) && !node.is(Type::Array)
}

/// The edges that the scalar `node` accepts.
pub(crate) fn scalar_edges(node: &Node) -> Vec<Value> {
    let mut candidates = node.allowed.clone();
    candidates.extend(texts(node));
    candidates.extend(numbers(node));
    candidates.extend([json!(true), json!(false)]);
    if node.nullable {
        candidates.push(Value::Null);
    }

    let validator = ValueValidator::new(node);
    candidates.retain(|value| validator.validate(value.clone()).is_valid());
    candidates
}

fn texts(node: &Node) -> Vec<Value> {
    if !node.is(Type::String) && node.ty.is_some() {
        return Vec::new();
    }
    let mut texts: Vec<Value> = TEXTS.iter().map(|&text| text.into()).collect();
    for length in node.min_length.into_iter().chain(node.max_length) {
        let length = usize::try_from(length.min(LONGEST_TEXT)).unwrap_or(0);
        texts.extend(["a", "9", "é"].map(|letter| letter.repeat(length).into()));
    }
    texts
}

fn numbers(node: &Node) -> Vec<Value> {
    if node.is(Type::String) {
        return Vec::new();
    }
    let mut integers = vec![
        0,
        1,
        -1,
        1 << 8,
        1 << 16,
        1 << 31,
        1 << 32,
        i64::MAX,
        i64::MIN,
    ];
    let mut floats = vec![0.5, -1e300, 1e300];
    for bound in node.minimum.into_iter().chain(node.maximum) {
        let whole = bound as i64;
        integers.extend([whole.saturating_sub(1), whole, whole.saturating_add(1)]);
        floats.extend(Some(bound).filter(|bound| bound.fract() != 0.0));
    }
    let integers = integers.into_iter().map(Value::from);
    integers
        .chain(floats.into_iter().map(Value::from))
        .collect()
}
