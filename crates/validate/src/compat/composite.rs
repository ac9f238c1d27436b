//! The changes to what only a Crossplane XRD has.

use kindsmith::model::Definition;

use super::change::{Grade, affects};
use super::legacy;
use super::log::{ChangeLog, breaking, review};

pub(super) fn compare(log: &mut ChangeLog, old: &Definition, new: &Definition) {
    let (Some(old), Some(new)) = (&old.notes.composite, &new.notes.composite) else {
        let form = |definition: &Definition| match definition.notes.composite {
            Some(_) => "XRD",
            None => "CRD",
        };
        let message = format!(
            "it is now defined by a {}; replacing the old definition deletes its objects",
            form(new)
        );
        log.compare("definedBy", form(old), form(new), || {
            breaking(affects::EVERYONE, message)
        });
        return;
    };
    legacy::compare(log, old, new);
    log.compare(
        "enforcedCompositionRef",
        &old.enforced_composition,
        &new.enforced_composition,
        || {
            let message = match old.enforced_composition {
                Some(_) => "the enforced Composition changed; Crossplane refuses to change one",
                None => "a Composition is now enforced, and every object moves to it",
            };
            breaking(affects::WRITERS, message)
        },
    );
    log.compare(
        "defaultCompositionRef",
        &old.default_composition,
        &new.default_composition,
        || review(affects::MANIFESTS, "new objects get another Composition"),
    );
    log.compare(
        "defaultCompositionRevisionSelector",
        &old.default_revision_selector,
        &new.default_revision_selector,
        || {
            review(
                affects::MANIFESTS,
                "new objects start with another revision of their Composition",
            )
        },
    );
}

/// Crossplane refuses any change to an XRD's names, even one that means nothing to a CRD. So
/// this raises the grades of what `log` has about them.
pub(super) fn names(log: &mut ChangeLog, old: &Definition, new: &Definition) {
    const REFUSED: &str = "Crossplane refuses to change `spec.names`";
    let names = log.path.join("names");
    let mut is_reported = false;
    for change in log.changes.iter_mut() {
        if change.path.steps().starts_with(names.steps()) {
            change.grade = Grade::Breaking;
            change.affects = affects::EVERYONE;
            change.message = format!("{}; {REFUSED}", change.message);
            is_reported = true;
        }
    }
    if !is_reported {
        log.compare("names", &old.spec.names, &new.spec.names, || {
            let message = format!("the names are written differently; {REFUSED}");
            breaking(affects::EVERYONE, message)
        });
    }
}
