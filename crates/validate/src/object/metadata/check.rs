//! Judges decoded metadata.

use std::collections::{BTreeSet, HashSet};

use kindsmith::diagnostic::{Diagnostic, Focus};
use kindsmith_core_schemas::Release;
use kindsmith_go::fmt::{is_printable, lower_case, quote};
use kindsmith_go::names;
use serde_json::Value;

use super::{DELETION_FIELDS, MAX_ANNOTATION_BYTES, annotation_bytes, items, owners, text};
use crate::cause::{self, abridged, label_words};
use crate::object::collector::Collector;
use crate::object::trail::Trail;

const MAX_MANAGER_BYTES: usize = 128;
const MAX_SUBRESOURCE_BYTES: usize = 256;
const METADATA: Trail<'static> = Trail::Field(&Trail::Root, "metadata");

/// How `name` and `generateName` are checked. Each check gives its errors.
pub struct NameRules {
    pub name: fn(&str) -> Vec<String>,
    pub prefix: fn(&str) -> Vec<String>,
}

const DNS_SUBDOMAIN: NameRules = NameRules {
    name: names::dns1123_subdomain,
    prefix: |prefix| names::dns1123_subdomain(&names::mask_trailing_dash(prefix)),
};
const PATH_SEGMENT: NameRules = NameRules {
    name: names::path_segment,
    prefix: names::path_segment_prefix,
};

pub(in crate::object) fn require_name(metadata: &Value, collector: &mut Collector) {
    if text(metadata, "name").is_empty() {
        let missing = || cause::required("name or generateName is required");
        collector.error(|| METADATA.field("name").locate(missing()));
    }
}

pub(in crate::object) fn check_create(
    metadata: &Value,
    release: Release,
    collector: &mut Collector,
) {
    check_shared(metadata, &DNS_SUBDOMAIN, &METADATA, release, collector);
}

/// On an update the name only has to fit in a URL.
pub(in crate::object) fn check_update(
    metadata: &Value,
    old: &Value,
    release: Release,
    collector: &mut Collector,
) {
    check_shared(metadata, &PATH_SEGMENT, &METADATA, release, collector);
    if old.get("deletionTimestamp").is_some() {
        check_no_new_finalizers(metadata, old, collector);
        return;
    }
    for name in DELETION_FIELDS {
        if let Some(value) = metadata.get(name) {
            collector.error(|| {
                METADATA
                    .field(name)
                    .locate(cause::invalid(value, "field is immutable"))
            });
        }
    }
}

pub(in crate::object) fn check_embedded(
    metadata: &Value,
    trail: &Trail<'_>,
    release: Release,
    collector: &mut Collector,
) {
    check_shared(metadata, &PATH_SEGMENT, trail, release, collector);
    if let Some(generation @ ..0) = metadata["generation"].as_i64() {
        let negative = || cause::invalid(generation, "must be greater than or equal to 0");
        collector.error(|| trail.field("generation").locate(negative()));
    }
    for (index, entry) in items(metadata, "managedFields").iter().enumerate() {
        check_manager(
            entry,
            &trail.field("managedFields").item(index),
            release,
            collector,
        );
    }
}

/// The checks that are the same for a new, an updated and an embedded object.
pub(in crate::object) fn check_shared(
    metadata: &Value,
    rules: &NameRules,
    trail: &Trail<'_>,
    release: Release,
    collector: &mut Collector,
) {
    let checks = [
        ("generateName", rules.prefix),
        ("name", rules.name),
        ("namespace", names::dns1123_label),
    ];
    for (field, check) in checks {
        let Some(value) = metadata[field].as_str() else {
            continue;
        };
        for error in check(value) {
            collector.error(|| trail.field(field).locate(cause::invalid(value, error)));
        }
    }

    check_labels(
        &metadata["labels"],
        &trail.field("labels"),
        release,
        collector,
    );
    check_annotations(
        &metadata["annotations"],
        &trail.field("annotations"),
        release,
        collector,
    );
    let finalizers = items(metadata, "finalizers");
    check_finalizers(finalizers, &trail.field("finalizers"), release, collector);
    let owners = items(metadata, "ownerReferences");
    owners::check(owners, &trail.field("ownerReferences"), release, collector);
}

