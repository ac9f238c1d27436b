//! Judges decoded metadata.

use std::collections::{BTreeSet, HashSet};

use kindsmith::diagnostic::Focus;
use kindsmith_go::fmt::{is_printable, lower_case, quote};
use kindsmith_go::names;
use serde_json::Value;

use super::{DELETION_FIELDS, items, owners, text};
use crate::cause::{self, abridged};
use crate::object::findings::Findings;
use crate::object::place::Place;

const ANNOTATIONS_BYTES: usize = 256 << 10;
const LONGEST_MANAGER: usize = 128;
const METADATA: Place<'static> = Place::Field(&Place::Root, "metadata");

type NameCheck = fn(&str) -> Vec<String>;

pub(in crate::object) fn require_name(metadata: &Value, findings: &mut Findings) {
    if text(metadata, "name").is_empty() {
        let missing = || cause::required("name or generateName is required");
        findings.error(|| METADATA.field("name").blame(missing()));
    }
}

pub(in crate::object) fn check_create(metadata: &Value, findings: &mut Findings) {
    let prefix: NameCheck = |prefix| names::dns1123_subdomain(&names::mask_trailing_dash(prefix));
    check_shared(
        metadata,
        [names::dns1123_subdomain, prefix],
        &METADATA,
        findings,
    );
}

/// On an update the name only has to fit in a URL.
pub(in crate::object) fn check_update(metadata: &Value, old: &Value, findings: &mut Findings) {
    check_shared(
        metadata,
        [names::path_segment, names::path_segment_prefix],
        &METADATA,
        findings,
    );
    if old.get("deletionTimestamp").is_some() {
        return check_no_new_finalizers(metadata, old, findings);
    }
    for name in DELETION_FIELDS {
        if let Some(value) = metadata.get(name) {
            findings.error(|| {
                METADATA
                    .field(name)
                    .blame(cause::invalid(value, "field is immutable"))
            });
        }
    }
}

pub(in crate::object) fn check_embedded(
    metadata: &Value,
    place: &Place<'_>,
    findings: &mut Findings,
) {
    check_shared(
        metadata,
        [names::path_segment, names::path_segment_prefix],
        place,
        findings,
    );
    if let Some(generation @ ..0) = metadata["generation"].as_i64() {
        let negative = || cause::invalid(generation, "must be greater than or equal to 0");
        findings.error(|| place.field("generation").blame(negative()));
    }
    for (index, entry) in items(metadata, "managedFields").iter().enumerate() {
        check_manager(entry, &place.field("managedFields").item(index), findings);
    }
}

fn check_shared(
    metadata: &Value,
    [name, prefix]: [NameCheck; 2],
    place: &Place<'_>,
    findings: &mut Findings,
) {
    let checks = [
        ("generateName", prefix),
        ("name", name),
        ("namespace", names::dns1123_label),
    ];
    for (field, check) in checks {
        if let Some(value) = metadata[field].as_str() {
            let place = place.field(field);
            complain(
                value,
                check(value),
                &place,
                (&place, Focus::Value),
                findings,
            );
        }
    }
    check_labels(&metadata["labels"], &place.field("labels"), findings);
    check_annotations(
        &metadata["annotations"],
        &place.field("annotations"),
        findings,
    );
    check_finalizers(
        items(metadata, "finalizers"),
        &place.field("finalizers"),
        findings,
    );
    owners::check(
        items(metadata, "ownerReferences"),
        &place.field("ownerReferences"),
        findings,
    );
}

fn check_labels(labels: &Value, place: &Place<'_>, findings: &mut Findings) {
    for (key, value) in entries(labels) {
        let entry = place.field(key);
        complain(
            key,
            names::qualified_name(key),
            place,
            (&entry, Focus::Key),
            findings,
        );
        complain(
            value,
            names::label_value(value),
            place,
            (&entry, Focus::Value),
            findings,
        );
    }
}

fn check_annotations(annotations: &Value, place: &Place<'_>, findings: &mut Findings) {
    let mut size = 0;
    for (key, value) in entries(annotations) {
        size += key.len() + value.len();
        let complaints = names::qualified_name(&lower_case(key));
        complain(
            key,
            complaints,
            place,
            (&place.field(key), Focus::Key),
            findings,
        );
    }
    if size > ANNOTATIONS_BYTES {
        findings.error(|| place.blame(cause::too_long(ANNOTATIONS_BYTES as i64)));
    }
}

fn check_finalizers(finalizers: &[Value], place: &Place<'_>, findings: &mut Findings) {
    for (index, name) in finalizers.iter().filter_map(Value::as_str).enumerate() {
        complain(
            name,
            names::qualified_name(name),
            place,
            (&place.item(index), Focus::Value),
            findings,
        );
    }
    let has = |name: &str| finalizers.iter().any(|finalizer| finalizer == name);
    if has("orphan") && has("foregroundDeletion") {
        let detail = "finalizer orphan and foregroundDeletion cannot be both set";
        findings.error(|| place.blame(cause::invalid(Value::from(finalizers), detail)));
    }
}

fn check_no_new_finalizers(metadata: &Value, old: &Value, findings: &mut Findings) {
    let known: HashSet<_> = items(old, "finalizers").iter().collect();
    let added = items(metadata, "finalizers")
        .iter()
        .filter(|name| !known.contains(name));
    let added: BTreeSet<_> = added.filter_map(Value::as_str).collect();
    if !added.is_empty() {
        let added = added.into_iter().map(quote).collect::<Vec<_>>().join(", ");
        let detail = format!(
            "no new finalizers can be added if the object is being deleted, found new finalizers []string{{{}}}",
            abridged(&added)
        );
        findings.error(|| METADATA.field("finalizers").blame(cause::forbidden(detail)));
    }
}

fn check_manager(entry: &Value, place: &Place<'_>, findings: &mut Findings) {
    let choices: [(&str, &[&str], &str); 2] = [
        (
            "operation",
            &["Apply", "Update"],
            "must be `Apply` or `Update`",
        ),
        ("fieldsType", &["", "FieldsV1"], "must be `FieldsV1`"),
    ];
    for (name, allowed, detail) in choices {
        if !allowed.contains(&text(entry, name)) {
            findings.error(|| {
                place
                    .field(name)
                    .blame(cause::invalid(text(entry, name), detail))
            });
        }
    }
    let manager = text(entry, "manager");
    for (position, c) in manager.char_indices().filter(|&(_, c)| !is_printable(c)) {
        let detail = || {
            format!(
                "invalid character U+{:04X} (at position {position})",
                u32::from(c)
            )
        };
        findings.error(|| {
            place
                .field("manager")
                .blame(cause::invalid(manager, detail()))
        });
    }
    for (name, longest) in [
        ("manager", LONGEST_MANAGER),
        ("subresource", 2 * LONGEST_MANAGER),
    ] {
        if text(entry, name).len() > longest {
            findings.error(|| place.field(name).blame(cause::too_long(longest as i64)));
        }
    }
}

/// The server names only the `field` that holds the culprit; we point at the culprit too.
fn complain(
    value: &str,
    complaints: Vec<String>,
    field: &Place<'_>,
    (culprit, focus): (&Place<'_>, Focus),
    findings: &mut Findings,
) {
    for complaint in complaints {
        findings.error(|| {
            let found = cause::invalid(value, complaint).at(culprit.path());
            found.field(field.to_string()).focus(focus.clone())
        });
    }
}

fn entries(map: &Value) -> impl Iterator<Item = (&str, &str)> {
    let entries = map.as_object().into_iter().flatten();
    entries.filter_map(|(key, value)| Some((key.as_str(), value.as_str()?)))
}
