//! The changes to one version of a kind.

use kindsmith::model::{Definition, Node, Scale, Type, Version};

use super::change::{Grade, affects, exact};
use super::log::{ChangeLog, Effect, breaking, review, safe};
use super::pair::NodePair;
use super::schema;

pub(super) fn compare(log: &mut ChangeLog, old: &Version, new: &Version) {
    log.has_status_subresource = new.has_status_subresource();
    availability(log, old, new);

    let count_before = log.changes.len();
    subresources(&mut log.below(["subresources"], ""), old, new);
    columns(log, old, new);
    selectable_fields(log, old, new);
    // These concern only requests, and a version that is not served gets none.
    if !old.served {
        for change in &mut log.changes[count_before..] {
            change.grade = Grade::Safe;
            change.affects = affects::NOBODY;
            change.message += "; the version was not served";
        }
    }
    schemas(log, old, new);
}

pub(super) fn added(log: &mut ChangeLog, version: &Version) {
    if version.storage {
        let message = format!("the version is new, and {STORAGE}");
        let effect = review(affects::STORED, message);
        log.add("name", "version added as storage".into(), effect);
    } else {
        log.add("name", "version added".into(), safe("the version is new"));
    }
}

/// Records that a `version` of the `old` definition is gone.
pub(super) fn removed(log: &mut ChangeLog, version: &Version, old: &Definition) {
    const MIGRATION: &str = "migrate storage first: keep this version in one more release, which \
        stores another; write every object once; then take this version out of \
        `status.storedVersions`";

    let effect = if old.notes.stored_versions.contains(&version.name) {
        let message = "the version is removed, which the server refuses: \
            `status.storedVersions` lists it";
        breaking(affects::EVERYONE, message).advising(MIGRATION.to_owned())
    } else if version.served || version.storage {
        let advice = version.storage.then(|| MIGRATION.to_owned());
        breaking(affects::EVERYONE, "the version is removed").advising(advice)
    } else {
        let message = "the unserved version is removed; the server refuses \
            that while `status.storedVersions` lists it";
        review(affects::STORED, message)
    };
    log.add("", "version removed".into(), effect);
}

const STORAGE: &str = "objects are now stored in it: those in the cluster move only \
    when written, and a rollback must still read it";

fn availability(log: &mut ChangeLog, old: &Version, new: &Version) {
    log.compare("served", old.served, new.served, || {
        if new.served {
            safe("the version is now served")
        } else {
            breaking(affects::EVERYONE, "the version is no longer served")
        }
    });
    // The version that stops being storage is the other half of the same change.
    if new.storage {
        log.compare("storage", old.storage, new.storage, || {
            review(affects::STORED, STORAGE)
        });
    }
    let [before, after] = [old, new].map(|version| {
        let warning = version.deprecation_warning.as_deref().unwrap_or_default();
        version.deprecated.then_some(warning)
    });
    log.compare("deprecated", before, after, || match (before, after) {
        (None, _) => safe("the version is now deprecated"),
        (_, None) => safe("the version is no longer deprecated"),
        _ => safe("the deprecation warning changed"),
    });
}

fn subresources(log: &mut ChangeLog, old: &Version, new: &Version) {
    let has_status = new.has_status_subresource();
    log.compare("status", old.has_status_subresource(), has_status, || {
        if has_status {
            let message =
                "`status` is now a subresource, so writing it with the object has no effect";
            breaking(affects::CLIENTS, message)
        } else {
            breaking(affects::EVERYONE, "the status subresource is removed")
        }
    });
    log.compare("scale", old.scale(), new.scale(), || scale_effect(old, new));
}

fn scale_effect(old: &Version, new: &Version) -> Effect {
    match (old.scale(), new.scale()) {
        (None, Some(scale)) if is_always_a_count(scale, old.schema.as_ref()) => {
            safe("the scale subresource is new")
        }
        (None, _) => review(
            affects::WRITERS,
            "the scale subresource is new, and refuses counts that are negative or past 32 bits",
        ),
        (_, None) => breaking(affects::CLIENTS, "the scale subresource is removed"),
        _ => review(
            affects::EVERYONE,
            "the scale subresource reads other fields",
        ),
    }
}

/// Whether nothing that `root` accepts can fail the checks that come with `scale`.
fn is_always_a_count(scale: &Scale, root: Option<&Node>) -> bool {
    let field = |path: &str| {
        path.split('.')
            .skip(1)
            .try_fold(root?, |node, name| node.entry(name))
    };
    let fits = |node: &Node| {
        node.is(Type::Integer)
            && node.minimum.is_some_and(|min| min >= 0.0)
            && node.maximum.is_some_and(|max| max <= i32::MAX.into())
    };
    [&scale.spec_replicas_path, &scale.status_replicas_path]
        .iter()
        .all(|path| field(path).is_some_and(fits))
}

fn columns(log: &mut ChangeLog, old: &Version, new: &Version) {
    log.compare(
        "additionalPrinterColumns",
        &old.columns,
        &new.columns,
        || safe("the columns of `kubectl get` changed"),
    );
}

fn selectable_fields(log: &mut ChangeLog, old: &Version, new: &Version) {
    const KEYWORD: &str = "selectableFields";
    for field in &old.selectable_fields {
        if !new.selectable_fields.contains(field) {
            let path = &field.json_path;
            let message = format!("`{path}` can no longer be used in a field selector");
            let effect = breaking(affects::CLIENTS, message);
            log.add(KEYWORD, format!("{KEYWORD}: -{}", exact(path)), effect);
        }
    }
    for field in &new.selectable_fields {
        if !old.selectable_fields.contains(field) {
            let path = &field.json_path;
            let effect = safe(format!("`{path}` can now be used in a field selector"));
            log.add(KEYWORD, format!("{KEYWORD}: +{}", exact(path)), effect);
        }
    }
}

fn schemas(log: &mut ChangeLog, old: &Version, new: &Version) {
    let log = &mut log.below(["schema", "openAPIV3Schema"], "");
    match (&old.schema, &new.schema) {
        (before, after) if before == after => {}
        (Some(before), Some(after)) if !old.served && !old.storage => {
            // Nothing uses this version, so all changes to its schema become one safe change.
            let count_before = log.changes.len();
            schema::compare(log, NodePair::of_root(before, after));
            if log.changes.len() > count_before {
                log.changes.truncate(count_before);
                log.add(
                    "",
                    "schema changed".into(),
                    safe("the schema of an unused version changed"),
                );
            }
        }
        (Some(before), Some(after)) => schema::compare(log, NodePair::of_root(before, after)),
        _ => log.add(
            "",
            "schema changed".into(),
            breaking(affects::WRITERS, "the version has no schema on one side"),
        ),
    }
}
