//! `--against`: compares the types with the definitions that were generated at a Git revision.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use kindsmith::diagnostic::Levels;
use kindsmith::model::Definition;
use kindsmith_console::{Error, Excludes, documents, find_at};
use kindsmith_validate::compat::{self, ACKNOWLEDGEMENTS_FILE, Acknowledgements};
use kindsmith_validate::definition;

use crate::finding::Findings;

/// The changes since a revision.
pub(crate) struct Changes {
    /// Each change, at its line of Rust.
    pub(crate) findings: Findings,
    /// How many there are of each grade, in words.
    pub(crate) summary: String,
}

/// Compares `kinds` with the definitions that were in `directory` at `revision`. `root` is the
/// workspace's, which holds the acknowledgements.
pub(crate) fn compare(
    kinds: &[Definition],
    directory: &Path,
    revision: &str,
    root: &Path,
    levels: Levels,
) -> Result<Changes, Error> {
    let mut compared = compat::compare(&definitions_at(revision, directory)?, kinds);
    let changes = compared.iter_mut().flat_map(|kind| &mut kind.changes);
    let unused_acknowledgements = acknowledgements(root)?.apply(changes);

    let mut findings = Findings::new(levels);
    for kind in &compared {
        for change in &kind.changes {
            let origin = kind
                .new
                .and_then(|position| kinds[position].origin(&change.path));
            findings.add_always(change.diagnostic().located(origin.cloned()));
        }
    }
    for warning in unused_acknowledgements {
        findings.add(warning);
    }
    let summary = compat::summary(compared.iter().flat_map(|kind| &kind.changes));
    Ok(Changes { findings, summary })
}

fn definitions_at(revision: &str, directory: &Path) -> Result<Vec<Definition>, Error> {
    let folders = [directory.join("crds"), directory.join("xrds")];
    let inputs = find_at(revision, &folders, &Excludes::default())?;
    let unreadable = |cause: &dyn std::fmt::Display| {
        Error::new(format_args!(
            "cannot read what was generated at {revision}: {cause}"
        ))
    };

    let mut definitions = Vec::new();
    for document in documents(inputs) {
        let document = document.map_err(|outcome| unreadable(&Error::from(outcome)))?;
        if definition::is_definition(&document.value) {
            let definition = definition::parse(&document.value)
                .map_err(|refusal| unreadable(&refusal.located(&document)))?;
            definitions.push(definition);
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
