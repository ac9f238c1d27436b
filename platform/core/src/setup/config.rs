//! A config file, which is migrated in memory and judged by the PlatformSetup's own CRD.

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith_validate::{Refusal, Validator, Verdict};
use kindsmith_yaml::Document;
use platform_schema::platform_setup::{PlatformSetup, PlatformSetupSpec};
use serde_json::Value;

use super::legacy::{self, Origins};
use crate::template::Finding;

/// A document in the current format or a legacy one.
#[derive(Debug)]
pub struct Config {
    document: Document,
    /// The document as a PlatformSetup, without defaults.
    object: Value,
    /// `None` for a document that is written in the current format.
    origins: Option<Origins>,
    /// The errors and warnings of the migration.
    notes: Vec<Diagnostic>,
}

impl Config {
    /// A document with neither `apiVersion` nor `kind` is a legacy one, and is migrated.
    pub fn new(document: Document) -> Self {
        let is_legacy = document.value.as_object().is_some_and(|fields| {
            !fields.contains_key("apiVersion") && !fields.contains_key("kind")
        });
        if !is_legacy {
            return Self {
                object: document.value.clone(),
                document,
                origins: None,
                notes: Vec::new(),
            };
        }

        let migrated = legacy::migrate(&document);
        Self {
            document,
            object: migrated.object,
            origins: Some(migrated.origins),
            notes: migrated.notes,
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

    /// Why it cannot be read as a PlatformSetup: it is of another kind, or cannot be migrated.
    pub fn obstacle(&self) -> Option<Diagnostic> {
        if let Some(error) = self.notes.iter().find(|note| note.is_error()) {
            return Some(self.document.locate(error.clone()));
        }
        if self.object["kind"] != "PlatformSetup" {
            let error = Diagnostic::error(Reason::UnknownKind, "this is no PlatformSetup");
            return Some(self.document.locate(error));
        }
        None
    }

    /// The setup with its defaults, if it is valid, and all diagnostics except the YAML reader's.
    /// With an `earlier` revision, the transition rules must hold too.
    pub fn load(&self, earlier: Option<&Self>) -> (Option<PlatformSetup>, Vec<Diagnostic>) {
        let mut found = self.notes.clone();
        if found.iter().any(Diagnostic::is_error) {
            return (None, found);
        }

        match self.decode(earlier, &mut found) {
            Ok(setup) => {
                let has_yaml_error = self.document.diagnostics.iter().any(Diagnostic::is_error);
                let setup = if has_yaml_error { None } else { Some(setup) };
                (setup, found)
            }
            Err(refusal) => {
                for error in refusal.errors() {
                    found.push(self.as_written(error.clone()));
                }
                (None, found)
            }
        }
    }

    fn decode(
        &self,
        earlier: Option<&Self>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<PlatformSetup, Refusal> {
        let verdict = self.validate(earlier)?;
        for diagnostic in verdict.diagnostics() {
            if !diagnostic.is_error() {
                warnings.push(self.as_written(diagnostic.clone()));
            }
        }
        verdict.decode()
    }

    fn validate(&self, earlier: Option<&Self>) -> Result<Verdict, Refusal> {
        let validator = Validator::of::<PlatformSetupSpec>()?;
        // As a create first: an update would allow a fault that the earlier revision has too.
        let mut verdict = validator.create(self.object.clone());
        if let Some(earlier) = earlier
            && verdict.is_valid()
        {
            // Both are the same file, and a legacy revision has no name of its own.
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

    /// Gives a diagnostic about the PlatformSetup the path that its value has in the file.
    pub(super) fn as_written(&self, mut found: Diagnostic) -> Diagnostic {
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

    /// The Helm repository of the cluster at `index`, as templates see it. Argo CD wants a registry
    /// without `oci://`, and kubara passes on whatever a legacy file has.
    pub(super) fn helm_repo_url(&self, index: usize) -> Option<&str> {
        let file = &self.document.value;
        let spec = if self.is_legacy() {
            file
        } else {
            &file["spec"]
        };
        let url = spec["clusters"][index]["argocd"]["helmRepo"]["url"].as_str()?;
        match url.strip_prefix("oci://") {
            Some(registry) if !self.is_legacy() => Some(registry),
            _ => Some(url),
        }
    }
}
