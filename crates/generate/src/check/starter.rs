//! Makes up a manifest for a version that lists no example.

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith_validate::{Validator, sample_manifest};
use serde_json::Value;

use super::allow;
use crate::checked::KindVersion;
use crate::finding::Findings;

/// A small manifest with the required fields. Warns if the server would refuse it.
pub(super) fn make_up(kind: &KindVersion, validator: &Validator, findings: &mut Findings) -> Value {
    let object = sample_manifest(kind.definition, kind.version);
    if kind.version.served
        && !allow::for_kind(kind.root, Code::MissingExample)
        && !findings.has_error()
        && let Some(error) = validator.create(object.clone()).errors().next()
    {
        let message =
            format!("no valid example could be made up, so the one shown is refused: {error}");
        let hint = "add `#[resource(example = \"file.yaml\")]`, \
                    or `#[schema(example = ...)]` on that field";
        let warning = Diagnostic::new(Code::MissingExample, message)
            .field(kind.kind())
            .hint(hint.to_owned());
        findings.add(warning.located(kind.version.notes.origins.site().cloned()));
    }
    object
}
