//! The format for people.

use kindsmith::diagnostic::Diagnostic;

use crate::render::render_about;
use crate::{Color, Outcome, inert};

pub(super) fn entry(outcome: &Outcome, color: Color) -> String {
    let shown = |diagnostic: &Diagnostic| {
        let file = diagnostic.location.as_ref().map(|location| &location.file);
        let source = outcome
            .source
            .as_deref()
            .filter(|source| Some(source.file()) == file);
        render_about(diagnostic, source, outcome.subject().as_deref(), color) + "\n\n"
    };
    outcome.diagnostics.iter().map(shown).collect::<String>() + &inert(&outcome.text)
}
