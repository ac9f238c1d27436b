//! The one compare-or-write: brings a directory in line with a set of files.
//!
//! The directory keeps a list of what was written to it, in [`LEDGER`]. Only a file on that list is
//! ever removed, and a file that is not on it is never overwritten.

mod diff;
mod disk;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Component, Path, PathBuf};

/// The name of the list of written files.
pub const LEDGER: &str = ".generated-files";

const LEDGER_HEADING: &str =
    "# The files here that are generated. No other is ever overwritten or removed.";

/// A file that should exist.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct File {
    /// Its path inside the directory, with `/` between the parts.
    pub path: String,
    /// Its bytes.
    pub contents: Vec<u8>,
    /// Whether it is a program. This counts on Unix only.
    pub is_executable: bool,
}

impl File {
    /// A file at `path` that holds `contents`.
    pub fn new(path: impl Into<String>, contents: impl Into<Vec<u8>>) -> Self {
        Self {
            path: path.into(),
            contents: contents.into(),
            is_executable: false,
        }
    }

    /// Says whether it is a program.
    #[must_use]
    pub fn executable(self, is_executable: bool) -> Self {
        Self {
            is_executable,
            ..self
        }
    }
}

/// How a directory differs from the files that should be in it.
#[derive(Debug)]
pub struct Plan {
    directory: PathBuf,
    differences: Vec<Difference>,
}

/// One path at which a directory is not as it should be.
#[derive(Debug)]
#[non_exhaustive]
pub struct Difference {
    /// The path inside the directory.
    pub path: String,
    /// What is wrong there.
    pub state: State,
    found: Vec<u8>,
    wanted: Vec<u8>,
    is_executable: bool,
}

/// What is wrong at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// The file has other contents, or should be executable and is not.
    Changed,
    /// The file does not exist.
    Missing,
    /// The file was generated once, and no longer is.
    Leftover,
    /// Someone else's file is in a folder of generated ones. It is left alone.
    Unexpected,
    /// Someone else's file is where a generated one belongs. Nothing is written while it is there.
    InTheWay,
}

impl Plan {
    /// Compares `directory` with `files`. Line ends that Git changed on checkout make no difference.
    /// A file that is not in the ledger may still be overwritten if it holds `mark`.
    ///
    /// # Errors
    ///
    /// If the directory cannot be read, two files have one path, or a path leaves the directory.
    pub fn new(directory: &Path, files: &[File], mark: Option<&str>) -> io::Result<Self> {
        let mut wanted = by_path(files)?;
        let ledger = [LEDGER_HEADING]
            .into_iter()
            .chain(wanted.keys().copied())
            .map(|line| format!("{line}\n"))
            .collect::<String>();
        wanted.insert(LEDGER, ledger.as_bytes());

        let old_ledger =
            String::from_utf8_lossy(&disk::read(directory, LEDGER)?.unwrap_or_default())
                .into_owned();
        let written: BTreeSet<_> = old_ledger.lines().chain([LEDGER]).collect();
        let folders: BTreeSet<_> = wanted
            .keys()
            .chain(&written)
            .filter_map(|path| Some(path.split_once('/')?.0))
            .collect();
        let present = disk::list(directory, &folders)?;

        let programs = files.iter().filter(|file| file.is_executable);
        let programs: BTreeSet<_> = programs.map(|file| file.path.as_str()).collect();

        let mut differences = Vec::new();
        for path in present
            .iter()
            .map(String::as_str)
            .chain(wanted.keys().copied())
            .collect::<BTreeSet<_>>()
        {
            let is_ours = |found: &[u8]| {
                written.contains(path)
                    || mark.is_some_and(|it| String::from_utf8_lossy(found).contains(it))
            };
            let is_beside_ours =
                path.contains('/') && !path.split('/').any(|part| part.starts_with('.'));
            let wanted = wanted.get(path).copied();
            if wanted.is_none() && !written.contains(path) && !is_beside_ours {
                continue;
            }
            let found = disk::read(directory, path)?;
            let is_executable = programs.contains(path);
            let state = match (&found, wanted) {
                (Some(found), Some(wanted)) if same_but_for_line_ends(found, wanted) => {
                    if !is_executable || disk::is_executable(&directory.join(path)) {
                        continue;
                    }
                    State::Changed
                }
                (Some(found), Some(_)) if is_ours(found) => State::Changed,
                (Some(_), Some(_)) => State::InTheWay,
                (None, _) => State::Missing,
                (_, None) if written.contains(path) => State::Leftover,
                (_, None) => State::Unexpected,
            };
            let (found, wanted) = (
                found.unwrap_or_default(),
                wanted.unwrap_or_default().to_vec(),
            );
            differences.push(Difference {
                path: path.to_owned(),
                state,
                found,
                wanted,
                is_executable,
            });
        }
        Ok(Self {
            directory: directory.to_owned(),
            differences,
        })
    }

    /// The differences, by path.
    pub fn differences(&self) -> &[Difference] {
        &self.differences
    }

    /// Writes what is changed or missing, and removes leftovers. Each file is written beside its
    /// place first, and none is moved into it until all are whole.
    ///
    /// # Errors
    ///
    /// If a file is [in the way](State::InTheWay), or cannot be written or removed.
    pub fn apply(&self) -> io::Result<()> {
        let in_state = |states: &'static [State]| {
            self.differences
                .iter()
                .filter(move |it| states.contains(&it.state))
        };
        if let Some(foreign) = in_state(&[State::InTheWay]).next() {
            let path = self.directory.join(&foreign.path);
            return Err(io::Error::other(format!(
                "{} was not generated, so it is not overwritten; move it away",
                path.display()
            )));
        }
        let mut writes: Vec<_> = in_state(&[State::Changed, State::Missing]).collect();
        // The ledger goes first and leftovers before it, so that an interrupt leaves none of ours off the list.
        writes.sort_by_key(|it| it.path != LEDGER);
        let staged = disk::stage(&self.directory, &writes)?;
        in_state(&[State::Leftover])
            .try_for_each(|leftover| disk::remove(&self.directory, &leftover.path))?;
        staged.commit()
    }
}

fn by_path(files: &[File]) -> io::Result<BTreeMap<&str, &[u8]>> {
    let mut by_path = BTreeMap::new();
    for File { path, contents, .. } in files {
        let is_plain = |part: &str| {
            matches!(
                Path::new(part).components().collect::<Vec<_>>()[..],
                [Component::Normal(_)]
            )
        };
        if !path.split('/').all(is_plain) || path.contains(['\n', '\r']) || path == LEDGER {
            return Err(io::Error::other(format!(
                "{path:?} is no path for a file inside the output directory"
            )));
        }
        if by_path.insert(path.as_str(), &contents[..]).is_some() {
            return Err(io::Error::other(format!(
                "two outputs have the path {path}; rename one"
            )));
        }
    }
    Ok(by_path)
}

fn same_but_for_line_ends(found: &[u8], wanted: &[u8]) -> bool {
    found == wanted
        || str::from_utf8(found).is_ok_and(|text| text.replace("\r\n", "\n").as_bytes() == wanted)
}
