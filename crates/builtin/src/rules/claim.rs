//! PersistentVolumeClaim, alone or as a template.

use kindsmith_core_schemas::Feature;

use super::selector;
use crate::amount::Amount;
use crate::field::Field;
use crate::syntax;

const SINGLE_POD: &str = "ReadWriteOncePod";
const ACCESS_MODES: [&str; 4] = ["ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", SINGLE_POD];

pub(super) fn check(object: Field<'_>) {
    check_spec(object.get("spec"));
}

pub(super) fn check_spec(spec: Field<'_>) {
    check_access_modes(spec.get("accessModes"));
    selector::check(spec.get("selector"));
    spec.get("storageClassName").empty_or(syntax::subdomain);
    spec.get("volumeMode")
        .unset_or_one_of(&["Block", "Filesystem"]);
    if spec.since(Feature::VolumeAttributesClass) {
        spec.get("volumeAttributesClassName")
            .empty_or(syntax::subdomain);
    }

    let storage = spec
        .get("resources.requests.storage")
        .spelled_as(spec.get("resources").entry("storage"));
    if !storage.is_set() {
        storage.missing("");
    } else if let Some(size) = size(spec).filter(|size| size.millis <= 0) {
        storage.invalid_as(size.to_string(), "must be greater than zero");
    }
}

pub(super) fn size(spec: Field<'_>) -> Option<Amount> {
    Amount::of(spec.get("resources.requests.storage").value)
}

fn check_access_modes(modes: Field<'_>) {
    modes.required_because("at least 1 access mode is required");
    for mode in modes.items() {
        mode.spelled_as(modes).one_of(&ACCESS_MODES);
    }
    let has = |wanted: &str| modes.items().any(|mode| mode.text() == wanted);
    if has(SINGLE_POD) && ACCESS_MODES.iter().filter(|mode| has(mode)).count() > 1 {
        modes.forbidden("may not use ReadWriteOncePod with other access modes");
    }
}

/// Whether the size may change depends on the claim's status, so it is not compared.
pub(super) fn check_change<'a>(object: Field<'a>, old: Field<'a>) {
    let spec = object.get("spec");
    let mut fixed = spec.those_set(&["accessModes", "storageClassName", "volumeMode"]);
    let changed = fixed.find(|(name, field)| {
        let before = old.get("spec").get(name);
        before.is_set() && before.value != field.value
    });
    if let Some((_, field)) = changed {
        field.spelled_as(spec).forbidden(
            "spec is immutable after creation except resources.requests and \
             volumeAttributesClassName for bound claims",
        );
    }
}
