//! The annotation that keeps what a spoke cannot say.

use serde_json::{Map, Value};

use super::partial::Filling;
use super::{Error, Spoke, annotation_key, error, part, read_part, write_spec};
use crate::Resource;
use crate::model::Node;

/// The annotation's contents: fields of the hub's spec by dotted path, and list orders by key.
#[derive(Default)]
pub(super) struct Saved(Map<String, Value>);

impl Saved {
    /// What `hub` has and `spoke`, converted back up, does not.
    pub(super) fn loss<S: Spoke>(hub: &S::Hub, spoke: &S) -> Result<Map<String, Value>, Error> {
        let (original, returned) = (write_spec(hub)?, write_spec(&spoke.to_hub())?);
        let mut lost = Map::new();
        for (path, node) in saved_whole(part::<S::Hub>("spec")) {
            let (original, returned) = (at(&original, &path), at(&returned, &path));
            if original == returned {
                continue;
            }
            let items = original.as_array().into_iter().flatten();
            let order: Value = items.map(|item| identity(item, node)).collect();
            match order_key::<S>(&path) {
                Some(key) if reordered(returned, &order, node) == *original => {
                    lost.insert(key.to_owned(), order)
                }
                _ => lost.insert(path.join("."), original.clone()),
            };
        }
        Ok(lost)
    }

    /// The hub's spec for `spoke`, with each saved value that the spoke still agrees with.
    pub(super) fn restore<S: Spoke>(
        &self,
        spoke: &S,
        filling: Option<Filling>,
    ) -> Result<Value, Error> {
        let read = |spec: &Value| {
            read_part::<S::Hub, S::Hub>("spec", spec.clone())
                .map_err(|error| unreadable::<S>(error.message))
        };
        let as_spoke = |spec: &Value| write_spec(&S::from_hub(&read(spec)?));

        let mut hub = write_spec(&spoke.to_hub())?;
        if self.0.is_empty() {
            return write_spec(&read(&hub)?);
        }

        let places = saved_whole(part::<S::Hub>("spec"));
        let mut saved_fields = Vec::new();
        for (path, node) in &places {
            match (self.0.get(&path.join(".")), filling) {
                (Some(saved), Some(filling)) => {
                    saved_fields.push((path, filling.completed(saved, node)));
                }
                (Some(saved), None) => saved_fields.push((path, saved.clone())),
                (None, _) => {}
            }
        }

        // A saved field is restored only if the spoke's client would see no difference. All are
        // tried at once first, since several fields may be shown as one.
        let seen_by_client = as_spoke(&hub)?;
        let mut all_restored = hub.clone();
        for (path, saved) in &saved_fields {
            *at_mut(&mut all_restored, path) = saved.clone();
        }
        if as_spoke(&all_restored)? == seen_by_client {
            hub = all_restored;
        } else {
            for (path, saved) in saved_fields {
                let mut candidate = hub.clone();
                *at_mut(&mut candidate, path) = saved;
                if as_spoke(&candidate)? == seen_by_client {
                    hub = candidate;
                }
            }
            let mut merged = read(&hub)?;
            spoke.keep_unedited(&read(&all_restored)?, &mut merged);
            hub = write_spec(&merged)?;
        }

        for (path, node) in &places {
            if let Some(order) = order_key::<S>(path).and_then(|key| self.0.get(key)) {
                *at_mut(&mut hub, path) = reordered(at(&hub, path), order, node);
            }
        }
        write_spec(&read(&hub)?)
    }

    /// Removes the annotation from `object`.
    pub(super) fn take_from<S: Spoke>(object: &mut Value) -> Result<Self, Error> {
        let Some(text) = remove_annotation::<S>(object) else {
            return Ok(Self::default());
        };
        if text == super::INCOMPLETE {
            let (spoke, hub) = (S::VERSION, <S::Hub>::VERSION);
            let message = format!("{spoke} shows only a part of this object; change it as {hub}");
            return Err(error(
                ["metadata", "annotations", &annotation::<S>()],
                message,
            ));
        }
        let saved: Map<_, _> =
            serde_json::from_str(text.as_str().unwrap_or_default()).map_err(unreadable::<S>)?;
        let places = saved_whole(part::<S::Hub>("spec"));
        for (key, value) in &saved {
            let is_saved_as = |path: &[&str]| {
                let is_order = value.is_array() && order_key::<S>(path) == Some(key);
                is_order || path.join(".") == *key
            };
            if !places.iter().any(|(path, _)| is_saved_as(path)) {
                let hub = <S::Hub>::VERSION;
                let cause = format!("{key:.64?} is nothing that {hub} can restore");
                return Err(unreadable::<S>(cause));
            }
        }
        Ok(Self(saved))
    }

