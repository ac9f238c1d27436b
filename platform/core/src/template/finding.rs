//! A diagnostic together with its source text.

use std::sync::Arc;

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith_yaml::Source as Text;

/// A diagnostic, with the text that its location is in.
#[derive(Clone, Debug)]
pub struct Finding {
    /// What was found.
    pub diagnostic: Box<Diagnostic>,
    /// The text to take an excerpt from.
    pub text: Option<Arc<Text>>,
}

impl Finding {
    pub(crate) fn new(diagnostic: Diagnostic, text: impl Into<Option<Arc<Text>>>) -> Self {
        Self {
            diagnostic: Box::new(diagnostic),
            text: text.into(),
        }
    }

    /// An error about whole files.
    pub(crate) fn error(message: String, hint: &str) -> Self {
        let error = Diagnostic::error(Reason::Template, message);
        Self::new(error.hint(hint.to_owned()), None)
    }
}
