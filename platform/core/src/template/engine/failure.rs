//! The error of one template.

/// gotmpl's messages may quote a whole value, so they are cut at this many bytes.
const MAX_MESSAGE: usize = 1000;

/// Why a template failed, and at which of its bytes.
pub(in crate::template) struct Failure {
    pub(in crate::template) offset: usize,
    pub(in crate::template) message: String,
    pub(in crate::template) hint: Option<String>,
}

impl Failure {
    pub(super) fn new(offset: usize, message: impl Into<String>) -> Self {
        let mut message = message.into();
        if message.len() > MAX_MESSAGE {
            message.replace_range(message.floor_char_boundary(MAX_MESSAGE).., "…");
        }
        Self {
            offset,
            message,
            hint: None,
        }
    }

    pub(super) fn hint(self, hint: impl Into<Option<String>>) -> Self {
        let hint = hint.into();
        Self { hint, ..self }
    }
}
