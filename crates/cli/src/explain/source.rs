//! Where `explain` gets its contract.

use std::path::{Path, PathBuf};
use std::{env, mem, slice};

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith::model::Definition;
use kindsmith_console::{Error, Excludes, documents, find};
use kindsmith_contract::Contract;
use kindsmith_validate::definition;
use kindsmith_yaml::Document;
use serde_json::Value;

use crate::repository::Repository;

const USUAL_PATHS: [&str; 2] = ["contract.json", "generated/contract.json"];

/// The contract at `given`, which may be its directory, or else the nearest one.
pub(super) fn contract(given: Option<&Path>) -> Result<Contract, Error> {
    let path = match given {
        Some(path) => contract_in(path).unwrap_or_else(|| path.to_owned()),
        None => nearest_contract()?,
    };
    let unreadable = |cause: &dyn std::fmt::Display| {
        Error::new(format_args!("cannot read {}: {cause}", path.display()))
    };

    let inputs = find(slice::from_ref(&path), &Excludes::default());
    let value = match documents(inputs).next() {
        Some(document) => document?.value,
        None => Value::Null,
    };
    let Some(format) = value["format"].as_u64() else {
        return Err(unreadable(
            &"it has no `format`, so it is not a contract; for a CRD, use --crd",
        ));
    };
    if format > Contract::FORMAT.into() {
        return Err(unreadable(&format!(
            "its format {format} needs a newer kindsmith"
        )));
    }
    serde_json::from_value(value).map_err(|cause| unreadable(&cause))
}

fn contract_in(directory: &Path) -> Option<PathBuf> {
    let mut paths = USUAL_PATHS.iter().map(|path| directory.join(path));
    paths.find(|path| path.is_file())
}

/// The contract of the current directory, or of the closest one above it.
fn nearest_contract() -> Result<PathBuf, Error> {
    let here = env::current_dir().unwrap_or_default();
    here.ancestors().find_map(contract_in).ok_or_else(|| {
        Error::new(
            "found no contract.json: name one with --contract, or give definitions with --crd",
        )
    })
}

/// A contract made from the definitions at `paths`.
pub(super) fn definitions(paths: &[PathBuf]) -> Result<Contract, Error> {
    let mut definitions = Vec::new();
    for document in Repository::at(paths, &Excludes::default()).into_documents() {
        let document = document?;
        if definition::is_definition(&document.value) {
            let definition = named_definition(&document)?;
            definitions.extend(definition.claim());
            definitions.push(definition);
        }
    }
    if definitions.is_empty() {
        return Err(Error::new(
            "--crd: found no CustomResourceDefinition or XRD",
        ));
    }

    let in_force: Vec<_> = definition::in_force(&definitions)
        .into_iter()
        .map(|position| mem::take(&mut definitions[position]))
        .collect();
    Ok(Contract::of(&in_force))
}

/// The definition in `document`, which must at least name its kind.
fn named_definition(document: &Document) -> Result<Definition, Error> {
    let error = match definition::parse(&document.value) {
        Ok(definition) if !definition.spec.names.kind.is_empty() => return Ok(definition),
        Ok(_) => Diagnostic::error(Reason::FieldValueRequired, "Required value")
            .at(["spec", "names", "kind"].into()),
        Err(refusal) => return Err(Error::new(refusal.located(document))),
    };
    Err(Error::new(document.locate(error)))
}
