//! Joins the versions of a kind, and checks what only shows between versions or between kinds.

use crate::diagnostic::{Diagnostic, Location, Reason};
use crate::model::{Definition, Node, Strategy, Version, is_unset};

fn error(kind: &Definition, site: Option<&Location>, message: String, hint: &str) -> Diagnostic {
    Diagnostic::error(Reason::Declaration, message)
        .field(&kind.spec.names.kind)
        .hint(hint.to_owned())
        .located(site.cloned())
}

/// What belongs to the kind may be stated on any of its versions, but only one way.
pub(super) fn join(
    mut kind: Definition,
    mut next: Definition,
    found: &mut Vec<Diagnostic>,
) -> Definition {
    fn agree<T: Default + PartialEq + Clone>(kept: &mut T, stated: &T) -> bool {
        if is_unset(kept) {
            kept.clone_from(stated);
        }
        is_unset(stated) || kept == stated
    }
    let (spec, names) = (&next.spec, &next.spec.names);
    let agreements = [
        ("plural", agree(&mut kind.spec.names.plural, &names.plural)),
        (
            "singular",
            agree(&mut kind.spec.names.singular, &names.singular),
        ),
        (
            "listKind",
            agree(&mut kind.spec.names.list_kind, &names.list_kind),
        ),
        (
            "shortNames",
            agree(&mut kind.spec.names.short_names, &names.short_names),
        ),
        (
            "categories",
            agree(&mut kind.spec.names.categories, &names.categories),
        ),
        (
            "xrd",
            agree(&mut kind.notes.composite, &next.notes.composite),
        ),
        ("scope", agree(&mut kind.spec.scope, &spec.scope)),
        (
            "conversion",
            agree(&mut kind.spec.conversion, &spec.conversion),
        ),
        (
            "labels",
            agree(&mut kind.metadata.labels, &next.metadata.labels),
        ),
        (
            "annotations",
            agree(&mut kind.metadata.annotations, &next.metadata.annotations),
        ),
    ];
    for (keyword, _) in agreements.into_iter().filter(|&(_, agrees)| !agrees) {
        let message = format!("the versions of this kind disagree on its `{keyword}`");
        found.push(error(
            &kind,
            next.notes.origins.of(keyword),
            message,
            "it belongs to the kind: give all versions the same",
        ));
    }
    kind.notes.lenient |= next.notes.lenient;
    kind.notes.origins.adopt(&next.notes.origins);
    for version in next.spec.versions.drain(..) {
        if kind.version(&version.name).is_none() {
            kind.spec.versions.push(version);
            continue;
        }
        let message = format!(
            "two types are registered as {}/{} {}",
            kind.spec.group, version.name, kind.spec.names.kind
        );
        let hint = "give one another `kind` or `version`, or register it once";
        found.push(error(&kind, next.notes.origins.of("kind"), message, hint));
    }
    kind
}

pub(super) fn settle_storage(mut kind: Definition, found: &mut Vec<Diagnostic>) -> Definition {
    let stored: Vec<_> = kind
        .spec
        .versions
        .iter()
        .filter(|version| version.storage)
        .collect();
    match stored[..] {
        [] if kind.spec.versions.len() > 1 => {
            let hint =
                "add `storage` to the `#[resource]` of the version that objects are stored in";
            found.push(error(
                &kind,
                kind.notes.origins.site(),
                "no version of this kind is `storage`".to_owned(),
                hint,
            ));
        }
        [first, second, ..] => {
            let message = format!("both {} and {} are `storage`", first.name, second.name);
            found.push(error(
                &kind,
                second.notes.origins.of("storage"),
                message,
                "objects are stored in one version: keep one",
            ));
        }
        _ => {}
    }
    if kind.notes.composite.is_some() {
        // Crossplane adds the Age column, which a version that does not say `xrd` itself has got from us.
        kind.spec.versions.iter_mut().for_each(|version| {
            version
                .columns
                .retain(|column| column.origins.site().is_some())
        });
    }
    // After an error too, so that the server's checks do not report it again.
    let chosen = kind
        .spec
        .versions
        .iter()
        .position(|version| version.storage)
        .unwrap_or(0);
    kind.spec
        .versions
        .iter_mut()
        .enumerate()
        .for_each(|(position, version)| version.storage = position == chosen);
    kind
}

