//! The changes inside a struct, list or map: fields that come, go, or become required.

use std::borrow::Cow;
use std::collections::BTreeSet;

use kindsmith::model::{Additional, Node, Type};

use super::change::affects;
use super::implied::was_always_set;
use super::log::{ChangeLog, Effect, breaking, review, safe, tightened, widened};
use super::pair::{NodePair, depends_on_set_fields};
use super::schema;
use crate::sample::sample;
use crate::{Release, ValueValidator};

pub(super) fn compare(log: &mut ChangeLog, pair: NodePair) {
    if pair.new.is_anything() && pair.new.properties.is_empty() {
        return;
    }
    let mut old = Cow::Borrowed(pair.old);
    let mut new = Cow::Borrowed(pair.new);
    if pair.is_resource {
        add_implicit_fields(old.to_mut(), pair.new);
        add_implicit_fields(new.to_mut(), pair.old);
    }
    let pair = NodePair {
        old: &old,
        new: &new,
        ..pair
    };

    let required_before = BTreeSet::from_iter(&old.required);
    let required_after = BTreeSet::from_iter(&new.required);
    let mut names = &required_before | &required_after;
    names.extend(old.properties.keys().chain(new.properties.keys()));
    for name in names {
        let field = FieldPair {
            name,
            old: old.properties.get(name),
            new: new.properties.get(name),
            was_required: required_before.contains(name),
            is_required: required_after.contains(name),
        };
        compare_field(log, pair, &field);
    }

    if let (Some(before), Some(after)) = (old.element(), new.element()) {
        let mut log = match old.item() {
            Some(_) => log.below(["items"], "[]"),
            None => log.below(["additionalProperties"], ".*"),
        };
        schema::compare(&mut log, pair.child(before, after, None));
    }
}

/// Declares the fields that every resource has, so that stating one or not is no change.
fn add_implicit_fields(resource: &mut Node, other_side: &Node) {
    let unstated = |name: &str, ty| {
        let mut field = Node::of(ty);
        if let Some(stated) = other_side.properties.get(name) {
            field.description.clone_from(&stated.description);
        }
        field
    };

    let fields = &mut resource.properties;
    for name in ["apiVersion", "kind"] {
        fields
            .entry(name.to_owned())
            .or_insert_with(|| unstated(name, Type::String));
    }
    let metadata = fields
        .entry("metadata".to_owned())
        .or_insert_with(|| unstated("metadata", Type::Object));
    metadata.preserve_unknown_fields = Some(true);
    for name in ["name", "generateName"] {
        metadata
            .properties
            .entry(name.to_owned())
            .or_insert_with(|| Node::of(Type::String));
    }
}

/// One field of an object before and after. It may be required without being declared.
struct FieldPair<'a> {
    name: &'a str,
    old: Option<&'a Node>,
    new: Option<&'a Node>,
    was_required: bool,
    is_required: bool,
}

impl FieldPair<'_> {
    /// Whether a manifest could leave the field out, and no longer can.
    fn must_now_be_set(&self) -> bool {
        let has_default = |field: Option<&Node>| field.is_some_and(|node| node.default.is_some());
        let was_needed = self.was_required && !has_default(self.old);
        let is_needed = self.is_required && !has_default(self.new);
        is_needed && !was_needed
    }
}

/// A change to whether a field exists or is required.
struct Presence {
    signature: &'static str,
    effect: Effect,
}

fn compare_field(parent_log: &mut ChangeLog, parent: NodePair, field: &FieldPair) {
    let presence = presence(parent_log, parent, field);
    let log = &mut parent_log.below(["properties", field.name], &format!(".{}", field.name));
    if let Some(Presence { signature, effect }) = presence {
        log.add("", signature.to_owned(), effect);
    }
    if let (Some(old), Some(new)) = (field.old, field.new) {
        schema::compare(log, parent.child(old, new, Some(field.name)));
    }
}

fn presence(parent_log: &ChangeLog, parent: NodePair, field: &FieldPair) -> Option<Presence> {
    let change = |signature, effect| Some(Presence { signature, effect });
    if let (Some(old), None) = (field.old, field.new) {
        if takes_any_key(parent.new) {
            let message =
                "the field is no longer declared: it is kept, but not checked or defaulted";
            return change("removed", review(affects::EVERYONE, message));
        }
        let message =
            "the field is removed: stored objects lose it, and manifests that set it are refused";
        let witness = parent.witness_about(parent_log, field.name, Some(sample(old)));
        return change(
            "removed",
            breaking(affects::EVERYONE, message).shown_by(witness),
        );
    }
    if field.must_now_be_set() {
        let message = match field.old {
            Some(_) => "the field must now be set",
            None => "the field is new, and must be set",
        };
        let witness = parent.witness_about(parent_log, field.name, None);
        let effect = tightened(parent_log, message);
        if witness.is_none() && was_always_set(parent, field.name) {
            return change("required", effect.harmless("a rule already demanded it"));
        }
        return change("required", effect.shown_by(witness));
    }
    if let (None, Some(added)) = (field.old, field.new) {
        let release = parent_log.kubernetes.newest();
        return change("added", new_field(parent, added, release));
    }
    if field.was_required && !field.is_required {
        return change("optional", widened("the field is no longer required"));
    }
    if field.is_required && !field.was_required {
        let effect = safe("the field is now required, but has a default");
        return change("required with a default", effect);
    }
    None
}

/// The effect of a new `field` that manifests need not set.
fn new_field(parent: NodePair, field: &Node, release: Release) -> Effect {
    if takes_any_key(parent.old) {
        let message = "the field is new, but could already be set to anything";
        return review(affects::WRITERS, message);
    }
    let Some(default) = &field.default else {
        return safe("the field is new, and optional");
    };

    let verdict = ValueValidator::on(field, release).validate(default.clone());
    if !verdict.is_valid() {
        let message = "the field is new, and its own default is refused";
        return breaking(affects::WRITERS, message);
    }
    if parent.is_checked_outside || depends_on_set_fields(parent.new) {
        let message = "the field is new, and its default counts in the checks around it";
        return review(affects::WRITERS, message);
    }
    safe("the field is new, with a default")
}

/// Whether an `object` keeps keys that it does not declare.
fn takes_any_key(object: &Node) -> bool {
    object.preserves_unknown_fields()
        || matches!(
            object.additional_properties,
            Some(Additional::Allowed(true) | Additional::Schema(_))
        )
}
