//! Silences the generator's warnings about what definitions never had: descriptions and examples.

use kindsmith::diagnostic::Code;
use kindsmith::model::{self, Definition};
use kindsmith_validate::{Validator, sample_manifest};

use crate::attribute::Meta;
use crate::shape::{Api, Field, Shape, Slot};

/// Adds `#[resource(allow = [...])]` to each version that needs it. That covers all types inside,
/// and is one line to delete once they are documented. `api` is freshly lowered from `definitions`.
pub(crate) fn allow_what_is_lacking(api: &mut Api, definitions: &[Definition]) {
    let undocumented = Undocumented::among(&api.shapes);
    for (kind, definition) in api.kinds.iter_mut().zip(definitions) {
        let validator = Validator::new(definition.clone());
        for (version, original) in kind.versions.iter_mut().zip(&definition.spec.versions) {
            let mut codes = Vec::new();
            let mut parts = version.status.iter().chain([&version.spec]);
            if parts.any(|slot| undocumented.is_in(slot)) {
                codes.push(Code::MissingDocs.name());
            }
            if original.served && !has_valid_sample(&validator, original) {
                codes.push(Code::MissingExample.name());
            }

            if !codes.is_empty() {
                version.keys.push(vec![Meta::texts(codes).under("allow")]);
            }
        }
    }
}

/// Whether the manifest that the generator makes up for `version` is accepted.
fn has_valid_sample(validator: &Validator, version: &model::Version) -> bool {
    let manifest = sample_manifest(validator.definition(), version);
    validator.create(manifest).errors().next().is_none()
}

/// For each shape, whether it has a field without a description, at any depth.
struct Undocumented(Vec<bool>);

impl Undocumented {
    /// Each of `shapes` comes after those inside it.
    fn among(shapes: &[Shape]) -> Self {
        let mut known = Self(Vec::new());
        for shape in shapes {
            let is_undocumented = shape.fields().iter().any(lacks_description)
                || shape.slots().into_iter().any(|slot| known.is_in(slot));
            known.0.push(is_undocumented);
        }
        known
    }

    fn is_in(&self, slot: &Slot) -> bool {
        let shape = slot.innermost().ty.shape();
        shape.is_some_and(|id| self.0[id.0])
    }
}

fn lacks_description(field: &Field) -> bool {
    field.slot.attributes.doc.is_none()
}
