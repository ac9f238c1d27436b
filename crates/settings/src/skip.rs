//! An entry of `skip` or `--skip`.

use std::str::FromStr;

use kindsmith_yaml::Document;

use crate::KindName;

/// What `validate` leaves unchecked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Skip {
    /// Each object of a kind.
    Kind(KindName),
    /// One field, as in `/spec/token` or `Kiln.example.com:/spec/shelves/*/load`.
    Field {
        /// `None` for every kind.
        kind: Option<KindName>,
        /// The keys of its JSON Pointer.
        keys: Vec<String>,
    },
}

impl Skip {
    /// Whether it skips the whole of `document`.
    pub fn covers(&self, document: &Document) -> bool {
        matches!(self, Self::Kind(kind) if kind.matches(document))
    }

    /// The keys that lead to the field that it skips in `document`, if it skips one there.
    pub fn field_in(&self, document: &Document) -> Option<&[String]> {
        let Self::Field { kind, keys } = self else {
            return None;
        };
        kind.as_ref()
            .is_none_or(|kind| kind.matches(document))
            .then_some(keys)
    }
}

impl FromStr for Skip {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (kind, pointer) = match (text.strip_prefix('/'), text.split_once(":/")) {
            (Some(pointer), _) => (None, pointer),
            (None, Some((kind, pointer))) => (Some(kind.parse()?), pointer),
            (None, None) => return text.parse().map(Self::Kind),
        };
        let keys = pointer
            .split('/')
            .map(|key| key.replace("~1", "/").replace("~0", "~"));
        let keys: Vec<_> = keys.collect();
        if keys.iter().any(String::is_empty) {
            return Err(format!(
                "`{text}` is not a field: write it as `/spec/token`"
            ));
        }
        Ok(Self::Field { kind, keys })
    }
}
