//! Makes up a manifest for a version that lists no example.

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith_validate::{Validator, sample};
use serde_json::{Value, json};

use super::allow;
use crate::checked::KindVersion;
use crate::finding::Findings;

/// A small manifest with the required fields. Warns if the server would refuse it.
pub(super) fn make_up(kind: &KindVersion, validator: &Validator, findings: &mut Findings) -> Value {
    let root = kind.root;
    let name_schema = root
        .properties
        .get("metadata")
        .and_then(|metadata| metadata.properties.get("name"));
    let metadata = json!({ "name": name_schema.map_or("example".into(), sample) });
    let mut object =
        json!({ "apiVersion": kind.api_version(), "kind": kind.kind(), "metadata": metadata });
    for (name, field) in &root.properties {
        if (name == "spec" || root.requires(name)) && object.get(name).is_none() {
            object[name] = sample(field);
        }
    }

    if kind.version.served
        && !allow::for_kind(root, Code::MissingExample)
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
