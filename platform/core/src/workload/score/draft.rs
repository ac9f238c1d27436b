//! A Workload under construction, and the account of what it has taken from a Score document.

use std::collections::{BTreeMap, BTreeSet};

use kindsmith::Resource;
use kindsmith::diagnostic::{Code, Diagnostic, Focus, Path, Reason, Step};
use platform_schema::platform_config::PlatformConfig;
use platform_schema::workload::v1beta1::WorkloadSpec;
use serde_json::{Value, json};

use crate::workload::at;

/// Above any name that Score or a Workload allows. A longer one would be copied into every path below it.
pub(super) const MAX_NAME: usize = 253;

/// The path of the dotted `keys` below `path`.
pub(super) fn below(path: &Path, keys: &str) -> Path {
    keys.split('.')
        .fold(path.clone(), |path, key| path.join(key))
}

pub(super) struct Draft<'a> {
    pub(super) score: &'a Value,
    pub(super) config: &'a PlatformConfig,
    pub(super) workload: Value,
    /// The parts of `score` that are accounted for.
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
        at(self.score, path.steps()).filter(|value| !value.is_null())
    }

    /// The value at `path`, which is from now on accounted for.
    pub(super) fn take(&mut self, path: &Path) -> Option<&'a Value> {
        self.taken.insert(path.clone());
        self.get(path)
    }

    /// Takes a field if it says what the platform does anyway.
    pub(super) fn allow(&mut self, path: &Path, only: &str) {
        if self.take(path).is_some_and(|value| value != only) {
            self.refuse(path, format!("the platform allows only {only} here"));
        }
    }

    /// The paths of the entries of the map at `path`, sorted.
    pub(super) fn entries(&mut self, path: &Path) -> Vec<Path> {
        let map = self.get(path).and_then(Value::as_object);
        let mut paths: Vec<_> = map
            .into_iter()
            .flatten()
            .map(|(key, _)| path.join(key.as_str()))
            .collect();
        paths.sort();
        for path in paths.extract_if(.., |it| key(it).len() > MAX_NAME) {
            if !self.taken.contains(&path) {
                self.refuse_entry(&path, "this name is too long");
            }
        }
        paths
    }

    /// The first entry of the map at `path`. The others are refused.
    pub(super) fn first_of(&mut self, path: &Path, noun: &str) -> Option<Path> {
        let mut entries = self.entries(path).into_iter();
        let first = entries.next();
        entries
            .for_each(|other| self.refuse_entry(&other, format!("a Workload has only one {noun}")));
        first
    }

    /// Sets a field of the Workload, or appends an item to one of its lists.
    pub(super) fn put(&mut self, path: Path, value: Value, origin: Path) {
        let slot = path
            .steps()
            .iter()
            .fold(&mut self.workload, |slot, step| match step {
                Step::Key(key) => &mut slot[key],
                Step::Index(index) => {
                    let mut items = slot.as_array_mut().map(std::mem::take).unwrap_or_default();
                    items.resize(items.len().max(index + 1), Value::Null);
                    *slot = items.into();
                    &mut slot[index]
                }
            });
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

    pub(super) fn refuse_leftovers(&mut self, value: &Value, path: &Path) {
        // Paths sort as their steps do, so whatever is below `path` comes right after it.
        let next = self.taken.range(path..).next();
        let is_entered = next.is_some_and(|it| it.steps().starts_with(path.steps()));
        let is_empty = value.is_null() || *value == json!({}) || *value == json!([]);
        match value.as_object() {
            _ if is_empty || next == Some(path) => {}
            Some(entries) if is_entered => {
                for (key, inner) in entries {
                    self.refuse_leftovers(inner, &path.join(key.as_str()));
                }
            }
            None if is_entered => self.refuse(path, "must be a map"),
            _ => self.refuse_entry(
                path,
                "the platform does not allow this: a Workload has no place for it",
            ),
        }
    }

    /// Moves an error in the Workload to its cause.
    pub(super) fn in_score(&self, error: Diagnostic) -> Diagnostic {
        let steps = error.path.steps();
        let origin = (0..=steps.len()).rev().find_map(|length| {
            let origin = self
                .origins
                .get(&steps[..length].iter().cloned().collect())?;
            let deeper: Path = origin
                .steps()
                .iter()
                .chain(&steps[length..])
                .cloned()
                .collect();
            Some(if self.get(&deeper).is_some() {
                deeper
            } else {
                origin.clone()
            })
        });
        let Some(origin) = origin else {
            let field = error.field.clone();
            return error.at(Path::default()).field(field);
        };
        let hint = (!error.field.is_empty())
            .then(|| format!("this becomes the Workload's {}", error.field));
        let hint = error.hint.clone().or(hint);
        error.at(origin).hint(hint)
    }
}

/// The key of the entry at `path`.
pub(super) fn key(path: &Path) -> &str {
    match path.steps().last() {
        Some(Step::Key(key)) => key,
        Some(Step::Index(_)) | None => "",
    }
}
