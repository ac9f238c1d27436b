//! Judges a write through an old version by the schema and the rules of the hub.

use kindsmith::Resource;
use kindsmith::convert::{Spoke, to_version};
use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith::model::Definition;
use kindsmith_validate::Validator;
use serde_json::Value;
use serde_json::value::RawValue;

use super::findings::Findings;
use super::review::Review;

pub(super) struct HubRules {
    /// Has every version of the kind, and their conversions.
    validator: Validator,
    hub: &'static str,
}

impl HubRules {
    /// `None` unless `kinds` has both `S` and its hub.
    pub(super) fn of<S: Spoke>(kinds: &[Definition]) -> Option<Self> {
        let hub = <S::Hub>::VERSION;
        let is_kind =
            |kind: &&Definition| kind.spec.group == S::GROUP && kind.spec.names.kind == S::KIND;
        let mut kind = kinds.iter().find(is_kind)?.clone();
        kind.version(S::VERSION)?;
        // A hub that is only stored has rules too.
        let mut versions = kind.spec.versions.iter_mut();
        versions.find(|version| version.name == hub)?.served = true;
        let validator = Validator::new(kind);
        Some(Self { validator, hub })
    }

    pub(super) fn check(&self, object: &RawValue, review: &Review) -> Findings {
        let object = match self.to_hub(object) {
            Ok(object) => object,
            Err(error) => return Findings::from_iter([*error]),
        };
        // As an update, it gets the hub's transition rules, and may keep what was invalid before.
        let verdict = match review.old_object.as_deref().map(|old| self.to_hub(old)) {
            Some(Ok(old)) => self.validator.update(object, old),
            Some(Err(_)) | None => self.validator.create(object),
        };
        let note = format!("as {}, which it is converted to", self.hub);
        let errors = verdict.errors().cloned();
        errors.map(|error| error.hint(note.clone())).collect()
    }

    fn to_hub(&self, object: &RawValue) -> Result<Value, Box<Diagnostic>> {
        let object = serde_json::from_str(object.get()).map_err(|error| {
            let message = format!("cannot read the object: {error}");
            Diagnostic::error(Reason::FieldValueInvalid, message)
        })?;
        to_version(self.validator.definition(), object, self.hub)
    }
}
