//! Compares a schema with that of a library's type. What the schema has besides becomes attributes,
//! with `at(...)` for places inside the type. What they cannot make up for is listed.

use std::mem::{swap, take};

use kindsmith::model::{Additional, Node};
use serde_json::{Map, Value};

use super::checks::take_checks;
use super::keys::{keywords_of, take_documentation, take_merge_strategy};
use super::rules::take_rules;
use super::values;
use crate::attribute::{Meta, PushKey};
use crate::kubernetes::{Difference, Effect};
use crate::shape::{Slot, Ty};

const LIST_TYPE: &str = "x-kubernetes-list-type";
const MAP_TYPE: &str = "x-kubernetes-map-type";
const LIST_MAP_KEYS: &str = "x-kubernetes-list-map-keys";

/// The keywords for which an attribute replaces the type's value. For the others, both would hold.
const REPLACEABLE: [&str; 3] = ["default", LIST_TYPE, MAP_TYPE];

/// How a schema lies over a library's type.
#[derive(Default)]
pub(super) struct Overlay {
    /// The keys of `#[schema]` that add the schema's checks, at the top and inside.
    pub(super) keys: Vec<Meta>,
    /// The keys that give the places inside the schema's descriptions.
    pub(super) descriptions: Vec<Meta>,
    /// Whether the type would change a description in a way that no key undoes.
    pub(super) has_fixed_description: bool,
    /// The other keywords at the top, such as its default and rules. The slot says those.
    pub(super) rest: Node,
    pub(super) differences: Vec<Difference>,
}

/// A place inside the type.
#[derive(Clone, Default)]
struct Inner {
    /// As `at` takes it, such as `containers[].image`.
    path: String,
    /// The innermost of Kubernetes' structs around it.
    owner: String,
    /// The field of that struct which it is, or is in.
    field: Option<String>,
    /// Who requires it.
    presence: Presence,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Presence {
    #[default]
    Optional,
    RequiredBySchema,
    RequiredByBoth,
}

impl Overlay {
    pub(super) fn new(schema: &Node, library: &Node) -> Self {
        let top = Inner {
            owner: library.notes.core_type.clone().unwrap_or_default(),
            ..Inner::default()
        };
        let mut overlay = Self::default();
        overlay.compare(schema.clone(), library.clone(), &top);
        overlay
    }

    fn compare(&mut self, mut schema: Node, mut library: Node, place: &Inner) {
        if keeps_unknown_fields(&schema) && !keeps_unknown_fields(&library) {
            return self.note(place, Effect::DropsUnknownFields);
        }
        if !is_same_kind(&schema, &library) {
            return self.note(place, Effect::ChangesType);
        }
        let description = schema.description.take();
        if !place.path.is_empty() && description != library.description {
            self.describe(place, description.as_deref(), &library);
        }
        library.description = None;

        let mut schema_inside = take_structure(&mut schema);
        let library_inside = take_structure(&mut library);
        let mut extra = self.keywords_beyond(&schema, &library, &place.seen_as(&library_inside));

        // Which keys apply depends on the type and on what is inside.
        swap_structure(&mut extra, &mut schema_inside);
        let mut keys = take_checks(&mut extra);
        keys.extend(take_merge_strategy(&mut extra));
        swap_structure(&mut extra, &mut schema_inside);

        if place.path.is_empty() {
            self.keys = keys;
            self.rest = extra;
        } else {
            self.add_inner_keys(keys, extra, place);
        }
        self.compare_inside(schema_inside, library_inside, place);
    }

    fn describe(&mut self, place: &Inner, description: Option<&str>, library: &Node) {
        // The derive lists an enum's documented values after any description.
        self.has_fixed_description |= !library.notes.values.is_empty();
        let key = Meta::text(description.unwrap_or_default()).under("description");
        let at = Meta::At(place.path.clone(), vec![key]);
        self.descriptions.push(at);
    }

