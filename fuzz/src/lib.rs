//! Mutates JSON as a tree. Changing its bytes would mostly give text that is no JSON.

use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;
use serde_json::{Value, json};

/// A `fuzz_mutator!` that changes one node of the JSON in `data[..size]`, and returns the new size.
pub fn mutate_json(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let Ok(mut root) = serde_json::from_slice::<Value>(&data[..size]) else {
        return fuzzer_mutate(data, size, max_size);
    };
    let mut rng = Rng::with_seed(seed.into());
    let donor = pick(&mut root, &mut rng).clone();
    mutate(pick(&mut root, &mut rng), donor, &mut rng);
    let text = root.to_string();
    if text.len() > max_size {
        return size;
    }
    data[..text.len()].copy_from_slice(text.as_bytes());
    text.len()
}

/// Walks down at random, mostly as far as a leaf.
fn pick<'a>(node: &'a mut Value, rng: &mut Rng) -> &'a mut Value {
    let weights: Vec<_> = children(node).map(weight).collect();
    if weights.is_empty() || rng.u8(..12) == 0 {
        return node;
    }

    let mut remaining = rng.usize(..weights.iter().sum::<usize>());
    for (child, weight) in children(node).zip(weights) {
        if remaining < weight {
            return pick(child, rng);
        }
        remaining -= weight;
    }
    unreachable!("the number drawn is below the total weight")
}

fn children(node: &mut Value) -> Box<dyn Iterator<Item = &mut Value> + '_> {
    match node {
        Value::Array(items) => Box::new(items.iter_mut()),
        Value::Object(entries) => Box::new(entries.values_mut()),
        _ => Box::new(std::iter::empty()),
    }
}

/// A long string is likely a rule or a pattern, and so worth more changes.
fn weight(node: &mut Value) -> usize {
    1 + node.as_str().map_or(0, |text| text.len() / 4) + children(node).map(weight).sum::<usize>()
}

/// Mostly makes a change that suits the node's type; otherwise replaces it with `donor`, another
/// node of the same tree, or with an extreme value.
fn mutate(node: &mut Value, donor: Value, rng: &mut Rng) {
    match (node, donor, rng.u8(..8)) {
        (Value::String(text), _, 2..) => *text = mutate_text(text),
        (Value::Array(items), donor, 2..) => items.insert(rng.usize(..=items.len()), donor),
        (Value::Object(entries), Value::Object(more), 2..) => entries.extend(more),
        (Value::Object(entries), donor, 4..) => {
            let name = rng.choice(entries.keys().map(String::as_str));
            entries.insert(mutate_text(name.unwrap_or_default()), donor);
        }
        (Value::Object(entries), _, 2..) => entries.retain(|_, _| rng.u8(..4) > 0),
        (node, donor, 0) => *node = donor,
        (node, ..) => *node = extreme(rng),
    }
}

fn mutate_text(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let room = text.len() + 32;
    bytes.resize(room, 0);
    let size = fuzzer_mutate(&mut bytes, text.len(), room);
    String::from_utf8_lossy(&bytes[..size]).into_owned()
}

fn extreme(rng: &mut Rng) -> Value {
    let mut values = json!([
        null,
        true,
        false,
        "",
        "é😀",
        [],
        {},
        0,
        1,
        -1,
        0.5,
        1e308,
        -1e308,
        5e-324,
        i32::MAX,
        i64::MAX,
        i64::MIN,
        "object",
        "array",
        "string",
        "integer",
        "number",
        "map",
        "set"
    ]);
    let count = children(&mut values).count();
    values[rng.usize(..count)].take()
}
