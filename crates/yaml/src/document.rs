//! One parsed document, which can point back into its text.

use std::fmt;
use std::sync::{Arc, OnceLock};

use kindsmith_diagnostic::{Code, Diagnostic, Focus, Location, Path, Reason, Step};
use serde_json::Value;

use crate::compose::{Composed, Repeat, Syntax, compose};
use crate::dialect::BARE_CR;
use crate::event::{Fault, FaultDetails};
use crate::lists::{self, Lists};
use crate::outline::{Found, Outline};
use crate::source::Source;
use crate::{json, shortcut};

/// A document of a stream, or an item of a `kind: List`.
#[derive(Clone, Debug)]
pub struct Document {
    /// What kubectl would send. It may be changed or taken: positions do not depend on it.
    pub value: Value,
    /// What reading found, with locations: an error for each repeated key, and warnings.
    pub diagnostics: Vec<Diagnostic>,
    origin: Arc<Origin>,
    /// The path from the root of the text to this list item.
    prefix: Path,
}

#[derive(Debug)]
struct Origin {
    source: Arc<Source>,
    syntax: Syntax,
    outline: OnceLock<Option<Outline>>,
}

/// A text that could not be read as a document.
#[derive(Clone, Debug)]
pub struct Malformed {
    /// What is wrong, with its location.
    pub diagnostic: Box<Diagnostic>,
    source: Arc<Source>,
}

/// The documents of one chunk: one of YAML, or several JSON objects in a row.
pub(crate) fn parse(source: &Arc<Source>, lists: Lists) -> Vec<Result<Document, Malformed>> {
    let mut documents = Vec::with_capacity(1);
    let mut add = |syntax| {
        let document = match value_of(source.text(), syntax) {
            Ok(composed) => Document::new(source, syntax, composed),
            Err(fault) => return documents.push(Err(Malformed::new(source.clone(), *fault))),
        };
        if document.value.is_null() {
            return document.give_up_diagnostics(&mut documents);
        }
        match lists {
            Lists::Unwrap => document.unwrap_into(&mut documents),
            Lists::Keep => documents.push(Ok(document)),
        }
    };
    match json::objects(source.text()) {
        Some(objects) => {
            for span in objects {
                add(Syntax::Json { start: span.start });
            }
        }
        None => add(Syntax::Yaml),
    }
    documents
}

fn value_of(text: &str, syntax: Syntax) -> Result<Composed<Value>, Fault> {
    if let Syntax::Yaml = syntax
        && let Some(root) = shortcut::value(text)
    {
        return Ok(Composed {
            root: Some(root),
            repeats: Vec::new(),
            dropped: None,
        });
    }
    compose(text, syntax)
}

impl Document {
    /// Its `kind`, if that is a string.
    pub fn kind(&self) -> Option<&str> {
        self.value["kind"].as_str()
    }

    /// Its `metadata.name`, if that is a string.
    pub fn name(&self) -> Option<&str> {
        self.value["metadata"]["name"].as_str()
    }

    /// The text that it was read from.
    pub fn source(&self) -> &Arc<Source> {
        &self.origin.source
    }

    /// Gives `diagnostic` the location of its path and focus, unless it has one.
    pub fn locate(&self, diagnostic: Diagnostic) -> Diagnostic {
        if diagnostic.location.is_some() {
            return diagnostic;
        }
        let location = self.location(&diagnostic.path, &diagnostic.focus);
        diagnostic.located(location)
    }

    /// Where the value at `path` is written or, if there is none, its nearest ancestor.
    pub fn location(&self, path: &Path, focus: &Focus) -> Location {
        let source = self.source();
        let span = self
            .find(path)
            .map(|found| found.span(focus, source.text()));
        source.location(span.unwrap_or_default())
    }

    /// The value at `path` as it is written, if it has no quotes and no tag: `no`, or `1.30`.
    pub fn plain_text(&self, path: &Path) -> Option<&str> {
        self.find(path)?.plain_text()
    }

