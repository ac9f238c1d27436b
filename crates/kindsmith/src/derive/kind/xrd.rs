//! `xrd(...)`, which makes a kind a Crossplane composite.

use serde_json::json;

use super::{Kind, Pair, string_map};
use crate::derive::rules::RuleOptions;
use crate::derive::{Options, Site, strings};
use crate::model::{Composite, Definition, Legacy, Names, Rule};

impl Kind<'_> {
    pub fn xrd(mut self, site: Site, options: Options<XrdOptions>) -> Self {
        let XrdOptions(mut composite) = options(XrdOptions::default());
        if composite.legacy.is_some() {
            self = self.cluster(site);
        }
        if let Some(function) = &composite.function {
            let name = &self.definition.metadata.name;
            let enforced = composite.enforced_composition.get_or_insert(name.clone());
            let rule = only_composition(site, enforced, composite.legacy.is_some());
            self.definition.notes.composition_rule = Some(rule);
            if function.is_empty() {
                self.cx.error_at(
                    Some(&site.into()),
                    "a function needs a name",
                    "write the name of its `Function` object",
                );
            }
        }
        self.definition.notes.composite = Some(composite);
        self.for_kind("xrd", site).no_age_column(site)
    }
}

/// Crossplane takes an object that names another Composition, and then overwrites the name.
fn only_composition(site: Site, name: &str, is_legacy: bool) -> Rule {
    let rule = if is_legacy {
        format!("!has(self.compositionRef) || self.compositionRef.name == '{name}'")
    } else {
        format!(
            "!has(self.crossplane) || !has(self.crossplane.compositionRef) || \
             self.crossplane.compositionRef.name == '{name}'"
        )
    };
    let message = format!("the Composition is always {name}; leave compositionRef out");
    let RuleOptions(rule) = RuleOptions::new(site, rule).message(site, message);
    rule
}

/// Gives that rule to each version that lacks it, since any one of them may say `xrd`.
pub(crate) fn refuse_other_compositions(kind: &mut Definition) {
    let Some(rule) = &kind.notes.composition_rule else {
        return;
    };
    let roots = kind.spec.versions.iter_mut().flat_map(|it| &mut it.schema);
    for spec in roots.filter_map(|root| root.properties.get_mut("spec")) {
        if !spec.rules.contains(rule) {
            spec.rules.push(rule.clone());
        }
    }
}

#[derive(Default)]
pub struct XrdOptions(Composite);

impl XrdOptions {
    pub fn function(self, _: Site, name: impl Into<String>) -> Self {
        Self(Composite {
            function: Some(name.into()),
            ..self.0
        })
    }

    pub fn default_composition(self, _: Site, name: impl Into<String>) -> Self {
        Self(Composite {
            default_composition: Some(name.into()),
            ..self.0
        })
    }

    pub fn enforced_composition(self, _: Site, name: impl Into<String>) -> Self {
        Self(Composite {
            enforced_composition: Some(name.into()),
            ..self.0
        })
    }

    pub fn revision_labels(self, _: Site, labels: impl IntoIterator<Item = Pair>) -> Self {
        Self(Composite {
            default_revision_selector: Some(json!({ "matchLabels": string_map(labels) })),
            ..self.0
        })
    }

    pub fn update_policy(self, _: Site, policy: &str) -> Self {
        Self(Composite {
            update_policy: Some(policy.to_owned()),
            ..self.0
        })
    }

    pub fn crd_labels(self, _: Site, labels: impl IntoIterator<Item = Pair>) -> Self {
        Self(Composite {
            crd_labels: string_map(labels),
            ..self.0
        })
    }

    pub fn crd_annotations(self, _: Site, annotations: impl IntoIterator<Item = Pair>) -> Self {
        Self(Composite {
            crd_annotations: string_map(annotations),
            ..self.0
        })
    }

    pub fn legacy(mut self, _: Site) -> Self {
        self.legacy_mut();
        self
    }

    pub fn claim(mut self, _: Site, options: Options<ClaimOptions>) -> Self {
        self.legacy_mut().claim_names = Some(options(ClaimOptions::default()).0);
        self
    }

    pub fn connection_secret_keys(
        mut self,
        _: Site,
        keys: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.legacy_mut().connection_secret_keys = strings(keys);
        self
    }

    pub fn delete_policy(mut self, _: Site, policy: &str) -> Self {
        self.legacy_mut().delete_policy = Some(policy.to_owned());
        self
    }

    /// Each option that only a legacy XRD has makes it one.
    fn legacy_mut(&mut self) -> &mut Legacy {
        self.0.legacy.get_or_insert_default()
    }
}

#[derive(Default)]
pub struct ClaimOptions(Names);

impl ClaimOptions {
    pub fn kind(mut self, _: Site, name: impl Into<String>) -> Self {
        self.0.kind = name.into();
        self
    }

    pub fn plural(mut self, _: Site, name: impl Into<String>) -> Self {
        self.0.plural = name.into();
        self
    }

    pub fn singular(mut self, _: Site, name: impl Into<String>) -> Self {
        self.0.singular = name.into();
        self
    }

    pub fn list_kind(mut self, _: Site, name: impl Into<String>) -> Self {
        self.0.list_kind = name.into();
        self
    }

    pub fn short_names(
        mut self,
        _: Site,
        names: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.0.short_names = strings(names);
        self
    }

    pub fn categories(
        mut self,
        _: Site,
        names: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.0.categories = strings(names);
        self
    }
}
