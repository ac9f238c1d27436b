//! `--subresource`: judges a document as a write to the status or the scale of an object.

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith_validate::{Catalog, Validator, Verdict};
use kindsmith_yaml::Document;
use serde_json::Value;

use super::history::History;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Subresource {
    Status,
    Scale,
}

impl Subresource {
    /// The verdict on writing `object` to this subresource of `old`.
    ///
    /// Without an `old` one, the object must first be created from the same manifest.
    pub(super) fn write(self, validator: &Validator, object: Value, old: Option<Value>) -> Verdict {
        let old = match old {
            Some(old) => old,
            None => {
                let created = validator.create(object.clone());
                match created.object() {
                    Some(stored) => stored.clone(),
                    None => return created,
                }
            }
        };
        match self {
            Self::Status => validator.update_status(object, old),
            Self::Scale => validator.update_scale(&object, old),
        }
    }
}

pub(super) fn is_scale(document: &Document) -> bool {
    document.value["apiVersion"] == "autoscaling/v1" && document.kind() == Some("Scale")
}

/// The old object that a `Scale` is for, with its validator. A `Scale` does not name its kind.
pub(super) fn scaled_object<'a>(
    scale: &Document,
    catalog: &'a Catalog,
    history: &History,
) -> Result<(&'a Validator, Value), Box<Diagnostic>> {
    let can_scale = |validator: &&Validator| {
        let mut versions = validator.definition().spec.versions.iter();
        versions.any(|version| version.scale().is_some())
    };
    let mut candidates = catalog
        .iter()
        .filter(can_scale)
        .filter_map(|validator| Some((validator, history.predecessor(validator, scale)?)));

    let problem = match (candidates.next(), candidates.next()) {
        (Some(only), None) => return Ok(only),
        (None, _) => "no old object with a scale subresource has this name",
        (Some(_), Some(_)) => "old objects of several kinds have this name",
    };
    let error = Diagnostic::new(Code::InvalidValue, problem)
        .at(["metadata", "name"].into())
        .hint("give the one object to scale with `--old`".to_owned());
    Err(error.into())
}