    /// What `schema` says and `library` does not. Neither has anything inside.
    fn keywords_beyond(&mut self, schema: &Node, library: &Node, place: &Inner) -> Node {
        if schema == library {
            return Node::default();
        }
        let mut extra = keywords_of(schema);
        let of_library = keywords_of(library);
        self.settle_list_keys(&mut extra, &of_library, place);

        for (keyword, value) in of_library {
            match extra.get(&keyword) {
                Some(own) if *own == value => _ = extra.remove(&keyword),
                Some(_) if REPLACEABLE.contains(&keyword.as_str()) => {}
                Some(_) => self.note(place, Effect::DropsKeyword(keyword)),
                None => self.note_added(place, &keyword, &value),
            }
        }

        // On a quantity, `range` would become a rule.
        for keyword in ["minimum", "maximum", "multipleOf"] {
            if library.pattern.is_some() && extra.contains_key(keyword) {
                self.note(place, Effect::DropsKeyword(keyword.to_owned()));
            }
        }
        serde_json::from_value(extra.into()).unwrap_or_default()
    }

    /// No attribute takes the keys off a list, so where the type has them, its list type holds.
    fn settle_list_keys(
        &mut self,
        extra: &mut Map<String, Value>,
        of_library: &Map<String, Value>,
        place: &Inner,
    ) {
        if !of_library.contains_key(LIST_MAP_KEYS) || extra.contains_key(LIST_MAP_KEYS) {
            return;
        }
        self.note(place, Effect::AddsKeyword(LIST_MAP_KEYS.to_owned()));
        for keyword in [LIST_TYPE, LIST_MAP_KEYS] {
            extra.insert(keyword.to_owned(), of_library[keyword].clone());
        }
    }

    /// Adds `at(...)` with `keys`, and with those for the keywords `extra`.
    fn add_inner_keys(&mut self, mut keys: Vec<Meta>, mut extra: Node, place: &Inner) {
        let default = values::take_default(&mut extra);
        // A default would make the field optional.
        let would_be_optional = match place.presence {
            Presence::Optional => false,
            Presence::RequiredBySchema => true,
            Presence::RequiredByBoth => default.is_some(),
        };
        keys.extend(default.map(|default| Meta::value(default).under("default")));
        if would_be_optional {
            keys.push_flag("required");
        }

        let example = values::take_example(&mut extra);
        keys.extend(example.map(|example| Meta::value(example).under("example")));
        keys.extend(take_documentation(&mut extra));
        keys.extend(take_rules(&mut extra));
        if !keys.is_empty() {
            self.keys.push(Meta::At(place.path.clone(), keys));
        }

        if extra != Node::default() {
            for (keyword, _) in keywords_of(&extra) {
                self.note(place, Effect::DropsKeyword(keyword));
            }
        }
    }

    fn compare_inside(&mut self, mut schema: Node, mut library: Node, place: &Inner) {
        let step = if schema.item().is_some() { "[]" } else { "{}" };
        if let (Some(own), Some(theirs)) = (schema.element_mut(), library.element_mut()) {
            let element = Inner {
                path: format!("{}{step}", place.path),
                presence: Presence::Optional,
                ..place.clone()
            };
            return self.compare(take(own), take(theirs), &element);
        }

        let owner = library.notes.core_type.take().unwrap_or_default();
        for name in &schema.required {
            if !schema.properties.contains_key(name) {
                self.note(place, Effect::DropsKeyword("required".to_owned()));
            }
        }
        for (name, own) in take(&mut schema.properties) {
            let mut field = place.field(&owner, &name);
            let Some(theirs) = library.properties.shift_remove(&name) else {
                self.note(&field, Effect::DropsField);
                continue;
            };
            match (schema.requires(&name), library.requires(&name)) {
                (true, true) => field.presence = Presence::RequiredByBoth,
                (true, false) => field.presence = Presence::RequiredBySchema,
                (false, true) => self.note(&field, Effect::RequiresField),
                (false, false) => {}
            }
            self.compare(own, theirs, &field);
        }
        for name in library.properties.keys() {
            let effect = if library.requires(name) {
                Effect::AddsRequiredField
            } else {
                Effect::AddsField
            };
            self.note(&place.field(&owner, name), effect);
        }
    }

