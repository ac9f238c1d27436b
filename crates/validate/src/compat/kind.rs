//! The changes to a kind as a whole: its names, scope, conversion and list of versions.

use std::collections::BTreeSet;

use kindsmith::diagnostic::{Path, Step};
use kindsmith::model::{Definition, Names, Node, Strategy};

use super::change::{Change, exact, hits};
use super::log::{Log, breaking, review, safe};
use super::version;

pub(super) fn compare(old: Option<&Definition>, new: Option<&Definition>) -> Vec<Change> {
    let mut changes = Vec::new();
    let kind = new
        .or(old)
        .map(|it| format!("{}.{}", it.spec.names.kind, it.spec.group))
        .unwrap_or_default();
    let mut log = Log {
        changes: &mut changes,
        kind: &kind,
        version: "",
        field: String::new(),
        path: Path::default(),
    };
    match (old, new) {
        (Some(old), Some(new)) => {
            composition(&mut log.below(["spec"], ""), old, new);
            let [old, new] = &[old, new].map(|it| it.clone().installed());
            metadata(&mut log.below(["metadata"], ""), old, new);
            let log = &mut log.below(["spec"], "");
            names(
                &mut log.below(["names"], ""),
                &old.spec.names,
                &new.spec.names,
            );
            settings(log, old, new);
            versions(log, old, new);
        }
        (_, Some(_)) => log.below(["spec", "names"], "").add(
            "kind",
            "kind added".into(),
            safe("the kind is new"),
        ),
        _ => {
            let finding = breaking(
                hits::EVERYONE,
                "the kind is removed; deleting its definition deletes its objects",
            );
            log.below(["spec", "names"], "")
                .add("kind", "kind removed".into(), finding);
        }
    }
    changes
}

fn composition(log: &mut Log, old: &Definition, new: &Definition) {
    let (Some(old), Some(new)) = (&old.notes.composite, &new.notes.composite) else {
        let form = |it: &Definition| {
            if it.notes.composite.is_some() {
                "XRD"
            } else {
                "CRD"
            }
        };
        let message = format!(
            "it is now defined by a {}; replacing the old definition deletes its objects",
            form(new)
        );
        return log.compare("definedBy", form(old), form(new), || {
            breaking(hits::EVERYONE, message)
        });
    };
    log.compare(
        "enforcedCompositionRef",
        &old.enforced_composition,
        &new.enforced_composition,
        || {
            breaking(
                hits::WRITERS,
                "the enforced Composition changed; Crossplane refuses to change one",
            )
        },
    );
    log.compare(
        "defaultCompositionRef",
        &old.default_composition,
        &new.default_composition,
        || review(hits::MANIFESTS, "new objects get another Composition"),
    );
    log.compare(
        "defaultCompositionRevisionSelector",
        &old.default_revision_selector,
        &new.default_revision_selector,
        || {
            review(
                hits::MANIFESTS,
                "new objects start with another revision of their Composition",
            )
        },
    );
}

fn metadata(log: &mut Log, old: &Definition, new: &Definition) {
    let (old, new) = (&old.metadata, &new.metadata);
    log.compare("labels", &old.labels, &new.labels, || {
        safe("the definition's labels changed")
    });
    log.compare("annotations", &old.annotations, &new.annotations, || {
        safe("the definition's annotations changed")
    });
}

fn names(log: &mut Log, old: &Names, new: &Names) {
    log.compare("kind", &old.kind, &new.kind, || {
        breaking(hits::EVERYONE, format!("the kind was called {}", old.kind))
    });
    log.compare("plural", &old.plural, &new.plural, || {
        breaking(
            hits::EVERYONE,
            format!(
                "the plural was `{}`; to the server this is another resource",
                old.plural
            ),
        )
    });
    let or = |name: &String, default: String| {
        if name.is_empty() {
            default
        } else {
            name.clone()
        }
    };
    if old.kind == new.kind {
        let [before, after] = [old, new].map(|it| or(&it.list_kind, format!("{}List", it.kind)));
        log.compare("listKind", &before, &after, || {
            breaking(
                hits::CLIENTS,
                format!("lists are {after}, and were {before}"),
            )
        });
        let [before, after] = [old, new].map(|it| or(&it.singular, it.kind.to_lowercase()));
        log.compare("singular", &before, &after, || {
            review(
                hits::CLIENTS,
                format!("kubectl no longer knows it as `{before}`"),
            )
        });
    }
    for (keyword, what, before, after) in [
        (
            "shortNames",
            "short name",
            &old.short_names,
            &new.short_names,
        ),
        ("categories", "category", &old.categories, &new.categories),
    ] {
        for gone in before.iter().filter(|name| !after.contains(name)) {
            log.add(
                keyword,
                format!("{keyword}: -{}", exact(gone)),
                review(hits::CLIENTS, format!("the {what} `{gone}` is removed")),
            );
        }
        for added in after.iter().filter(|name| !before.contains(name)) {
            log.add(
                keyword,
                format!("{keyword}: +{}", exact(added)),
                safe(format!("the {what} `{added}` is new")),
            );
        }
    }
}

