//! Seeded mistakes in a manifest of a built-in kind, as likely deep inside it as at its top.

use kindsmith::model::{Definition, Node};
use kindsmith_validate::Release;
use serde_json::Value;

use crate::differential::mutation::Mutator as Values;

/// Texts that are near the edge of some rule.
const TEXTS: [&str; 14] = [
    "1a",
    "1GB",
    "0%",
    "150%",
    "../a",
    "/a//b",
    "*.a.example",
    "10.0.0.1",
    "10.0.0.1/8",
    "61 * * * *",
    "None",
    "a=b",
    "a-name-of-sixty-characters-is-too-long-for-some-kinds-only-x",
    "a-name-of-more-than-sixty-three-characters-is-no-label-of-any-kind",
];

pub(super) struct Mutator {
    random: fastrand::Rng,
    values: Values,
    definitions: Vec<Definition>,
}

/// A value in a manifest.
struct Place<'a> {
    /// The JSON pointer to the list or map that holds it.
    parent: String,
    key: String,
    value: &'a Value,
    node: &'a Node,
}

impl Mutator {
    pub(super) fn new(seed: u64, release: Release) -> Self {
        Self {
            random: fastrand::Rng::with_seed(seed),
            values: Values::new(seed),
            definitions: kindsmith_builtin::definitions(release),
        }
    }

    /// `object` with one change. Its type and its namespace stay.
    pub(super) fn mutated(&mut self, object: &Value) -> Value {
        let mut definitions = self.definitions.iter();
        let kind = definitions.find(|it| object["kind"] == it.spec.names.kind);
        let version = object["apiVersion"].as_str().unwrap().rsplit('/').next();
        let root = kind
            .unwrap()
            .version(version.unwrap())
            .unwrap()
            .schema
            .as_ref();
        let mut places = Vec::new();
        add_places(object, root.unwrap(), "", &mut places);
        places.retain(|place| match &*place.parent {
            "" => !["apiVersion", "kind", "metadata", "status"].contains(&&*place.key),
            "/metadata" => ["name", "labels", "annotations", "finalizers"].contains(&&*place.key),
            parent => !parent.starts_with("/status") && !parent.contains("managedFields"),
        });

        let Self { random, values, .. } = self;
        let place = random.choice(&places).unwrap();
        let mut mutant = object.clone();
        let pointer = format!("{}/{}", place.parent, escaped(&place.key));
        // The width of a range is that change's odds.
        let changed = match (random.u8(..20), place.value) {
            (0..3, _) => {
                remove(mutant.pointer_mut(&place.parent).unwrap(), &place.key);
                return mutant;
            }
            (3, _) => values.anything(),
            (4..8, Value::String(_)) => random.choice(TEXTS).into(),
            (8..11, Value::String(_)) => {
                let texts: Vec<_> = places.iter().filter(|it| it.value.is_string()).collect();
                random.choice(texts).unwrap().value.clone()
            }
            (4..12, Value::Array(items)) => items.iter().chain(items.first()).cloned().collect(),
            (4..6, Value::Object(entries)) => {
                let mut entries = entries.clone();
                entries.insert(random.choice(TEXTS).unwrap().into(), "a".into());
                entries.into()
            }
            (6.., Value::Object(entries)) if !place.node.properties.is_empty() => {
                let mut entries = entries.clone();
                let (name, node) = random.choice(&place.node.properties).unwrap();
                entries.insert(name.clone(), values.fresh(node));
                entries.into()
            }
            _ => values.fresh(place.node),
        };
        *mutant.pointer_mut(&pointer).unwrap() = changed;
        mutant
    }
}

fn add_places<'a>(value: &'a Value, node: &'a Node, pointer: &str, places: &mut Vec<Place<'a>>) {
    let mut children: Vec<(String, &Value)> = match value {
        Value::Object(entries) => entries.iter().map(|(key, it)| (key.clone(), it)).collect(),
        Value::Array(items) => (0..)
            .map(|index: u32| index.to_string())
            .zip(items)
            .collect(),
        _ => Vec::new(),
    };
    children.sort_by(|(a, _), (b, _)| a.cmp(b));
    for (key, value) in children {
        let node = node.item().or(node.entry(&key)).unwrap_or(node);
        add_places(value, node, &format!("{pointer}/{}", escaped(&key)), places);
        places.push(Place {
            parent: pointer.to_owned(),
            key,
            value,
            node,
        });
    }
}

fn remove(parent: &mut Value, key: &str) {
    match parent {
        Value::Array(items) => drop(items.remove(key.parse().unwrap())),
        _ => drop(parent.as_object_mut().unwrap().remove(key)),
    }
}

fn escaped(key: &str) -> String {
    key.replace('/', "~1")
}
