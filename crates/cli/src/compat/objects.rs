//! `--objects`: tries real manifests on both sides of a change.

use std::collections::{BTreeMap, HashSet};

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith_console::{Error, Input, Outcome, documents};
use kindsmith_validate::{Catalog, Kubernetes, Lookup};
use kindsmith_yaml::Document;

use super::comparison::Definitions;
use super::old::Name;
use super::report::Findings;
use super::side::Packed;

/// Adds each manifest that only the old definitions accept to `findings`, and their count.
pub(super) fn try_all(
    inputs: Vec<Input>,
    definitions: &Definitions,
    kubernetes: Kubernetes,
    findings: &mut Findings,
) -> Result<(), Error> {
    let mut old = Catalog::default().on(kubernetes);
    let mut new = Catalog::default().on(kubernetes);
    let mut unpacked = HashSet::new();
    let mut tried = 0;
    let mut broken = 0;
    for document in documents(inputs) {
        let document = match document {
            Ok(document) => document,
            Err(fault) => {
                findings.others.push(*fault);
                continue;
            }
        };
        let api_version = document.value["apiVersion"].as_str().unwrap_or_default();
        let (group, _) = api_version.split_once('/').unwrap_or_default();
        if unpacked.insert(group.to_owned()) {
            unpack(group, &definitions.old, &mut old)?;
            unpack(group, &definitions.new, &mut new)?;
        }
        let was_valid = refusals(&old, &document).is_some_and(|errors| errors.is_empty());
        if !was_valid {
            continue;
        }

        tried += 1;
        let errors = refusals(&new, &document).unwrap_or_else(|| vec![kind_removed()]);
        if !errors.is_empty() {
            broken += 1;
            let warnings = errors.into_iter().map(as_consequence);
            findings.others.push(Outcome::of(&document, warnings));
        }
    }
    findings.summary +=
        &format!("; {broken} of {tried} valid objects would be refused or lose a field");
    Ok(())
}

/// Adds the kinds of one `group` to `catalog`. The others stay packed until an object needs them.
fn unpack(group: &str, kinds: &BTreeMap<Name, Packed>, catalog: &mut Catalog) -> Result<(), Error> {
    for (_, packed) in kinds.iter().filter(|((its, _), _)| its == group) {
        catalog.insert(packed.unpack()?);
    }
    Ok(())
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
