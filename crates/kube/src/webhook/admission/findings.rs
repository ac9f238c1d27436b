//! What a validating or defaulting function has to say about a write.

use std::fmt::Display;

use kindsmith::diagnostic::{Diagnostic, Reason};
use serde::Serialize;
use serde_json::json;

/// The errors that refuse a write, and the warnings that its author sees either way. Errors are
/// worded as the API server words its own, and a field is spelt like `spec.ports[0].name`.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Findings {
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Findings {
    /// No findings, which accepts the write.
    pub fn new() -> Self {
        Self::default()
    }

    /// Refuses with `field: Invalid value: value: detail`.
    pub fn invalid(&mut self, field: &str, value: impl Serialize, detail: impl Display) {
        let value = serde_json::to_value(value).unwrap_or_else(|_| json!("?"));
        let message = format!("Invalid value: {value}: {detail}");
        self.refuse(Reason::FieldValueInvalid, field, message);
    }

    /// Refuses with `field: Required value: detail`.
    pub fn required(&mut self, field: &str, detail: impl Display) {
        let message = format!("Required value: {detail}");
        self.refuse(Reason::FieldValueRequired, field, message);
    }

    /// Refuses with `field: Forbidden: detail`.
    pub fn forbidden(&mut self, field: &str, detail: impl Display) {
        let message = format!("Forbidden: {detail}");
        self.refuse(Reason::FieldValueForbidden, field, message);
    }

    /// Has kubectl print `Warning: field: message`.
    pub fn warn(&mut self, field: &str, message: impl Display) {
        let warning = Diagnostic::warning(Reason::FieldValueInvalid, message.to_string());
        self.diagnostics.push(warning.field(field));
    }

    /// The errors and warnings, for a test of the function that found them.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    fn refuse(&mut self, reason: Reason, field: &str, message: String) {
        let error = Diagnostic::error(reason, message);
        self.diagnostics.push(error.field(field));
    }
}

/// An error refuses the write, and any other diagnostic is a warning.
impl FromIterator<Diagnostic> for Findings {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(diagnostics: I) -> Self {
        Self {
            diagnostics: diagnostics.into_iter().collect(),
        }
    }
}

impl Extend<Diagnostic> for Findings {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        self.diagnostics.extend(diagnostics);
    }
}
