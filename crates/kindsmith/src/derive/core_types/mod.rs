//! Gives Kubernetes' own types the meaning that their JSON Schema in k8s-openapi lacks.
//!
//! The Rust type decides which fields there are, since it may be of any release. The recorded
//! [schemas](kindsmith_core_schemas) add list and map types, defaults and which fields are
//! required.

mod markers;
mod scalars;

use kindsmith_core_schemas::{Field, History, Release, Shape, schemas};

pub(crate) use self::markers::constrain_condition;
pub(crate) use self::scalars::QUANTITY_PATTERN;
use crate::Context;
use crate::context::Conventions;
use crate::model::{Additional, Items, ListType, MapType, Node, Type};

/// What a field of the core type `name` gets under `like_controller_gen`, without descriptions.
/// `None` if `release` lacks the type, or if the type contains itself.
pub fn core_type(name: &str, release: Release) -> Option<Node> {
    let cx = Context::new(Conventions {
        like_controller_gen: true,
        ..Conventions::default()
    });
    let mut builder = Builder {
        cx: &cx,
        release,
        enclosing: Vec::new(),
    };
    builder.named(name)
}

/// Completes `node`, which is the bare structure of the core type `name`. Its fields are complete.
pub(super) fn complete(cx: &Context, name: &str, node: &mut Node) {
    if let Some(history) = schemas().history(name) {
        add_recorded_facts(cx, history, node);
    }
    markers::add(cx, name, node);
    node.notes.core_type = Some(name.to_owned());
}

/// Keys a list of Kubernetes' `Condition`s by their type, as the API conventions demand.
pub(super) fn key_conditions(list: &mut Node) {
    let item_type = list.item().and_then(|item| item.notes.core_type.as_deref());
    if item_type == Some(markers::CONDITION) {
        list.list_type = Some(ListType::Map);
        list.list_map_keys = vec!["type".to_owned()];
    }
}

fn add_recorded_facts(cx: &Context, history: &History, node: &mut Node) {
    let Some(facts) = history.newest_facts() else {
        return;
    };
    if let Some(shape) = &facts.shape
        && let Some(scalar) = scalars::node(cx, shape)
    {
        *node = scalar;
        return;
    }

    let is_required = |name: &&String| is_required(history, name, node);
    node.required = node
        .properties
        .keys()
        .filter(is_required)
        .cloned()
        .collect();
    for (name, field) in &mut node.properties {
        if let Some(newest) = history.forms_of(name).last() {
            add_field_facts(cx, newest, field);
        }
    }
    if facts.atomic {
        node.map_type = Some(MapType::Atomic);
    }

    // k8s-openapi refuses to read a whole object that calls itself something else.
    if let Some(kind) = &facts.kind
        && !cx.conventions.like_controller_gen
    {
        for (name, value) in [("apiVersion", &kind.api_version()), ("kind", &kind.kind)] {
            if let Some(field) = node.properties.get_mut(name) {
                field.allowed = vec![value.as_str().into()];
            }
        }
    }
}

/// k8s-openapi requires some fields that Kubernetes does not, and reads them as empty when they are
/// missing. So it decides only where releases differ, or where no recorded release has the field.
fn is_required(history: &History, name: &str, object: &Node) -> bool {
    let mut forms = history.forms_of(name);
    match forms.next() {
        Some(first) if forms.all(|form| form.required == first.required) => first.required,
        _ => object.requires(name),
    }
}

/// Enums stay open, because a newer cluster has more values.
fn add_field_facts(cx: &Context, facts: &Field, field: &mut Node) {
    field.default.clone_from(&facts.default);
    // Flattening may have to remove it, and the author could not.
    field.notes.rust.default_is_fallback = true;
    if let Some(map_type) = &facts.map_type {
        field.map_type = Some(map_type.clone().into());
    }
    if *facts.shape.innermost() == Shape::Bytes {
        field.innermost_mut().pattern = scalars::bytes_pattern(cx);
    }

    // In Go, bytes are a list too, and some have a list type.
    if !field.is(Type::Array) {
        return;
    }
    field.list_type = facts.list_type.clone().map(ListType::from);
    field.list_map_keys.clone_from(&facts.list_keys);
    // A few built-in lists have a key that may be absent, which the server refuses in a CRD.
    if !has_its_keys_always(field) {
        field.list_type = Some(ListType::Atomic);
        field.list_map_keys.clear();
    }
}

fn has_its_keys_always(list: &Node) -> bool {
    let Some(item) = list.item() else { return true };
    list.list_map_keys.iter().all(|key| {
        let field = item.properties.get(key);
        item.requires(key) || field.is_some_and(|field| field.default.is_some())
    })
}

/// Builds core types from the recorded schemas alone, without their Rust types.
struct Builder<'a> {
    cx: &'a Context,
    release: Release,
    enclosing: Vec<String>,
}

impl Builder<'_> {
    fn named(&mut self, name: &str) -> Option<Node> {
        if self.enclosing.iter().any(|outer| outer == name) {
            return None;
        }
        let core_type = schemas().history(name)?.in_release(self.release)?;

        let mut node = Node::of(Type::Object);
        self.enclosing.push(name.to_owned());
        for field in core_type.fields {
            if field.required {
                node.required.push(field.name.clone());
            }
            node.properties.insert(field.name, self.of(&field.shape)?);
        }
        self.enclosing.pop();

        complete(self.cx, name, &mut node);
        Some(node)
    }

    fn of(&mut self, shape: &Shape) -> Option<Node> {
        match shape {
            Shape::Ref(name) => self.named(name),
            Shape::List(item) => Some(Node {
                items: Some(Items::Each(Box::new(self.of(item)?))),
                ..Node::of(Type::Array)
            }),
            Shape::Map(values) => Some(Node {
                additional_properties: Some(Additional::Schema(Box::new(self.of(values)?))),
                ..Node::of(Type::Object)
            }),
            scalar => scalars::node(self.cx, scalar),
        }
    }
}
