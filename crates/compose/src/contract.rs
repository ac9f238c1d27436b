//! What a kind declares about its condition, its Secret and its deletion.

use std::collections::{BTreeMap, BTreeSet};

use kindsmith::Resource;
use kindsmith::model::{Composite, ConditionFacts, Node, Role};
use kindsmith_validate::Refusal;
use serde::Serialize;
use serde_json::Value;

use crate::observed::Observed;
use crate::policies::Deletion;
use crate::{Error, OwnCondition};

const DEFAULT_SECRET_NAME: &str = "<name>-conn";

pub(crate) struct Contract {
    kind: &'static str,
    root: Node,
    condition: Option<ConditionFacts>,
    outputs: BTreeSet<String>,
}

impl Contract {
    pub(crate) fn of<S: Resource>() -> Result<Self, Error> {
        let mut definition = S::definition().map_err(|errors| Error::new(Refusal::from(errors)))?;
        let version = definition.spec.versions.pop().unwrap_or_default();
        let facts = version.notes.facts;
        Ok(Self {
            kind: S::KIND,
            root: version.schema.unwrap_or_default(),
            outputs: facts.outputs().map(|it| it.key.to_owned()).collect(),
            condition: facts.condition,
        })
    }

    /// The kind's own condition with this reason; nothing if it declares none.
    pub(crate) fn condition(
        &self,
        reason: &impl Serialize,
        message: String,
    ) -> Result<Option<OwnCondition>, Error> {
        let Some(facts) = &self.condition else {
            return Ok(None);
        };
        let (kind, ty) = (self.kind, &facts.ty);
        if Composite::RESERVED_CONDITIONS.contains(&ty.as_str()) {
            return Err(Error::new(format_args!("only Crossplane sets {ty}")));
        }
        let reason = serde_json::to_value(reason).map_err(Error::new)?;
        let is_declared = facts.reasons.iter().any(|note| reason == note.value);
        let Some(reason) = reason.as_str().filter(|_| is_declared) else {
            return Err(Error::new(format_args!(
                "{reason} is not among the reasons that {kind} declares for {ty}"
            )));
        };
        Ok(Some(OwnCondition {
            ty: ty.clone(),
            holds: reason == facts.ready,
            reason: reason.to_owned(),
            message,
        }))
    }

    /// Whether others can rely on `object`: its own condition holds, or else `Ready` does, and so
    /// does each health flag.
    pub(crate) fn is_ready(&self, object: &Value) -> bool {
        let observed = Observed::new(object);
        let ty = self.condition.as_ref().map_or("Ready", |facts| &facts.ty);
        let holds = observed.condition(ty).and_then(|it| it.status) == Some(true);
        let is_healthy = self
            .roles(object)
            .all(|(role, value)| *role != Role::Health || *value == true);
        holds && is_healthy && !observed.is_being_deleted()
    }

    pub(crate) fn deletion(&self, composite: &Value) -> Result<Deletion, Error> {
        let mut roles = self.roles(composite);
        let Some((_, value)) = roles.find(|(role, _)| **role == Role::Deletion) else {
            return Ok(Deletion::Delete);
        };
        match value.as_str().map(str::to_lowercase).as_deref() {
            Some("delete") => Ok(Deletion::Delete),
            Some("orphan" | "retain" | "keep") => Ok(Deletion::Orphan),
            _ => Err(Error::new(format_args!(
                "the deletion field says {value}, which is none of Delete, Orphan, Retain and \
                 Keep; give the resource its own managementPolicies"
            ))),
        }
    }

    pub(crate) fn secret_name(&self, composite: &Value) -> String {
        let mut pattern = DEFAULT_SECRET_NAME;
        for (role, value) in self.roles(composite) {
            match (role, value.as_str()) {
                (Role::SecretName(_), Some(name)) => return name.to_owned(),
                (Role::SecretName(otherwise), None) => pattern = otherwise,
                _ => {}
            }
        }
        let name = composite["metadata"]["name"].as_str().unwrap_or_default();
        pattern.replace("<name>", name)
    }

    pub(crate) fn check_outputs(&self, outputs: &BTreeMap<String, String>) -> Result<(), Error> {
        if outputs.keys().eq(&self.outputs) {
            return Ok(());
        }
        Err(Error::new(format_args!(
            "{} declares the outputs {:?}, but the composition gave {:?}",
            self.kind,
            Vec::from_iter(&self.outputs),
            Vec::from_iter(outputs.keys()),
        )))
    }

    pub(crate) fn status_has(&self, field: &str) -> bool {
        let status = self.root.properties.get("status");
        status.is_some_and(|status| status.properties.contains_key(field))
    }

    /// Each part that a field plays, with that field's value in `object`.
    fn roles<'a>(&'a self, object: &'a Value) -> impl Iterator<Item = (&'a Role, &'a Value)> {
        let fields = self.root.fields_with_roles().into_iter();
        fields.map(move |(path, _, role)| (role, path.iter().fold(object, |it, key| &it[*key])))
    }
}
