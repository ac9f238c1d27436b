//! Reads the file of acknowledged changes.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use kindsmith::diagnostic::Diagnostic;
use kindsmith_console::{Error, Outcome, Source};
use kindsmith_validate::compat::{ACKNOWLEDGEMENTS_FILE, Acknowledgements};

pub(super) struct AcknowledgementFile {
    source: Arc<Source>,
    content: Vec<u8>,
}

impl AcknowledgementFile {
    /// Reads the `given` file, or else the usual one, which need not exist.
    pub(super) fn read(given: Option<&Path>) -> Result<Self, Error> {
        let path = given.unwrap_or(Path::new(ACKNOWLEDGEMENTS_FILE));
        let name = path.display().to_string();
        let content = match fs::read(path) {
            Ok(content) => content,
            Err(error) if error.kind() == ErrorKind::NotFound && given.is_none() => Vec::new(),
            Err(error) => return Err(Error::new(format!("cannot read {name}: {error}"))),
        };
        let source = Arc::new(Source::new(name, String::from_utf8_lossy(&content)));
        Ok(Self { source, content })
    }

    pub(super) fn parse(&self) -> Result<Acknowledgements, Box<Outcome>> {
        Acknowledgements::read(self.source.file(), &self.content)
            .map_err(|refusal| Box::new(self.outcome(refusal.errors().to_vec())))
    }

    pub(super) fn outcome(&self, diagnostics: Vec<Diagnostic>) -> Outcome {
        Outcome::new(self.source.file().clone(), diagnostics).with_source(self.source.clone())
    }
}
