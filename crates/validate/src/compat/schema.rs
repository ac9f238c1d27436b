//! The changes to one node of a schema: its type, and how the server treats its value.

use std::collections::BTreeSet;

use kindsmith::model::{Additional, ListType, MapType, Node, Type};
use serde_json::{Value, json};

use super::change::{abridged, affects, transition};
use super::log::{ChangeLog, breaking, review, safe, widened};
use super::pair::NodePair;
use super::{constraints, fields, rules};
use crate::sample::{Sampler, sample};

pub(super) fn compare(log: &mut ChangeLog, pair: NodePair) {
    if pair.old == pair.new {
        return;
    }
    documentation(log, pair);
    if type_name(pair.old) != type_name(pair.new) {
        type_change(log, pair);
        // After any other change of type, the remaining keywords mean something else.
        if !is_wider_type(pair) {
            return;
        }
    }

    nullability(log, pair);
    default(log, pair);
    constraints::compare(log, pair);
    list_type(log, pair);
    map_type(log, pair);
    preserve_unknown_fields(log, pair);
    additional_properties(log, pair);
    embedded_resource(log, pair);
    rules::compare(log, pair);
    fields::compare(log, pair);
}

fn documentation(log: &mut ChangeLog, NodePair { old, new, .. }: NodePair) {
    let mut changed = |keyword: &str, what: &str| {
        let effect = safe(format!("the {what} changed"));
        log.add(keyword, format!("{keyword} changed"), effect);
    };
    if old.description != new.description {
        changed("description", "description");
    }
    if old.title != new.title {
        changed("title", "title");
    }
    if old.example != new.example {
        changed("example", "example");
    }
    if old.external_docs != new.external_docs {
        changed("externalDocs", "link to documentation");
    }
}

pub(super) fn type_name(node: &Node) -> &str {
    if node.int_or_string {
        return "integer or string";
    }
    match &node.ty {
        Some(Type::Object) if node.map_values().is_some() => "map",
        Some(ty) => ty.as_str(),
        None => "any",
    }
}

/// Whether the new type takes every value of the old one.
fn is_wider_type(pair: NodePair) -> bool {
    match (type_name(pair.old), type_name(pair.new)) {
        (_, "any") | ("integer", "number" | "integer or string") => true,
        // The server lets a list through where a string has a format.
        ("string", "integer or string") => pair.old.format.is_none(),
        _ => false,
    }
}

fn type_change(log: &mut ChangeLog, pair: NodePair) {
    let before = type_name(pair.old);
    let after = type_name(pair.new);
    let message = format!("the type is now {after}, and was {before}");
    let effect = if !is_wider_type(pair) {
        let witness = pair.witness(log, "type", [json!(0.5), json!("a"), json!(1)]);
        // A map and an object that keeps unknown fields can hold the same values.
        let effect = if pair.old.is(Type::Object) && pair.new.preserves_unknown_fields() {
            review(affects::EVERYONE, message)
        } else {
            breaking(affects::EVERYONE, message)
        };
        effect.shown_by(witness)
    } else if pair.is_read_by_rules() {
        review(
            affects::EVERYONE,
            format!("{message}; rules see the new type"),
        )
    } else {
        widened(message)
    };
    log.add("type", transition("type", before, after), effect);
}

fn nullability(log: &mut ChangeLog, pair @ NodePair { old, new, .. }: NodePair) {
    log.compare("nullable", old.nullable, new.nullable, || {
        if old.nullable {
            let message = "`null` is no longer kept: it is dropped, defaulted or refused";
            breaking(affects::WRITERS, message)
        } else if pair.is_read_outside || old.default.is_some() || !new.allowed.is_empty() {
            let message = "`null` is now kept and checked, where it was dropped or defaulted";
            review(affects::EVERYONE, message)
        } else {
            widened("`null` is now kept")
        }
    });
}

fn default(log: &mut ChangeLog, NodePair { old, new, .. }: NodePair) {
    log.compare("default", &old.default, &new.default, || {
        let after = new.default.as_ref().map(abridged);
        let Some(before) = old.default.as_ref().map(abridged) else {
            let after = after.unwrap_or_default();
            let message = format!("it now defaults to {after}, also when a stored object is read");
            return review(affects::EVERYONE, message);
        };
        let Some(after) = after else {
            return review(
                affects::MANIFESTS,
                format!("the default {before} is removed"),
            );
        };
        let mut known_part = new.default.clone().unwrap_or_default();
        remove_new_fields(&mut known_part, old, new);
        if old.default == Some(known_part) {
            return safe(format!(
                "the default is now {after}, which only adds new fields"
            ));
        }
        let message = format!("the default is now {after}, and was {before}");
        review(affects::MANIFESTS, message)
    });
}

/// Takes the fields out of `value` that `new` declares and that `old` would have pruned.
fn remove_new_fields(value: &mut Value, old: &Node, new: &Node) {
    match (value, old.item(), new.item()) {
        (Value::Array(items), Some(old), Some(new)) => {
            for item in items {
                remove_new_fields(item, old, new);
            }
        }
        (Value::Object(fields), ..) if !old.properties.is_empty() => {
            for (name, new_field) in &new.properties {
                match (old.properties.get(name), fields.get_mut(name)) {
                    (Some(old_field), Some(value)) => {
                        remove_new_fields(value, old_field, new_field)
                    }
                    (None, _) if !old.preserves_unknown_fields() => drop(fields.remove(name)),
                    _ => {}
                }
            }
        }
        _ => {}
    }
}

