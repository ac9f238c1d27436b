//! Values that are not there yet: encrypted by SOPS, or left for Flux to substitute.
//!
//! They are neither right nor wrong. An object is judged with stand-ins for them, and the findings
//! that depend on one are dropped.

mod reads;

use std::collections::BTreeSet;

use kindsmith::diagnostic::{Code, Diagnostic, Focus, Path, Step};
use kindsmith::model::Node;
use serde_json::Value;

use crate::{Verdict, sample};

/// The label or annotation with which an object opts out of Flux's substitution.
const SUBSTITUTE: &str = "kustomize.toolkit.fluxcd.io/substitute";

/// The places of an object whose values are not known.
#[derive(Debug, Default)]
pub struct Unknowns {
    values: BTreeSet<Path>,
    /// The entries whose key is not known, and so neither is their schema.
    keys: BTreeSet<Path>,
    /// Those of `values` that the user has skipped, and that the schema need not have.
    skipped: BTreeSet<Path>,
}

impl Unknowns {
    /// Finds them in `object`, and takes out the key `sops`, as decrypting does.
    pub fn take_from(object: &mut Value) -> Self {
        let sops = &object["sops"];
        let is_encrypted = !sops["version"].is_null() || !sops["mac"].is_null();
        if is_encrypted && let Some(entries) = object.as_object_mut() {
            entries.remove("sops");
        }
        let metadata = &object["metadata"];
        let is_substituted = ["labels", "annotations"]
            .iter()
            .all(|map| metadata[map][SUBSTITUTE] != "disabled");

        let is_unknown = |text: &str| {
            is_encrypted && text.starts_with("ENC[") || is_substituted && has_variable(text)
        };
        let mut unknowns = Self::default();
        // Most objects have none, and then no path is built.
        if has_text(object, &is_unknown) {
            unknowns.collect(object, &Path::default(), &is_unknown);
        }
        unknowns
    }

    /// Adds what `keys` lead to in `object`. The key `*` stands for each entry or item.
    pub fn add_field(&mut self, object: &Value, keys: &[String]) {
        let mut reached = vec![(Path::default(), object)];
        for key in keys {
            let children = reached.iter().flat_map(|(path, value)| {
                children(value, key)
                    .into_iter()
                    .map(|(step, child)| (path.join(step), child))
            });
            reached = children.collect();
        }
        for (place, _) in reached {
            if !is_within(&place, &self.values) {
                while let Some(inner) = first_below(&self.values, &place).cloned() {
                    self.values.remove(&inner);
                }
                self.values.insert(place.clone());
            }
            self.skipped.insert(place);
        }
    }

    /// Each place.
    pub fn places(&self) -> impl Iterator<Item = &Path> {
        self.values.union(&self.keys)
    }

    /// Whether not even the object's kind is known.
    pub fn hide_kind(&self) -> bool {
        let is_type = |place: &Path| matches!(place.steps(), [Step::Key(key)] if key == "apiVersion" || key == "kind");
        self.values.iter().any(is_type)
    }

    /// What `judge` says of `object`, as far as that holds whatever the unknown values are.
    ///
    /// With the `root` of its schema, a refused value gets a valid stand-in, so that rules run.
    pub fn judge(
        &self,
        object: Value,
        root: Option<&Node>,
        judge: impl Fn(Value) -> Verdict,
    ) -> Verdict {
        if self.places().next().is_none() {
            return judge(object);
        }

        let mut verdict = judge(object.clone());
        let refused: BTreeSet<_> = verdict
            .errors()
            .filter_map(|error| {
                place_of(&error.path, &self.values).or_else(|| place_of(&error.path, &self.keys))
            })
            .cloned()
            .collect();
        if let Some(root) = root
            && !refused.is_empty()
        {
            verdict = judge(with_stand_ins(object.clone(), &refused, root));
        }

        let found = &mut verdict.diagnostics;
        found.retain(|found| !self.may_explain(found) && !is_due_to_stand_in(found, &refused));
        for place in &refused {
            if let Some(answer) = value_at_mut(&mut verdict.object, place) {
                *answer = value_at(&object, place.steps()).clone();
            }
        }
        verdict
    }

    fn collect(&mut self, value: &Value, path: &Path, is_unknown: &impl Fn(&str) -> bool) {
        match value {
            Value::String(text) if is_unknown(text) => {
                self.values.insert(path.clone());
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.collect(item, &path.join(index), is_unknown);
                }
            }
            Value::Object(entries) => {
                for (key, entry) in entries {
                    let path = path.join(key.as_str());
                    if is_unknown(key) {
                        self.keys.insert(path);
                    } else {
                        self.collect(entry, &path, is_unknown);
                    }
                }
            }
            _ => {}
        }
    }

    /// Whether `found` could go away once the values are known.
    fn may_explain(&self, found: &Diagnostic) -> bool {
        if let Some(rule) = &found.rule {
            let subject = &rule.subject;
            let entries = below(&self.keys, subject).filter_map(|steps| steps.split_last());
            let places = below(&self.values, subject).chain(entries.map(|(_, map)| map));
            let is_inside = is_within(subject, &self.keys) || is_within(subject, &self.values);
            return is_inside || reads::any(&rule.expression, places);
        }
        let is_about_key = found.focus == Focus::Key
            || matches!(found.code, Code::UnknownField | Code::DeprecatedField);
        let Some(place) = place_of(&found.path, &self.values) else {
            return is_within(&found.path, &self.keys);
        };
        !is_about_key || self.skipped.contains(place)
    }
}

