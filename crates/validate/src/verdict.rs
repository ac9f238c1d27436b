//! What validating gives: the server's answer, and what it found.

use std::collections::HashSet;
use std::fmt;

use kindsmith::diagnostic::{Code, Diagnostic, Reason, Step};
use kindsmith_yaml::{Document, Lists, Malformed};
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

use crate::cause::abridged;
use crate::quoting;

/// The result of validating one object or value.
#[derive(Clone, Debug)]
#[must_use]
pub struct Verdict {
    pub(crate) object: Value,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Verdict {
    pub(crate) fn refused(error: Diagnostic) -> Self {
        Self {
            object: Value::Null,
            diagnostics: vec![error],
        }
    }

    /// Judges the one document in `content`.
    pub(crate) fn of_text(
        file: &str,
        content: &[u8],
        lists: Lists,
        judge: impl FnOnce(Value) -> Self,
    ) -> Self {
        let mut document = match only_document(file, content, lists) {
            Ok(document) => document,
            Err(error) => return Self::refused(*error),
        };
        judge(document.value.take()).located(&document)
    }

    /// Whether the server would accept it.
    pub fn is_valid(&self) -> bool {
        self.errors().next().is_none()
    }

    /// Errors and warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Why the server would refuse it.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|found| found.is_error())
    }

    /// What the server would answer, if it would accept: pruned, and with its defaults.
    pub fn object(&self) -> Option<&Value> {
        self.is_valid().then_some(&self.object)
    }

    /// [`object`](Self::object) and [`diagnostics`](Self::diagnostics), without copying them.
    pub fn into_parts(self) -> (Option<Value>, Vec<Diagnostic>) {
        (self.is_valid().then_some(self.object), self.diagnostics)
    }

    /// Ties the verdict to the `document` that the value came from: adds what reading it found,
    /// gives each diagnostic its line and column, and says where YAML misread a scalar.
    pub fn located(self, document: &Document) -> Self {
        let own = self.diagnostics.into_iter();
        let own = own.map(|found| document.locate(quoting::explain(found, document)));
        let diagnostics = document.diagnostics.iter().cloned().chain(own).collect();
        Self {
            diagnostics,
            ..self
        }
    }

    /// Adds a warning for each error that the object has `as_new`, and that this verdict on an
    /// update does not mention. The server leaves some checks out of an update altogether.
    #[doc(hidden)]
    pub fn with_forgiven(mut self, as_new: Self) -> Self {
        let mentioned: HashSet<_> = self
            .diagnostics
            .iter()
            .map(|found| found.path.clone())
            .collect();
        for error in as_new.diagnostics {
            // A rule runs on both, and may mean to treat a new object differently.
            let is_of_rules = error.rule.is_some() || error.code == Code::RulesNotChecked;
            if error.is_error() && !is_of_rules && !mentioned.contains(&error.path) {
                let hint = "the server lets this pass only in an update".to_owned();
                self.diagnostics
                    .push(error.with_code(Code::Ratcheted).hint(hint));
            }
        }
        self
    }

    /// Reads the server's answer into a Rust type, such as [`kindsmith::Object`].
    ///
    /// # Errors
    ///
    /// If the server would refuse the object, or accept what `T` cannot hold.
    pub fn decode<T: DeserializeOwned>(self) -> Result<T, Refusal> {
        match self.into_parts() {
            (Some(object), _) => {
                serde_path_to_error::deserialize(object).map_err(|error| undecodable(&error).into())
            }
            (None, diagnostics) => Err(diagnostics.into()),
        }
    }
}

fn only_document(file: &str, content: &[u8], lists: Lists) -> Result<Document, Box<Diagnostic>> {
    let mut documents = kindsmith_yaml::read_with(file, content, lists).into_iter();
    let refuse = |found: &str| {
        Diagnostic::error(
            Reason::Syntax,
            format!("{file} must hold one document, but holds {found}"),
        )
    };
    match (documents.next(), documents.next()) {
        (None, _) => Err(refuse("none").into()),
        (Some(Err(malformed)), _) | (_, Some(Err(malformed))) => Err(malformed.diagnostic),
        (Some(Ok(document)), None) => Ok(document),
        (_, Some(Ok(second))) => Err(second.locate(refuse("more")).into()),
    }
}

fn undecodable(error: &serde_path_to_error::Error<serde_json::Error>) -> Diagnostic {
    let steps = error.path().iter().filter_map(|segment| match segment {
        Segment::Seq { index } => Some(Step::Index(*index)),
        Segment::Map { key } | Segment::Enum { variant: key } => Some(Step::Key(key.clone())),
        Segment::Unknown => None,
    });
    let cause = error.inner().to_string();
    let message = format!(
        "the schema allows this, but the Rust type cannot hold it: {}",
        abridged(&cause)
    );
    Diagnostic::error(Reason::FieldValueTypeInvalid, message).at(steps.collect())
}

/// The errors that kept a definition or an object from being used. It prints one to a line.
///
/// It is this crate's one type of error, and `?` converts those of `kindsmith` and
/// `kindsmith-yaml` into it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(Vec<Diagnostic>);

impl Refusal {
    /// The errors.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.0
    }

    /// Gives each error its line and column in the `document` that the value came from.
    #[must_use]
    pub fn located(self, document: &Document) -> Self {
        Self(
            self.into_iter()
                .map(|error| document.locate(error))
                .collect(),
        )
    }
}

impl From<Diagnostic> for Refusal {
    fn from(error: Diagnostic) -> Self {
        Self(vec![error])
    }
}

impl From<Box<Diagnostic>> for Refusal {
    fn from(error: Box<Diagnostic>) -> Self {
        Self::from(*error)
    }
}

impl From<Malformed> for Refusal {
    fn from(malformed: Malformed) -> Self {
        Self::from(malformed.diagnostic)
    }
}

impl IntoIterator for Refusal {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// Keeps the errors only.
impl From<Vec<Diagnostic>> for Refusal {
    fn from(mut diagnostics: Vec<Diagnostic>) -> Self {
        diagnostics.retain(Diagnostic::is_error);
        Self(diagnostics)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.0.iter().map(ToString::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Refusal {}
