//! Checks that the two directions of a Score mapping agree, and that a type has one provider.

use std::collections::BTreeMap;

use kindsmith::diagnostic::{Code, Diagnostic, Path};
use kindsmith::model::Definition;
use kindsmith::score::{self, Importer, Mapping, mapped_fields};
use kindsmith_validate::Validator;
use serde_json::Value;

use crate::checked::KindVersion;
use crate::finding::Findings;

/// The ways in which `written`, the Score file of the example `stored`, does not come back.
///
/// Paths alone cannot disagree, and a mapping with a function that has no `back` is one-way.
pub(super) fn round_trip(
    kind: &KindVersion,
    validator: &Validator,
    stored: &Value,
    written: &score::Document,
) -> Vec<Diagnostic> {
    let Some(mut importer) = Importer::new(kind.definition, &kind.version.name) else {
        return Vec::new();
    };
    let mut has_inverse = false;
    for field in mapped_fields(kind.root) {
        let value = field.path.iter().fold(stored, |value, name| &value[name]);
        match &field.node.notes.score {
            Some(Mapping::Computed { inverse: None, .. }) => return Vec::new(),
            Some(Mapping::Computed { .. }) => has_inverse = true,
            Some(Mapping::NotExpressible { .. }) if !value.is_null() => {
                importer = importer.set(&field.path.join("."), value.clone());
            }
            _ => {}
        }
    }
    if !has_inverse {
        return Vec::new();
    }

    let faults = faults(kind, validator, &importer, written).into_iter();
    let error = |fault| {
        let message = format!("this example does not come back from Score: {fault}");
        let hint = "make each `back` function read what its `with` function writes".to_owned();
        Diagnostic::new(Code::InvalidDeclaration, message).hint(hint)
    };
    faults.map(error).collect()
}

fn faults(
    kind: &KindVersion,
    validator: &Validator,
    importer: &Importer,
    written: &score::Document,
) -> Vec<String> {
    let in_words = |found: &[Diagnostic]| {
        let errors = found.iter().filter(|found| found.is_error());
        errors
            .map(|error| format!("{}: {}", error.field, error.message))
            .collect()
    };
    let imported = importer.import(written, |object| {
        validator.create(object.clone()).errors().cloned().collect()
    });
    let verdict = imported.object.map(|object| validator.create(object));
    let Some(object) = verdict.as_ref().and_then(|verdict| verdict.object()) else {
        return in_words(&imported.findings);
    };
    match score::convert_value(kind.root, object, &()) {
        Ok(again) => Vec::from_iter(difference(written, &again.document, Path::default())),
        Err(errors) => in_words(&errors),
    }
}

/// The first place at or below `path` where `before` and `after` differ, in words.
fn difference(before: &Value, after: &Value, path: Path) -> Option<String> {
    let (Value::Object(old), Value::Object(new)) = (before, after) else {
        return (before != after).then(|| format!("{path} was {before}, and then {after}"));
    };
    let mut keys = old.keys().chain(new.keys());
    keys.find_map(|key| difference(&before[key], &after[key], path.join(key.as_str())))
}

/// score-k8s would silently use the first of two provisioners of one type.
pub(super) fn check_providers(kinds: &[Definition], findings: &mut Findings) {
    let mut providers = BTreeMap::new();
    for kind in kinds {
        for version in &kind.spec.versions {
            let Some(provided) = &version.notes.provides else {
                continue;
            };
            let resource_type = &provided.resource_type;
            let name = format!("{} {}", kind.spec.names.kind, version.name);
            if let Some(other) = providers.insert(resource_type, name) {
                let message = format!("{other} provides the Score type `{resource_type}` too");
                let hint = "keep one, or give each a type of its own".to_owned();
                let site = version.notes.origins.site().cloned();
                let error = Diagnostic::new(Code::InvalidDeclaration, message);
                findings.add(error.hint(hint).located(site));
            }
        }
    }
}
