//! Searches for objects on which the versions of one kind disagree.

mod variations;

use kindsmith::convert::to_version;
use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::{Definition, Version};
use serde_json::Value;

use self::variations::{Variations, at_edges, base_object, drawn};
use crate::{Kubernetes, Place, Validator, Verdict};

/// A served version, and the version that it converts to: the hub, or else the stored one.
pub struct Pair<'a> {
    /// The older version.
    pub spoke: &'a Version,
    /// The version that it must agree with.
    pub hub: &'a Version,
    definition: &'a Definition,
    /// Serves every version.
    validator: Validator,
}

/// An object that one version accepts, and why the other does not.
pub struct Disagreement {
    /// Where the object differs from a plain valid one; the root if in many places.
    pub place: Place,
    /// The object.
    pub object: Value,
    /// The object that it replaces, for an update.
    pub old: Option<Value>,
    /// What the conversion or the other version says.
    pub error: Diagnostic,
}

/// How many whole specs are drawn, and from which seed.
#[derive(Clone, Copy)]
pub struct Draws {
    /// The same seed gives the same objects.
    pub seed: u64,
    /// How many.
    pub count: usize,
}

/// Valid objects of one version, as the server would store them.
pub struct Objects(Vec<Variations>);

impl Objects {
    /// Each with the place where it is at an edge.
    pub fn iter(&self) -> impl Iterator<Item = (&Place, &Value)> {
        let each = self.0.iter();
        each.flat_map(|it| it.objects.iter().map(move |object| (&it.place, object)))
    }
}

impl<'a> Pair<'a> {
    /// The pairs of `definition` whose conversion can be run here.
    pub fn all(definition: &'a Definition, kubernetes: Kubernetes) -> Vec<Self> {
        let has_webhook = definition.converts_by_webhook();
        let hub_of = |spoke: &Version| match spoke.notes.hub() {
            Some(hub) => definition.version(hub),
            None if has_webhook => None,
            None => (definition.storage_version()).filter(|stored| stored.schema != spoke.schema),
        };

        let pair = |spoke| {
            let hub = hub_of(spoke)?;
            let mut all_served = definition.clone();
            for version in &mut all_served.spec.versions {
                version.served = true;
            }
            Some(Self {
                spoke,
                hub,
                definition,
                validator: Validator::new(all_served).on(kubernetes.newest().into()),
            })
        };
        let served = definition.spec.versions.iter().filter(|it| it.served);
        served.filter_map(pair).collect()
    }

    /// Valid objects of `version`, from the edges of its schema.
    pub fn objects(&self, version: &Version, draws: Draws) -> Objects {
        let Some(root) = &version.schema else {
            return Objects(Vec::new());
        };
        let base = base_object(self.definition, version);
        let mut all = at_edges(&base, root);
        all.push(drawn(&base, root, draws.seed, draws.count));
        for variations in &mut all {
            let objects = variations.objects.drain(..);
            let stored = objects.filter_map(|it| self.validator.create(it).into_parts().0);
            variations.objects = stored.collect();
        }
        Objects(all)
    }

    /// `object` in the version `to`. Without a conversion, the server only relabels it.
    ///
    /// # Errors
    ///
    /// If the conversion fails.
    pub fn convert(&self, mut object: Value, to: &Version) -> Result<Value, Box<Diagnostic>> {
        if self.spoke.notes.hub().is_some() {
            return to_version(self.definition, object, &to.name);
        }
        object["apiVersion"] = format!("{}/{}", self.definition.spec.group, to.name).into();
        Ok(object)
    }

    /// `object` as the server would store it, if it is valid.
    pub fn stored(&self, object: Value) -> Option<Value> {
        self.validator.create(object).into_parts().0
    }

    /// Each of `objects` that does not convert to the version `to`, or is invalid there.
    pub fn refused_in(&self, objects: &Objects, to: &Version) -> Vec<Disagreement> {
        let disagreement = |(place, object): (&Place, &Value)| {
            let error = match self.convert(object.clone(), to) {
                Ok(converted) => first_error(&self.validator.create(converted))?,
                Err(error) => *error,
            };
            Some(Disagreement {
                place: place.clone(),
                object: object.clone(),
                old: None,
                error,
            })
        };
        objects.iter().filter_map(disagreement).collect()
    }

    /// Each update among the spoke's `objects` that only a transition rule of the hub refuses.
    pub fn escaping_updates(&self, objects: &Objects) -> Vec<Disagreement> {
        let places = self.hub.schema.iter().flat_map(|root| root.places());
        let mut rules = places.flat_map(|(_, node)| &node.rules);
        if !rules.any(|rule| rule.rule.contains("oldSelf")) {
            return Vec::new();
        }

        let base = self.stored(base_object(self.definition, self.spoke));
        let mut found = Vec::new();
        for Variations { place, objects } in &objects.0 {
            let chain: Vec<_> = base.iter().chain(objects).collect();
            let updates = chain
                .windows(2)
                .flat_map(|it| [(it[0], it[1]), (it[1], it[0])]);
            found.extend(updates.filter_map(|(old, object)| {
                Some(Disagreement {
                    error: self.escaped_rule(old, object)?,
                    place: place.clone(),
                    object: object.clone(),
                    old: Some(old.clone()),
                })
            }));
        }
        found
    }

    /// The error of the hub for an update that the spoke accepts, if it is one of a transition rule.
    fn escaped_rule(&self, old: &Value, object: &Value) -> Option<Diagnostic> {
        if !self
            .validator
            .update(object.clone(), old.clone())
            .is_valid()
        {
            return None;
        }
        let old = self.convert(old.clone(), self.hub).ok()?;
        let object = self.convert(object.clone(), self.hub).ok()?;
        let verdict = self.validator.update(object, old);
        let is_transition = |error: &&Diagnostic| {
            let rule = error.rule.as_ref();
            rule.is_some_and(|rule| rule.expression.contains("oldSelf"))
        };
        verdict.errors().find(is_transition).cloned()
    }
}

/// Without a conversion, a field that the other version lacks is meant to be dropped.
fn first_error(verdict: &Verdict) -> Option<Diagnostic> {
    let is_cause =
        |error: &&Diagnostic| !matches!(error.code, Code::UnknownField | Code::RulesNotChecked);
    verdict.errors().find(is_cause).cloned()
}
