//! Hands out the parts of a Score file, and keeps each function to the targets that it declared.

use std::any::Any;
use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::file::File;
use super::origins::Origins;
use super::scope::{Output, Scope};
use crate::diagnostic::{Code, Diagnostic, Focus, Path, Reason};
use crate::score::placeholders::{each_text, is_substituted};
use crate::score::targets::{Refusal, check_declared};

/// What the function of a `#[score(back = ...)]` reads from.
///
/// Keys are the mapping's: `containers.main` is the file's container under any name. Whatever no
/// field takes is an error.
pub struct Reader<'a> {
    pub(super) file: File,
    pub(super) origins: Origins,
    pub(super) findings: Vec<Diagnostic>,
    /// The kind with its article: `a Workload`.
    pub(super) subject: String,
    /// The types of resource that functions have asked for.
    pub(super) resource_types: BTreeSet<String>,
    scope: Scope,
    settings: &'a dyn Any,
    /// The field being read, and where it may come from.
    field: Path,
    targets: Vec<&'static str>,
}

impl<'a> Reader<'a> {
    /// The name of the workload, or an empty one where the file has none that could be valid.
    pub fn name(&self) -> String {
        let name = self.file.document["metadata"]["name"].as_str();
        let name = name.filter(|name| name.len() <= crate::score::MAX_KEY);
        name.unwrap_or_default().to_owned()
    }

    /// The [importer's settings](super::Importer::settings), or their default where it has none.
    pub fn settings<T: Any + Clone + Default>(&mut self) -> T {
        crate::score::settings(self.settings).unwrap_or_else(|error| {
            self.report(*error);
            T::default()
        })
    }

    /// Takes the value at `keys`, with its placeholders resolved. `None` if there is none, or after
    /// an error: it is no `T`, a placeholder is unknown, or the field did not declare that place.
    pub fn take<T: DeserializeOwned>(&mut self, keys: &[&str]) -> Option<T> {
        let path = self.claim(keys)?;
        self.origins.add(self.field.clone(), path.clone());
        let mut value = self.file.get(&path)?.clone();
        let mut is_resolved = true;
        each_text(&mut value, &path, &mut |path, text| {
            is_resolved &= self.resolve(path, text);
        });
        if !is_resolved {
            return None;
        }

        let typed = serde_json::from_value(value);
        if let Err(error) = &typed {
            self.report(Diagnostic::error(Reason::FieldValueInvalid, error.to_string()).at(path));
        }
        typed.ok()
    }

    /// The value at `keys` as it is written. This takes nothing, and may look anywhere.
    pub fn peek(&self, keys: &[&str]) -> Option<&Value> {
        self.file.get(&self.file.path(keys))
    }

    /// `text` as a variable would get it, if its placeholders are all known.
    pub fn resolved(&mut self, text: &str) -> Option<String> {
        let variable = Path::from(["containers", "", "variables", ""]);
        let metadata = &self.file.document["metadata"];
        Some(self.scope.resolve(text, &variable, metadata).ok()?.text)
    }

    /// The keys of the map at `keys` that have not been taken: sorted, or variables in their order.
    pub fn names(&self, keys: &[&str]) -> Vec<String> {
        self.file.names(&self.file.path(keys))
    }

    /// The names of the resources of this type, sorted. It takes their `type` and `metadata`.
    pub fn resources(&mut self, resource_type: &str) -> Vec<String> {
        self.resource_types.insert(resource_type.to_owned());
        let mut names = self.names(&["resources"]);
        names.retain(|name| self.file.document["resources"][name]["type"] == resource_type);
        for name in &names {
            self.claim(&["resources", name, "type"]);
            let metadata = ["resources", name, "metadata"];
            if self.peek(&metadata).is_some() {
                self.ignore(&metadata, "the platform keeps no metadata of a resource");
            }
        }
        names
    }

    /// Says what `${resources.<resource>.<key>}` stands for, from now on.
    pub fn provide(&mut self, resource: &str, key: &str, output: Output) {
        let outputs = self.scope.outputs.entry(resource.to_owned()).or_default();
        outputs.insert(key.to_owned(), output);
    }

