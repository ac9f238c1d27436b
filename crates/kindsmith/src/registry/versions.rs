//! Joins the versions of a kind, and checks what only shows between versions or between kinds.

use std::collections::HashMap;

use crate::convert::Link;
use crate::diagnostic::{Diagnostic, Location, Reason};
use crate::model::{Column, Definition, Node, Strategy, Version, is_unset};

fn error(kind: &Definition, site: Option<&Location>, message: String, hint: &str) -> Diagnostic {
    Diagnostic::error(Reason::Declaration, message)
        .field(&kind.spec.names.kind)
        .hint(hint.to_owned())
        .located(site.cloned())
}

/// Adds the version of `next` to `kind`. What belongs to the whole kind may be stated on any of its
/// versions, but only one way.
pub(super) fn join(kind: &mut Definition, mut next: Definition, found: &mut Vec<Diagnostic>) {
    for keyword in merge_settings(kind, &next) {
        found.push(error(
            kind,
            next.notes.origins.of(keyword),
            format!("the versions of this kind disagree on its `{keyword}`"),
            "it belongs to the kind: give all versions the same",
        ));
    }
    kind.notes.lenient |= next.notes.lenient;
    if let Some(rule) = next.notes.composition_rule.take() {
        kind.notes.composition_rule.get_or_insert(rule);
    }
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
        found.push(error(kind, next.notes.origins.of("kind"), message, hint));
    }
}

/// Gives `kind` each setting that only `next` states. Returns those that the two state differently.
fn merge_settings(kind: &mut Definition, next: &Definition) -> Vec<&'static str> {
    let mut conflicts = Conflicts::default();
    let (ours, theirs) = (&mut kind.spec.names, &next.spec.names);
    conflicts.merge("plural", &mut ours.plural, &theirs.plural);
    conflicts.merge("singular", &mut ours.singular, &theirs.singular);
    conflicts.merge("listKind", &mut ours.list_kind, &theirs.list_kind);
    conflicts.merge("shortNames", &mut ours.short_names, &theirs.short_names);
    conflicts.merge("categories", &mut ours.categories, &theirs.categories);
    conflicts.merge("xrd", &mut kind.notes.composite, &next.notes.composite);

    let (ours, theirs) = (&mut kind.spec, &next.spec);
    conflicts.merge("scope", &mut ours.scope, &theirs.scope);
    conflicts.merge("conversion", &mut ours.conversion, &theirs.conversion);

    let (ours, theirs) = (&mut kind.metadata, &next.metadata);
    conflicts.merge("labels", &mut ours.labels, &theirs.labels);
    conflicts.merge("annotations", &mut ours.annotations, &theirs.annotations);
    conflicts.keywords
}

#[derive(Default)]
struct Conflicts {
    keywords: Vec<&'static str>,
}

impl Conflicts {
    fn merge<T: Default + PartialEq + Clone>(
        &mut self,
        keyword: &'static str,
        ours: &mut T,
        theirs: &T,
    ) {
        if is_unset(ours) {
            ours.clone_from(theirs);
        } else if !is_unset(theirs) && ours != theirs {
            self.keywords.push(keyword);
        }
    }
}

/// Leaves exactly one version as `storage`, and reports it where the author has not chosen one.
pub(super) fn choose_storage(kind: &mut Definition, found: &mut Vec<Diagnostic>) {
    let versions = &kind.spec.versions;
    let stored: Vec<_> = versions.iter().filter(|version| version.storage).collect();
    match stored[..] {
        [] if versions.len() > 1 => found.push(error(
            kind,
            kind.notes.origins.site(),
            "no version of this kind is `storage`".to_owned(),
            "add `storage` to the `#[resource]` of the version that objects are stored in",
        )),
        [first, second, ..] => found.push(error(
            kind,
            second.notes.origins.of("storage"),
            format!("both {} and {} are `storage`", first.name, second.name),
            "objects are stored in one version: keep one",
        )),
        _ => {}
    }

    // After an error too, so that the server's checks do not report it again.
    let chosen = versions.iter().position(|version| version.storage);
    for (position, version) in kind.spec.versions.iter_mut().enumerate() {
        version.storage = position == chosen.unwrap_or(0);
    }
}

/// Crossplane adds an Age column, and a version that does not say `xrd` itself has one from us.
pub(super) fn remove_age_from_composite(kind: &mut Definition) {
    if kind.notes.composite.is_none() {
        return;
    }
    for version in &mut kind.spec.versions {
        let is_declared = |column: &Column| column.origins.site().is_some();
        version.columns.retain(is_declared);
    }
}

