//! The changes inside a struct, list or map: fields that come, go, or become required.

use std::collections::BTreeSet;

use kindsmith::model::{Additional, Node, Type};
use kindsmith_cel_syntax::escape;
use serde_json::Value;

use super::change::hits;
use super::log::{Finding, Log, breaking, review, safe, widened};
use super::schema::{self, Pair};
use crate::ValueValidator;
use crate::sample::sample;

/// The fields that a whole object has, whether or not its schema says so.
pub(super) const IMPLICIT: [&str; 3] = ["apiVersion", "kind", "metadata"];

pub(super) fn compare(log: &mut Log, pair @ Pair { old, new, .. }: Pair) {
    if new.is_anything() && new.properties.is_empty() {
        return;
    }
    let [old, new] = [(old, new), (new, old)]
        .map(|(node, other)| with_implicit_fields(node, other, pair.is_resource));
    let pair = Pair {
        old: &old,
        new: &new,
        ..pair
    };
    let names: BTreeSet<_> = [&old, &new]
        .into_iter()
        .flat_map(|it| it.properties.keys().chain(&it.required))
        .collect();
    let required = [&old, &new].map(|it| BTreeSet::from_iter(&it.required));
    for name in names {
        field(
            log,
            pair,
            name,
            required.each_ref().map(|it| it.contains(name)),
        );
    }
    if let Some((before, after)) = old.element().zip(new.element()) {
        let (keyword, suffix) = if old.item().is_some() {
            ("items", "[]")
        } else {
            ("additionalProperties", ".*")
        };
        schema::compare(
            &mut log.below([keyword], suffix),
            pair.inner(before, after, None),
        );
    }
}

/// Stating an implicit field, or no longer stating it, is no change.
fn with_implicit_fields<'a>(
    node: &'a Node,
    other: &Node,
    is_resource: bool,
) -> std::borrow::Cow<'a, Node> {
    let unstated = |name: &str, ty| {
        let mut field = Node::of(ty);
        field.description = other
            .properties
            .get(name)
            .and_then(|it| it.description.clone());
        field
    };
    let mut node = std::borrow::Cow::Borrowed(node);
    if is_resource {
        let fields = &mut node.to_mut().properties;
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
    node
}

fn field(parent_log: &mut Log, parent: Pair, name: &str, [was_required, is_required]: [bool; 2]) {
    let (old, new) = (
        parent.old.properties.get(name),
        parent.new.properties.get(name),
    );
    let has_default = |field: Option<&Node>| field.is_some_and(|it| it.default.is_some());
    let was_needed = was_required && !has_default(old);
    let is_needed = is_required && !has_default(new);
    let witness =
        |present: bool| parent.witness_about(parent_log, name, old.filter(|_| present).map(sample));

    let presence = match (old, new) {
        (Some(_), None) if takes_any_key(parent.new) => Some((
            "removed",
            review(
                hits::EVERYONE,
                "the field is no longer declared: it is kept, but not checked or defaulted",
            ),
        )),
        (Some(_), None) => {
            let message = "the field is removed: stored objects lose it, and manifests that set it are refused";
            Some((
                "removed",
                breaking(hits::EVERYONE, message).shown_by(witness(true)),
            ))
        }
        _ if is_needed && !was_needed => {
            let message = if old.is_some() {
                "the field must now be set"
            } else {
                "the field is new, and must be set"
            };
            Some((
                "required",
                breaking(hits::WRITERS, message).shown_by(witness(false)),
            ))
        }
        (None, Some(added)) => Some(("added", new_field(parent, added))),
        _ => match (was_required, is_required) {
            (true, false) => Some(("optional", widened("the field is no longer required"))),
            (false, true) => Some((
                "required with a default",
                safe("the field is now required, but has a default"),
            )),
            _ => None,
        },
    };
    let log = &mut parent_log.below(["properties", name], &format!(".{name}"));
    if let Some((signature, finding)) = presence {
        log.add("", signature.to_owned(), finding);
    }
    if let Some((old, new)) = old.zip(new) {
        schema::compare(log, parent.inner(old, new, Some(name)));
    }
}

fn new_field(parent: Pair, field: &Node) -> Finding {
    let is_refused = |default: &Value| {
        !ValueValidator::new(field)
            .validate(default.clone())
            .is_valid()
    };
    match &field.default {
        _ if takes_any_key(parent.old) => review(
            hits::WRITERS,
            "the field is new, but could already be set to anything",
        ),
        Some(default) if is_refused(default) => breaking(
            hits::WRITERS,
            "the field is new, and its own default is refused",
        ),
        Some(_) if parent.is_checked_outside || is_checked_whole(parent.new) => review(
            hits::WRITERS,
            "the field is new, and its default counts in the checks around it",
        ),
        Some(_) => safe("the field is new, with a default"),
        None => safe("the field is new, and optional"),
    }
}

/// Whether a keyword of `node` depends on which fields are set inside it.
fn is_checked_whole(node: &Node) -> bool {
    node.has_combinator()
        || node.max_properties.is_some() && node.is_struct()
        || !node.allowed.is_empty()
}

fn takes_any_key(object: &Node) -> bool {
    object.preserves_unknown_fields()
        || matches!(
            object.additional_properties,
            Some(Additional::Allowed(true) | Additional::Schema(_))
        )
}

impl<'a> Pair<'a> {
    /// The pair for the field `name`, or for the elements.
    fn inner(self, old: &'a Node, new: &'a Node, name: Option<&str>) -> Self {
        let spelt = name.and_then(escape);
        let is_mentioned = |rule: &str| {
            name.zip(spelt.as_ref())
                .is_none_or(|(name, spelt)| rule.contains(name) || rule.contains(&**spelt))
        };
        let is_checked_outside = self.is_checked_outside || is_checked_whole(self.new);
        let is_watched = self.is_watched
            || is_checked_outside
            || self.new.max_properties.is_some()
            || self.new.rules.iter().any(|it| is_mentioned(&it.rule));
        Self {
            old,
            new,
            is_watched,
            is_checked_outside,
            is_resource: old.embedded_resource && new.embedded_resource,
        }
    }
}
