//! The definitions under test, and their verdict on one write.

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::Definition;
use kindsmith_validate::coverage::{Check, Seen};
use kindsmith_validate::{Catalog, Kubernetes, Lookup, Target, Validator, definition};
use kindsmith_yaml::Document;
use serde_json::Value;

use crate::case::Case;
use crate::expectation::Cause;

/// The definitions that cases are run against.
pub struct Kinds {
    pub(crate) list: Vec<Kind>,
    catalog: Catalog,
    pub(crate) kubernetes: Kubernetes,
}

pub(crate) struct Kind {
    pub(crate) definition: Definition,
    /// The CRD that it was read from; `None` if it was derived.
    pub(crate) document: Option<Document>,
}

/// A request, without its file.
#[derive(Clone, Copy)]
pub(crate) struct Write<'a> {
    pub(crate) target: Target,
    pub(crate) old: Option<&'a Value>,
    pub(crate) object: &'a Value,
}

/// What became of a [`Write`].
pub(crate) struct Answer {
    /// The position of its kind in [`Kinds::list`].
    pub(crate) kind: usize,
    pub(crate) causes: Vec<Cause>,
    /// What is stored, unless it was refused.
    pub(crate) object: Option<Value>,
    pub(crate) sightings: Vec<(Check, Seen)>,
}

impl Kinds {
    /// Of two definitions of one kind, the last counts.
    pub fn new(definitions: Vec<(Definition, Option<Document>)>, kubernetes: Kubernetes) -> Self {
        let (definitions, documents): (Vec<_>, Vec<_>) = definitions.into_iter().unzip();
        let in_force = definition::in_force(&definitions).into_iter();
        let list = Vec::from_iter(in_force.map(|position| Kind {
            definition: definitions[position].clone(),
            document: documents[position].clone(),
        }));
        Self {
            list,
            catalog: Catalog::from_iter(definitions).on(kubernetes),
            kubernetes,
        }
    }

    /// The result of `case`.
    ///
    /// It is an error, at its line, if the kind is unknown or the stored object could not be stored.
    pub(crate) fn run(&self, case: &Case) -> Result<Answer, Box<Diagnostic>> {
        let validator = self.validator(case.object());
        let mut validator = validator.map_err(|error| case.document.locate(*error))?;
        let for_releases;
        if let Some(kubernetes) = case.kubernetes {
            for_releases = Validator::new(validator.definition().clone()).on(kubernetes);
            validator = &for_releases;
        }

        if let Some(old) = &case.old {
            // It may break a rule, to try ratcheting. But a misspelt field would change the case.
            let is_typo =
                |it: &&Diagnostic| matches!(it.code, Code::UnknownField | Code::UnknownKind);
            let verdict = validator.create(old.value.clone()).located(old);
            if let Some(error) = verdict.errors().find(is_typo) {
                return Err(error.clone().into());
            }
        }
        let write = Write {
            target: case.target,
            old: case.old(),
            object: case.object(),
        };
        Ok(self.answer(validator, write))
    }

    pub(crate) fn validator(&self, object: &Value) -> Result<&Validator, Box<Diagnostic>> {
        match self.catalog.find(object) {
            Lookup::Found(validator) => Ok(validator),
            Lookup::Refused(error) => Err(error.into()),
            Lookup::Foreign(_) => {
                let error =
                    Diagnostic::new(Code::UnknownKind, "no definition of this group is known");
                let hint = "correct it, or add the definition to those under test".to_owned();
                Err(error.at(["apiVersion"].into()).hint(hint).into())
            }
        }
    }

    /// The validator of `definition`, which for an XRD follows the CRD that Crossplane derives.
    pub(crate) fn installed(&self, definition: &Definition) -> Option<&Validator> {
        let spec = &definition.spec;
        self.catalog.get(&spec.group, &spec.names.kind)
    }

    pub(crate) fn answer(&self, validator: &Validator, write: Write<'_>) -> Answer {
        let object = write.object.clone();
        let (target, old) = match (write.target, write.old) {
            (target, Some(old)) => (target, Some(as_stored(old))),
            (Target::Object, None) => (Target::Object, None),
            // The object must first be created from the same manifest.
            (Target::Status, None) => match validator.create(object.clone()).into_parts() {
                (Some(created), _) => (Target::Status, Some(created)),
                (None, _) => (Target::Object, None),
            },
        };
        let verdict = match (target, old.clone()) {
            (Target::Status, Some(old)) => validator.update_status(object, old),
            (Target::Object, Some(old)) => validator.update(object, old),
            (_, None) => validator.create(object),
        };
        Answer {
            kind: self.position_of(validator.definition()),
            causes: verdict.errors().map(Cause::from).collect(),
            object: verdict.object().cloned(),
            sightings: validator.observe(write.object, old.as_ref(), target, &verdict),
        }
    }

    /// A claim counts for its XRD.
    fn position_of(&self, installed: &Definition) -> usize {
        let is_same = |other: &Definition| {
            let (own, other) = (&installed.spec, &other.spec);
            own.group == other.group && own.names.kind == other.names.kind
        };
        let definitions = || self.list.iter().map(|kind| &kind.definition);
        let as_claim = || definitions().position(|it| it.claim().is_some_and(|it| is_same(&it)));
        let position = definitions().position(is_same).or_else(as_claim);
        position.unwrap_or_default()
    }
}

/// `old` as an object from a cluster, which unlike a manifest keeps its status.
fn as_stored(old: &Value) -> Value {
    let mut stored = old.clone();
    if let Some(Value::Object(metadata)) = stored.get_mut("metadata") {
        metadata.entry("resourceVersion").or_insert("1".into());
    }
    stored
}
