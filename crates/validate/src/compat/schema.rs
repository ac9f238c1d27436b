//! The changes to one node of a schema: its type, and how the server treats its value.

use kindsmith::model::{Additional, ListType, MapType, Node, Type};
use serde_json::{Value, json};

use super::change::{abridged, hits, transition};
use super::log::{Log, breaking, review, safe, widened};
use super::{constraints, fields, rules};
use crate::sample::{Sampler, sample};

/// A node before and after.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub(super) old: &'a Node,
    pub(super) new: &'a Node,
    /// Whether something further out looks at this value, so that even a widening may trip it.
    pub(super) is_watched: bool,
    /// Whether a keyword further out, such as `oneOf`, depends on which fields are set in it.
    pub(super) is_checked_outside: bool,
    /// Whether this is a whole object, with its `apiVersion`, `kind` and `metadata`.
    pub(super) is_resource: bool,
}

impl<'a> Pair<'a> {
    pub(super) fn of_root(old: &'a Node, new: &'a Node) -> Self {
        Self {
            old,
            new,
            is_watched: false,
            is_checked_outside: false,
            is_resource: true,
        }
    }

    /// Whether a rule here or further out may read the value.
    pub(super) fn is_read_by_rules(self) -> bool {
        self.is_watched || !self.new.rules.is_empty()
    }
}

pub(super) fn compare(log: &mut Log, pair: Pair) {
    if pair.old == pair.new {
        return;
    }
    prose(log, pair);
    if !is_still_comparable(log, pair) {
        return;
    }
    nullability(log, pair);
    default(log, pair);
    constraints::compare(log, pair);
    merging(log, pair);
    unknown_fields(log, pair);
    rules::compare(log, pair);
    fields::compare(log, pair);
}

fn prose(log: &mut Log, Pair { old, new, .. }: Pair) {
    let differences = [
        (
            "description",
            "description",
            old.description != new.description,
        ),
        ("title", "title", old.title != new.title),
        ("example", "example", old.example != new.example),
        (
            "externalDocs",
            "link to documentation",
            old.external_docs != new.external_docs,
        ),
    ];
    for (keyword, what, _) in differences.into_iter().filter(|&(.., differs)| differs) {
        log.add(
            keyword,
            format!("{keyword} changed"),
            safe(format!("the {what} changed")),
        );
    }
}

fn type_name(node: &Node) -> &str {
    match &node.ty {
        _ if node.int_or_string => "integer or string",
        Some(Type::Object) if node.map_values().is_some() => "map",
        Some(ty) => ty.as_str(),
        None => "any",
    }
}

/// Records a change of type. After one that breaks, the other keywords mean something else.
fn is_still_comparable(log: &mut Log, pair: Pair) -> bool {
    let (before, after) = (type_name(pair.old), type_name(pair.new));
    let is_wider = matches!(
        (before, after),
        ("integer", "number") | ("integer" | "string", "integer or string") | (_, "any")
    );
    // The server lets a list through where a string has a format.
    let is_wider = is_wider && (after == "any" || pair.old.format.is_none() || before == "integer");
    let witness = (before != after && !is_wider)
        .then(|| pair.witness(log, "type", [json!(0.5), json!("a"), json!(1)]))
        .flatten();
    let message = format!("the type is now {after}, and was {before}");
    log.compare("type", before, after, || match is_wider {
        true if pair.is_read_by_rules() => {
            review(hits::EVERYONE, format!("{message}; rules see the new type"))
        }
        true => widened(message),
        false => breaking(hits::EVERYONE, message).shown_by(witness),
    });
    before == after || is_wider
}

fn nullability(log: &mut Log, pair @ Pair { old, new, .. }: Pair) {
    log.compare("nullable", old.nullable, new.nullable, || {
        if old.nullable {
            breaking(
                hits::WRITERS,
                "`null` is no longer kept: it is dropped, defaulted or refused",
            )
        } else if pair.is_watched || old.default.is_some() || !new.allowed.is_empty() {
            review(
                hits::EVERYONE,
                "`null` is now kept and checked, where it was dropped or defaulted",
            )
        } else {
            widened("`null` is now kept")
        }
    });
}

fn default(log: &mut Log, Pair { old, new, .. }: Pair) {
    log.compare("default", &old.default, &new.default, || {
        let message = match [&old.default, &new.default]
            .map(|default| default.as_ref().map(abridged))
        {
            [Some(before), Some(after)] => format!("the default is now {after}, and was {before}"),
            [Some(before), None] => format!("the default {before} is removed"),
            [_, after] => format!(
                "it now defaults to {}, also when a stored object is read",
                after.unwrap_or_default()
            ),
        };
        review(
            if old.default.is_some() {
                hits::MANIFESTS
            } else {
                hits::EVERYONE
            },
            message,
        )
    });
}

