//! The way back: from a Score file to an object, by the same declarations.
//!
//! Each field takes from the file what its mapping names. Whatever is left at the end is refused,
//! so nothing is dropped silently. The kind's own rules then judge the result.

mod fields;
mod file;
mod leftovers;
mod origins;
mod reader;
mod scope;

use std::any::Any;

use serde_json::{Value, json};

use self::file::File;
pub use self::reader::Reader;
pub use self::scope::Output;
use super::{API_VERSION, Document};
use crate::diagnostic::{Code, Diagnostic, Path, Reason};
use crate::model::{Definition, Node};

/// The image of a container that Score's tools are to be told on their command line.
const NO_IMAGE: &str = ".";

/// Reads Score files into objects of one version of a kind.
#[derive(Clone)]
#[must_use]
pub struct Importer<'a> {
    api_version: String,
    kind: &'a str,
    root: &'a Node,
    settings: &'a dyn Any,
    image: Option<&'a str>,
    given: Vec<(String, Value)>,
}

/// What became of a Score file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The object, without its defaults; `None` if a finding is an error.
    pub object: Option<Value>,
    /// Errors and warnings, with paths in the Score file.
    pub findings: Vec<Diagnostic>,
}

impl<'a> Importer<'a> {
    /// An importer for `version` of `kind`; `None` unless that is mapped to Score.
    pub fn new(kind: &'a Definition, version: &str) -> Option<Self> {
        let mapped = kind.version(version).filter(|found| found.notes.score)?;
        Some(Self {
            api_version: format!("{}/{version}", kind.spec.group),
            kind: &kind.spec.names.kind,
            root: mapped.schema.as_ref()?,
            settings: &(),
            image: None,
            given: Vec::new(),
        })
    }

    /// What the mapping's functions get from [`Reader::settings`].
    pub fn settings(self, settings: &'a dyn Any) -> Self {
        Self { settings, ..self }
    }

    /// Replaces an image of `.`, or one that the kind refuses. Findings call this `--image`.
    pub fn image(self, image: Option<&'a str>) -> Self {
        Self { image, ..self }
    }

    /// Sets a `field` such as `spec.owner`, whatever the file says.
    pub fn set(mut self, field: &str, value: impl Into<Value>) -> Self {
        self.given.push((field.to_owned(), value.into()));
        self
    }

    /// Reads `score`. `judge` gives the errors of an object, with their paths in it.
    pub fn import(&self, score: &Document, judge: impl Fn(&Value) -> Vec<Diagnostic>) -> Imported {
        if score["apiVersion"] != API_VERSION {
            let message = format!("this is no Score file: its apiVersion must be {API_VERSION}");
            let error = Diagnostic::error(Reason::UnknownKind, message).at(["apiVersion"].into());
            return Imported {
                object: None,
                findings: vec![error],
            };
        }

        let as_written = self.read(score, &judge);
        let refused = refused_images(score, &as_written.findings);
        match self.image {
            Some(image) if refused.is_empty() => {
                let message = format!("--image {image} is not used: the file's own image is fine");
                let mut imported = as_written;
                let warning = Diagnostic::new(Code::LostFromScore, message);
                imported.findings.push(warning.at(["containers"].into()));
                imported
            }
            Some(image) => {
                let mut score = score.clone();
                for container in &refused {
                    score.value["containers"][container]["image"] = image.into();
                }
                let hint = format!("this is about --image {image}");
                with_image_hint(self.read(&score, &judge), &refused, &hint)
            }
            None => with_image_hint(as_written, &refused, "give the image with --image"),
        }
    }

    fn read(&self, score: &Document, judge: &dyn Fn(&Value) -> Vec<Diagnostic>) -> Imported {
        let mut reader = Reader::new(File::new(score, self.root), self.kind, self.settings);
        let mut object = json!({ "apiVersion": self.api_version, "kind": self.kind });
        fields::read(&mut reader, self.root, &mut object);
        for (field, value) in &self.given {
            let keys: Vec<_> = field.split('.').collect();
            fields::put(&mut object, &keys, value.clone());
            reader.origins.forget(&keys.into_iter().collect());
        }
        leftovers::refuse(&mut reader, self.root);

        let mut errors = judge(&object);
        // That the server would stop early says nothing about the file.
        if errors
            .iter()
            .any(|error| error.code != Code::RulesNotChecked)
        {
            errors.retain(|error| error.code != Code::RulesNotChecked);
        }
        let findings = reader.finish(errors);
        Imported {
            object: (!findings.iter().any(Diagnostic::is_error)).then_some(object),
            findings,
        }
    }
}

fn image_path(container: &str) -> Path {
    ["containers", container, "image"].into()
}

/// The containers of `score` whose image has an error among `findings`.
fn refused_images(score: &Value, findings: &[Diagnostic]) -> Vec<String> {
    let mut refused = Vec::new();
    for error in findings.iter().filter(|found| found.is_error()) {
        if let Some(["containers", container, "image"]) = file::keys(&error.path).as_deref()
            && score["containers"][container]["image"].is_string()
        {
            refused.push((*container).to_owned());
        }
    }
    refused
}

fn with_image_hint(mut imported: Imported, containers: &[String], hint: &str) -> Imported {
    for found in &mut imported.findings {
        if containers.iter().any(|name| found.path == image_path(name)) {
            found.hint = Some(hint.to_owned());
        }
    }
    imported
}