fn settings(log: &mut Log, old: &Definition, new: &Definition) {
    log.compare("scope", &old.spec.scope, &new.spec.scope, || {
        breaking(
            hits::EVERYONE,
            format!(
                "the scope is now {}; the server refuses to change one",
                exact(&new.spec.scope)
            ),
        )
    });
    log.compare(
        "preserveUnknownFields",
        old.spec.preserve_unknown_fields,
        new.spec.preserve_unknown_fields,
        || review(hits::WRITERS, "whether unknown fields are pruned changed"),
    );
    let webhook = |it: &Definition| {
        it.spec
            .conversion
            .clone()
            .filter(|_| converts(it))
            .map(|it| it.webhook)
    };
    log.compare("conversion", webhook(old), webhook(new), || {
        match (converts(old), converts(new)) {
            (true, true) => review(
                hits::EVERYONE,
                "the conversion webhook's address or certificate changed",
            ),
            (true, false) => review(
                hits::EVERYONE,
                "versions are no longer converted, only relabelled",
            ),
            _ => review(
                hits::EVERYONE,
                "versions are now converted by a webhook, which must be running",
            ),
        }
    });
}

fn converts(definition: &Definition) -> bool {
    definition
        .spec
        .conversion
        .as_ref()
        .is_some_and(|it| it.strategy == Some(Strategy::Webhook))
}

fn versions(log: &mut Log, old: &Definition, new: &Definition) {
    let names: BTreeSet<_> = old
        .spec
        .versions
        .iter()
        .chain(&new.spec.versions)
        .map(|it| it.name.as_str())
        .collect();
    for name in names {
        let position = new.spec.versions.iter().position(|it| it.name == name);
        let log = log.below(
            [Step::from("versions")]
                .into_iter()
                .chain(position.map(Step::Index)),
            "",
        );
        let log = &mut Log {
            version: name,
            ..log
        };
        version::compare(log, old.version(name), new.version(name));

        let lost_before = lost_on_storage(old, name);
        for field in lost_on_storage(new, name)
            .into_iter()
            .filter(|field| !lost_before.contains(field))
        {
            let stored = new.storage_version().map_or("", |it| &it.name);
            let message = format!(
                "the stored version {stored} lacks this field and nothing converts, so a write succeeds and loses it"
            );
            log.below(["name"], &field).add(
                "",
                "lost on storage".into(),
                breaking(hits::WRITERS, message),
            );
        }
    }
}

/// The fields of `version` that the server prunes when it stores an object.
fn lost_on_storage(definition: &Definition, version: &str) -> BTreeSet<String> {
    fn below(served: &Node, stored: &Node, path: &str, lost: &mut BTreeSet<String>) {
        for (name, field) in served.properties.iter().filter(|(name, _)| {
            !path.is_empty() || !super::fields::IMPLICIT.contains(&name.as_str())
        }) {
            match stored.entry(name) {
                Some(kept) => below(field, kept, &format!("{path}.{name}"), lost),
                None if stored.preserves_unknown_fields() => {}
                None => _ = lost.insert(format!("{path}.{name}")),
            }
        }
        if let Some((element, kept)) = served.element().zip(stored.element()) {
            below(
                element,
                kept,
                &format!(
                    "{path}{}",
                    if served.item().is_some() { "[]" } else { ".*" }
                ),
                lost,
            );
        }
    }
    let mut lost = BTreeSet::new();
    let served = definition
        .version(version)
        .filter(|it| it.served && !converts(definition))
        .and_then(|it| it.schema.as_ref());
    if let Some((served, stored)) = served.zip(
        definition
            .storage_version()
            .and_then(|it| it.schema.as_ref()),
    ) {
        below(served, stored, "", &mut lost);
    }
    lost
}
