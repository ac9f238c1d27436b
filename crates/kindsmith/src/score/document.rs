//! A Score document, which is written in the order that people read it in.

use std::collections::BTreeMap;
use std::ops::Deref;

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::targets::{DOCUMENT, Slot};
use crate::diagnostic::{Location, Path};

/// The contents of a Score file, and the order of its variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    pub(super) value: Value,
    /// The line and column of each variable, or numbers that sort as those would.
    pub(super) positions: BTreeMap<Path, (u32, u32)>,
}

impl Document {
    /// The document `value`, whose variables are in the order of the places that `locate` gives
    /// for their paths. [`From`] sorts them by name instead.
    pub fn located(value: Value, locate: impl Fn(&Path) -> Location) -> Self {
        let mut positions = BTreeMap::new();
        for (container, fields) in value["containers"].as_object().into_iter().flatten() {
            if container.len() > super::MAX_KEY {
                continue;
            }
            for (name, _) in fields["variables"].as_object().into_iter().flatten() {
                let path = Path::from(["containers", container, "variables", name]);
                let Location { line, column, .. } = locate(&path);
                positions.insert(path, (line, column));
            }
        }
        Self { value, positions }
    }

    /// Sorts the `keys` of the map at `path` as they are written.
    pub(super) fn sort(&self, path: &Path, keys: &mut [&String]) {
        keys.sort_by_cached_key(|&key| (self.positions.get(&path.join(key.as_str())), key));
    }
}

impl From<Value> for Document {
    fn from(value: Value) -> Self {
        Self {
            value,
            positions: BTreeMap::new(),
        }
    }
}

impl Deref for Document {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.value
    }
}

impl Serialize for Document {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let root = Ordered {
            document: self,
            path: Path::default(),
            value: &self.value,
            slot: DOCUMENT,
        };
        root.serialize(serializer)
    }
}

/// A part of a document: fields in the order of their place's, variables in their own, and other
/// keys sorted.
struct Ordered<'a> {
    document: &'a Document,
    path: Path,
    value: &'a Value,
    slot: Slot,
}

impl Serialize for Ordered<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let inner = |path, value, slot| Ordered {
            document: self.document,
            path,
            value,
            slot,
        };
        match self.value {
            Value::Object(entries) => {
                let mut keys: Vec<_> = entries.keys().collect();
                self.document.sort(&self.path, &mut keys);
                keys.sort_by_key(|key| self.slot.position(key));
                serializer.collect_map(keys.into_iter().map(|key| {
                    let slot = self.slot.at(&[key]).unwrap_or(Slot::Anything);
                    (
                        key,
                        inner(self.path.join(key.as_str()), &entries[key], slot),
                    )
                }))
            }
            Value::Array(items) => {
                let item = |(index, item)| inner(self.path.join(index), item, Slot::Anything);
                serializer.collect_seq(items.iter().enumerate().map(item))
            }
            scalar => scalar.serialize(serializer),
        }
    }
}