/// The server installs the second kind that claims a name in a group, but never serves it.
pub(super) fn check_names_differ(kinds: &[Definition], found: &mut Vec<Diagnostic>) {
    let mut claimed = HashMap::new();
    for kind in kinds {
        let names = &kind.spec.names;
        let singular = if names.singular.is_empty() {
            names.kind.to_lowercase()
        } else {
            names.singular.clone()
        };
        let mut resource_names = vec![("plural", names.plural.clone()), ("singular", singular)];
        for name in &names.short_names {
            resource_names.push(("shortNames", name.clone()));
        }

        for (keyword, name) in resource_names {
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

/// A hub does not know that it is one, so a spoke tells how to read it.
pub(super) fn make_hub_readable(kind: &mut Definition) {
    let versions = &mut kind.spec.versions;
    let Some(link) = versions.iter().find_map(|version| version.notes.spoke) else {
        return;
    };
    let [_group, _kind, hub] = link.hub;
    if let Some(hub) = versions.iter_mut().find(|version| version.name == hub) {
        hub.notes.round_trip = Some(link.hub_round_trip);
    }
}

/// Checks that every version in use can be converted to the stored one.
pub(super) fn check_conversion(kind: &Definition, found: &mut Vec<Diagnostic>) {
    let mut versions = kind.spec.versions.iter();
    let first_spoke = versions.find_map(|version| Some((version, version.notes.spoke?)));
    match first_spoke {
        Some((spoke, link)) => check_spokes(kind, spoke, link, found),
        None => found.extend(unconverted_difference(kind)),
    }
}

/// Without a conversion the server only relabels an object, and silently drops what the other
/// version lacks.
fn unconverted_difference(kind: &Definition) -> Option<Diagnostic> {
    if strategy(kind).is_some() {
        return None;
    }
    let stored = kind.storage_version()?;
    let shape = |version: &Version| {
        let mut schema = version.schema.clone()?;
        remove_documentation(&mut schema);
        Some(schema)
    };
    let mut others = in_use(kind).filter(|version| !version.storage);
    let other = others.find(|version| shape(version) != shape(stored))?;

    let message = format!(
        "{} and {} differ, and nothing converts between them",
        other.name, stored.name
    );
    let hint = "implement `convert::Spoke` and add `spoke`; or name a webhook elsewhere with \
                `conversion_webhook(...)`; or add `no_conversion` to let fields be dropped";
    Some(error(kind, other.notes.origins.of("name"), message, hint))
}

/// Checks that the hub of `spoke` is registered and served, and that all others share it.
fn check_spokes(kind: &Definition, spoke: &Version, link: Link, found: &mut Vec<Diagnostic>) {
    let at_spoke = spoke.notes.origins.of("spoke");
    let [group, name, hub] = link.hub;
    let is_this_kind = group == kind.spec.group && name == kind.spec.names.kind;
    let registered_hub = kind.version(hub).filter(|hub| hub.notes.spoke.is_none());
    if !is_this_kind || registered_hub.is_none() {
        let message = format!(
            "the hub {group}/{hub} {name} is not a registered version of this kind, \
             or is a spoke itself"
        );
        let hint = "register the hub, and make every other version its spoke";
        return found.push(error(kind, at_spoke, message, hint));
    }

    if !kind.converts_by_webhook() {
        let message = "the server does not know where this conversion is served".to_owned();
        let hint = "add `conversion_webhook(service = \"...\", namespace = \"...\")` to the hub";
        found.push(error(kind, at_spoke, message, hint));
    }
    for version in in_use(kind).filter(|version| version.name != hub) {
        if version.notes.spoke.is_none_or(|own| own.hub != link.hub) {
            let message = format!("{} does not convert to the hub {hub}", version.name);
            let hint = "implement `convert::Spoke` with that hub, and add `spoke`";
            found.push(error(kind, version.notes.origins.of("name"), message, hint));
        }
    }
}

fn strategy(kind: &Definition) -> Option<&Strategy> {
    kind.spec.conversion.as_ref()?.strategy.as_ref()
}

fn in_use(kind: &Definition) -> impl Iterator<Item = &Version> {
    let versions = kind.spec.versions.iter();
    versions.filter(|version| version.served || version.storage)
}

fn remove_documentation(node: &mut Node) {
    node.description = None;
    node.title = None;
    node.example = None;
    node.external_docs = None;
    for field in node.properties.values_mut() {
        remove_documentation(field);
    }
    if let Some(element) = node.element_mut() {
        remove_documentation(element);
    }
}