/// The list type decides what is a duplicate, and how server-side apply merges.
fn list_type(log: &mut ChangeLog, pair @ NodePair { old, new, .. }: NodePair) {
    const KEYWORD: &str = "x-kubernetes-list-type";
    let before = old.list_type.clone().unwrap_or(ListType::Atomic);
    let after = new.list_type.clone().unwrap_or(ListType::Atomic);
    if before == after || !old.is(Type::Array) || !new.is(Type::Array) {
        list_map_keys(log, pair);
        return;
    }

    let message = format!("the list type is now {after}, and was {before}");
    let effect = if after == ListType::Atomic {
        let message = format!("{message}: server-side apply replaces the list whole");
        review(affects::WRITERS, message)
    } else {
        let witness = pair.witness(log, KEYWORD, lists_with_duplicates(old));
        let message = format!("{message}: repeats are refused");
        // A rule or a bound may have refused them already.
        let effect = if !old.rules.is_empty() || old.max_items.is_some_and(|max| max < 2) {
            review(affects::WRITERS, message)
        } else {
            breaking(affects::WRITERS, message)
        };
        effect.shown_by(witness)
    };
    log.add(KEYWORD, transition("listType", before, after), effect);
}

fn list_map_keys(log: &mut ChangeLog, pair @ NodePair { old, new, .. }: NodePair) {
    const KEYWORD: &str = "x-kubernetes-list-map-keys";
    let before = BTreeSet::from_iter(&old.list_map_keys);
    let after = BTreeSet::from_iter(&new.list_map_keys);
    if before == after {
        return;
    }

    let message = format!(
        "items are now told apart by {}, and were by {}",
        new.list_map_keys.join(" and "),
        old.list_map_keys.join(" and ")
    );
    let effect = if before.is_subset(&after) {
        review(affects::WRITERS, message)
    } else {
        let witness = pair.witness(log, KEYWORD, lists_with_duplicates(old));
        breaking(affects::WRITERS, message).shown_by(witness)
    };
    let signature = transition("listMapKeys", &old.list_map_keys, &new.list_map_keys);
    log.add(KEYWORD, signature, effect);
}

/// Lists of two items that are the same, or that differ only in their first key.
fn lists_with_duplicates(list: &Node) -> Vec<Value> {
    let mut lists = Vec::new();
    if let Some(item) = list.item().map(sample) {
        lists.push(json!([item, item]));
    }
    lists.push(Sampler::default().list(list, 2));
    lists
}

fn map_type(log: &mut ChangeLog, NodePair { old, new, .. }: NodePair) {
    let before = old.map_type.clone().unwrap_or(MapType::Granular);
    let after = new.map_type.clone().unwrap_or(MapType::Granular);
    if before != after {
        let message =
            format!("the map type is now {after}, which changes how server-side apply merges it");
        let effect = review(affects::WRITERS, message);
        log.add(
            "x-kubernetes-map-type",
            transition("mapType", before, after),
            effect,
        );
    }
}

fn preserve_unknown_fields(log: &mut ChangeLog, pair @ NodePair { old, new, .. }: NodePair) {
    const KEYWORD: &str = "x-kubernetes-preserve-unknown-fields";
    let before = old.preserves_unknown_fields();
    let after = new.preserves_unknown_fields();
    // A change to or from "any" changes this flag too, and is reported as a change of type.
    if before == after || old.is_anything() != new.is_anything() {
        return;
    }

    let effect = if after {
        widened("unknown fields are now kept")
    } else {
        let message =
            "unknown fields are no longer kept: stored ones are lost, and new ones refused";
        let witness = pair.witness(log, KEYWORD, with_unknown_field(old, json!({ "a": 1 })));
        breaking(affects::WRITERS, message).shown_by(witness)
    };
    let signature = transition("preserveUnknownFields", before, after);
    log.add(KEYWORD, signature, effect);
}

/// Compares `additionalProperties` where it is a boolean. Its schema is compared as a map's values.
fn additional_properties(log: &mut ChangeLog, pair @ NodePair { old, new, .. }: NodePair) {
    const KEYWORD: &str = "additionalProperties";
    let flag = |node: &Node| match node.additional_properties {
        Some(Additional::Allowed(allowed)) => Some(allowed),
        _ => None,
    };
    if flag(old) == flag(new) {
        return;
    }

    let effect = if flag(old) == Some(false) {
        widened("other keys are no longer forbidden")
    } else {
        let witness = pair.witness(log, KEYWORD, with_unknown_field(old, json!(1)));
        review(affects::WRITERS, "which other keys are allowed changed").shown_by(witness)
    };
    log.add(KEYWORD, transition(KEYWORD, flag(old), flag(new)), effect);
}

/// A sample of `node` with `value` under a key that it does not declare, if it is an object.
fn with_unknown_field(node: &Node, value: Value) -> Option<Value> {
    let mut object = sample(node);
    object.as_object_mut()?.insert("unknown".to_owned(), value);
    Some(object)
}

fn embedded_resource(log: &mut ChangeLog, NodePair { old, new, .. }: NodePair) {
    if old.embedded_resource == new.embedded_resource {
        return;
    }

    let effect = if new.embedded_resource {
        let message = "it must now be a whole object, with `apiVersion` and `kind`";
        breaking(affects::WRITERS, message)
    } else if new.preserves_unknown_fields() {
        review(affects::CLIENTS, "it need no longer be a whole object")
    } else {
        let message = "it is no longer a whole object, so its `metadata` is pruned";
        breaking(affects::WRITERS, message)
    };
    let signature = transition(
        "embeddedResource",
        old.embedded_resource,
        new.embedded_resource,
    );
    log.add("x-kubernetes-embedded-resource", signature, effect);
}
