//! `xrd`, and the attributes that declare contract facts.

use serde::Serialize;
use serde_json::json;

use super::kind::{Pair, beside, string_map};
use super::rules::RuleOptions;
use super::{Annotated, Kind, Options, Site, strings};
use crate::Context;
use crate::diagnostic::Location;
use crate::model::{Composite, ConditionFacts, Example, Legacy, Names, Node, Role, Type};

impl<'a> Kind<'a> {
    pub fn xrd(mut self, site: Site, options: Options<XrdOptions>) -> Self {
        let XrdOptions(mut composite) = options(XrdOptions::default());
        if composite.legacy.is_some() {
            self = self.cluster(site);
        }
        if let Some(function) = &composite.function {
            let name = &self.definition.metadata.name;
            composite.enforced_composition.get_or_insert(name.clone());
            if function.is_empty() {
                self.cx.error_at(
                    Some(&site.into()),
                    "a function needs a name",
                    "write the name of its `Function` object",
                );
            }
            self.refuse_other_compositions(site, &composite);
        }
        self.definition.notes.composite = Some(composite);
        self.for_kind("xrd", site).no_age_column(site)
    }

    /// Crossplane takes an object that names another Composition, and then overwrites the name.
    fn refuse_other_compositions(&mut self, site: Site, composite: &Composite) {
        let (Some(name), Some(spec)) = (
            &composite.enforced_composition,
            self.root.properties.get_mut("spec"),
        ) else {
            return;
        };
        let rule = match composite.legacy {
            Some(_) => format!("!has(self.compositionRef) || self.compositionRef.name == '{name}'"),
            None => format!(
                "!has(self.crossplane) || !has(self.crossplane.compositionRef) || \
                 self.crossplane.compositionRef.name == '{name}'"
            ),
        };
        let message = format!("the Composition is always {name}; leave compositionRef out");
        let RuleOptions(rule) = RuleOptions::new(site, rule).message(site, message);
        spec.rules.push(rule);
    }

    pub fn summary(mut self, site: Site, summary: impl Into<String>) -> Self {
        let summary = summary.into();
        if summary.contains('\n') {
            self.cx.error_at(
                Some(&site.into()),
                "a summary is one line",
                "put the rest in the doc comment",
            );
        }
        self.version.notes.facts.summary = Some(summary);
        self
    }

    pub fn outputs(mut self, _: Site, keys: impl IntoIterator<Item = Pair>) -> Self {
        for (key, meaning) in keys {
            self.version.notes.facts.add_output(key, meaning);
        }
        self
    }

    pub fn deletion(mut self, _: Site, by_default: impl Into<String>) -> Self {
        self.version.notes.facts.deletion = Some(by_default.into());
        self
    }

    pub fn condition(
        mut self,
        site: Site,
        ty: impl Into<String>,
        options: Options<ConditionOptions<'a>>,
    ) -> Self {
        let facts = ConditionFacts {
            ty: ty.into(),
            ..ConditionFacts::default()
        };
        let ConditionOptions { facts, .. } = options(ConditionOptions { cx: self.cx, facts });

        let mut reasons = facts.reasons.iter();
        if !reasons.any(|reason| reason.value == facts.ready) {
            self.cx.error_at(
                Some(&site.into()),
                "a condition needs its reasons, and the one of them that means ready",
                "write `condition(\"Type\", reasons = Reason, ready = Reason::Ready)`, \
                 with an enum of unit variants",
            );
        }
        self.version.notes.facts.condition = Some(facts);
        self.for_version("condition", site)
    }

    pub fn use_case(
        mut self,
        site: Site,
        task: impl Into<String>,
        options: Options<UseCaseOptions>,
    ) -> Self {
        match options(UseCaseOptions(None)).0 {
            Some(manifests) => {
                let facts = &mut self.version.notes.facts;
                facts.add_use_case(task.into(), manifests);
            }
            None => self.cx.error_at(
                Some(&site.into()),
                "a use case needs its manifests",
                "add `manifests = \"file.yaml\"`",
            ),
        }
        self
    }

    /// Reports the mistakes that only show once all attributes are known.
    pub(super) fn check_facts(&self) {
        let notes = &self.version.notes;
        if self.definition.notes.composite.is_some()
            && let Some(ConditionFacts { ty, .. }) = &notes.facts.condition
            && Composite::RESERVED_CONDITIONS.contains(&ty.as_str())
        {
            self.cx.error_at(
                notes.origins.of("condition"),
                format!("Crossplane overwrites the condition `{ty}` with its own"),
                "give yours another type, such as `ComponentReady`",
            );
        }

        for (path, field, role) in self.root.fields_with_roles() {
            let demand = match role {
                Role::Deletion if field.default.is_none() => {
                    "the field that chooses what deletion does needs a default"
                }
                Role::SecretName(_) if !field.is(Type::String) => {
                    "the name of a Secret is a string"
                }
                Role::Health if !field.is(Type::Boolean) || path.first() != Some(&"status") => {
                    "health is told by a boolean in the status"
                }
                _ => continue,
            };
            self.cx.error_at(
                field.notes.origins.site(),
                demand,
                "change the field, or move `#[contract]` to another",
            );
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

pub struct ConditionOptions<'a> {
    cx: &'a Context,
    facts: ConditionFacts,
}

impl ConditionOptions<'_> {
    pub fn reasons(mut self, _: Site, describe: fn(&Context) -> Node) -> Self {
        self.facts.reasons = describe(self.cx).notes.values;
        self
    }

    pub fn ready(mut self, _: Site, reason: impl Serialize) -> Self {
        self.facts.ready = serde_json::to_value(reason)
            .and_then(serde_json::from_value)
            .unwrap_or_default();
        self
    }
}

pub struct UseCaseOptions(Option<Example>);

impl UseCaseOptions {
    pub fn manifests(self, Site(source_file, ..): Site, path: &str, text: &'static str) -> Self {
        Self(Some(Example {
            text,
            location: Location::new(beside(source_file, path).to_string_lossy(), 1, 1),
        }))
    }
}

impl Annotated<'_> {
    pub fn contract(self, site: Site, options: Options<RoleOptions>) -> Self {
        match <[Role; 1]>::try_from(options(RoleOptions(Vec::new())).0) {
            Ok([role]) => self.in_role(role),
            Err(_) => self.refuse(
                site,
                "a field plays one part in the contract",
                "write one of `deletion`, `secret_name = \"...\"` and `health`",
            ),
        }
    }
}

pub struct RoleOptions(Vec<Role>);

impl RoleOptions {
    pub fn deletion(self, _: Site) -> Self {
        self.with(Role::Deletion)
    }

    pub fn secret_name(self, _: Site, otherwise: impl Into<String>) -> Self {
        self.with(Role::SecretName(otherwise.into()))
    }

    pub fn health(self, _: Site) -> Self {
        self.with(Role::Health)
    }

    fn with(mut self, role: Role) -> Self {
        self.0.push(role);
        self
    }
}