    /// The last key of `path` as it is written, which for the key `true` may be `on`.
    #[doc(hidden)]
    pub fn key_text(&self, path: &Path) -> Option<&str> {
        self.source().text().get(self.find(path)?.key()?)
    }

    /// Follows `path` in the outline, which is built on first use.
    fn find(&self, path: &Path) -> Option<Found<'_>> {
        let Origin {
            source,
            syntax,
            outline,
        } = &*self.origin;
        let outline = outline.get_or_init(|| compose(source.text(), *syntax).ok()?.root);
        let steps = self.prefix.steps().iter().chain(path.steps());
        Some(outline.as_ref()?.find(steps))
    }

    fn new(source: &Arc<Source>, syntax: Syntax, composed: Composed<Value>) -> Self {
        let repeats = composed
            .repeats
            .into_iter()
            .map(|repeat| duplicate_field(repeat, source));
        let dropped = composed.dropped.map(|at| {
            let hint = if source.text().contains("\r---") {
                BARE_CR
            } else {
                "start the next document with a line of `---`"
            };
            Diagnostic::new(
                Code::DroppedText,
                "kubectl drops what follows the end of a document",
            )
            .hint(hint.to_owned())
            .located(source.location(at..source.text().len()))
        });
        Self {
            value: composed.root.unwrap_or_default(),
            diagnostics: repeats.chain(dropped).collect(),
            origin: Arc::new(Origin {
                source: source.clone(),
                syntax,
                outline: OnceLock::new(),
            }),
            prefix: Path::default(),
        }
    }

    /// Adds the document to `documents` or, if it is a list, its items.
    fn unwrap_into(mut self, documents: &mut Vec<Result<Self, Malformed>>) {
        let Some(items) = lists::take_items(&mut self.value) else {
            return documents.push(Ok(self));
        };
        for (index, item) in items.into_iter().enumerate() {
            self.split_off_item(index, item).unwrap_into(documents);
        }
        self.give_up_diagnostics(documents);
    }

    /// Reports what is wrong with a list or an empty text, which is no document itself. A warning
    /// goes to the document before it, if there is one.
    fn give_up_diagnostics(self, documents: &mut Vec<Result<Self, Malformed>>) {
        for found in self.diagnostics {
            match documents.last_mut() {
                Some(Ok(last)) if !found.is_error() => last.diagnostics.push(found),
                _ => documents.push(Err(Malformed {
                    diagnostic: Box::new(found),
                    source: self.origin.source.clone(),
                })),
            }
        }
    }

    /// Makes a document of this list's item `value`, and moves the item's diagnostics to it.
    fn split_off_item(&mut self, index: usize, value: Value) -> Self {
        let item_path = [Step::from("items"), Step::from(index)];
        let is_in_item = |found: &mut Diagnostic| found.path.steps().starts_with(&item_path);
        let mut diagnostics = Vec::new();
        for found in self.diagnostics.extract_if(.., is_in_item) {
            let path = found.path.steps()[item_path.len()..]
                .iter()
                .cloned()
                .collect();
            diagnostics.push(found.at(path));
        }
        Self {
            value,
            diagnostics,
            origin: self.origin.clone(),
            prefix: self.prefix.join("items").join(index),
        }
    }
}

fn duplicate_field(Repeat { steps, span }: Repeat, source: &Source) -> Diagnostic {
    Diagnostic::error(Reason::DuplicateField, "duplicate field")
        .at(steps.into_iter().rev().collect())
        .focus(Focus::Key)
        .hint("keep one of them; if two documents ran together, put `---` between them".to_owned())
        .located(source.location(span))
}

impl Malformed {
    pub(crate) fn new(source: Arc<Source>, fault: FaultDetails) -> Self {
        let diagnostic = Diagnostic::error(Reason::Syntax, fault.message)
            .hint(fault.hint.map(str::to_owned))
            .located(source.location(fault.span));
        Self {
            diagnostic: Box::new(diagnostic),
            source,
        }
    }

    /// The text that could not be read.
    pub fn text(&self) -> &Arc<Source> {
        &self.source
    }
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostic.fmt(f)
    }
}

impl std::error::Error for Malformed {}
