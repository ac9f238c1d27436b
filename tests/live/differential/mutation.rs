//! Seeded changes to a manifest: most are guided by its schema, so that they land near a limit.

use kindsmith::model::{Node, Type};
use serde_json::{Map, Value, json};

const TEXTS: [&str; 22] = [
    "",
    "a",
    "A_b",
    "a b",
    "é",
    "a.example",
    "-a",
    "8080",
    "500m",
    "1Gi",
    "1.5",
    "90s",
    "1d",
    "soon",
    "/path",
    "https://a.example/b",
    "10.0.0.0/8",
    "registry.example/app:1.0",
    "${a.b}",
    "a\nb",
    "2024-02-29T00:00:00Z",
    "true",
];
const NUMBERS: [i64; 9] = [0, 1, -1, 2, 11, 80, 65_536, 1 << 31, i64::MAX];

pub(crate) struct Mutator(fastrand::Rng);

impl Mutator {
    pub(crate) fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// `object` with one or two changes. Its type, name and namespace stay.
    pub(crate) fn mutated(&mut self, object: &Value, root: &Node) -> Value {
        let mut object = object.clone();
        for _ in 0..self.0.u8(1..=2) {
            let (field, value) = match self.0.u8(..20) {
                0 => ("labels", json!({self.text(): self.text()})),
                1 => ("annotations", json!({self.text(): self.anything()})),
                roll => {
                    let part = if roll == 2 { "status" } else { "spec" };
                    self.change(&mut object[part], root.entry(part).unwrap_or(root));
                    continue;
                }
            };
            object["metadata"][field] = value;
        }
        object
    }

    fn change(&mut self, value: &mut Value, node: &Node) {
        match (self.0.u8(..24), value, node.item()) {
            (0, value, _) => *value = self.anything(),
            (2.., Value::Object(entries), _) => self.change_object(entries, node),
            (2.., Value::Array(items), Some(item)) if !items.is_empty() => {
                self.change_list(items, item)
            }
            (_, value, _) => *value = self.fresh(node),
        }
    }

    fn change_object(&mut self, entries: &mut Map<String, Value>, node: &Node) {
        let mut present: Vec<_> = entries.keys().cloned().collect();
        present.sort();
        match (self.0.u8(..24), self.0.choice(present)) {
            (0, _) => _ = entries.insert(self.text(), self.anything()),
            (1..4, Some(key)) => _ = entries.remove(&key),
            (9.., Some(key)) => {
                if let (Some(value), Some(inner)) = (entries.get_mut(&key), node.entry(&key)) {
                    self.change(value, inner);
                }
            }
            _ => {
                let key = self.0.choice(node.properties.keys()).cloned();
                let key = key.unwrap_or_else(|| self.text());
                let value = node.entry(&key).map(|inner| self.fresh(inner));
                entries.insert(key, value.unwrap_or_default());
            }
        }
    }

    fn change_list(&mut self, items: &mut Vec<Value>, item: &Node) {
        let index = self.0.usize(..items.len());
        match self.0.u8(..8) {
            0 => items.push(items[index].clone()),
            1 => items.push(self.fresh(item)),
            2 => _ = items.remove(index),
            3 => items.reverse(),
            _ => self.change(&mut items[index], item),
        }
    }

    /// A value of the node's type, which may or may not meet its constraints.
    fn fresh(&mut self, node: &Node) -> Value {
        if let Some(member) = self.0.choice(&node.allowed).filter(|_| self.0.u8(..6) > 0) {
            return member.clone();
        }
        match node.ty {
            Some(Type::Object) => {
                let mut entries = Map::new();
                for (name, inner) in &node.properties {
                    if node.requires(name) || self.0.u8(..4) == 0 {
                        entries.insert(name.clone(), self.fresh(inner));
                    }
                }
                entries.extend(
                    node.map_values()
                        .map(|values| (self.text(), self.fresh(values))),
                );
                entries.into()
            }
            Some(Type::Array) => {
                let count = self.0.usize(..3);
                (0..count)
                    .filter_map(|_| Some(self.fresh(node.item()?)))
                    .collect()
            }
            Some(Type::String) => match self.near(node.max_length.filter(|&max| max < 1000)) {
                Some(length) => "a".repeat(length.unsigned_abs() as usize).into(),
                None => self.text().into(),
            },
            Some(Type::Integer | Type::Number) => {
                let bound = if self.0.bool() {
                    node.minimum
                } else {
                    node.maximum
                };
                let near = self.near(bound.map(|bound| bound as i64));
                near.or_else(|| self.0.choice(NUMBERS)).into()
            }
            Some(Type::Boolean) => self.0.bool().into(),
            _ => self.anything(),
        }
    }

    fn near(&mut self, bound: Option<i64>) -> Option<i64> {
        let bound = bound.filter(|_| self.0.bool())?;
        Some(bound.saturating_add(self.0.i64(-1..=1)))
    }

    fn anything(&mut self) -> Value {
        match self.0.u8(..8) {
            0 => Value::Null,
            1 => self.0.bool().into(),
            2 => self
                .0
                .choice([
                    json!(0.5),
                    json!([]),
                    json!({}),
                    json!([null]),
                    json!({"a": 1}),
                ])
                .into(),
            3 | 4 => self.0.choice(NUMBERS).into(),
            _ => self.text().into(),
        }
    }

    fn text(&mut self) -> String {
        self.0.choice(TEXTS).unwrap_or_default().to_owned()
    }
}
