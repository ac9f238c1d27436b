//! The validators of many kinds, picked by `apiVersion` and `kind`.

use kindsmith::diagnostic::{Code, Diagnostic, did_you_mean, nearest};
use kindsmith::model::Definition;
use serde_json::Value;

use crate::by_kind::ByKind;
use crate::type_meta::TypeMeta;
use crate::{Kubernetes, Validator};

/// The kinds that a cluster would have installed. Only those in use are ever compiled.
#[derive(Debug, Default)]
pub struct Catalog {
    validators: ByKind<Validator>,
    kubernetes: Kubernetes,
}

/// What a [`Catalog`] makes of an object.
#[derive(Debug)]
pub enum Lookup<'a> {
    /// This validator judges it.
    Found(&'a Validator),
    /// Its group is not in the catalog. There is a warning if it looks like a misspelt one that is.
    Foreign(Option<Diagnostic>),
    /// It does not say what it is, or its group has no such kind.
    Refused(Diagnostic),
}

impl Catalog {
    /// Has every kind, also those added later, [judged as](Validator::on) these releases.
    #[must_use]
    pub fn on(mut self, kubernetes: Kubernetes) -> Self {
        self.kubernetes = kubernetes;
        for kinds in self.validators.groups.values_mut() {
            for validator in kinds.values_mut() {
                validator.set_releases(kubernetes);
            }
        }
        self
    }

    /// Adds a kind, and returns the validator that it replaces. An XRD adds its claim too.
    pub fn insert(&mut self, definition: Definition) -> Option<Validator> {
        if let Some(claim) = definition.claim() {
            self.insert(claim);
        }
        let group = definition.spec.group.clone();
        let kind = definition.spec.names.kind.clone();
        let validator = Validator::new(definition).on(self.kubernetes);
        self.validators.insert(&group, &kind, validator)
    }

    /// The validator of a kind.
    pub fn get(&self, group: &str, kind: &str) -> Option<&Validator> {
        self.validators.groups.get(group)?.get(kind)
    }

    /// Every validator, by group and kind.
    pub fn iter(&self) -> impl Iterator<Item = &Validator> {
        self.validators.values()
    }

    /// Picks the validator for `object`.
    pub fn find(&self, object: &Value) -> Lookup<'_> {
        let meta = match TypeMeta::of(object) {
            Ok(meta) => meta,
            Err(error) => return Lookup::Refused(*error),
        };
        let Some(kinds) = self.validators.groups.get(meta.group) else {
            return Lookup::Foreign(self.misspelt_group(meta));
        };
        kinds.get(meta.kind).map_or_else(
            || {
                Lookup::Refused(
                    meta.unknown("kind")
                        .hint(did_you_mean(meta.kind, kinds.keys().map(String::as_str))),
                )
            },
            Lookup::Found,
        )
    }

    fn misspelt_group(&self, meta: TypeMeta<'_>) -> Option<Diagnostic> {
        let homes = self
            .validators
            .groups
            .iter()
            .filter(|(_, kinds)| kinds.contains_key(meta.kind));
        // Without a slash, the group was taken for a version.
        let written = if meta.group.is_empty() {
            meta.version
        } else {
            meta.group
        };
        let group = nearest(written, homes.map(|(group, _)| group.as_str()))?;
        let warning = meta.unknown("apiVersion").hint(format!(
            "the document is skipped; did you mean the group `{group}`?"
        ));
        Some(warning.with_code(Code::MisspeltGroup))
    }
}

impl FromIterator<Definition> for Catalog {
    fn from_iter<I: IntoIterator<Item = Definition>>(definitions: I) -> Self {
        let mut catalog = Self::default();
        for definition in definitions {
            catalog.insert(definition);
        }
        catalog
    }
}
