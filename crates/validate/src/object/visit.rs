//! A value on a walk, together with its schema, its place and its counterpart in the old object.

use std::collections::HashMap;

use serde_json::Value;

use super::trail::Trail;
use crate::schema::{Identity, Schema};

#[derive(Clone, Copy)]
pub(super) struct Visit<'a> {
    pub(super) schema: &'a Schema,
    pub(super) value: &'a Value,
    /// Found by property name, map key and list-map keys, never by position.
    pub(super) old: Option<&'a Value>,
    pub(super) trail: &'a Trail<'a>,
}

impl<'a> Visit<'a> {
    pub(super) fn root(schema: &'a Schema, value: &'a Value, old: Option<&'a Value>) -> Self {
        Self {
            schema,
            value,
            old,
            trail: &Trail::Root,
        }
    }

    pub(super) fn without_old(self) -> Self {
        Self { old: None, ..self }
    }

    /// Calls `visit` for each entry or item that has a schema.
    pub(super) fn children(self, visit: impl FnMut(Visit<'_>)) {
        self.some_children(|_| true, visit);
    }

    /// The same, but saves finding the schema of an entry whose value is not `wanted`.
    pub(super) fn some_children(
        self,
        wanted: impl Fn(&Value) -> bool,
        mut visit: impl FnMut(Visit<'_>),
    ) {
        match (self.value, self.schema.item()) {
            (Value::Object(entries), _) => {
                for (key, value) in entries.iter().filter(|(_, value)| wanted(value)) {
                    let (schema, trail) = match (self.schema.property(key), self.schema.values()) {
                        (Some(property), _) => (property, &Trail::Field(self.trail, key)),
                        (None, Some(values)) => (values, &Trail::Entry(self.trail, key)),
                        (None, None) => continue,
                    };
                    let old = self.old.and_then(|old| old.get(key));
                    visit(Visit {
                        schema,
                        value,
                        old,
                        trail,
                    });
                }
            }
            (Value::Array(items), Some(schema)) => {
                let old_items = self.old_items();
                for (index, value) in items.iter().enumerate() {
                    let old = old_items.as_ref().and_then(|old| old.counterpart(value));
                    visit(Visit {
                        schema,
                        value,
                        old,
                        trail: &self.trail.item(index),
                    });
                }
            }
            _ => {}
        }
    }

    /// Whether an update left this value as it was, so that ratcheting applies.
    ///
    /// An entry without a schema never counts as unchanged, and a whole object always has one in
    /// its metadata. The items of a map list may have moved.
    pub(super) fn is_unchanged(self) -> bool {
        if self.schema.is_root {
            return false;
        }
        let is_map_list = matches!(self.schema.identity, Identity::Keys(_));
        let (size, old_size) = match (self.value, self.old) {
            (Value::Object(new), Some(Value::Object(old))) => (new.len(), old.len()),
            (Value::Array(new), Some(Value::Array(old))) if is_map_list => (new.len(), old.len()),
            (new, old) => return Some(new) == old,
        };
        if size != old_size {
            return false;
        }

        let mut unchanged = 0;
        self.children(|child| unchanged += usize::from(child.is_unchanged()));
        unchanged == size
    }

    /// The old items by their keys, if this is a map list.
    fn old_items(self) -> Option<KeyedItems<'a>> {
        let (Identity::Keys(keys), Some(Value::Array(old))) = (&self.schema.identity, self.old)
        else {
            return None;
        };
        // Backwards, so that the first of two items with one key is kept.
        let keyed = old
            .iter()
            .rev()
            .filter_map(|item| Some((key_of(keys, item)?, item)));
        Some(KeyedItems {
            keys,
            items: keyed.collect(),
        })
    }
}

struct KeyedItems<'a> {
    keys: &'a [String],
    items: HashMap<Vec<&'a Value>, &'a Value>,
}

impl<'a> KeyedItems<'a> {
    fn counterpart(&self, item: &'a Value) -> Option<&'a Value> {
        self.items.get(&key_of(self.keys, item)?).copied()
    }
}

fn key_of<'a>(keys: &[String], item: &'a Value) -> Option<Vec<&'a Value>> {
    let is_scalar =
        |part: &&Value| matches!(part, Value::Bool(_) | Value::Number(_) | Value::String(_));
    keys.iter()
        .map(|key| item.get(key).filter(is_scalar))
        .collect()
}
