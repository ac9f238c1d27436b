//! The changes to a kind as a whole: its names, scope, conversion and list of versions.

use std::borrow::Cow;
use std::collections::BTreeSet;

use kindsmith::diagnostic::Path;
use kindsmith::model::{Conversion, Definition, Names, Strategy};

use super::change::{Change, affects, exact};
use super::log::{ChangeLog, breaking, review, safe};
use super::{composite, storage, version};
use crate::Kubernetes;

pub(super) fn compare(
    old: Option<&Definition>,
    new: Option<&Definition>,
    kubernetes: Kubernetes,
) -> Vec<Change> {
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
        kubernetes,
        has_status_subresource: false,
    };
    match (old, new) {
        (Some(old), Some(new)) => {
            composite::compare(&mut log.below(["spec"], ""), old, new);
            installed(&mut log, &as_installed(old), &as_installed(new));
            if old.notes.composite.is_some() && new.notes.composite.is_some() {
                composite::names(&mut log.below(["spec"], ""), old, new);
            }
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

fn as_installed(definition: &Definition) -> Cow<'_, Definition> {
    match definition.notes.composite {
        Some(_) => Cow::Owned(definition.clone().installed()),
        None => Cow::Borrowed(definition),
    }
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

pub(super) fn webhook_conversion(definition: &Definition) -> Option<&Conversion> {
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
        match (old.version(name), new.version(name)) {
            (Some(before), Some(after)) => version::compare(&mut log, before, after),
            (None, Some(added)) => version::added(&mut log, added),
            (Some(removed), None) => version::removed(&mut log, removed, old),
            (None, None) => {}
        }

        storage::compare(&mut log, old, new);
    }
}
