//! One cluster while it is migrated: the edits that the steps are made of.

use kindsmith::diagnostic::{Code, Diagnostic, Focus, Path, Reason};
use kindsmith_yaml::Document;
use serde_json::{Value, json};

use super::origins::Origins;

/// The keys from the cluster down to a value.
pub(super) type Keys<'k> = &'k [&'k str];

pub(super) struct Draft<'a> {
    pub(super) cluster: &'a mut Value,
    /// The path of the cluster in the file.
    pub(super) path: Path,
    pub(super) document: &'a Document,
    pub(super) origins: &'a mut Origins,
    pub(super) notes: &'a mut Vec<Diagnostic>,
}

/// The legacy formats wrote an unset value as null, or as an empty string.
pub(super) fn is_blank(value: &Value) -> bool {
    value.is_null() || value == ""
}

impl Draft<'_> {
    /// The value at `keys`, unless it is blank.
    pub(super) fn get(&self, keys: Keys<'_>) -> Option<&Value> {
        let found = keys
            .iter()
            .try_fold(&*self.cluster, |value, key| value.get(key));
        found.filter(|value| !is_blank(value))
    }

    pub(super) fn get_mut(&mut self, keys: Keys<'_>) -> Option<&mut Value> {
        keys.iter()
            .try_fold(&mut *self.cluster, |value, key| value.get_mut(key))
    }

    pub(super) fn text(&self, keys: Keys<'_>) -> Option<&str> {
        self.get(keys)?.as_str()
    }

    /// The keys of the map at `keys`, sorted.
    pub(super) fn keys(&self, keys: Keys<'_>) -> Vec<String> {
        let Some(Value::Object(map)) = self.get(keys) else {
            return Vec::new();
        };
        let mut keys: Vec<_> = map.keys().cloned().collect();
        keys.sort();
        keys
    }

    /// The scalar at `keys` as the file spells it.
    pub(super) fn spelling(&self, keys: Keys<'_>) -> Option<&str> {
        self.document.plain_text(&self.origin(keys))
    }

    /// Sets a value, and creates its parents. Returns `false` if a parent is not a map.
    pub(super) fn set(&mut self, keys: Keys<'_>, value: impl Into<Value>) -> bool {
        let mut slot = &mut *self.cluster;
        for &key in keys {
            if is_blank(slot) {
                *slot = json!({});
            }
            let Some(map) = slot.as_object_mut() else {
                return false;
            };
            slot = map.entry(key).or_insert(Value::Null);
        }
        *slot = value.into();
        true
    }

    pub(super) fn take(&mut self, keys: Keys<'_>) -> Option<Value> {
        let (last, parent) = keys.split_last()?;
        self.get_mut(parent)?.as_object_mut()?.remove(*last)
    }

    /// Moves a value, and returns whether it did. It is an error if `to` has a value too.
    pub(super) fn relocate(&mut self, from: Keys<'_>, to: Keys<'_>) -> bool {
        let Some(value) = self.take(from).filter(|value| !is_blank(value)) else {
            return false;
        };
        let old = self.name_of(from);
        let new = self.name_of(to);
        if self.get(to).is_some() {
            let problem = format!("has both {old} and {new}");
            self.refuse(from, &problem, "keep one of them");
            return false;
        }
        if !self.set(to, value) {
            let problem = format!("needs {old} moved to {new}, but a part of that is no map");
            self.refuse(from, &problem, "make it a map, or remove it");
            return false;
        }
        self.origins.record(&self.path_of(from), &self.path_of(to));
        true
    }

    /// Removes a value, with a warning if it holds any setting.
    pub(super) fn discard(&mut self, keys: Keys<'_>, why: &str) {
        let mut settings = self.keys(keys);
        settings.retain(|name| self.get(&[keys, &[name]].concat()).is_some());
        let Some(removed) = self.take(keys) else {
            return;
        };

        if !settings.is_empty() {
            let message = format!("dropped, with its {}: {why}", settings.join(", "));
            self.warn(keys, message);
        } else if !removed.is_object() && !is_blank(&removed) {
            self.warn(keys, format!("dropped: {why}"));
        }
    }

    pub(super) fn warn(&mut self, keys: Keys<'_>, message: String) {
        let warning = Diagnostic::new(Code::LostInMigration, message);
        self.notes
            .push(warning.at(self.origin(keys)).focus(Focus::Key));
    }

    pub(super) fn refuse(&mut self, keys: Keys<'_>, problem: &str, hint: &str) {
        let message = match self.text(&["name"]) {
            Some(name) => format!("cluster \"{name:.63}\" {problem}"),
            None => format!("this cluster {problem}"),
        };
        let error = Diagnostic::error(Reason::FieldValueInvalid, message).hint(hint.to_owned());
        self.notes
            .push(error.at(self.origin(keys)).focus(Focus::Key));
    }

    fn path_of(&self, keys: Keys<'_>) -> Path {
        keys.iter()
            .fold(self.path.clone(), |path, &key| path.join(key))
    }

    /// Where the value at `keys` is in the file.
    fn origin(&self, keys: Keys<'_>) -> Path {
        self.origins.of(&self.path_of(keys))
    }

    /// What the file calls the value at `keys`, within its cluster.
    fn name_of(&self, keys: Keys<'_>) -> Path {
        let origin = self.origin(keys);
        origin
            .steps()
            .iter()
            .skip(self.path.steps().len())
            .cloned()
            .collect()
    }
}
