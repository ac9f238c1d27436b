//! Validates examples, so that the docs never show one that the server refuses.

use std::cell::LazyCell;

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::{self, Definition, Node};
use kindsmith::score;
use kindsmith_validate::{Catalog, Kubernetes, Lookup, Validator, ValueValidator};
use kindsmith_yaml::Document;

use crate::checked::{Example, KindVersion};
use crate::finding::Findings;

/// The valid example manifests of a version.
pub(super) fn read(
    kind: &KindVersion,
    validator: &Validator,
    findings: &mut Findings,
) -> Vec<Example> {
    let mut examples = Vec::new();
    for declared in &kind.version.notes.examples {
        let text = declared
            .text
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n");
        match only_document(kind, declared, &text) {
            Ok(document) => examples.extend(judge(kind, validator, document, text, findings)),
            Err(error) => findings.add(*error),
        }
    }
    examples
}

/// The document in the `text` of an example, which must be one object of the version `kind`.
fn only_document(
    kind: &KindVersion,
    declared: &model::Example,
    text: &str,
) -> Result<Document, Box<Diagnostic>> {
    let refusal = |message: &str, hint: String| {
        let error = Diagnostic::new(Code::InvalidDeclaration, message).hint(hint);
        Box::new(error.located(declared.location.clone()))
    };

    let mut documents = kindsmith_yaml::read(&declared.location.file, text);
    if documents.len() != 1 {
        let hint = "give each object its own file".to_owned();
        return Err(refusal("an example holds exactly one object", hint));
    }
    let document = documents
        .remove(0)
        .map_err(|malformed| malformed.diagnostic)?;

    let api_version = kind.api_version();
    if document.value["apiVersion"] != api_version {
        let message = "this example is of another version than the type that lists it";
        let hint =
            format!("write `apiVersion: {api_version}`, or list the example on its own version");
        return Err(refusal(message, hint));
    }
    Ok(document)
}

/// The example, if the server accepts it and it converts to Score where the version is mapped.
fn judge(
    kind: &KindVersion,
    validator: &Validator,
    document: Document,
    text: String,
    findings: &mut Findings,
) -> Option<Example> {
    let verdict = validator.create(document.value.clone()).located(&document);
    // Only errors count: showing a deprecated version or field is no mistake.
    findings.extend(verdict.errors().cloned());
    let stored = verdict.object()?;

    if let Some(Err(error)) = kind.version.notes.round_trip(stored.clone()) {
        let message =
            format!("the server accepts this example, but the Rust type cannot read it: {error}");
        let hint = "make the schema as strict as the type's `Deserialize`".to_owned();
        let error = Diagnostic::new(Code::InvalidDeclaration, message).hint(hint);
        findings.add(document.locate(error));
    }

    let mut score = None;
    if kind.version.notes.score {
        match score::convert_value(kind.root, stored, &()) {
            Ok(converted) => {
                let errors = super::score::round_trip(kind, validator, stored, &converted.document);
                findings.extend(errors.into_iter().map(|error| document.locate(error)));
                score = Some(converted.document);
            }
            Err(errors) => {
                findings.extend(errors.into_iter().map(|error| document.locate(error)));
                return None;
            }
        }
    }
    Some(Example {
        document,
        text,
        score,
    })
}

/// Validates the manifests of each use case. Those of unregistered groups are not checked.
pub(super) fn check_use_cases(
    kinds: &[Definition],
    kubernetes: Kubernetes,
    findings: &mut Findings,
) {
    let validators = LazyCell::new(|| Catalog::from_iter(kinds.iter().cloned()).on(kubernetes));
    let versions = kinds.iter().flat_map(|kind| &kind.spec.versions);
    for use_case in versions.flat_map(|version| version.notes.facts.use_cases()) {
        check_use_case(use_case.manifests, &validators, findings);
    }
}

fn check_use_case(manifests: &model::Example, validators: &Catalog, findings: &mut Findings) {
    let mut has_own_kind = false;
    for document in kindsmith_yaml::read(&manifests.location.file, manifests.text) {
        match document {
            Ok(document) => match validators.find(&document.value) {
                Lookup::Found(validator) => {
                    let verdict = validator.create(document.value.clone()).located(&document);
                    findings.extend(verdict.errors().cloned());
                }
                Lookup::Refused(error) => findings.add(document.locate(error)),
                Lookup::Foreign(_) => continue,
            },
            Err(malformed) => findings.add(*malformed.diagnostic),
        }
        has_own_kind = true;
    }

    if !has_own_kind {
        let message = "this use case has no manifest of a registered kind";
        let error = Diagnostic::new(Code::InvalidDeclaration, message);
        findings.add(error.located(manifests.location.clone()));
    }
}

/// Checks each `#[schema(example = ...)]` at or below `node`, which is at `path`.
pub(super) fn check_field_examples(
    node: &Node,
    path: &str,
    kubernetes: Kubernetes,
    findings: &mut Findings,
) {
    if let Some(example) = &node.example {
        let judge = |release| ValueValidator::on(node, release).validate(example.clone());
        for error in kubernetes.judge(judge).errors() {
            let origin = node.origin(&["example".into()]).cloned();
            let refusal = Diagnostic::error(
                error.reason,
                format!("the example is refused: {}", error.message),
            )
            .with_code(error.code);
            findings.add(
                refusal
                    .field(path.trim_start_matches('.'))
                    .hint(error.hint.clone())
                    .located(origin),
            );
        }
    }
    for (name, field) in &node.properties {
        check_field_examples(field, &format!("{path}.{name}"), kubernetes, findings);
    }
    if let Some(element) = node.element() {
        check_field_examples(element, path, kubernetes, findings);
    }
}