/// The server installs the second kind that claims a name in a group, but never serves it.
pub(super) fn check_names_differ(kinds: &[Definition], found: &mut Vec<Diagnostic>) {
    let mut claimed = std::collections::HashMap::new();
    for kind in kinds {
        let names = &kind.spec.names;
        let singular = if names.singular.is_empty() {
            names.kind.to_lowercase()
        } else {
            names.singular.clone()
        };
        let short_names = names
            .short_names
            .iter()
            .map(|name| ("shortNames", name.clone()));
        for (keyword, name) in [("plural", names.plural.clone()), ("singular", singular)]
            .into_iter()
            .chain(short_names)
        {
            let owner = *claimed
                .entry((&kind.spec.group, name.clone()))
                .or_insert(&names.kind);
            if *owner != names.kind {
                let message = format!("`{name}` already names {owner} in {}", kind.spec.group);
                found.push(error(
                    kind,
                    kind.notes.origins.of(keyword),
                    message,
                    "give each kind of a group its own names",
                ));
            }
        }
    }
}

/// Without a conversion the server only relabels an object, and silently drops what the other version lacks.
pub(super) fn check_conversion(kind: &Definition, found: &mut Vec<Diagnostic>) {
    let mut report = |version: &Version, keyword, message, hint| {
        found.push(error(
            kind,
            version.notes.origins.of(keyword),
            message,
            hint,
        ));
    };
    let Some(stored) = kind.storage_version() else {
        return;
    };
    let strategy = kind
        .spec
        .conversion
        .as_ref()
        .and_then(|conversion| conversion.strategy.as_ref());
    let mut in_use = kind
        .spec
        .versions
        .iter()
        .filter(|version| version.served || version.storage);

    let Some((spoke, link)) = kind
        .spec
        .versions
        .iter()
        .find_map(|it| Some((it, it.notes.spoke?)))
    else {
        let shape = |version: &Version| version.schema.clone().map(without_prose);
        if let Some(other) =
            in_use.find(|version| strategy.is_none() && shape(version) != shape(stored))
        {
            let message = format!(
                "{} and {} differ, and nothing converts between them",
                other.name, stored.name
            );
            let hint = "implement `convert::Spoke` and add `spoke`; or name a webhook elsewhere with \
                        `conversion_webhook(...)`; or add `no_conversion` to let fields be dropped";
            report(other, "name", message, hint);
        }
        return;
    };
    let [group, name, hub] = link.hub;
    if (group, name) != (&kind.spec.group, &kind.spec.names.kind)
        || kind.version(hub).is_none_or(|it| it.notes.spoke.is_some())
    {
        let message = format!(
            "the hub {group}/{hub} {name} is not a registered version of this kind, or is a spoke itself"
        );
        return report(
            spoke,
            "spoke",
            message,
            "register the hub, and make every other version its spoke",
        );
    }
    if strategy != Some(&Strategy::Webhook) {
        let hint = "add `conversion_webhook(service = \"...\", namespace = \"...\")` to the hub";
        report(
            spoke,
            "spoke",
            "the server does not know where this conversion is served".to_owned(),
            hint,
        );
    }
    for stray in
        in_use.filter(|it| it.name != hub && it.notes.spoke.is_none_or(|own| own.hub != link.hub))
    {
        let message = format!("{} does not convert to the hub {hub}", stray.name);
        report(
            stray,
            "name",
            message,
            "implement `convert::Spoke` with that hub, and add `spoke`",
        );
    }
}

fn without_prose(mut node: Node) -> Node {
    fn clear(node: &mut Node) {
        (
            node.description,
            node.title,
            node.example,
            node.external_docs,
        ) = (None, None, None, None);
        node.properties.values_mut().for_each(clear);
        node.element_mut().into_iter().for_each(clear);
    }
    clear(&mut node);
    node
}