/// Whether a list or map around a `refused` value may fail only for what stands there now: as a
/// duplicate, or against `anyOf` and its kin, which the server reports without a field.
fn is_due_to_stand_in(found: &Diagnostic, refused: &BTreeSet<Path>) -> bool {
    let is_of_combinator = found.code == Code::InvalidValue && found.field.is_empty();
    found.rule.is_none()
        && (found.code == Code::DuplicateValue || is_of_combinator)
        && first_below(refused, &found.path).is_some()
}

/// The ways from `path` to the `places` at or below it.
fn below<'a>(places: &'a BTreeSet<Path>, path: &'a Path) -> impl Iterator<Item = &'a [Step]> {
    let from_here = places.range(path..);
    from_here.map_while(|place| place.steps().strip_prefix(path.steps()))
}

fn first_below<'a>(places: &'a BTreeSet<Path>, path: &Path) -> Option<&'a Path> {
    let next = places.range::<Path, _>(path..).next();
    next.filter(|place| place.steps().starts_with(path.steps()))
}

/// The one of `places` that `path` is at or below. None of them holds another.
fn place_of<'a>(path: &Path, places: &'a BTreeSet<Path>) -> Option<&'a Path> {
    let nearest = places.range::<Path, _>(..=path).next_back();
    nearest.filter(|place| path.steps().starts_with(place.steps()))
}

fn is_within(path: &Path, places: &BTreeSet<Path>) -> bool {
    place_of(path, places).is_some()
}

/// The entries or items of `value` that a `key` of a JSON Pointer means.
fn children<'a>(value: &'a Value, key: &str) -> Vec<(Step, &'a Value)> {
    let is_meant = |name: &str| key == "*" || key == name;
    match value {
        Value::Object(entries) => {
            let meant = entries.iter().filter(|(name, _)| is_meant(name));
            meant
                .map(|(name, entry)| (name.as_str().into(), entry))
                .collect()
        }
        Value::Array(items) => {
            let meant = items
                .iter()
                .enumerate()
                .filter(|(index, _)| is_meant(&index.to_string()));
            meant.map(|(index, item)| (index.into(), item)).collect()
        }
        _ => Vec::new(),
    }
}

fn has_text(value: &Value, is_wanted: &impl Fn(&str) -> bool) -> bool {
    match value {
        Value::String(text) => is_wanted(text),
        Value::Array(items) => items.iter().any(|item| has_text(item, is_wanted)),
        Value::Object(entries) => entries
            .iter()
            .any(|(key, entry)| is_wanted(key) || has_text(entry, is_wanted)),
        _ => false,
    }
}

/// Whether `text` has `${name}`, or a longer form such as `${name:=default}`. `$$` is a dollar.
fn has_variable(text: &str) -> bool {
    // Every text comes here, and most are too short for a search to pay.
    if text.bytes().all(|byte| byte != b'$') {
        return false;
    }
    let mut rest = text;
    while let Some((_, after)) = rest.split_once('$') {
        if let Some(inside) = after.strip_prefix('{')
            && inside.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        {
            return inside.contains('}');
        }
        rest = after.strip_prefix('$').unwrap_or(after);
    }
    false
}

fn with_stand_ins(mut object: Value, places: &BTreeSet<Path>, root: &Node) -> Value {
    for place in places {
        if let Some(node) = schema_at(root, place)
            && let Some(value) = value_at_mut(&mut object, place)
        {
            *value = sample(node);
        }
    }
    object
}

fn schema_at<'a>(root: &'a Node, path: &Path) -> Option<&'a Node> {
    path.steps().iter().try_fold(root, |node, step| match step {
        Step::Key(key) => node.properties.get(key).or(node.map_values()),
        Step::Index(_) => node.item(),
    })
}

fn value_at_mut<'a>(object: &'a mut Value, path: &Path) -> Option<&'a mut Value> {
    path.steps()
        .iter()
        .try_fold(object, |value, step| match step {
            Step::Key(key) => value.get_mut(key),
            Step::Index(index) => value.get_mut(index),
        })
}

/// What `steps` lead to in `object`, or null.
pub fn value_at<'a>(object: &'a Value, steps: &[Step]) -> &'a Value {
    steps.iter().fold(object, |value, step| match step {
        Step::Key(key) => &value[key],
        Step::Index(index) => &value[index],
    })
}
