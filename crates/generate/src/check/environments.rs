//! An environment may only narrow, and what is left must still be a sound definition.

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith::model::Definition;
use kindsmith_validate::compat::{self, Grade};

use super::definition;
use crate::finding::Findings;

pub(super) fn check(
    name: &str,
    narrowed: &[Definition],
    kinds: &[Definition],
    findings: &mut Findings,
) {
    for (here, usual) in narrowed
        .iter()
        .zip(kinds)
        .filter(|(here, usual)| here != usual)
    {
        // It narrows if going from it back to the usual kind is safe.
        let way_back = compat::compare(std::slice::from_ref(here), std::slice::from_ref(usual));
        for change in way_back
            .iter()
            .flat_map(|kind| &kind.changes)
            .filter(|change| change.grade != Grade::Safe)
        {
            let such_as = change
                .witness
                .as_ref()
                .map(|witness| format!(", such as {}", witness.value))
                .unwrap_or_default();
            let message = format!(
                "this widens `{}`: it allows what the kind itself refuses{such_as}",
                change.field
            );
            let hint = "an environment can only remove values and tighten bounds; widen the type, and narrow the others";
            let error = Diagnostic::error(Reason::Declaration, message)
                .field(name)
                .hint(hint.to_owned());
            findings.add(error.located(here.origin(&change.path).cloned()));
        }
        definition::check(here, findings);
    }
}
