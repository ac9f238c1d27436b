//! Sets and map lists, whose items must differ.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use serde_json::Value;

use super::findings::Findings;
use super::visit::Visit;
use crate::cause;
use crate::schema::Identity;

/// Up to this many items, comparing each pair is quicker than hashing.
const FEW: usize = 8;

pub(super) fn check(visit: Visit<'_>, findings: &mut Findings) {
    if !visit.schema.holds.unique_lists {
        return;
    }
    match (visit.value, &visit.schema.identity) {
        (Value::Array(items), Identity::Value) => {
            let identity = |index| &items[index];
            report(
                repeats(items.len(), identity),
                |index| identity(index).clone(),
                visit,
                findings,
            );
        }
        (Value::Array(items), Identity::Keys(keys)) => check_keyed(items, keys, visit, findings),
        _ => {}
    }
    visit.children(|child| check(child, findings));
}

fn check_keyed(items: &[Value], keys: &[String], visit: Visit<'_>, findings: &mut Findings) {
    if let Some(index) = items
        .iter()
        .position(|item| !item.is_object() && !item.is_null())
    {
        let detail = "must be an object for an array of list-type map";
        return findings.error(|| {
            visit
                .place
                .item(index)
                .blame(cause::invalid(&items[index], detail))
        });
    }
    let identity = |index| Key {
        keys,
        item: &items[index],
    };
    let shown = |index| {
        identity(index)
            .parts()
            .map(|(key, part)| (key.clone(), part.clone()))
            .collect()
    };
    report(repeats(items.len(), identity), shown, visit, findings);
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
}

impl PartialEq for Key<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.parts().eq(other.parts())
    }
}

impl Eq for Key<'_> {}

impl Hash for Key<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.parts().for_each(|(_, part)| part.hash(state));
    }
}

/// The first and the second position of each identity that occurs more than once.
fn repeats<I: Eq + Hash>(count: usize, identity: impl Fn(usize) -> I) -> Vec<(usize, usize)> {
    let is_new = |index| (0..index).all(|earlier| identity(earlier) != identity(index));
    if count <= FEW && (0..count).all(is_new) {
        return Vec::new();
    }
    let mut unreported = HashMap::with_capacity(count);
    let repeat = |index| {
        let first = unreported.entry(identity(index)).or_insert(Some(index));
        Some((first.take_if(|first| *first < index)?, index))
    };
    (0..count).filter_map(repeat).collect()
}

fn report(
    repeats: Vec<(usize, usize)>,
    shown: impl Fn(usize) -> Value,
    visit: Visit<'_>,
    findings: &mut Findings,
) {
    for (first, second) in repeats {
        findings.error(|| {
            let found = cause::duplicate(shown(second))
                .hint(format!("it repeats the item at index {first}"));
            visit.place.item(second).blame(found)
        });
    }
}
