//! Workflow commands, which GitHub Actions shows as annotations.

use kindsmith::diagnostic::{Diagnostic, Severity};

use super::full_message;
use super::repository::Place;
use crate::{Outcome, inert};

pub(super) fn entry(outcome: &Outcome) -> String {
    outcome
        .diagnostics
        .iter()
        .map(|diagnostic| command(outcome, diagnostic))
        .collect()
}

fn command(outcome: &Outcome, diagnostic: &Diagnostic) -> String {
    let level = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let Place { file, location } = Place::of(outcome, diagnostic);
    let file = property(&file);
    let place = location.map(|at| {
        format!(
            ",line={},col={},endColumn={}",
            at.line,
            at.column,
            at.column + at.width.max(1) - 1
        )
    });
    let subject = outcome
        .subject()
        .map(|subject| format!(" in {subject}"))
        .unwrap_or_default();
    let title = property(&format!(
        "{}{subject} [{}]",
        diagnostic.reason, diagnostic.code
    ));
    let place = place.unwrap_or_default();
    let message = data(&full_message(diagnostic));
    format!("::{level} file={file}{place},title={title}::{message}\n")
}

/// The runner decodes the line breaks and logs them, so each line of a message is made inert too.
fn data(text: &str) -> String {
    inert(text).replace('%', "%25").replace('\n', "%0A")
}

/// Escapes the value of a command's property, such as `file`.
fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
