//! One cluster while it is migrated: the edits that the steps are made of.

use kindsmith::diagnostic::{Code, Diagnostic, Focus, Path, Reason};
use kindsmith_yaml::Document;
use serde_json::{Value, json};

use super::Origins;

/// The keys from the cluster down to a value.
pub(super) type Keys<'k> = &'k [&'k str];

pub(super) struct Draft<'a> {
    pub(super) cluster: &'a mut Value,
    /// The cluster's own.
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
        found.filter(|it| !is_blank(it))
    }

    pub(super) fn get_mut(&mut self, keys: Keys<'_>) -> Option<&mut Value> {
        keys.iter()
            .try_fold(&mut *self.cluster, |value, key| value.get_mut(key))
    }

    pub(super) fn text(&self, keys: Keys<'_>) -> Option<&str> {
        self.get(keys)?.as_str()
    }

    /// Those of the map at `keys`, sorted.
    pub(super) fn keys(&self, keys: Keys<'_>) -> Vec<String> {
        let map = self.get(keys).and_then(Value::as_object);
        let mut keys: Vec<_> = map.into_iter().flat_map(|it| it.keys().cloned()).collect();
        keys.sort();
        keys
    }

    /// The scalar at `keys` as the file spells it.
    pub(super) fn spelling(&self, keys: Keys<'_>) -> Option<&str> {
        self.document.plain_text(&self.origin(keys))
    }

    /// Makes the maps on the way. `false` if something else is in the place of one.
    pub(super) fn set(&mut self, keys: Keys<'_>, value: impl Into<Value>) -> bool {
        let slot = keys.iter().try_fold(&mut *self.cluster, |parent, &key| {
            if is_blank(parent) {
                *parent = json!({});
            }
            Some(parent.as_object_mut()?.entry(key).or_insert(Value::Null))
        });
        slot.map(|slot| *slot = value.into()).is_some()
    }

    pub(super) fn take(&mut self, keys: Keys<'_>) -> Option<Value> {
        let (last, parent) = keys.split_last()?;
        self.get_mut(parent)?.as_object_mut()?.remove(*last)
    }

    /// Moves a value, if there is one. It is an error if `to` has one too.
    pub(super) fn relocate(&mut self, from: Keys<'_>, to: Keys<'_>) -> bool {
        let Some(value) = self.take(from).filter(|it| !is_blank(it)) else {
            return false;
        };
        let (old, new) = (self.name_of(from), self.name_of(to));
        if self.get(to).is_some() {
            self.refuse(
                from,
                &format!("has both {old} and {new}"),
                "keep one of them",
            );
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
        let settings = self.keys(keys).into_iter();
        let settings: Vec<_> = settings
            .filter(|it| self.get(&[keys, &[it]].concat()).is_some())
            .collect();
        match self.take(keys) {
            Some(Value::Object(_)) if settings.is_empty() => {}
            Some(Value::Object(_)) => {
                let message = format!("dropped, with its {}: {why}", settings.join(", "));
                self.warn(keys, message);
            }
            Some(other) if !is_blank(&other) => self.warn(keys, format!("dropped: {why}")),
            _ => {}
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
