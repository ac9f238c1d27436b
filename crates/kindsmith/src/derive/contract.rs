//! The attributes that declare contract facts.

use serde::Serialize;

use super::kind::{Pair, beside};
use super::{Annotated, Kind, Options, Site};
use crate::Context;
use crate::diagnostic::Location;
use crate::model::{Composite, ConditionFacts, Example, Node, Role, Type};

impl<'a> Kind<'a> {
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
                _ if is_gated(&self.root, &path) => {
                    "the contract is the same in every channel, so its fields have no gate"
                }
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

/// Whether a field on the way from `node` along `path` has a gate.
fn is_gated(node: &Node, path: &[&str]) -> bool {
    path.split_first().is_some_and(|(name, rest)| {
        let field = &node.properties[*name];
        field.notes.gate.is_some() || is_gated(field, rest)
    })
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
