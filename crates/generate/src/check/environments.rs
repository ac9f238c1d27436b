//! An environment may only narrow, and what is left must still be a sound definition.

use std::slice;

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::Definition;
use kindsmith_validate::Kubernetes;
use kindsmith_validate::compat::{self, Change, Grade};

use super::definition;
use crate::finding::Findings;

/// Checks the environment `name`, in which the `usual` kinds have become the `narrowed` ones.
pub(super) fn check(
    name: &str,
    narrowed: &[Definition],
    usual: &[Definition],
    kubernetes: Kubernetes,
    findings: &mut Findings,
) {
    for (narrowed, usual) in narrowed.iter().zip(usual) {
        if narrowed == usual {
            continue;
        }

        // It only narrows if going from it back to the usual kind is safe.
        let way_back = compat::compare(slice::from_ref(narrowed), slice::from_ref(usual));
        for change in way_back.iter().flat_map(|kind| &kind.changes) {
            if change.grade != Grade::Safe {
                let origin = narrowed.origin(&change.path).cloned();
                findings.add(widening(change).field(name).located(origin));
            }
        }
        definition::check(narrowed, kubernetes, findings);
    }
}

fn widening(change: &Change) -> Diagnostic {
    let field = &change.field;
    let mut message = format!("this widens `{field}`: it allows what the kind itself refuses");
    if let Some(witness) = &change.witness {
        message += &format!(", such as {}", witness.value);
    }
    let hint = "an environment can only remove values and tighten bounds; \
                widen the type, and narrow the others";
    Diagnostic::new(Code::InvalidDeclaration, message).hint(hint.to_owned())
}
