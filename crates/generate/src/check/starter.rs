//! Makes up a manifest for a version that lists no example.

use kindsmith::diagnostic::{Diagnostic, Reason, Step};
use kindsmith::model::Node;
use kindsmith_validate::Validator;
use serde_json::{Value, json};

use crate::catalog::KindVersion;
use crate::finding::Findings;
use crate::sample::sample;

/// The required fields, and then each optional one that satisfies a rule, such as "exactly one of".
pub(super) fn make_up(it: &KindVersion, validator: &Validator, findings: &mut Findings) -> Value {
    let name = it
        .root
        .properties
        .get("metadata")
        .and_then(|metadata| metadata.properties.get("name"));
    let metadata = json!({ "name": name.map_or("example".into(), sample) });
    let mut object = sample(it.root);
    (object["apiVersion"], object["kind"], object["metadata"]) =
        (it.api_version().into(), it.kind().into(), metadata);
    if !it.version.served || findings.has_error() {
        return object;
    }
    let faults = |object: &Value| {
        validator
            .create(object.clone())
            .errors()
            .cloned()
            .collect::<Vec<_>>()
    };
    let mut remaining = faults(&object);
    while let Some(first) = remaining.first() {
        let attempts = remaining
            .iter()
            .flat_map(|fault| with_one_more_field(&object, it.root, fault.path.steps()));
        let Some(better) = attempts
            .map(|it| (faults(&it), it))
            .find(|(faults, _)| faults.len() < remaining.len())
        else {
            let message =
                format!("no valid example could be made up, so the one shown is refused: {first}");
            let hint = "add `#[resource(example = \"file.yaml\")]`, or `#[schema(example = ...)]` on that field".to_owned();
            let origin = it.version.notes.origins.site().cloned();
            findings.add(
                Diagnostic::warning(Reason::Declaration, message)
                    .field(it.kind())
                    .hint(hint)
                    .located(origin),
            );
            break;
        };
        (remaining, object) = better;
    }
    object
}

/// Copies of `value` with one more field in the innermost struct on the way along `steps`.
fn with_one_more_field(value: &Value, node: &Node, steps: &[Step]) -> Vec<Value> {
    let replaced = |step: &Step, inner: Value| {
        let mut copy = value.clone();
        match step {
            Step::Key(key) => copy[key] = inner,
            Step::Index(index) => copy[index] = inner,
        }
        copy
    };
    let inner = steps.first().and_then(|step| match step {
        Step::Key(key) => value.get(key).zip(node.entry(key)),
        Step::Index(index) => value.get(index).zip(node.item()),
    });
    match inner.filter(|(value, _)| value.is_object() || value.is_array()) {
        Some((value, node)) => with_one_more_field(value, node, &steps[1..])
            .into_iter()
            .map(|it| replaced(&steps[0], it))
            .collect(),
        None => {
            let unset = node
                .properties
                .iter()
                .filter(|(name, _)| value.is_object() && value.get(name).is_none());
            unset
                .map(|(name, field)| replaced(&name.as_str().into(), sample(field)))
                .collect()
        }
    }
}
