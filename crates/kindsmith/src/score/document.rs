//! A Score document, which is written in the order that people read it in.

use std::ops::Deref;

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::targets::{DOCUMENT, Slot};

/// The contents of a Score file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document(pub(super) Value);

impl Deref for Document {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}

impl Serialize for Document {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Ordered(&self.0, DOCUMENT).serialize(serializer)
    }
}

/// Fields in the order of their place's, and free keys sorted.
struct Ordered<'a>(&'a Value, Slot);

impl Serialize for Ordered<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self(Value::Object(entries), place) => {
                let mut entries: Vec<_> = entries.iter().collect();
                entries.sort_by_key(|&(key, _)| (place.position(key), key));
                let inner = |key: &str| place.at(&[key]).unwrap_or(Slot::Anything);
                serializer.collect_map(
                    entries
                        .into_iter()
                        .map(|(key, value)| (key, Ordered(value, inner(key)))),
                )
            }
            Self(Value::Array(items), _) => {
                serializer.collect_seq(items.iter().map(|item| Ordered(item, Slot::Anything)))
            }
            Self(scalar, _) => scalar.serialize(serializer),
        }
    }
}
