//! Sets and map lists, whose items must differ.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::{Hash, Hasher};

use kindsmith::diagnostic::Diagnostic;
use serde_json::Value;

use super::collector::Collector;
use super::visit::Visit;
use crate::cause;
use crate::schema::Identity;

/// Up to this many items, comparing each pair is quicker than hashing.
const MAX_PAIRWISE: usize = 8;

pub(super) fn check(visit: Visit<'_>, collector: &mut Collector) {
    if !visit.schema.contains.unique_lists {
        return;
    }
    match (visit.value, &visit.schema.identity) {
        (Value::Array(items), Identity::Value) => check_set(items, visit, collector),
        (Value::Array(items), Identity::Keys(keys)) => {
            check_map_list(items, keys, visit, collector)
        }
        _ => {}
    }
    let may_hold_list = |value: &Value| value.is_array() || value.is_object();
    visit.some_children(may_hold_list, |child| check(child, collector));
}

fn check_set(items: &[Value], visit: Visit<'_>, collector: &mut Collector) {
    for duplicate in duplicates(items.len(), |index| &items[index]) {
        collector.error(|| duplicate.error(items[duplicate.second].clone(), visit));
    }
}

fn check_map_list(items: &[Value], keys: &[String], visit: Visit<'_>, collector: &mut Collector) {
    let has_no_keys = |item: &Value| !item.is_object() && !item.is_null();
    if let Some(index) = items.iter().position(has_no_keys) {
        let detail = "must be an object for an array of list-type map";
        let trail = visit.trail.item(index);
        let shown = || cause::shown(&items[index], visit.schema.release);
        collector.error(|| trail.locate(cause::invalid(shown(), detail)));
        return;
    }

    let key_at = |index| Key {
        keys,
        item: &items[index],
    };
    for duplicate in duplicates(items.len(), key_at) {
        collector.error(|| duplicate.error(key_at(duplicate.second).to_value(), visit));
    }
}

/// The key fields of one item.
struct Key<'a> {
    keys: &'a [String],
    item: &'a Value,
}

impl<'a> Key<'a> {
    fn parts(&self) -> impl Iterator<Item = (&'a String, &'a Value)> + use<'a> {
        let item = self.item;
        self.keys
            .iter()
            .filter_map(move |key| Some((key, item.get(key)?)))
    }

    fn to_value(&self) -> Value {
        self.parts()
            .map(|(key, part)| (key.clone(), part.clone()))
            .collect()
    }
}

impl PartialEq for Key<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.parts().eq(other.parts())
    }
}

impl Eq for Key<'_> {}

impl Hash for Key<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for (_, part) in self.parts() {
            part.hash(state);
        }
    }
}

/// The indexes of the first two items that have one identity.
struct Duplicate {
    first: usize,
    second: usize,
}

impl Duplicate {
    fn error(&self, identity: Value, list: Visit<'_>) -> Diagnostic {
        let hint = format!("it repeats the item at index {}", self.first);
        let error = cause::duplicate(cause::shown(&identity, list.schema.release)).hint(hint);
        list.trail.item(self.second).locate(error)
    }
}

/// One entry for each identity that more than one of `count` items have.
fn duplicates<I: Eq + Hash>(count: usize, identity: impl Fn(usize) -> I) -> Vec<Duplicate> {
    let mut duplicates = Vec::new();
    let is_new = |index| (0..index).all(|earlier| identity(earlier) != identity(index));
    if count <= MAX_PAIRWISE && (0..count).all(is_new) {
        return duplicates;
    }

    // Where each identity first occurs, or `None` once it has been reported.
    let mut first_index = HashMap::with_capacity(count);
    for index in 0..count {
        match first_index.entry(identity(index)) {
            Entry::Vacant(entry) => {
                entry.insert(Some(index));
            }
            Entry::Occupied(mut entry) => {
                if let Some(first) = entry.get_mut().take() {
                    duplicates.push(Duplicate {
                        first,
                        second: index,
                    });
                }
            }
        }
    }
    duplicates
}
