//! Examples are judged as the server would judge them, so the docs never show one that it refuses.

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith::model::{Definition, Node};
use kindsmith::score;
use kindsmith_validate::{Catalog, Lookup, Validator, ValueValidator};
use kindsmith_yaml::Document;

use crate::checked::{Example, KindVersion};
use crate::finding::Findings;

/// The valid example manifests of a version.
pub(super) fn read(
    it: &KindVersion,
    validator: &Validator,
    findings: &mut Findings,
) -> Vec<Example> {
    let mut examples = Vec::new();
    for declared in &it.version.notes.examples {
        let text = declared
            .text
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n");
        let refusal = |message: &str, hint: &str| {
            Diagnostic::error(Reason::Declaration, message)
                .hint(hint.to_owned())
                .located(declared.location.clone())
        };
        match <[_; 1]>::try_from(kindsmith_yaml::read(&declared.location.file, &text)) {
            Ok([Ok(document)]) if document.value["apiVersion"] != it.api_version() => {
                let hint = format!(
                    "write `apiVersion: {}`, or list the example on its own version",
                    it.api_version()
                );
                findings.add(refusal(
                    "this example is of another version than the type that lists it",
                    &hint,
                ));
            }
            Ok([Ok(document)]) => examples.extend(judge(it, validator, document, text, findings)),
            Ok([Err(malformed)]) => findings.add(*malformed.diagnostic),
            Err(_) => findings.add(refusal(
                "an example holds exactly one object",
                "give each object its own file",
            )),
        }
    }
    examples
}

fn judge(
    it: &KindVersion,
    validator: &Validator,
    document: Document,
    text: String,
    findings: &mut Findings,
) -> Option<Example> {
    let (stored, diagnostics) = validator
        .create(document.value.clone())
        .located(&document)
        .into_parts();
    // Showing a deprecated version or field is no mistake.
    diagnostics
        .into_iter()
        .filter(Diagnostic::is_error)
        .for_each(|error| findings.add(error));
    let stored = stored?;
    if let Some(Err(error)) = it.version.notes.round_trip(stored.clone()) {
        let message =
            format!("the server accepts this example, but the Rust type cannot read it: {error}");
        let hint = "make the schema as strict as the type's `Deserialize`".to_owned();
        findings.add(document.locate(Diagnostic::error(Reason::Declaration, message).hint(hint)));
    }
    let converted = it
        .version
        .notes
        .score
        .then(|| score::convert_value(it.root, &stored, &()))
        .transpose();
    let converted = converted
        .map_err(|errors| {
            errors
                .into_iter()
                .for_each(|error| findings.add(document.locate(error)))
        })
        .ok()?;
    Some(Example {
        document,
        text,
        score: converted.map(|it| it.document),
    })
}

/// The manifests of a use case may be of any kind. Those of other groups are taken on trust.
pub(super) fn check_use_cases(kinds: &[Definition], validators: &Catalog, findings: &mut Findings) {
    let versions = kinds.iter().flat_map(|kind| &kind.spec.versions);
    for (_, manifests) in versions.flat_map(|version| &version.notes.facts.use_cases) {
        let mut judged = 0;
        for document in kindsmith_yaml::read(&manifests.location.file, manifests.text) {
            let errors = match document
                .as_ref()
                .map(|document| (document, validators.find(&document.value)))
            {
                Ok((document, Lookup::Found(validator))) => validator
                    .create(document.value.clone())
                    .located(document)
                    .errors()
                    .cloned()
                    .collect(),
                Ok((document, Lookup::Refused(error))) => vec![document.locate(error)],
                Ok((_, Lookup::Foreign(_))) => continue,
                Err(malformed) => vec![*malformed.diagnostic.clone()],
            };
            judged += 1;
            errors.into_iter().for_each(|error| findings.add(error));
        }
        if judged == 0 {
            let error = Diagnostic::error(
                Reason::Declaration,
                "this use case has no manifest of a registered kind",
            );
            findings.add(error.located(manifests.location.clone()));
        }
    }
}

/// Checks each `#[schema(example = ...)]` at or below `node`, which is at `path`.
pub(super) fn check_field_examples(node: &Node, path: &str, findings: &mut Findings) {
    if let Some(example) = &node.example {
        for error in ValueValidator::new(node).validate(example.clone()).errors() {
            let origin = node.origin(&["example".into()]).cloned();
            let refusal = Diagnostic::error(
                error.reason,
                format!("the example is refused: {}", error.message),
            );
            findings.add(
                refusal
                    .field(path.trim_start_matches('.'))
                    .hint(error.hint.clone())
                    .located(origin),
            );
        }
    }
    for (name, field) in &node.properties {
        check_field_examples(field, &format!("{path}.{name}"), findings);
    }
    node.element()
        .into_iter()
        .for_each(|element| check_field_examples(element, path, findings));
}
