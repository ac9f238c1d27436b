//! `--against`: compares the types with the definitions that were generated at a Git revision.

use std::collections::{BTreeSet, HashSet};
use std::io::ErrorKind;
use std::path::Path;
use std::{fs, iter};

use kindsmith::Api;
use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::Definition;
use kindsmith_console::{Error, Excludes, Input, documents, find_at};
use kindsmith_settings::Settings;
use kindsmith_validate::compat::{self, ACKNOWLEDGEMENTS_FILE, Acknowledgements, Change, Places};
use kindsmith_validate::definition;

use crate::finding::Findings;

/// The changes since a revision.
pub(crate) struct Changes {
    /// Each change, at its line of Rust.
    pub(crate) findings: Findings,
    /// How many there are of each grade, in words.
    pub(crate) summary: String,
}

/// Compares the kinds and channels of `api` with the definitions that were in `directory` at
/// `revision`. `root` is the workspace's, which holds the acknowledgements.
pub(crate) fn compare(
    api: &Api,
    directory: &Path,
    revision: &str,
    root: &Path,
    settings: &Settings,
) -> Result<Changes, Error> {
    let kubernetes = settings.kubernetes.unwrap_or_default();
    let mut findings = Findings::new(settings.levels.clone());
    let old = definitions_at(revision, directory)?;
    if old.is_empty() && !api.kinds.is_empty() {
        findings.add(nothing_generated(revision, directory));
    }

    let mut kinds = Vec::from_iter(&api.kinds);
    let mut compared = compat::compare_on(&old, &api.kinds, kubernetes);
    let channels = directory.join("channels");
    for name in channels_at(revision, &channels)? {
        let old = definitions_at(revision, &channels.join(&name))?;
        // The users of a channel that is gone are left with the standard definitions.
        let channel = api.channels().find(|channel| channel.name == name);
        let new = channel.map_or(&api.kinds[..], |channel| channel.kinds);
        for mut kind in compat::compare_on(&old, new, kubernetes) {
            let known = compared.iter().flat_map(|kind| &kind.changes);
            let known: HashSet<_> = known.map(identity).collect();
            kind.changes
                .retain(|change| !known.contains(&identity(change)));
            kind.new = kind.new.map(|position| kinds.len() + position);
            compared.push(kind);
        }
        kinds.extend(new);
    }

    let changes = compared.iter_mut().flat_map(|kind| &mut kind.changes);
    let unused_acknowledgements = acknowledgements(root)?.apply(changes);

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

fn nothing_generated(revision: &str, directory: &Path) -> Diagnostic {
    let message = format!(
        "{revision} has no definitions in {}, so every kind counts as new",
        directory.display()
    );
    let hint = "that is right for a new API; otherwise commit the generated files";
    Diagnostic::new(Code::NoOldDefinition, message).hint(hint.to_owned())
}

/// The names of the channels that had files in `folder` at `revision`.
fn channels_at(revision: &str, folder: &Path) -> Result<BTreeSet<String>, Error> {
    let inputs = find_at(revision, &[folder.to_owned()], &Excludes::default())?;
    let name_of = |input: &Input| {
        let file = Path::new(&input.name()[revision.len() + 1..]);
        let name = file.strip_prefix(folder).ok()?.iter().next()?;
        Some(name.to_string_lossy().into_owned())
    };
    Ok(inputs.iter().filter_map(name_of).collect())
}

/// The same for one change in every channel that has it.
fn identity(change: &Change) -> [String; 4] {
    [
        &change.kind,
        &change.version,
        &change.field,
        &change.signature,
    ]
    .map(String::clone)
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
