//! The leaves in which two JSON values differ.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde_json::{Map, Value};

/// A scalar or an empty collection that is changed, added or removed.
#[derive(Debug)]
pub(super) struct Leaf<'a> {
    pub(super) path: String,
    old: Option<&'a Value>,
    new: Option<&'a Value>,
}

pub(super) fn changed<'a>(old: &'a Value, new: &'a Value) -> Vec<Leaf<'a>> {
    let mut leaves = Vec::new();
    let root = Pair {
        path: String::new(),
        old: Some(old),
        new: Some(new),
    };
    compare(root, &mut leaves);
    leaves
}

impl Leaf<'_> {
    pub(super) fn is_below(&self, path: &str) -> bool {
        let rest = self.path.strip_prefix(path);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    }
}

impl fmt::Display for Leaf<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |side: Option<&Value>| side.map_or("(none)".to_owned(), Value::to_string);
        write!(f, "{}: {} -> {}", self.path, show(self.old), show(self.new))
    }
}

/// A path, with what each side has there.
struct Pair<'a> {
    path: String,
    old: Option<&'a Value>,
    new: Option<&'a Value>,
}

fn compare<'a>(pair: Pair<'a>, leaves: &mut Vec<Leaf<'a>>) {
    if pair.old == pair.new {
        return;
    }
    let children = pair.children();
    if children.is_empty() {
        let Pair { path, old, new } = pair;
        leaves.push(Leaf { path, old, new });
    }
    for child in children {
        compare(child, leaves);
    }
}

impl<'a> Pair<'a> {
    /// The pairs one level down. There are none for scalars, or for sides of different types.
    fn children(&self) -> Vec<Self> {
        if self.sides().all(Value::is_object) {
            return self.entries();
        }
        if !self.sides().all(Value::is_array) {
            return Vec::new();
        }

        let old = items_of(self.old);
        let new = items_of(self.new);
        if self.path.ends_with(".containers[0].env")
            && let Some(variables) = pair_variables(&self.path, old, new)
        {
            return variables;
        }
        pair_items(&self.path, old, new)
    }

    /// The sides that have a value.
    fn sides(&self) -> impl Iterator<Item = &'a Value> {
        self.old.into_iter().chain(self.new)
    }

    /// Pairs the entries of two maps by key.
    fn entries(&self) -> Vec<Self> {
        let keys: BTreeSet<_> = self
            .sides()
            .filter_map(Value::as_object)
            .flat_map(Map::keys)
            .collect();
        let dot = if self.path.is_empty() { "" } else { "." };
        let pair = |key: &String| Pair {
            path: format!("{}{dot}{}", self.path, key.escape_debug()),
            old: self.old.and_then(|map| map.get(key)),
            new: self.new.and_then(|map| map.get(key)),
        };
        keys.into_iter().map(pair).collect()
    }
}

fn items_of(side: Option<&Value>) -> &[Value] {
    match side {
        Some(Value::Array(items)) => items,
        _ => &[],
    }
}

/// Pairs an `env` list by name, unless only its order changes.
fn pair_variables<'a>(path: &str, old: &'a [Value], new: &'a [Value]) -> Option<Vec<Pair<'a>>> {
    let old = by_name(old)?;
    let new = by_name(new)?;
    if old == new {
        return None;
    }

    let names: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    let mut pairs = Vec::new();
    for name in names {
        for key in ["value", "valueFrom"] {
            pairs.push(Pair {
                path: format!("{path}[{name}].{key}"),
                old: old.get(name).and_then(|variable| variable.get(key)),
                new: new.get(name).and_then(|variable| variable.get(key)),
            });
        }
    }
    Some(pairs)
}

/// `None` if a variable has no name.
fn by_name(variables: &[Value]) -> Option<BTreeMap<&str, &Value>> {
    let mut by_name = BTreeMap::new();
    for variable in variables {
        by_name.insert(variable["name"].as_str()?, variable);
    }
    Some(by_name)
}

/// Pairs by position. A common tail is left out, so that one insertion is not many changes.
fn pair_items<'a>(path: &str, mut old: &'a [Value], mut new: &'a [Value]) -> Vec<Pair<'a>> {
    while let [old_rest @ .., old_last] = old
        && let [new_rest @ .., new_last] = new
        && old_last == new_last
    {
        old = old_rest;
        new = new_rest;
    }
    let pair = |index| Pair {
        path: format!("{path}[{index}]"),
        old: old.get(index),
        new: new.get(index),
    };
    (0..old.len().max(new.len())).map(pair).collect()
}
