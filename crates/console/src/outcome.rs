//! The result of checking one document.

use std::sync::Arc;

use kindsmith::diagnostic::{Diagnostic, Levels};
use kindsmith_yaml::{Document, Malformed, Source};
use serde_json::Value;

use crate::Error;
use crate::inert::clipped;

/// Above the longest name that Kubernetes allows.
const MAX_NAME: usize = 300;

/// What a command has to say about one document.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(crate) file: Arc<str>,
    pub(crate) kind: String,
    pub(crate) name: String,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) role: Role,
    pub(crate) source: Option<Arc<Source>>,
    pub(crate) rendered_from: Option<Arc<str>>,
    pub(crate) extras: Vec<(&'static str, Value)>,
    pub(crate) text: String,
}

/// How an [`Outcome`] without errors is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// As a valid document.
    Checked,
    /// As a skipped document.
    Skipped,
    /// Only by its warnings.
    Remark,
}

impl Outcome {
    /// The outcome of `document`: `diagnostics` and those of its reader, located and in file order.
    pub fn of(document: &Document, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Self {
        let all = document.diagnostics.iter().cloned().chain(diagnostics);
        let mut located: Vec<_> = all.map(|diagnostic| document.locate(diagnostic)).collect();
        located.sort_by(|a, b| a.location.cmp(&b.location));
        Self::new(document.source().file().clone(), located)
            .with_source(document.source().clone())
            .named(
                document.kind().unwrap_or_default(),
                document.name().unwrap_or_default(),
            )
    }

    /// The outcome of a `document` that is not checked. A repeated key still makes it invalid.
    pub fn skipped(document: &Document) -> Self {
        Self {
            role: Role::Skipped,
            ..Self::of(document, [])
        }
    }

    /// A `diagnostic` about a `document` that is not itself being checked, and so is not counted.
    pub fn remark(document: &Document, diagnostic: Diagnostic) -> Self {
        Self {
            role: Role::Remark,
            diagnostics: vec![document.locate(diagnostic)],
            ..Self::of(document, [])
        }
    }

    /// An outcome in `file` whose `diagnostics` are already located.
    pub fn new(file: impl Into<Arc<str>>, diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            file: file.into(),
            kind: String::new(),
            name: String::new(),
            diagnostics,
            role: Role::Checked,
            source: None,
            rendered_from: None,
            extras: Vec::new(),
            text: String::new(),
        }
    }

    /// The outcome of a `file`, or of a document in it, that is not looked at.
    #[doc(hidden)]
    pub fn passed_over(file: impl Into<Arc<str>>, diagnostic: Diagnostic) -> Self {
        Self {
            role: Role::Skipped,
            ..Self::new(file, vec![diagnostic])
        }
    }

    /// Makes it count only by its findings, as a [`remark`](Self::remark) does.
    #[doc(hidden)]
    #[must_use]
    pub fn uncounted(self) -> Self {
        Self {
            role: Role::Remark,
            ..self
        }
    }

    /// Names the `file` that its document was rendered from.
    #[doc(hidden)]
    #[must_use]
    pub fn rendered_from(self, file: Arc<str>) -> Self {
        Self {
            rendered_from: Some(file),
            ..self
        }
    }

    /// The text that it has excerpts from.
    #[doc(hidden)]
    pub fn source(&self) -> Option<&Arc<Source>> {
        self.source.as_ref()
    }

    /// Says which object it is about.
    #[must_use]
    pub fn named(self, kind: &str, name: &str) -> Self {
        let [kind, name] = [kind, name].map(|text| clipped(text, MAX_NAME).into_owned());
        Self { kind, name, ..self }
    }

    /// Gives the text to take excerpts from.
    #[must_use]
    pub fn with_source(self, source: Arc<Source>) -> Self {
        Self {
            source: Some(source),
            ..self
        }
    }

    /// Adds a key to its result in the JSON format.
    #[must_use]
    pub fn with(mut self, key: &'static str, value: Value) -> Self {
        self.extras.push((key, value));
        self
    }

    /// Adds whole lines to what the text format shows after its diagnostics.
    #[must_use]
    pub fn with_text(mut self, text: impl AsRef<str>) -> Self {
        self.text.push_str(text.as_ref());
        self
    }

    /// Gives each diagnostic the level that the user set, and drops those that are allowed.
    pub(crate) fn at_levels(mut self, levels: &Levels) -> Self {
        self.diagnostics = self
            .diagnostics
            .into_iter()
            .filter_map(|diagnostic| levels.apply(diagnostic))
            .collect();
        self
    }

    /// Its errors, warnings and notes.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether it has no error.
    pub fn is_valid(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Such as `Widget a`.
    pub(crate) fn subject(&self) -> Option<String> {
        let subject = format!("{} {}", self.kind, self.name);
        let subject = match &self.rendered_from {
            Some(file) => format!("{}, rendered from {file}", subject.trim_end()),
            None => subject.trim_end().to_owned(),
        };
        (!self.kind.is_empty()).then_some(subject)
    }
}

impl From<Malformed> for Outcome {
    fn from(malformed: Malformed) -> Self {
        let source = malformed.text().clone();
        Self::new(source.file().clone(), vec![*malformed.diagnostic]).with_source(source)
    }
}

/// For a command that cannot go on without the document.
impl From<Box<Outcome>> for Error {
    fn from(fault: Box<Outcome>) -> Self {
        Self::new(String::from_iter(
            fault.diagnostics.iter().map(ToString::to_string),
        ))
    }
}
