//! A config file, which is migrated in memory and judged by the PlatformSetup's own CRD.

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith_validate::{Refusal, Validator, Verdict};
use kindsmith_yaml::Document;
use platform_schema::platform_setup::{PlatformSetup, PlatformSetupSpec};
use serde_json::Value;

use super::legacy::{self, Migrated, Origins};
use crate::template::Finding;

/// A document in the current format or a legacy one.
#[derive(Debug)]
pub struct Config {
    document: Document,
    /// The document as a PlatformSetup, without defaults.
    object: Value,
    /// `None` for a document that is written in the current format.
    origins: Option<Origins>,
    notes: Vec<Diagnostic>,
}

impl Config {
    /// Takes a document with neither `apiVersion` nor `kind` for a legacy one, and migrates it.
    pub fn new(document: Document) -> Self {
        let is_legacy = |map: &serde_json::Map<_, _>| {
            !map.contains_key("apiVersion") && !map.contains_key("kind")
        };
        let (object, origins, notes) = if document.value.as_object().is_some_and(is_legacy) {
            let Migrated {
                object,
                origins,
                notes,
            } = legacy::migrate(&document);
            (object, Some(origins), notes)
        } else {
            (document.value.clone(), None, Vec::new())
        };
        Self {
            document,
            object,
            origins,
            notes,
        }
    }

    /// The document as it was read.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Whether it is written in a legacy format.
    pub fn is_legacy(&self) -> bool {
        self.origins.is_some()
    }

    /// Why it is no PlatformSetup, valid or not: it is of another kind, or cannot be migrated.
    pub fn obstacle(&self) -> Option<Diagnostic> {
        let other_kind = || {
            let error = Diagnostic::error(Reason::UnknownKind, "this is no PlatformSetup");
            (self.object["kind"] != "PlatformSetup").then_some(error)
        };
        let error = self.notes.iter().find(|it| it.is_error()).cloned();
        error.or_else(other_kind).map(|it| self.document.locate(it))
    }

    /// The setup with its defaults, if it is valid, and what there is to say besides the reader's
    /// own diagnostics. With an `earlier` revision, the transition rules must hold too.
    pub fn load(&self, earlier: Option<&Self>) -> (Option<PlatformSetup>, Vec<Diagnostic>) {
        let mut found = self.notes.clone();
        if found.iter().any(Diagnostic::is_error) {
            return (None, found);
        }
        let decoded = self.judge(earlier).and_then(|verdict| {
            let advice = verdict.diagnostics().iter().filter(|it| !it.is_error());
            found.extend(advice.map(|it| self.as_written(it.clone())));
            verdict.decode()
        });
        let errors = decoded.as_ref().err().into_iter().flat_map(Refusal::errors);
        found.extend(errors.map(|it| self.as_written(it.clone())));
        let is_well_read = !self.document.diagnostics.iter().any(Diagnostic::is_error);
        (decoded.ok().filter(|_| is_well_read), found)
    }

    fn judge(&self, earlier: Option<&Self>) -> Result<Verdict, Refusal> {
        let validator = Validator::of::<PlatformSetupSpec>()?;
        // On its own first: an update would excuse a fault that the earlier revision has too.
        let mut verdict = validator.create(self.object.clone());
        if let Some(earlier) = earlier.filter(|_| verdict.is_valid()) {
            // The file is the identity: a legacy revision has no name of its own.
            let mut old = earlier.object.clone();
            if let Some(old) = old.as_object_mut() {
                old.insert("metadata".into(), self.object["metadata"].clone());
            }
            verdict = validator.update(self.object.clone(), old);
        }
        if self.is_legacy() {
            return Ok(verdict);
        }
        // For the advice on quoting. The reader's own diagnostics stay with the document.
        let mut text = self.document.clone();
        text.diagnostics.clear();
        Ok(verdict.located(&text))
    }

    /// Leads a diagnostic about the PlatformSetup back to the place where the value is written.
    fn as_written(&self, mut found: Diagnostic) -> Diagnostic {
        if let Some(origins) = &self.origins {
            found.path = origins.of(&found.path);
        }
        found
    }

    /// A diagnostic about the PlatformSetup, at its line of the file.
    pub(super) fn finding(&self, found: Diagnostic) -> Finding {
        let located = self.document.locate(self.as_written(found));
        Finding::new(located, self.document.source().clone())
    }
}
