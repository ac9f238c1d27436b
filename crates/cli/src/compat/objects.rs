//! `--objects`: tries real manifests on both sides of a change.

use kindsmith::diagnostic::{Code, Diagnostic, Reason};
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
    let (mut tried, mut hit) = (0, 0);
    for document in documents(inputs) {
        let document = match document {
            Ok(document) => document,
            Err(fault) => {
                report.add(*fault)?;
                continue;
            }
        };
        if refusals(old, &document).is_some_and(|errors| errors.is_empty()) {
            let gone = || {
                vec![
                    Diagnostic::error(Reason::UnknownKind, "its kind is removed")
                        .at(["kind"].into())
                        .field(""),
                ]
            };
            let errors = refusals(new, &document).unwrap_or_else(gone);
            tried += 1;
            if !errors.is_empty() {
                hit += 1;
                report.add(Outcome::of(
                    &document,
                    errors.into_iter().map(as_consequence),
                ))?;
            }
        }
    }
    Ok(format!(
        "; {hit} of {tried} valid objects would be refused or lose a field"
    ))
}

/// `None` if the catalog lacks the document's group.
fn refusals(catalog: &Catalog, document: &Document) -> Option<Vec<Diagnostic>> {
    match catalog.find(&document.value) {
        Lookup::Found(validator) => Some(
            validator
                .create(document.value.clone())
                .errors()
                .cloned()
                .collect(),
        ),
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
