//! Finds where the generated CRD differs from what `#[kube(...)]` declares on the same type.

use super::{Declared, Site};
use crate::Resource;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::model::{Names, Version};

/// One key of `#[kube(...)]`. Its value is empty unless it is a string or a boolean.
#[derive(Clone, Copy, Debug)]
pub struct KubeEntry {
    pub site: Site,
    pub key: &'static str,
    pub value: &'static str,
}

/// Adds to `declared` a finding for each disagreement with the `entries` of `#[kube(...)]`.
pub fn compare_with_kube<S: Resource>(mut declared: Declared, entries: &[KubeEntry]) -> Declared {
    let (Some(first), Some(version)) = (entries.first(), declared.version()) else {
        return declared;
    };
    let mut comparison = Comparison {
        entries,
        attribute: first.site,
        found: Vec::new(),
    };
    comparison.compare_identity::<S>();
    comparison.compare_layout::<S>(version);
    comparison.find_omissions(&declared.definition.spec.names, version);

    let mut found = comparison.found;
    if let Some(root) = declared.root() {
        found.retain(|diagnostic| !root.notes.allow.contains(&diagnostic.code));
    }
    declared.diagnostics.append(&mut found);
    declared
}

struct Comparison<'a> {
    entries: &'a [KubeEntry],
    /// Where a key that is left out is reported.
    attribute: Site,
    found: Vec<Diagnostic>,
}

impl Comparison<'_> {
    /// With another identity, the controller would ask for a kind that the server does not have.
    fn compare_identity<S: Resource>(&mut self) {
        let singular = self.value("singular").or(self.value("kind"));
        let default_plural = kube_rs_plural(&singular.unwrap_or_default().to_lowercase());
        for (key, ours, theirs) in [
            ("group", S::GROUP, self.value("group")),
            ("version", S::VERSION, self.value("version")),
            ("kind", S::KIND, self.value("kind")),
            (
                "plural",
                S::PLURAL,
                self.value("plural").or(Some(&default_plural)),
            ),
        ] {
            if let Some(theirs) = theirs.filter(|&theirs| theirs != ours) {
                let message =
                    format!("the {key} is `{theirs}` for kube-rs, but `{ours}` in `#[resource]`");
                self.error(
                    key,
                    message,
                    &format!("write `#[resource({key} = \"{theirs}\")]`"),
                );
            }
        }
    }

    /// With another scope, subresource or place for the fields, the controller's requests would fail.
    fn compare_layout<S: Resource>(&mut self, version: &Version) {
        let has_status = version.has_status_subresource();
        for (key, ours, fact, our_key) in [
            ("namespaced", S::NAMESPACED, "is namespaced", "cluster"),
            ("status", has_status, "has a status", "status = ..."),
            ("no_spec", S::FLATTENED, "has no `spec`", "flatten"),
        ] {
            let theirs = self.value(key).is_some_and(|value| value != "false");
            if theirs != ours {
                let only = if theirs { "kube" } else { "resource" };
                let message = format!("only `#[{only}]` says that this kind {fact}");
                let hint = format!("add or remove `{our_key}` in `#[resource]`");
                self.error(key, message, &hint);
            }
        }
        if self.value("scale").is_some() && version.scale().is_none() {
            let message = "only `#[kube]` says that this kind can be scaled".to_owned();
            self.error("scale", message, "add `scale(...)` to `#[resource]`");
        }
    }

    /// What kube-rs's CRD had and the generated one would lose.
    fn find_omissions(&mut self, names: &Names, version: &Version) {
        let selectable: Vec<_> = (version.selectable_fields.iter())
            .map(|field| field.json_path.trim_start_matches('.'))
            .collect();
        // The Age column that every kind gets has no line of Rust.
        let has_columns = version.columns.iter().any(|it| it.origins.site().is_some());
        let has_rules = version
            .schema
            .as_ref()
            .is_some_and(|root| !root.rules.is_empty());

        for &KubeEntry { site, key, value } in self.entries {
            let is_listed = |list: &[String]| list.iter().any(|name| name == value);
            let ours = match key {
                "shortname" if !is_listed(&names.short_names) => "#[resource(short_names = [...])]",
                "category" if !is_listed(&names.categories) => "#[resource(categories = [...])]",
                "selectable" if !selectable.contains(&value.trim_start_matches('.')) => {
                    "#[schema(selectable)]"
                }
                "printcolumn" if !has_columns => "#[column]",
                "validation" if !has_rules => "#[resource(rule(...))]",
                _ => continue,
            };
            let message = format!("the generated CRD lacks this `{key}`");
            let warning = Diagnostic::new(Code::KubeOmission, message)
                .hint(format!("declare it with `{ours}` too"))
                .located(Location::from(site));
            self.found.push(warning);
        }
    }

    fn entry(&self, key: &str) -> Option<&KubeEntry> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    fn value(&self, key: &str) -> Option<&'static str> {
        self.entry(key).map(|entry| entry.value)
    }

    fn error(&mut self, key: &str, message: String, hint: &str) {
        let site = self.entry(key).map_or(self.attribute, |entry| entry.site);
        let error = Diagnostic::new(Code::KubeMismatch, message)
            .hint(hint.to_owned())
            .located(Location::from(site));
        self.found.push(error);
    }
}

/// The plural that kube-rs assumes where `#[kube]` states none.
fn kube_rs_plural(singular: &str) -> String {
    let ends_in_any = |endings: &[&str]| endings.iter().any(|end| singular.ends_with(end));
    if ends_in_any(&["s", "x", "z", "ch", "sh"]) {
        return format!("{singular}es");
    }
    match singular.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'i', 'o', 'u']) => format!("{stem}ies"),
        _ => format!("{singular}s"),
    }
}
