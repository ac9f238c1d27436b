//! Makes up a manifest for a version that lists no example.

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith_validate::{Validator, sample};
use serde_json::{Value, json};

use crate::checked::KindVersion;
use crate::finding::Findings;

pub(super) fn make_up(it: &KindVersion, validator: &Validator, findings: &mut Findings) -> Value {
    let name = it
        .root
        .properties
        .get("metadata")
        .and_then(|metadata| metadata.properties.get("name"));
    let metadata = json!({ "name": name.map_or("example".into(), sample) });
    let mut object =
        json!({ "apiVersion": it.api_version(), "kind": it.kind(), "metadata": metadata });
    for (name, field) in &it.root.properties {
        if (name == "spec" || it.root.requires(name)) && object.get(name).is_none() {
            object[name] = sample(field);
        }
    }
    if it.version.served
        && !super::allow::for_kind(it.root, Code::MissingExample)
        && !findings.has_error()
        && let Some(error) = validator.create(object.clone()).errors().next()
    {
        let message =
            format!("no valid example could be made up, so the one shown is refused: {error}");
        let hint = "add `#[resource(example = \"file.yaml\")]`, or `#[schema(example = ...)]` on that field";
        let warning = Diagnostic::new(Code::MissingExample, message)
            .field(it.kind())
            .hint(hint.to_owned());
        findings.add(warning.located(it.version.notes.origins.site().cloned()));
    }
    object
}
