//! `--objects`: tries real manifests on both sides of a change.

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith_console::{Error, Input, Outcome, Report, documents};
use kindsmith_validate::{Catalog, Lookup};
use kindsmith_yaml::Document;

/// Reports each manifest that only the old definitions accept, and returns their count in words.
pub(super) fn try_all(
    inputs: Vec<Input>,
    old: &Catalog,
    new: &Catalog,
    report: &mut Report,
) -> Result<String, Error> {
    let mut tried = 0;
    let mut broken = 0;
    for document in documents(inputs) {
        let document = match document {
            Ok(document) => document,
            Err(fault) => {
                report.add(*fault)?;
                continue;
            }
        };
        let was_valid = refusals(old, &document).is_some_and(|errors| errors.is_empty());
        if !was_valid {
            continue;
        }

        tried += 1;
        let errors = refusals(new, &document).unwrap_or_else(|| vec![kind_removed()]);
        if !errors.is_empty() {
            broken += 1;
            let warnings = errors.into_iter().map(as_consequence);
            report.add(Outcome::of(&document, warnings))?;
        }
    }
    Ok(format!(
        "; {broken} of {tried} valid objects would be refused or lose a field"
    ))
}

fn kind_removed() -> Diagnostic {
    let error = Diagnostic::new(Code::UnknownKind, "its kind is removed");
    error.at(["kind"].into()).field("")
}

/// The errors of creating `document`; `None` if the catalog lacks its group.
fn refusals(catalog: &Catalog, document: &Document) -> Option<Vec<Diagnostic>> {
    match catalog.find(&document.value) {
        Lookup::Found(validator) => {
            let verdict = validator.create(document.value.clone());
            Some(verdict.errors().cloned().collect())
        }
        Lookup::Refused(error) => Some(vec![error]),
        Lookup::Foreign(_) => None,
    }
}

/// A warning, since the change itself decides the exit status and may be acknowledged.
fn as_consequence(error: Diagnostic) -> Diagnostic {
    let message = match error.code {
        Code::UnknownField => {
            "would lose this field if stored, and be refused for it if applied".to_owned()
        }
        _ => format!("would be refused: {}", error.message),
    };
    error.with_message(message).with_code(Code::BrokenObject)
}
