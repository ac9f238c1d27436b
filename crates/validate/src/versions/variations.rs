//! Valid objects of one version, each with one field at an edge of its schema.

use std::collections::HashMap;

use kindsmith::model::{Definition, Node, Version};
use serde_json::Value;

use crate::edges::{edge_values, is_scalar, scalar_edges};
use crate::place::Place;
use crate::sample::{Sampler, sample, sample_manifest};

/// How many edges of one scalar are tried.
const EDGES_PER_SCALAR: usize = 6;

/// No list or map is filled further, whatever its bounds.
const MOST_ELEMENTS: i64 = 256;

/// How many places of one version are varied, outermost first.
const MOST_PLACES: usize = 200;

/// The objects that differ from one base object at one place.
pub(super) struct Variations {
    pub(super) place: Place,
    pub(super) objects: Vec<Value>,
}

/// The first example of `version`, or else a made-up manifest.
pub(super) fn base_object(definition: &Definition, version: &Version) -> Value {
    let example = version.notes.examples.first();
    let example = example.and_then(|it| kindsmith_yaml::read("", it.text).pop()?.ok());
    let example = example.map(|it| it.value).filter(Value::is_object);
    example.unwrap_or_else(|| sample_manifest(definition, version))
}

/// For each place of the spec, `base` with each edge of that place. Not all of them are valid.
pub(super) fn at_edges(base: &Value, root: &Node) -> Vec<Variations> {
    // Kubernetes' own types are large, and versions hand them on whole.
    let mut places = Place::all(root, |node| node.notes.core_type.is_none());
    places.retain(|(place, _)| is_written_by_users(place));
    places.sort_by_key(|(place, _)| place.depth());
    places.truncate(MOST_PLACES);

    // Making a value up is slow, so a place starts from the object that reaches its parent.
    let mut reaching = HashMap::<Place, Value>::new();
    let mut varied = Vec::new();
    for (place, node) in places {
        let mut object = reaching.get(&place.parent()).unwrap_or(base).clone();
        place.reach(&mut object, root);
        let with_edge = |edge| place.filled(&object, root, edge);
        let objects = edges_of(node).into_iter().filter_map(with_edge).collect();
        reaching.insert(place.clone(), object);
        varied.push(Variations { place, objects });
    }
    varied
}

/// `base` with each of `draws` seeded specs, in which many fields are at an edge at once.
pub(super) fn drawn(base: &Value, root: &Node, seed: u64, draws: usize) -> Variations {
    let mut objects = Vec::new();
    if let Some(schema) = root.properties.get("spec") {
        for spec in edge_values(schema, seed, draws) {
            let mut object = base.clone();
            object["spec"] = spec;
            objects.push(object);
        }
    }
    let place = Place::default();
    Variations { place, objects }
}

fn is_written_by_users(place: &Place) -> bool {
    let standard = ["apiVersion", "kind", "metadata", "status"];
    !place.is_root() && !standard.iter().any(|name| place.is_in(name))
}

fn edges_of(node: &Node) -> Vec<Value> {
    let sampler = Sampler::default();
    let size = |bound: Option<i64>, usual| bound.unwrap_or(usual).clamp(0, MOST_ELEMENTS) as usize;
    if node.item().is_some() {
        let sizes = [
            size(node.min_items, 0),
            1,
            size(node.max_items, MOST_ELEMENTS),
        ];
        return sizes.map(|count| sampler.list(node, count)).into();
    }
    if node.map_values().is_some() {
        let sizes = [
            size(node.min_properties, 0),
            1,
            size(node.max_properties, MOST_ELEMENTS),
        ];
        return sizes.map(|count| sampler.map(node, count)).into();
    }
    if !is_scalar(node) {
        return vec![sample(node)];
    }
    if !node.allowed.is_empty() {
        return node.allowed.clone();
    }

    let mut edges = scalar_edges(node);
    let measure = |value: &Value| match value {
        Value::String(text) => text.len() as f64,
        other => other.as_f64().unwrap_or_default(),
    };
    edges.sort_by(|a, b| measure(a).total_cmp(&measure(b)));
    edges.dedup();
    let half = EDGES_PER_SCALAR / 2;
    if edges.len() > EDGES_PER_SCALAR {
        edges.drain(half..edges.len() - half);
    }
    edges.insert(0, sample(node));
    edges
}