pub(in crate::object) fn check_labels(
    labels: &Value,
    trail: &Trail<'_>,
    release: Release,
    collector: &mut Collector,
) {
    for (key, value) in entries(labels) {
        let entry = trail.field(key);
        for error in label_words(release).key(key) {
            collector.error(|| invalid_entry(key, error, trail, &entry).focus(Focus::Key));
        }
        for error in label_words(release).value(value) {
            collector.error(|| invalid_entry(value, error, trail, &entry));
        }
    }
}

pub(in crate::object) fn check_annotations(
    annotations: &Value,
    trail: &Trail<'_>,
    release: Release,
    collector: &mut Collector,
) {
    for (key, _) in entries(annotations) {
        let entry = trail.field(key);
        for error in label_words(release).key(&lower_case(key)) {
            collector.error(|| invalid_entry(key, error, trail, &entry).focus(Focus::Key));
        }
    }
    if annotation_bytes(annotations) > MAX_ANNOTATION_BYTES {
        collector.error(|| trail.locate(cause::too_long(MAX_ANNOTATION_BYTES as i64, release)));
    }
}

fn check_finalizers(
    finalizers: &[Value],
    trail: &Trail<'_>,
    release: Release,
    collector: &mut Collector,
) {
    for (index, name) in finalizers.iter().filter_map(Value::as_str).enumerate() {
        for error in label_words(release).key(name) {
            collector.error(|| invalid_entry(name, error, trail, &trail.item(index)));
        }
    }
    let has = |name: &str| finalizers.iter().any(|finalizer| finalizer == name);
    if has("orphan") && has("foregroundDeletion") {
        let detail = "finalizer orphan and foregroundDeletion cannot be both set";
        let shown = || cause::shown_texts(finalizers.iter().filter_map(Value::as_str), release);
        collector.error(|| trail.locate(cause::invalid(shown(), detail)));
    }
}

fn check_no_new_finalizers(metadata: &Value, old: &Value, collector: &mut Collector) {
    let known: HashSet<_> = items(old, "finalizers").iter().collect();
    let added = items(metadata, "finalizers")
        .iter()
        .filter(|name| !known.contains(name));
    let added: BTreeSet<_> = added.filter_map(Value::as_str).collect();
    if !added.is_empty() {
        let added = added.into_iter().map(quote).collect::<Vec<_>>().join(", ");
        let detail = format!(
            "no new finalizers can be added if the object is being deleted, \
             found new finalizers []string{{{}}}",
            abridged(&added)
        );
        collector.error(|| {
            METADATA
                .field("finalizers")
                .locate(cause::forbidden(detail))
        });
    }
}

/// Checks one entry of `managedFields`.
fn check_manager(entry: &Value, trail: &Trail<'_>, release: Release, collector: &mut Collector) {
    let invalid = |name, detail: &str| {
        trail
            .field(name)
            .locate(cause::invalid(text(entry, name), detail))
    };
    if !matches!(text(entry, "operation"), "Apply" | "Update") {
        collector.error(|| invalid("operation", "must be `Apply` or `Update`"));
    }
    if !matches!(text(entry, "fieldsType"), "" | "FieldsV1") {
        collector.error(|| invalid("fieldsType", "must be `FieldsV1`"));
    }

    for (position, c) in text(entry, "manager").char_indices() {
        if !is_printable(c) {
            let code = u32::from(c);
            let detail = || format!("invalid character U+{code:04X} (at position {position})");
            collector.error(|| invalid("manager", &detail()));
        }
    }

    for (name, max) in [
        ("manager", MAX_MANAGER_BYTES),
        ("subresource", MAX_SUBRESOURCE_BYTES),
    ] {
        if text(entry, name).len() > max {
            collector.error(|| {
                trail
                    .field(name)
                    .locate(cause::too_long(max as i64, release))
            });
        }
    }
}

/// The server names only the `collection` as the field. Our path leads to the `entry` itself.
fn invalid_entry(
    value: &str,
    error: String,
    collection: &Trail<'_>,
    entry: &Trail<'_>,
) -> Diagnostic {
    cause::invalid(value, error)
        .at(entry.path())
        .field(collection.to_string())
}

fn entries(map: &Value) -> impl Iterator<Item = (&str, &str)> {
    let entries = map.as_object().into_iter().flatten();
    entries.filter_map(|(key, value)| Some((key.as_str(), value.as_str()?)))
}
