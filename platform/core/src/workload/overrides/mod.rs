//! Applies a Workload's merge patches, as far as the platform lets it.

mod guarded;
mod patchable;

use std::collections::{BTreeMap, BTreeSet};

use kindsmith::diagnostic::{Diagnostic, Focus, Path, Reason, Step};
use platform_schema::platform_config::PlatformConfig;
use platform_schema::workload::v1beta1::Override;
use serde_json::{Value, json};

use self::patchable::Patchable;
use super::manifest::{Kind, Manifest};
use crate::paths::concat;

/// How many keys of one patch are reported. Each error holds a whole path.
const MAX_REPORTED: usize = 32;

/// For all the overrides of a Workload, as JSON. An old client gets them in an annotation.
const MAX_BYTES: usize = 16 << 10;

/// Errors by their places in a patch.
type Errors = BTreeMap<Vec<Step>, Diagnostic>;

/// Patches `manifests`, which are those named after the Workload, and returns the errors.
pub(super) fn apply(
    overrides: &[Override],
    manifests: &mut [Manifest],
    config: &PlatformConfig,
) -> Vec<Diagnostic> {
    let path = Path::from(["spec", "overrides"]);
    let size = json!(overrides).to_string().len();
    if size > MAX_BYTES {
        let message = format!("Too long: {size} bytes as JSON, where {MAX_BYTES} are allowed");
        let error = Diagnostic::error(Reason::FieldValueTooLong, message);
        return vec![error.at(path).focus(Focus::Key)];
    }

    let mut errors = Vec::new();
    for (index, Override { kind, patch }) in overrides.iter().enumerate() {
        let kind = Kind::from(*kind);
        let path = path.join(index);
        let Some(target) = manifests.iter_mut().find(|manifest| manifest.kind == kind) else {
            errors.push(not_rendered(kind, manifests).at(path.join("kind")));
            continue;
        };

        let patchable = Patchable::of(kind, config);
        for (steps, error) in merge(&mut target.body, &patch.clone().into(), &patchable) {
            errors.push(
                error
                    .at(concat(&path.join("patch"), &steps))
                    .focus(Focus::Key),
            );
        }
    }
    errors
}

fn not_rendered(kind: Kind, manifests: &[Manifest]) -> Diagnostic {
    let kinds: BTreeSet<_> = manifests.iter().map(|manifest| manifest.kind).collect();
    let kinds: Vec<_> = kinds.iter().map(Kind::to_string).collect();
    let message = format!("this Workload renders no {kind}, only {}", kinds.join(", "));
    Diagnostic::error(Reason::FieldValueNotSupported, message)
}

/// Merges `patch` into `object`, unless there are errors.
fn merge(object: &mut Value, patch: &Value, patchable: &Patchable) -> Errors {
    let mut patched = object.clone();
    json_patch::merge(&mut patched, patch);

    let mut errors = guarded::check(patch, object, &patched);
    for (steps, error) in patchable.check(patch) {
        // Of a guarded field it would be wrong to say that the config can allow it.
        let overlaps = |other: &Vec<Step>| other.starts_with(&steps) || steps.starts_with(other);
        if !errors.keys().any(overlaps) {
            errors.insert(steps, error);
        }
    }
    if errors.is_empty() {
        *object = patched;
    }
    errors
}

fn forbidden(cause: &str) -> Diagnostic {
    Diagnostic::error(Reason::FieldValueForbidden, format!("Forbidden: {cause}"))
}
