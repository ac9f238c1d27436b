//! The record of what a transaction is about to change, from which it can be undone.
//!
//! It is written before any other file. One undo serves both a step that fails and a process that
//! is killed.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::disk::{self, TEMPORARY_PREFIX, cannot, if_exists};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Journal {
    pub(crate) entries: Vec<Entry>,
    /// The folders that the new files need, outermost first.
    pub(crate) new_folders: Vec<OsString>,
}

/// A change to one file. A checksum of `None` means that there is no file.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// Relative to the directory.
    pub(crate) path: OsString,
    pub(crate) before: Option<Checksum>,
    pub(crate) after: Option<Checksum>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Checksum(u64);

impl Checksum {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytes);
        Self(hasher.finish())
    }
}

/// A file and its two temporary neighbours. They share a folder, so renaming one is a single step.
pub(crate) struct Paths {
    pub(crate) target: PathBuf,
    /// The new contents, until they are moved into place.
    pub(crate) draft: PathBuf,
    /// The old contents, until the transaction ends.
    pub(crate) backup: PathBuf,
}

impl Paths {
    /// Those of `path` in `directory`. For a link, the target is the file that it leads to.
    pub(crate) fn new(directory: &Path, path: impl AsRef<Path>) -> Self {
        let mut target = directory.join(path);
        if target.is_symlink()
            && let Ok(linked) = target.canonicalize()
        {
            target = linked;
        }
        // The name itself may be too long to add to.
        let name = target.file_name().unwrap_or_default();
        let Checksum(id) = Checksum::of(name.as_encoded_bytes());
        Self {
            draft: target.with_file_name(format!("{TEMPORARY_PREFIX}{id:x}.draft")),
            backup: target.with_file_name(format!("{TEMPORARY_PREFIX}{id:x}.backup")),
            target,
        }
    }
}

impl Journal {
    /// An empty journal if `bytes` are not a whole one, since then no file was touched yet.
    pub(crate) fn parse(bytes: &[u8]) -> Self {
        let journal: Self = serde_json::from_slice(bytes).unwrap_or_default();
        let files = journal.entries.iter().map(|entry| &entry.path);
        let mut paths = files.chain(&journal.new_folders);
        if paths.all(|path| disk::stays_inside(path.as_ref())) {
            journal
        } else {
            Self::default()
        }
    }

    /// Deals with what a killed process left: undoes it if that is safe, and tidies up.
    pub(crate) fn recover(&self, directory: &Path) -> io::Result<()> {
        for entry in self.entries_to_undo(directory)?.into_iter().rev() {
            entry.undo(directory)?;
        }
        self.remove_temporary_files(directory);
        Ok(())
    }

    /// The changes that were made. There are none to undo if all were made, or if someone has
    /// edited one of the files since, because their work may rely on the others.
    fn entries_to_undo(&self, directory: &Path) -> io::Result<Vec<&Entry>> {
        let mut made = Vec::new();
        let mut is_finished = true;
        for entry in &self.entries {
            let file = directory.join(&entry.path);
            let contents = if_exists(fs::read(&file)).map_err(cannot("read", &file))?;
            let now = contents.as_deref().map(Checksum::of);
            if now == entry.before {
                is_finished &= now == entry.after;
                continue;
            }
            // Anyone may have put a journal here, so it is not followed out of the directory.
            let is_linked = disk::link_on_the_way(directory, entry.path.as_ref()).is_some();
            if now != entry.after || is_linked || !entry.can_be_undone(directory) {
                return Ok(Vec::new());
            }
            made.push(entry);
        }
        Ok(if is_finished { Vec::new() } else { made })
    }

    /// Removes the drafts, the backups, and those new folders that are still empty.
    pub(crate) fn remove_temporary_files(&self, directory: &Path) {
        // Most are gone already, and one that stays does no harm.
        for entry in &self.entries {
            let paths = Paths::new(directory, &entry.path);
            let _ = fs::remove_file(paths.draft);
            let _ = fs::remove_file(paths.backup);
        }
        for folder in self.new_folders.iter().rev() {
            let _ = fs::remove_dir(directory.join(folder));
        }
    }
}

impl Entry {
    fn can_be_undone(&self, directory: &Path) -> bool {
        self.before.is_none() || Paths::new(directory, &self.path).backup.is_file()
    }

    /// Puts the old file back, or removes the new one if there was none.
    pub(crate) fn undo(&self, directory: &Path) -> io::Result<()> {
        let Paths { target, backup, .. } = Paths::new(directory, &self.path);
        let undone = match self.before {
            Some(_) => fs::rename(backup, &target),
            None => fs::remove_file(&target),
        };
        undone.map_err(cannot("restore", &target))
    }
}
