//! The changes to a kind as a whole: its names, scope, conversion and list of versions.

use std::collections::BTreeSet;

use kindsmith::diagnostic::Path;
use kindsmith::model::{Conversion, Definition, Names, Node, Strategy};

use super::change::{Change, affects, exact};
use super::log::{ChangeLog, breaking, review, safe};
use super::pair::IMPLICIT_FIELDS;
use super::version;

pub(super) fn compare(old: Option<&Definition>, new: Option<&Definition>) -> Vec<Change> {
    let mut changes = Vec::new();
    let kind = new
        .or(old)
        .map(|either| format!("{}.{}", either.spec.names.kind, either.spec.group))
        .unwrap_or_default();
    let mut log = ChangeLog {
        changes: &mut changes,
        kind: &kind,
        version: "",
        field: String::new(),
        path: Path::default(),
    };
    match (old, new) {
        (Some(old), Some(new)) => {
            composition(&mut log.below(["spec"], ""), old, new);
            installed(&mut log, &old.clone().installed(), &new.clone().installed());
        }
        (None, _) => {
            let log = &mut log.below(["spec", "names"], "");
            log.add("kind", "kind added".into(), safe("the kind is new"));
        }
        (_, None) => {
            let log = &mut log.below(["spec", "names"], "");
            let message = "the kind is removed; deleting its definition deletes its objects";
            log.add(
                "kind",
                "kind removed".into(),
                breaking(affects::EVERYONE, message),
            );
        }
    }
    changes
}

/// Compares two CRDs. For an XRD, that is the CRD that Crossplane derives.
fn installed(log: &mut ChangeLog, old: &Definition, new: &Definition) {
    metadata(&mut log.below(["metadata"], ""), old, new);

    let log = &mut log.below(["spec"], "");
    names(
        &mut log.below(["names"], ""),
        &old.spec.names,
        &new.spec.names,
    );
    settings(log, old, new);
    conversion(log, old, new);
    versions(log, old, new);
}

/// Compares what only an XRD has.
fn composition(log: &mut ChangeLog, old: &Definition, new: &Definition) {
    let (Some(old), Some(new)) = (&old.notes.composite, &new.notes.composite) else {
        let form = |definition: &Definition| match definition.notes.composite {
            Some(_) => "XRD",
            None => "CRD",
        };
        let message = format!(
            "it is now defined by a {}; replacing the old definition deletes its objects",
            form(new)
        );
        log.compare("definedBy", form(old), form(new), || {
            breaking(affects::EVERYONE, message)
        });
        return;
    };
    super::legacy::compare(log, old, new);
    log.compare(
        "enforcedCompositionRef",
        &old.enforced_composition,
        &new.enforced_composition,
        || {
            breaking(
                affects::WRITERS,
                "the enforced Composition changed; Crossplane refuses to change one",
            )
        },
    );
    log.compare(
        "defaultCompositionRef",
        &old.default_composition,
        &new.default_composition,
        || review(affects::MANIFESTS, "new objects get another Composition"),
    );
    log.compare(
        "defaultCompositionRevisionSelector",
        &old.default_revision_selector,
        &new.default_revision_selector,
        || {
            review(
                affects::MANIFESTS,
                "new objects start with another revision of their Composition",
            )
        },
    );
}

fn metadata(log: &mut ChangeLog, old: &Definition, new: &Definition) {
    let (old, new) = (&old.metadata, &new.metadata);
    log.compare("labels", &old.labels, &new.labels, || {
        safe("the definition's labels changed")
    });
    log.compare("annotations", &old.annotations, &new.annotations, || {
        safe("the definition's annotations changed")
    });
}

fn names(log: &mut ChangeLog, old: &Names, new: &Names) {
    log.compare("kind", &old.kind, &new.kind, || {
        breaking(
            affects::EVERYONE,
            format!("the kind was called {}", old.kind),
        )
    });
    log.compare("plural", &old.plural, &new.plural, || {
        breaking(
            affects::EVERYONE,
            format!(
                "the plural was `{}`; to the server this is another resource",
                old.plural
            ),
        )
    });

    // The names that derive from the kind change with it, which needs no report of its own.
    if old.kind == new.kind {
        let [before, after] = [old, new].map(list_kind);
        log.compare("listKind", &before, &after, || {
            let message = format!("lists are {after}, and were {before}");
            breaking(affects::CLIENTS, message)
        });
        let [before, after] = [old, new].map(singular);
        log.compare("singular", &before, &after, || {
            let message = format!("kubectl no longer knows it as `{before}`");
            review(affects::CLIENTS, message)
        });
    }
    aliases(
        log,
        "shortNames",
        "short name",
        &old.short_names,
        &new.short_names,
    );
    aliases(
        log,
        "categories",
        "category",
        &old.categories,
        &new.categories,
    );
}

