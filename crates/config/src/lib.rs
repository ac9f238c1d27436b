//! Reads config files into a type that derives [`Schema`]: with its defaults, bounds and rules, and
//! with each error at its file and line.
//!
//! ```
//! use kindsmith::Schema;
//! use kindsmith_config::Layers;
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Debug, Serialize, Deserialize, Schema)]
//! struct Server {
//!     host: String,
//!     #[schema(range = 1024.., default = 8080)]
//!     port: u16,
//! }
//!
//! let base = Layers::new().text("base.yaml", "host: example.com");
//! assert_eq!(base.read::<Server>()?.port, 8080);
//!
//! let error = base.text("local.yaml", "port: 80").read::<Server>().unwrap_err();
//! assert_eq!(error.to_string(), "local.yaml:1:7: port: should be greater than or equal to 1024");
//! # Ok::<(), kindsmith_config::Refusal>(())
//! ```

mod merge;
mod wording;

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::sync::Arc;

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::Node;
use kindsmith::{Schema, schema_of};
pub use kindsmith_validate::Refusal;
use kindsmith_validate::{ValueValidator, Verdict};
use kindsmith_yaml::{Document, Lists, Source};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Config files, each of which overrides those before it.
///
/// Maps and structs merge key by key, and any other value replaces the earlier one whole. `null`
/// takes an earlier value back, so that the default holds. A file without a document is `{}`.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Layers {
    documents: Vec<Document>,
    sources: Vec<Arc<Source>>,
    errors: Vec<Diagnostic>,
}

impl Layers {
    /// No file yet, which reads as `{}`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the YAML or JSON file at `path`. If it cannot be read, that is an error of
    /// [`read`](Self::read).
    pub fn file(self, path: impl AsRef<Path>) -> Self {
        let name = path.as_ref().to_string_lossy();
        match File::open(&path) {
            Ok(file) => self.stream(&name, BufReader::new(file)),
            Err(cause) => self.with_unreadable(&name, &cause),
        }
    }

    /// Adds `content`, which is YAML or JSON. Errors call it `name`.
    pub fn text(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.stream(name, content.as_ref())
    }

    /// Adds what `reader` gives, such as standard input. Errors call it `name`.
    pub fn stream(mut self, name: &str, reader: impl BufRead) -> Self {
        let mut documents = Vec::new();
        for chunk in kindsmith_yaml::split(name, reader) {
            match chunk {
                Ok(chunk) => documents.extend(chunk.parse_with(Lists::Keep)),
                Err(cause) => return self.with_unreadable(name, &cause),
            }
            if documents.len() > 1 {
                break;
            }
        }

        for (position, document) in documents.into_iter().enumerate().take(2) {
            match document {
                Ok(document) if position == 0 => self.add(document),
                Ok(second) => {
                    let error = Diagnostic::new(Code::Syntax, "a config file is one document");
                    let hint = "remove the `---` above it, or give it a file of its own";
                    self.errors.push(second.locate(error.hint(hint.to_owned())));
                    self.sources.push(second.source().clone());
                }
                Err(malformed) => {
                    self.sources.push(malformed.text().clone());
                    self.errors.push(*malformed.diagnostic);
                }
            }
        }
        self
    }

    /// Merges the files, fills in the defaults of `T`, and checks its bounds and rules.
    ///
    /// # Errors
    ///
    /// With every mistake, each in the last file that sets its value.
    pub fn read<T: Schema + DeserializeOwned>(&self) -> Result<T, Refusal> {
        let schema = schema_of::<T>()?;
        let value = self.merged(&schema)?;
        self.decode(ValueValidator::new(&schema).validate(value))
    }

    /// Like [`read`](Self::read), and also holds the result to `immutable` and to the rules that
    /// use `oldSelf`, as a change from the `earlier` files. Those need not be valid any more.
    ///
    /// # Errors
    ///
    /// As [`read`](Self::read), and if one of `earlier` is no YAML.
    pub fn read_after<T: Schema + DeserializeOwned>(&self, earlier: &Self) -> Result<T, Refusal> {
        let schema = schema_of::<T>()?;
        let (value, earlier) = (self.merged(&schema)?, earlier.merged(&schema)?);
        self.decode(ValueValidator::new(&schema).validate_change(value, earlier))
    }

    /// Gives `diagnostic` the line of its path in the last file that sets it, or that comes
    /// closest. This is for checks of your own.
    pub fn locate(&self, diagnostic: Diagnostic) -> Diagnostic {
        match merge::last_to_set(&self.documents, &diagnostic.path) {
            Some(document) => document.locate(diagnostic),
            None => diagnostic,
        }
    }

    /// The text that `diagnostic` points into, to show an excerpt of.
    pub fn source(&self, diagnostic: &Diagnostic) -> Option<&Arc<Source>> {
        let location = diagnostic.location.as_ref()?;
        let mut sources = self.sources.iter();
        sources.rfind(|it| *it.file() == location.file && it.location(0..0).line <= location.line)
    }

    fn add(&mut self, document: Document) {
        let faults = document.diagnostics.iter().cloned();
        self.errors.extend(faults.map(wording::of_reader));
        self.sources.push(document.source().clone());
        self.documents.push(document);
    }

    fn with_unreadable(mut self, name: &str, cause: &io::Error) -> Self {
        let message = format!("cannot read {name}: {cause}");
        self.errors.push(Diagnostic::new(Code::Unreadable, message));
        self
    }

    fn merged(&self, schema: &Node) -> Result<Value, Refusal> {
        if !self.errors.is_empty() {
            return Err(self.errors.clone().into());
        }
        let layers = self.documents.iter().map(|document| &document.value);
        Ok(merge::over_defaults(layers, schema))
    }

    fn decode<T: DeserializeOwned>(&self, verdict: Verdict) -> Result<T, Refusal> {
        verdict.decode().map_err(|refusal| {
            let errors = refusal.into_iter().filter_map(|error| {
                let document = merge::last_to_set(&self.documents, &error.path);
                Some(self.locate(wording::plain(error, document)?))
            });
            let mut errors: Vec<_> = errors.collect();
            errors.sort_by(|a, b| a.location.cmp(&b.location));
            errors.into()
        })
    }
}
