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

/// Each method rolls a number to choose its change, so the width of a range is that change's odds.
pub(crate) struct Mutator {
    random: fastrand::Rng,
}

impl Mutator {
    pub(crate) fn new(seed: u64) -> Self {
        Self {
            random: fastrand::Rng::with_seed(seed),
        }
    }

    /// `object` with one or two changes. Its type, name and namespace stay.
    pub(crate) fn mutated(&mut self, object: &Value, root: &Node) -> Value {
        let mut object = object.clone();
        for _ in 0..self.random.u8(1..=2) {
            match self.random.u8(..20) {
                0 => object["metadata"]["labels"] = json!({self.text(): self.text()}),
                1 => object["metadata"]["annotations"] = json!({self.text(): self.anything()}),
                2 => self.change(&mut object["status"], root.entry("status").unwrap_or(root)),
                _ => self.change(&mut object["spec"], root.entry("spec").unwrap_or(root)),
            }
        }
        object
    }

    fn change(&mut self, value: &mut Value, node: &Node) {
        match (self.random.u8(..24), value, node.item()) {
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
        match (self.random.u8(..24), self.random.choice(present)) {
            (0, _) => {
                entries.insert(self.text(), self.anything());
            }
            (1..4, Some(key)) => {
                entries.remove(&key);
            }
            (9.., Some(key)) => {
                if let (Some(value), Some(inner)) = (entries.get_mut(&key), node.entry(&key)) {
                    self.change(value, inner);
                }
            }
            _ => {
                let key = self.random.choice(node.properties.keys()).cloned();
                let key = key.unwrap_or_else(|| self.text());
                let value = node.entry(&key).map(|inner| self.fresh(inner));
                entries.insert(key, value.unwrap_or_default());
            }
        }
    }

    fn change_list(&mut self, items: &mut Vec<Value>, item: &Node) {
        let index = self.random.usize(..items.len());
        match self.random.u8(..8) {
            0 => items.push(items[index].clone()),
            1 => items.push(self.fresh(item)),
            2 => {
                items.remove(index);
            }
            3 => items.reverse(),
            _ => self.change(&mut items[index], item),
        }
    }

    /// A value of the node's type, which may or may not meet its constraints.
    pub(crate) fn fresh(&mut self, node: &Node) -> Value {
        if let Some(member) = self.random.choice(&node.allowed)
            && self.random.u8(..6) > 0
        {
            return member.clone();
        }
        match node.ty {
            Some(Type::Object) => {
                let mut entries = Map::new();
                for (name, inner) in &node.properties {
                    if node.requires(name) || self.random.u8(..4) == 0 {
                        entries.insert(name.clone(), self.fresh(inner));
                    }
                }
                if let Some(values) = node.map_values() {
                    entries.insert(self.text(), self.fresh(values));
                }
                entries.into()
            }
            Some(Type::Array) => {
                let count = self.random.usize(..3);
                (0..count)
                    .filter_map(|_| Some(self.fresh(node.item()?)))
                    .collect()
            }
            Some(Type::String) => match self.near(node.max_length.filter(|&max| max < 1000)) {
                Some(length) => "a".repeat(length.unsigned_abs() as usize).into(),
                None => self.text().into(),
            },
            Some(Type::Integer | Type::Number) => {
                let bound = if self.random.bool() {
                    node.minimum
                } else {
                    node.maximum
                };
                let near = self.near(bound.map(|bound| bound as i64));
                near.or_else(|| self.random.choice(NUMBERS)).into()
            }
            Some(Type::Boolean) => self.random.bool().into(),
            _ => self.anything(),
        }
    }

    /// Half of the time, a number that is at most 1 away from `bound`.
    fn near(&mut self, bound: Option<i64>) -> Option<i64> {
        let bound = bound?;
        if !self.random.bool() {
            return None;
        }
        Some(bound.saturating_add(self.random.i64(-1..=1)))
    }

    pub(crate) fn anything(&mut self) -> Value {
        match self.random.u8(..8) {
            0 => Value::Null,
            1 => self.random.bool().into(),
            2 => self
                .random
                .choice([
                    json!(0.5),
                    json!([]),
                    json!({}),
                    json!([null]),
                    json!({"a": 1}),
                ])
                .into(),
            3 | 4 => self.random.choice(NUMBERS).into(),
            _ => self.text().into(),
        }
    }

    fn text(&mut self) -> String {
        self.random.choice(TEXTS).unwrap_or_default().to_owned()
    }
}