    /// Says that the list's item at `index` comes from `keys`, so that its errors point there.
    pub fn item(&mut self, index: usize, keys: &[&str]) {
        self.origins
            .add(self.field.join(index), self.file.path(keys));
    }

    /// Takes what is at `keys` without using it. With a `reason`, the user is warned.
    pub fn ignore<'r>(&mut self, keys: &[&str], reason: impl Into<Option<&'r str>>) {
        self.claim(keys);
        if let Some(reason) = reason.into() {
            self.warn(keys, format!("left out: {reason}"));
        }
    }

    /// Warns that what is at `keys` changes on the way in.
    pub fn warn(&mut self, keys: &[&str], message: impl Into<String>) {
        let warning = Diagnostic::new(Code::LostFromScore, message);
        self.findings.push(warning.at(self.file.path(keys)));
    }

    /// Reports an error at `keys`, and takes all that is there, so that it gets no other.
    pub fn refuse(&mut self, keys: &[&str], message: impl Into<String>) {
        let path = self.file.path(keys);
        let mut error = Diagnostic::error(Reason::FieldValueForbidden, message).at(path.clone());
        match self.file.get(&path) {
            Some(Value::Object(_)) => error = error.focus(Focus::Key),
            Some(_) => {}
            None => {
                error = Diagnostic::error(Reason::FieldValueRequired, error.message).at(error.path)
            }
        }
        self.report(error);
        self.file.take(path);
    }

    pub(super) fn new(file: File, kind: &str, settings: &'a dyn Any) -> Self {
        let starts_with_vowel = kind.starts_with(['A', 'E', 'I', 'O']);
        let article = if starts_with_vowel { "an" } else { "a" };
        Self {
            file,
            origins: Origins::default(),
            findings: Vec::new(),
            subject: format!("{article} {kind}"),
            resource_types: BTreeSet::new(),
            scope: Scope::default(),
            settings,
            field: Path::default(),
            targets: Vec::new(),
        }
    }

    /// Turns to the object's `field`.
    pub(super) fn begin(&mut self, field: Path, targets: &[&'static str]) {
        self.field = field;
        self.targets = targets.to_vec();
    }

    pub(super) fn report(&mut self, error: Diagnostic) {
        self.origins.fail(self.field.clone());
        self.findings.push(error);
    }

    /// All findings, with the `errors` about the object at the places that caused them.
    pub(super) fn finish(mut self, errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let refused = self.findings.iter().filter(|found| found.is_error());
        let refused: BTreeSet<_> = refused.map(|error| error.path.clone()).collect();
        for error in errors {
            let traced = self.origins.trace(error, &self.file, &self.subject);
            self.findings
                .extend(traced.filter(|error| !refused.contains(&error.path)));
        }
        self.findings
    }

    /// Marks the place `keys` as used, if the field has declared it.
    fn claim(&mut self, keys: &[&str]) -> Option<Path> {
        let path = self.file.path(keys);
        if let Err(Refusal { message, hint }) = check_declared(&self.targets, keys) {
            let message = format!("reading {}: {message}", self.field);
            self.report(
                Diagnostic::error(Reason::Declaration, message)
                    .hint(hint)
                    .at(path),
            );
            return None;
        }
        self.file.take(path.clone());
        Some(path)
    }

    /// Resolves the placeholders in `text`, or reports why not.
    fn resolve(&mut self, path: &Path, text: &mut String) -> bool {
        let document = &self.file.document;
        if !is_substituted(document, path) {
            // Others, such as `${HOME}`, are for a shell; and a file may be meant as it is.
            let is_misplaced = (text.contains("${resources.") || text.contains("${metadata."))
                && !path.steps().contains(&"files".into());
            if is_misplaced {
                let message = "Score expands no placeholder here; put it in a variable";
                self.report(
                    Diagnostic::error(Reason::FieldValueForbidden, message).at(path.clone()),
                );
            }
            return !is_misplaced;
        }

        match self.scope.resolve(text, path, &document["metadata"]) {
            Ok(resolved) => {
                *text = resolved.text;
                self.findings.extend(resolved.warnings);
                true
            }
            Err(error) => {
                self.report(*error);
                false
            }
        }
    }
}