fn list_kind(names: &Names) -> String {
    match names.list_kind.as_str() {
        "" => format!("{}List", names.kind),
        given => given.to_owned(),
    }
}

fn singular(names: &Names) -> String {
    match names.singular.as_str() {
        "" => names.kind.to_lowercase(),
        given => given.to_owned(),
    }
}

/// Compares a list of other names for kubectl, each of which messages call a `noun`.
fn aliases(log: &mut ChangeLog, keyword: &str, noun: &str, before: &[String], after: &[String]) {
    for removed in before.iter().filter(|name| !after.contains(name)) {
        let effect = review(
            affects::CLIENTS,
            format!("the {noun} `{removed}` is removed"),
        );
        log.add(keyword, format!("{keyword}: -{}", exact(removed)), effect);
    }
    for added in after.iter().filter(|name| !before.contains(name)) {
        let effect = safe(format!("the {noun} `{added}` is new"));
        log.add(keyword, format!("{keyword}: +{}", exact(added)), effect);
    }
}

fn settings(log: &mut ChangeLog, old: &Definition, new: &Definition) {
    log.compare("scope", &old.spec.scope, &new.spec.scope, || {
        let scope = exact(&new.spec.scope);
        let message = format!("the scope is now {scope}; the server refuses to change one");
        breaking(affects::EVERYONE, message)
    });
    log.compare(
        "preserveUnknownFields",
        old.spec.preserve_unknown_fields,
        new.spec.preserve_unknown_fields,
        || {
            review(
                affects::WRITERS,
                "whether unknown fields are pruned changed",
            )
        },
    );
}

fn conversion(log: &mut ChangeLog, old: &Definition, new: &Definition) {
    let before = webhook_conversion(old).map(|conversion| &conversion.webhook);
    let after = webhook_conversion(new).map(|conversion| &conversion.webhook);
    let message = match (before, after) {
        (Some(_), Some(_)) => "the conversion webhook's address or certificate changed",
        (Some(_), None) => "versions are no longer converted, only relabelled",
        (None, _) => "versions are now converted by a webhook, which must be running",
    };
    log.compare("conversion", before, after, || {
        review(affects::EVERYONE, message)
    });
}

fn webhook_conversion(definition: &Definition) -> Option<&Conversion> {
    let conversion = definition.spec.conversion.as_ref()?;
    (conversion.strategy == Some(Strategy::Webhook)).then_some(conversion)
}

fn versions(log: &mut ChangeLog, old: &Definition, new: &Definition) {
    let all_versions = old.spec.versions.iter().chain(&new.spec.versions);
    let names: BTreeSet<_> = all_versions.map(|version| version.name.as_str()).collect();
    for name in names {
        let mut log = log.below(["versions"], "");
        log.version = name;
        if let Some(position) = new
            .spec
            .versions
            .iter()
            .position(|version| version.name == name)
        {
            log.path = log.path.join(position);
        }
        version::compare(&mut log, old.version(name), new.version(name));

        let stored = new.storage_version().map_or("", |version| &version.name);
        for field in lost_on_storage(new, name).difference(&lost_on_storage(old, name)) {
            let message = format!(
                "the stored version {stored} lacks this field and nothing converts, \
                 so a write succeeds and loses it"
            );
            let effect = breaking(affects::WRITERS, message);
            log.below(["name"], field)
                .add("", "lost on storage".into(), effect);
        }
    }
}

/// The fields of the version `name` that the server prunes when it stores an object.
fn lost_on_storage(definition: &Definition, name: &str) -> BTreeSet<String> {
    let mut lost = BTreeSet::new();
    if webhook_conversion(definition).is_none()
        && let Some(version) = definition.version(name)
        && version.served
        && let Some(storage) = definition.storage_version()
        && let (Some(served), Some(stored)) = (&version.schema, &storage.schema)
    {
        collect_lost(served, stored, "", &mut lost);
    }
    lost
}

/// Adds the path of each field that `served` has and `stored` lacks. Both are at `path`.
fn collect_lost(served: &Node, stored: &Node, path: &str, lost: &mut BTreeSet<String>) {
    for (name, field) in &served.properties {
        if path.is_empty() && IMPLICIT_FIELDS.contains(&name.as_str()) {
            continue;
        }
        let path = format!("{path}.{name}");
        if let Some(kept) = stored.entry(name) {
            collect_lost(field, kept, &path, lost);
        } else if !stored.preserves_unknown_fields() {
            lost.insert(path);
        }
    }

    if let (Some(element), Some(kept)) = (served.element(), stored.element()) {
        let suffix = if served.item().is_some() { "[]" } else { ".*" };
        collect_lost(element, kept, &format!("{path}{suffix}"), lost);
    }
}