    /// Sets the annotation of `object` to `saved`, or removes it if that is empty.
    pub(super) fn put_in<S: Spoke>(mut saved: Value, object: &mut Value) -> Result<(), Error> {
        remove_annotation::<S>(object);
        if saved.as_object().is_none_or(Map::is_empty) {
            return Ok(());
        }
        let takes_a_key = |value: &Value| value.is_object() || value.is_null();
        let metadata = &object["metadata"];
        if !takes_a_key(metadata) || !takes_a_key(&metadata["annotations"]) {
            return Err(error(
                ["metadata"],
                "metadata and its annotations must be objects",
            ));
        }
        saved.sort_all_objects();
        object["metadata"]["annotations"][annotation::<S>()] = saved.to_string().into();
        Ok(())
    }
}

fn annotation<S: Spoke>() -> String {
    annotation_key(S::GROUP, <S::Hub>::VERSION)
}

fn remove_annotation<S: Spoke>(object: &mut Value) -> Option<Value> {
    let metadata = object.get_mut("metadata")?.as_object_mut()?;
    let annotations = metadata.get_mut("annotations")?.as_object_mut()?;
    let removed = annotations.remove(&annotation::<S>())?;
    if annotations.is_empty() {
        metadata.remove("annotations");
    }
    Some(removed)
}

fn unreadable<S: Spoke>(cause: impl std::fmt::Display) -> Error {
    let hint = format!(
        "it holds the fields that {} lacks: restore it, or remove it to drop them",
        S::VERSION
    );
    let error = error(
        ["metadata", "annotations", &annotation::<S>()],
        format!("the conversion annotation cannot be read: {cause}"),
    );
    Box::new(error.hint(hint))
}

/// The parts of a spec that are saved whole or not at all: its fields, and those of its required
/// structs.
fn saved_whole(node: &Node) -> Vec<(Vec<&str>, &Node)> {
    if node.properties.is_empty() || node.preserves_unknown_fields() {
        return vec![(Vec::new(), node)];
    }
    let mut parts = Vec::new();
    for (name, field) in &node.properties {
        if !node.requires(name) {
            parts.push((vec![name.as_str()], field));
            continue;
        }
        for (mut path, inner) in saved_whole(field) {
            path.insert(0, name);
            parts.push((path, inner));
        }
    }
    parts
}

/// The key under which the order of the list at `path` is saved, if the spoke declares one.
fn order_key<S: Spoke>(path: &[&str]) -> Option<&'static str> {
    S::SAVED_ORDERS
        .iter()
        .find(|(_, list)| *list == path.join("."))
        .map(|&(key, _)| key)
}

/// The key of an item of a keyed list; a list of them if there are several.
fn identity(item: &Value, list: &Node) -> Value {
    match &list.list_map_keys[..] {
        [only] => item[only].clone(),
        keys => keys.iter().map(|key| item[key].clone()).collect(),
    }
}

/// The items of `list` in the saved `order`, and then the new ones as they were.
fn reordered(list: &Value, order: &Value, node: &Node) -> Value {
    let (Some(items), Some(order)) = (list.as_array(), order.as_array()) else {
        return list.clone();
    };
    let positions: std::collections::HashMap<_, _> = order.iter().zip(0..).collect();
    let mut items = items.clone();
    items.sort_by_cached_key(|item| {
        positions
            .get(&identity(item, node))
            .copied()
            .unwrap_or(usize::MAX)
    });
    items.into()
}

fn at<'a>(value: &'a Value, path: &[&str]) -> &'a Value {
    path.iter().fold(value, |value, name| &value[name])
}

/// Every step but the last is a required struct that a Rust type wrote, and so an object.
fn at_mut<'a>(value: &'a mut Value, path: &[&str]) -> &'a mut Value {
    path.iter().fold(value, |value, name| &mut value[name])
}