    fn note_added(&mut self, place: &Inner, keyword: &str, value: &Value) {
        let effect = match keyword {
            LIST_TYPE if value == "atomic" => Effect::MarksListAtomic,
            MAP_TYPE if value == "atomic" => Effect::MakesAtomic,
            _ => Effect::AddsKeyword(keyword.to_owned()),
        };
        self.note(place, effect);
    }

    fn note(&mut self, place: &Inner, effect: Effect) {
        self.differences.push(Difference {
            owner: place.owner.clone(),
            field: place.field.clone(),
            effect,
        });
    }
}

impl Inner {
    /// This place as a whole of `library`, if that is one of Kubernetes' structs. So what differs
    /// about such a type is listed once, and not for each field that has it.
    fn seen_as(&self, library: &Node) -> Self {
        match &library.notes.core_type {
            Some(name) if !library.properties.is_empty() => Self {
                owner: name.clone(),
                field: None,
                ..self.clone()
            },
            _ => self.clone(),
        }
    }

    /// The field `name` of this place, which is the struct `owner`.
    fn field(&self, owner: &str, name: &str) -> Self {
        let separator = if self.path.is_empty() { "" } else { "." };
        Self {
            path: format!("{}{separator}{name}", self.path),
            owner: owner.to_owned(),
            field: Some(name.to_owned()),
            presence: Presence::Optional,
        }
    }
}

/// Moves the attributes of an `element` that is one of k8s-openapi's types to its list or map, so
/// that it needs no newtype. `step` leads from there to the element.
pub(super) fn lift(element: &mut Slot, step: &str) -> Vec<Meta> {
    if !matches!(element.innermost().ty, Ty::K8sOpenapi(_)) {
        return Vec::new();
    }
    // The description is dropped, since the type has one.
    let attributes = take(&mut element.attributes);

    let mut lifted = Vec::new();
    let mut of_element = Vec::new();
    for key in attributes.keys {
        if let Meta::At(path, keys) = key {
            let separator = if path.starts_with(['[', '{']) {
                ""
            } else {
                "."
            };
            lifted.push(Meta::At(format!("{step}{separator}{path}"), keys));
        } else if key.key() == "trim_descriptions" {
            lifted.insert(0, key);
        } else {
            of_element.push(key);
        }
    }
    of_element.extend(attributes.rules);
    if !of_element.is_empty() {
        lifted.push(Meta::At(step.to_owned(), of_element));
    }
    lifted
}

/// Whether the server keeps fields of the object `node` that its schema does not declare.
pub(super) fn keeps_unknown_fields(node: &Node) -> bool {
    node.preserves_unknown_fields()
        || node.embedded_resource
        || node.additional_properties == Some(Additional::Allowed(true))
}

/// Whether both are strings, or both lists, or both maps, and so on.
pub(super) fn is_same_kind(a: &Node, b: &Node) -> bool {
    a.ty == b.ty
        && a.int_or_string == b.int_or_string
        && a.items.is_some() == b.items.is_some()
        && a.additional_properties.is_some() == b.additional_properties.is_some()
        && a.element().is_some() == b.element().is_some()
}

/// Takes the type of `node` and all that is inside it, and leaves the other keywords.
fn take_structure(node: &mut Node) -> Node {
    let mut structure = Node::default();
    swap_structure(node, &mut structure);
    structure
}

fn swap_structure(a: &mut Node, b: &mut Node) {
    swap(&mut a.ty, &mut b.ty);
    swap(&mut a.int_or_string, &mut b.int_or_string);
    swap(&mut a.properties, &mut b.properties);
    swap(&mut a.required, &mut b.required);
    swap(&mut a.items, &mut b.items);
    swap(&mut a.additional_properties, &mut b.additional_properties);
    swap(&mut a.notes.core_type, &mut b.notes.core_type);
}
