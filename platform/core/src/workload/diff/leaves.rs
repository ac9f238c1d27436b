//! The leaves in which two JSON values differ.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde_json::{Map, Value};

/// A scalar or an empty collection that changes, comes or goes.
#[derive(Debug)]
pub(super) struct Leaf<'a> {
    pub(super) path: String,
    old: Option<&'a Value>,
    new: Option<&'a Value>,
}

pub(super) fn changed<'a>(old: &'a Value, new: &'a Value) -> Vec<Leaf<'a>> {
    let mut leaves = Vec::new();
    compare(String::new(), Some(old), Some(new), &mut leaves);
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
        let [old, new] =
            [self.old, self.new].map(|side| side.map_or("(none)".to_owned(), Value::to_string));
        write!(f, "{}: {old} -> {new}", self.path)
    }
}

/// A path, with what each side has there.
type Pair<'a> = (String, Option<&'a Value>, Option<&'a Value>);

fn compare<'a>(
    path: String,
    old: Option<&'a Value>,
    new: Option<&'a Value>,
    leaves: &mut Vec<Leaf<'a>>,
) {
    if old == new {
        return;
    }
    let both = |is: fn(&Value) -> bool| old.is_none_or(is) && new.is_none_or(is);
    let inner = if both(Value::is_object) {
        entries(
            &path,
            old.and_then(Value::as_object),
            new.and_then(Value::as_object),
        )
    } else if both(Value::is_array) {
        let [old, new] = [old, new].map(|side| {
            side.and_then(Value::as_array)
                .map_or(&[][..], Vec::as_slice)
        });
        variables(&path, old, new).unwrap_or_else(|| items(&path, old, new))
    } else {
        Vec::new()
    };
    if inner.is_empty() {
        leaves.push(Leaf { path, old, new });
    }
    for (path, old, new) in inner {
        compare(path, old, new, leaves);
    }
}

fn entries<'a>(
    path: &str,
    old: Option<&'a Map<String, Value>>,
    new: Option<&'a Map<String, Value>>,
) -> Vec<Pair<'a>> {
    let keys: BTreeSet<_> = old.into_iter().chain(new).flat_map(Map::keys).collect();
    let dot = if path.is_empty() { "" } else { "." };
    let pair = |key: &String| {
        let [old, new] = [old, new].map(|side| side?.get(key));
        (format!("{path}{dot}{}", key.escape_debug()), old, new)
    };
    keys.into_iter().map(pair).collect()
}

/// Pairs an `env` list by name, unless only its order changes.
fn variables<'a>(path: &str, old: &'a [Value], new: &'a [Value]) -> Option<Vec<Pair<'a>>> {
    let by_name = |side: &'a [Value]| -> Option<BTreeMap<_, _>> {
        side.iter()
            .map(|it| Some((it["name"].as_str()?, it)))
            .collect()
    };
    path.strip_suffix(".containers[0].env")?;
    let (old, new) = (by_name(old)?, by_name(new)?);
    let names: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    let sources = names.into_iter().flat_map(|name| {
        ["value", "valueFrom"].map(|key| {
            let [old, new] = [&old, &new].map(|side| side.get(name)?.get(key));
            (format!("{path}[{name}].{key}"), old, new)
        })
    });
    (old != new).then(|| sources.collect())
}

/// Pairs by position, but for the equal tails, so that one insertion does not show as many changes.
fn items<'a>(path: &str, old: &'a [Value], new: &'a [Value]) -> Vec<Pair<'a>> {
    let tail = old
        .iter()
        .rev()
        .zip(new.iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);
    (0..old.len().max(new.len()))
        .map(|index| (format!("{path}[{index}]"), old.get(index), new.get(index)))
        .collect()
}
