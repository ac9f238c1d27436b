//! `--against`: compares the types with the definitions that were generated at a Git revision.

use std::io::ErrorKind;
use std::path::Path;
use std::{fs, iter};

use kindsmith::model::Definition;
use kindsmith_console::{Error, Excludes, documents, find_at};
use kindsmith_settings::Settings;
use kindsmith_validate::compat::{self, ACKNOWLEDGEMENTS_FILE, Acknowledgements, Places};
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
    settings: &Settings,
) -> Result<Changes, Error> {
    let old = definitions_at(revision, directory)?;
    let mut compared = compat::compare_on(&old, kinds, settings.kubernetes.unwrap_or_default());
    let changes = compared.iter_mut().flat_map(|kind| &mut kind.changes);
    let unused_acknowledgements = acknowledgements(root)?.apply(changes);

    let mut findings = Findings::new(settings.levels.clone());
    let changes = || compared.iter().flat_map(|kind| &kind.changes);
    let owners = compared
        .iter()
        .flat_map(|kind| iter::repeat_n(kind.new, kind.changes.len()));
    let owners: Vec<_> = owners.collect();
    for group in compat::group(changes()) {
        let owner = owners[group.position()];
        let origin = owner.and_then(|position| kinds[position].origin(&group.first().path));
        findings.add_always(group.diagnostic(Places::All).located(origin.cloned()));
    }
    for warning in unused_acknowledgements {
        findings.add(warning);
    }
    let summary = compat::summary(changes());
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
