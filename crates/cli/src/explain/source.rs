//! Where `explain` gets its contract.

use std::path::{Path, PathBuf};
use std::{env, slice};

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith::model::Definition;
use kindsmith_console::{Error, Excludes, documents, find};
use kindsmith_contract::Contract;
use kindsmith_validate::definition;
use kindsmith_yaml::Document;
use serde_json::Value;

const USUAL_PLACES: [&str; 2] = ["contract.json", "generated/contract.json"];

/// The contract at `given`, which may be its directory, or else the nearest one.
pub(super) fn contract(given: Option<&Path>) -> Result<Contract, Error> {
    let inside = |directory: &Path| {
        USUAL_PLACES
            .iter()
            .map(|name| directory.join(name))
            .find(|path| path.is_file())
    };
    let path = match given {
        Some(path) => Some(inside(path).unwrap_or_else(|| path.to_owned())),
        None => env::current_dir()
            .ok()
            .and_then(|here| here.ancestors().find_map(inside)),
    };
    let path = path.ok_or_else(|| {
        Error::new(
            "found no contract.json: name one with --contract, or give definitions with --crd",
        )
    })?;
    let unreadable = |cause: &dyn std::fmt::Display| {
        Error::new(format_args!("cannot read {}: {cause}", path.display()))
    };
    let first = documents(find(slice::from_ref(&path), &Excludes::default())).next();
    let value = first.transpose()?.map_or(Value::Null, |it| it.value);
    match value["format"].as_u64() {
        None => Err(unreadable(
            &"it is no contract, as it has no `format`; for a CRD, use --crd",
        )),
        Some(format) if format > Contract::FORMAT.into() => Err(unreadable(&format_args!(
            "its format {format} needs a newer kindsmith"
        ))),
        Some(_) => serde_json::from_value(value).map_err(|cause| unreadable(&cause)),
    }
}

/// A contract made from the definitions at `paths`.
pub(super) fn definitions(paths: &[PathBuf]) -> Result<Contract, Error> {
    let mut definitions = Vec::new();
    for document in documents(find(paths, &Excludes::default())) {
        let document = document?;
        if definition::is_definition(&document.value) {
            definitions.push(named_definition(&document)?);
        }
    }
    // The last definition of a kind wins, as it would when they are applied in order.
    definitions.reverse();
    definitions.sort_by_cached_key(|it| (it.spec.group.clone(), it.spec.names.kind.clone()));
    definitions.dedup_by_key(|it| (it.spec.group.clone(), it.spec.names.kind.clone()));
    if definitions.is_empty() {
        return Err(Error::new(
            "--crd: found no CustomResourceDefinition or XRD",
        ));
    }
    Ok(Contract::new(&definitions, &[]))
}

fn named_definition(document: &Document) -> Result<Definition, Error> {
    let fault = match definition::read(&document.value) {
        Ok(definition) if !definition.spec.names.kind.is_empty() => return Ok(definition),
        Ok(_) => Diagnostic::error(Reason::FieldValueRequired, "Required value")
            .at(["spec", "names", "kind"].into()),
        Err(fault) => *fault,
    };
    Err(Error::new(document.locate(fault)))
}
