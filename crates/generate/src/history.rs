//! `--against`: compares the types with the definitions that were generated at a Git revision.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use kindsmith::model::Definition;
use kindsmith_console::{Error, Excludes, documents, find_at};
use kindsmith_validate::compat::{self, ACKNOWLEDGEMENTS_FILE, Acknowledgements};
use kindsmith_validate::definition;

use crate::finding::Findings;

/// The changes from `revision` to `kinds`, each at its line of Rust, and their count in words.
pub(crate) fn compare(
    kinds: &[Definition],
    directory: &Path,
    revision: &str,
    root: &Path,
) -> Result<(Findings, String), Error> {
    let mut compared = compat::compare(&definitions_at(revision, directory)?, kinds);
    let stale =
        acknowledgements(root)?.apply(compared.iter_mut().flat_map(|kind| &mut kind.changes));
    let mut findings = Findings::default();
    for kind in &compared {
        for change in &kind.changes {
            let origin = kind
                .new
                .and_then(|position| kinds[position].origin(&change.path));
            findings.add_always(change.diagnostic().located(origin.cloned()));
        }
    }
    stale.into_iter().for_each(|warning| findings.add(warning));
    let summary = compat::summary(compared.iter().flat_map(|kind| &kind.changes));
    Ok((findings, format!("against {revision}: {summary}\n")))
}

fn definitions_at(revision: &str, directory: &Path) -> Result<Vec<Definition>, Error> {
    let inputs = find_at(
        revision,
        &["crds", "xrds"].map(|folder| directory.join(folder)),
        &Excludes::default(),
    )?;
    let unreadable = |fault: &dyn std::fmt::Display| {
        Error::new(format_args!(
            "cannot read what was generated at {revision}: {fault}"
        ))
    };
    let mut definitions = Vec::new();
    for document in documents(inputs) {
        let document = document.map_err(|fault| unreadable(&Error::from(fault)))?;
        if definition::is_definition(&document.value) {
            definitions.push(
                definition::read(&document.value)
                    .map_err(|fault| unreadable(&document.locate(*fault)))?,
            );
        }
    }
    Ok(definitions)
}

fn acknowledgements(root: &Path) -> Result<Acknowledgements, Error> {
    match fs::read(root.join(ACKNOWLEDGEMENTS_FILE)) {
        Ok(content) => Acknowledgements::read(ACKNOWLEDGEMENTS_FILE, content).map_err(Error::new),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Acknowledgements::default()),
        Err(error) => Err(Error::new(format_args!(
            "cannot read {ACKNOWLEDGEMENTS_FILE}: {error}"
        ))),
    }
}
