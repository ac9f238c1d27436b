//! The changes to one version of a kind.

use kindsmith::model::{Node, Scale, Version};

use super::change::{exact, hits};
use super::log::{Log, breaking, review, safe};
use super::schema::{self, Pair};

pub(super) fn compare(log: &mut Log, old: Option<&Version>, new: Option<&Version>) {
    match (old, new) {
        (Some(old), Some(new)) => {
            availability(log, old, new);
            subresources(&mut log.below(["subresources"], ""), old, new);
            listing(log, old, new);
            schemas(log, old, new);
        }
        (None, Some(new)) if new.storage => {
            log.add(
                "name",
                "version added as storage".into(),
                review(hits::STORED, format!("the version is new, and {STORAGE}")),
            );
        }
        (None, _) => log.add("name", "version added".into(), safe("the version is new")),
        (Some(old), None) if old.served || old.storage => {
            log.add(
                "",
                "version removed".into(),
                breaking(hits::EVERYONE, "the version is removed"),
            );
        }
        (Some(_), None) => {
            let message = "the unserved version is removed; the server refuses that while `status.storedVersions` lists it";
            log.add("", "version removed".into(), review(hits::STORED, message));
        }
    }
}

const STORAGE: &str = "objects are now stored in it: those in the cluster move only when written, and a rollback must still read it";

fn availability(log: &mut Log, old: &Version, new: &Version) {
    log.compare("served", old.served, new.served, || match new.served {
        true => safe("the version is now served"),
        false => breaking(hits::EVERYONE, "the version is no longer served"),
    });
    // The version that stops being storage is the other half of the same change.
    if new.storage {
        log.compare("storage", old.storage, new.storage, || {
            review(hits::STORED, STORAGE)
        });
    }
    let [before, after] = [old, new].map(|it| {
        it.deprecated
            .then(|| it.deprecation_warning.as_deref().unwrap_or_default())
    });
    log.compare("deprecated", before, after, || match (before, after) {
        (None, _) => safe("the version is now deprecated"),
        (_, None) => safe("the version is no longer deprecated"),
        _ => safe("the deprecation warning changed"),
    });
}

fn subresources(log: &mut Log, old: &Version, new: &Version) {
    log.compare(
        "status",
        old.has_status_subresource(),
        new.has_status_subresource(),
        || match new.has_status_subresource() {
            true => breaking(
                hits::CLIENTS,
                "`status` is now a subresource, so writing it with the object has no effect",
            ),
            false => breaking(hits::EVERYONE, "the status subresource is removed"),
        },
    );
    log.compare("scale", old.scale(), new.scale(), || match (old.scale(), new.scale()) {
        (None, Some(scale)) if is_always_a_count(scale, old.schema.as_ref()) => {
            safe("the scale subresource is new")
        }
        (None, _) => review(
            hits::WRITERS,
            "the scale subresource is new, and refuses counts that are negative or past 32 bits",
        ),
        (_, None) => breaking(hits::CLIENTS, "the scale subresource is removed"),
        _ => review(hits::EVERYONE, "the scale subresource reads other fields"),
    });
}

/// Whether nothing that `root` accepts can fail the checks that come with `scale`.
fn is_always_a_count(scale: &Scale, root: Option<&Node>) -> bool {
    let field = |path: &str| {
        path.split('.')
            .skip(1)
            .try_fold(root?, |node, name| node.entry(name))
    };
    let fits = |node: &Node| {
        node.is(kindsmith::model::Type::Integer)
            && node.minimum >= Some(0.0)
            && node.maximum.is_some_and(|it| it <= i32::MAX.into())
    };
    [&scale.spec_replicas_path, &scale.status_replicas_path]
        .iter()
        .all(|path| field(path).is_some_and(fits))
}

fn listing(log: &mut Log, old: &Version, new: &Version) {
    log.compare(
        "additionalPrinterColumns",
        &old.columns,
        &new.columns,
        || safe("the columns of `kubectl get` changed"),
    );
    for gone in old
        .selectable_fields
        .iter()
        .filter(|it| !new.selectable_fields.contains(it))
        .map(|it| &it.json_path)
    {
        let finding = breaking(
            hits::CLIENTS,
            format!("`{gone}` can no longer be used in a field selector"),
        );
        log.add(
            "selectableFields",
            format!("selectableFields: -{}", exact(gone)),
            finding,
        );
    }
    for added in new
        .selectable_fields
        .iter()
        .filter(|it| !old.selectable_fields.contains(it))
        .map(|it| &it.json_path)
    {
        let finding = safe(format!("`{added}` can now be used in a field selector"));
        log.add(
            "selectableFields",
            format!("selectableFields: +{}", exact(added)),
            finding,
        );
    }
}

fn schemas(log: &mut Log, old: &Version, new: &Version) {
    let log = &mut log.below(["schema", "openAPIV3Schema"], "");
    match (&old.schema, &new.schema) {
        (before, after) if before == after => {}
        (Some(before), Some(after)) if !old.served && !old.storage => {
            let known = log.changes.len();
            schema::compare(log, Pair::of_root(before, after));
            if log.changes.drain(known..).next().is_some() {
                log.add(
                    "",
                    "schema changed".into(),
                    safe("the schema of an unused version changed"),
                );
            }
        }
        (Some(before), Some(after)) => schema::compare(log, Pair::of_root(before, after)),
        _ => log.add(
            "",
            "schema changed".into(),
            breaking(hits::WRITERS, "the version has no schema on one side"),
        ),
    }
}