/// List and map types decide what is a duplicate, and how server-side apply merges.
fn merging(log: &mut Log, pair @ Pair { old, new, .. }: Pair) {
    let [before, after] = [old, new].map(|it| it.list_type.clone().unwrap_or(ListType::Atomic));
    let duplicates = || {
        old.item()
            .map(sample)
            .map(|item| json!([item, item]))
            .into_iter()
            .chain([Sampler::default().list(old, 2)])
    };
    if before != after && old.is(Type::Array) && new.is(Type::Array) {
        let message = format!("the list type is now {after}, and was {before}");
        let finding = match after {
            ListType::Atomic => review(
                hits::WRITERS,
                format!("{message}: server-side apply replaces the list whole"),
            ),
            _ => breaking(hits::WRITERS, format!("{message}: repeats are refused"))
                .shown_by(pair.witness(log, "x-kubernetes-list-type", duplicates())),
        };
        log.add(
            "x-kubernetes-list-type",
            transition("listType", before, after),
            finding,
        );
    } else if sorted(&old.list_map_keys) != sorted(&new.list_map_keys) {
        let message = format!(
            "items are now told apart by {}, and were by {}",
            new.list_map_keys.join(" and "),
            old.list_map_keys.join(" and ")
        );
        let finding = match old
            .list_map_keys
            .iter()
            .all(|key| new.list_map_keys.contains(key))
        {
            true => review(hits::WRITERS, message),
            false => breaking(hits::WRITERS, message).shown_by(pair.witness(
                log,
                "x-kubernetes-list-map-keys",
                duplicates(),
            )),
        };
        log.add(
            "x-kubernetes-list-map-keys",
            transition("listMapKeys", &old.list_map_keys, &new.list_map_keys),
            finding,
        );
    }
    let [before, after] = [old, new].map(|it| it.map_type.clone().unwrap_or(MapType::Granular));
    if before != after {
        let finding = review(
            hits::WRITERS,
            format!("the map type is now {after}, which changes how server-side apply merges it"),
        );
        log.add(
            "x-kubernetes-map-type",
            transition("mapType", before, after),
            finding,
        );
    }
}

fn sorted(keys: &[String]) -> std::collections::BTreeSet<&String> {
    keys.iter().collect()
}

fn unknown_fields(log: &mut Log, pair @ Pair { old, new, .. }: Pair) {
    let with_unknown = |inner: Value| {
        let mut object = Some(sample(old)).filter(Value::is_object)?;
        object["unknown"] = inner;
        Some(object)
    };
    let [before, after] = [old, new].map(Node::preserves_unknown_fields);
    // Where a type is new or gone, so is the flag, and that has been said.
    if before != after && old.is_anything() == new.is_anything() {
        let finding = match after {
            true => widened("unknown fields are now kept"),
            false => breaking(
                hits::WRITERS,
                "unknown fields are no longer kept: stored ones are lost, and new ones refused",
            )
            .shown_by(pair.witness(
                log,
                "x-kubernetes-preserve-unknown-fields",
                with_unknown(json!({ "a": 1 })),
            )),
        };
        log.add(
            "x-kubernetes-preserve-unknown-fields",
            transition("preserveUnknownFields", before, after),
            finding,
        );
    }
    let [before, after] = [old, new].map(|it| match it.additional_properties {
        Some(Additional::Allowed(allowed)) => Some(allowed),
        _ => None,
    });
    let witness = (before != after)
        .then(|| pair.witness(log, "additionalProperties", with_unknown(json!(1))))
        .flatten();
    log.compare("additionalProperties", before, after, || {
        match (before, after) {
            (Some(false), _) => widened("other keys are no longer forbidden"),
            _ => review(hits::WRITERS, "which other keys are allowed changed").shown_by(witness),
        }
    });
    if old.embedded_resource != new.embedded_resource {
        let finding = match new.embedded_resource {
            true => breaking(
                hits::WRITERS,
                "it must now be a whole object, with `apiVersion` and `kind`",
            ),
            false if new.preserves_unknown_fields() => {
                review(hits::CLIENTS, "it need no longer be a whole object")
            }
            false => breaking(
                hits::WRITERS,
                "it is no longer a whole object, so its `metadata` is pruned",
            ),
        };
        let signature = transition(
            "embeddedResource",
            old.embedded_resource,
            new.embedded_resource,
        );
        log.add("x-kubernetes-embedded-resource", signature, finding);
    }
}
