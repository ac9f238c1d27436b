//! A Workload under construction, and the record of which parts of a Score document it has used.

use std::collections::{BTreeMap, BTreeSet};

use kindsmith::Resource;
use kindsmith::diagnostic::{Code, Diagnostic, Focus, Path, Reason, Step};
use platform_schema::platform_config::PlatformConfig;
use platform_schema::workload::v1beta1::WorkloadSpec;
use serde_json::{Value, json};

use crate::paths::{concat, nearest_origin, value_at};

/// Above any name that Score or a Workload allows. A longer one is refused early, since it would be
/// copied into every path below it.
pub(super) const MAX_NAME: usize = 253;

/// The path of the dotted `keys` below `path`.
pub(super) fn below(path: &Path, keys: &str) -> Path {
    keys.split('.')
        .fold(path.clone(), |path, key| path.join(key))
}

/// A value of the Score document, and its path.
pub(super) struct Given<'a> {
    pub(super) path: Path,
    pub(super) value: &'a Value,
}

pub(super) struct Draft<'a> {
    pub(super) score: &'a Value,
    pub(super) config: &'a PlatformConfig,
    pub(super) workload: Value,
    /// The parts of `score` that have been used or refused.
    taken: BTreeSet<Path>,
    /// For parts of `workload`, where in `score` they come from.
    pub(super) origins: BTreeMap<Path, Path>,
    pub(super) findings: Vec<Diagnostic>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(score: &'a Value, config: &'a PlatformConfig) -> Self {
        let workload = json!({
            "apiVersion": WorkloadSpec::api_version(),
            "kind": WorkloadSpec::KIND,
            "metadata": {},
            "spec": { "container": {} },
        });
        let origins = [(["metadata"].into(), ["metadata"].into())].into();
        Self {
            score,
            config,
            workload,
            taken: BTreeSet::new(),
            origins,
            findings: Vec::new(),
        }
    }

    pub(super) fn get(&self, path: &Path) -> Option<&'a Value> {
        value_at(self.score, path.steps()).filter(|value| !value.is_null())
    }

    /// The value at `path`, which from now on counts as used.
    pub(super) fn take(&mut self, path: &Path) -> Option<&'a Value> {
        self.taken.insert(path.clone());
        self.get(path)
    }

    /// Takes the first value at any of `sources`, and refuses later ones that differ from it.
    /// `noun` names the one field of the Workload that they all become.
    pub(super) fn take_agreeing(&mut self, sources: &[Path], noun: &str) -> Option<Given<'a>> {
        let mut first: Option<Given<'a>> = None;
        for path in sources {
            let Some(value) = self.take(path) else {
                continue;
            };
            let first = first.get_or_insert_with(|| Given {
                path: path.clone(),
                value,
            });
            if value != first.value {
                let message = format!("must equal {}, since a Workload has one {noun}", first.path);
                self.refuse(path, message);
            }
        }
        first
    }

    /// Takes a field, and refuses any value but the one that the platform uses anyway.
    pub(super) fn allow_only(&mut self, path: &Path, only: &str) {
        if self.take(path).is_some_and(|value| value != only) {
            self.refuse(path, format!("the platform allows only {only} here"));
        }
    }

    /// The paths of the entries of the map at `path`, sorted. Overlong keys are refused.
    pub(super) fn entries(&mut self, path: &Path) -> Vec<Path> {
        let map = self.get(path).and_then(Value::as_object);
        let mut paths: Vec<_> = map
            .into_iter()
            .flatten()
            .map(|(key, _)| path.join(key.as_str()))
            .collect();
        paths.sort();
        for path in paths.extract_if(.., |path| key(path).len() > MAX_NAME) {
            if !self.taken.contains(&path) {
                self.refuse_entry(&path, "this name is too long");
            }
        }
        paths
    }

    /// The first entry of the map at `path`. The others are refused.
    pub(super) fn only_entry(&mut self, path: &Path, noun: &str) -> Option<Path> {
        let mut entries = self.entries(path).into_iter();
        let first = entries.next();
        for other in entries {
            self.refuse_entry(&other, format!("a Workload has only one {noun}"));
        }
        first
    }

    /// Sets a field of the Workload, or appends an item to one of its lists.
    pub(super) fn put(&mut self, path: Path, value: Value, origin: Path) {
        let mut slot = &mut self.workload;
        for step in path.steps() {
            slot = match step {
                Step::Key(key) => &mut slot[key],
                Step::Index(index) => item_mut(slot, *index),
            };
        }
        *slot = value;
        self.origins.insert(path, origin);
    }

    pub(super) fn refuse(&mut self, path: &Path, message: impl Into<String>) {
        self.findings
            .push(Diagnostic::error(Reason::FieldValueForbidden, message).at(path.clone()));
    }

    /// Refuses the entry at `path` with all that is in it.
    pub(super) fn refuse_entry(&mut self, path: &Path, message: impl Into<String>) {
        self.take(path);
        let error = Diagnostic::error(Reason::FieldValueForbidden, message);
        self.findings.push(error.at(path.clone()).focus(Focus::Key));
    }

    pub(super) fn warn(&mut self, path: &Path, message: impl Into<String>) {
        self.findings
            .push(Diagnostic::new(Code::LostFromScore, message).at(path.clone()));
    }

    /// Refuses each part of `value`, which is at `path`, that has not been taken.
    pub(super) fn refuse_leftovers(&mut self, value: &Value, path: &Path) {
        let is_empty = value.is_null() || *value == json!({}) || *value == json!([]);
        if is_empty || self.taken.contains(path) {
            return;
        }

        // Paths sort as their steps do, so whatever is below `path` comes right after it.
        let next = self.taken.range(path..).next();
        let is_partly_taken = next.is_some_and(|next| next.steps().starts_with(path.steps()));
        if !is_partly_taken {
            let message = "the platform does not allow this: a Workload has no place for it";
            self.refuse_entry(path, message);
        } else if let Some(entries) = value.as_object() {
            for (key, entry) in entries {
                self.refuse_leftovers(entry, &path.join(key.as_str()));
            }
        } else {
            self.refuse(path, "must be a map");
        }
    }

    /// Moves an error about the Workload to the part of the Score document that caused it.
    pub(super) fn in_score(&self, error: Diagnostic) -> Diagnostic {
        let field = error.field.clone();
        let Some(origin) = nearest_origin(&self.origins, &error.path) else {
            return error.at(Path::default()).field(field);
        };
        let mut path = concat(origin.path, origin.rest);
        if self.get(&path).is_none() {
            path = origin.path.clone();
        }

        let error = error.at(path);
        if error.hint.is_some() || field.is_empty() {
            return error;
        }
        error.hint(format!("this becomes the Workload's {field}"))
    }
}

/// The item of `list` at `index`. The list is created or padded with nulls as needed.
fn item_mut(list: &mut Value, index: usize) -> &mut Value {
    if !list.is_array() {
        *list = json!([]);
    }
    if let Value::Array(items) = list
        && items.len() <= index
    {
        items.resize(index + 1, Value::Null);
    }
    &mut list[index]
}

/// The key of the entry at `path`.
pub(super) fn key(path: &Path) -> &str {
    match path.steps().last() {
        Some(Step::Key(key)) => key,
        Some(Step::Index(_)) | None => "",
    }
}
