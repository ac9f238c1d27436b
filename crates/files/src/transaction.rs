//! Changes several files in a directory, all or nothing.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::File;
use crate::disk::{self, cannot, if_exists};
use crate::journal::{Checksum, Entry, Journal, Paths};
use crate::lock::Lock;

/// Changes to the files in one directory, which [`commit`](Self::commit) makes all or nothing.
///
/// The directory is locked for as long as this value lives, so begin before reading what the
/// changes depend on. Paths are relative to the directory. A symbolic link stays a link, and the
/// file that it leads to is written.
///
/// ```
/// use kindsmith_files::{File, Transaction};
///
/// # let directory = tempfile::tempdir()?;
/// # let directory = directory.path();
/// let mut transaction = Transaction::begin(directory)?;
/// transaction.create(File::new("src/main.rs", "fn main() {}\n"));
/// transaction.write(File::new(".gitignore", "/target\n"));
/// transaction.commit()?;
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Transaction {
    directory: PathBuf,
    lock: Lock,
    changes: Vec<Change>,
}

#[derive(Debug)]
struct Change {
    path: PathBuf,
    action: Action,
}

#[derive(Debug)]
enum Action {
    Create(File),
    Write(File),
    Edit { original: Vec<u8>, edited: Vec<u8> },
    Copy { from: PathBuf, contents: Vec<u8> },
    Remove,
}

impl Transaction {
    /// Locks `directory`, waiting for any other transaction on it, and undoes one that was
    /// interrupted. A missing directory is created, and is removed again if it stays empty.
    ///
    /// # Errors
    ///
    /// If the directory cannot be written to.
    pub fn begin(directory: &Path) -> io::Result<Self> {
        let mut lock = Lock::acquire(directory).map_err(cannot("write to", directory))?;
        Journal::parse(&lock.read_journal()?).recover(directory)?;
        lock.clear_journal()?;
        Ok(Self {
            directory: directory.to_owned(),
            lock,
            changes: Vec::new(),
        })
    }

    /// Adds a file that must not exist yet.
    pub fn create(&mut self, file: File) {
        self.add(file.path.clone(), Action::Create(file));
    }

    /// Adds a file, or replaces the one at its path.
    pub fn write(&mut self, file: File) {
        self.add(file.path.clone(), Action::Write(file));
    }

    /// Replaces a file that a person maintains. The commit fails if it no longer holds `original`.
    pub fn edit(&mut self, path: impl Into<PathBuf>, original: &[u8], edited: &[u8]) {
        let action = Action::Edit {
            original: original.to_vec(),
            edited: edited.to_vec(),
        };
        self.add(path, action);
    }

    /// Adds a copy of a file as it is now, with its permissions. `to` must not exist yet.
    ///
    /// # Errors
    ///
    /// If `from` cannot be read.
    pub fn copy(&mut self, from: impl AsRef<Path>, to: impl Into<PathBuf>) -> io::Result<()> {
        let from = self.directory.join(from);
        let contents = fs::read(&from).map_err(cannot("read", &from))?;
        self.add(to, Action::Copy { from, contents });
        Ok(())
    }

    /// Removes a generated file, and the folders that this leaves empty.
    pub(crate) fn remove(&mut self, path: impl Into<PathBuf>) {
        self.add(path, Action::Remove);
    }

    fn add(&mut self, path: impl Into<PathBuf>, action: Action) {
        let path = path.into();
        self.changes.push(Change { path, action });
    }

    /// Makes the changes, in the order in which they were added.
    ///
    /// # Errors
    ///
    /// If a path leaves the directory or is used twice, a file is not as its change requires, or
    /// a file cannot be written. Then nothing is changed.
    pub fn commit(mut self) -> io::Result<()> {
        let journal = self.plan().map_err(nothing_changed)?;

        let mut made = Vec::new();
        let result = self.apply(&journal, &mut made);
        if result.is_err() {
            // If this fails too, the journal stays, and the next transaction tries again.
            for entry in made.into_iter().rev() {
                entry.undo(&self.directory)?;
            }
        }
        journal.remove_temporary_files(&self.directory);
        self.lock.clear_journal()?;
        result.map_err(nothing_changed)?;

        self.remove_emptied_folders();
        Ok(())
    }

    /// Checks that each change is possible, and lists them all. It writes nothing.
    fn plan(&self) -> io::Result<Journal> {
        let mut entries = Vec::new();
        let mut paths = HashSet::new();
        for change in &self.changes {
            let file = self.directory.join(&change.path);
            let entry = if paths.insert(&change.path) {
                change.plan(&file)
            } else {
                Err(io::Error::other("two files have this path"))
            };
            entries.push(entry.map_err(cannot("write", &file))?);
        }

        let folders: BTreeSet<_> = paths.iter().flat_map(|path| disk::parents(path)).collect();
        let new_folders = folders
            .into_iter()
            .filter(|folder| self.directory.join(folder).symlink_metadata().is_err())
            .map(Into::into)
            .collect();
        Ok(Journal {
            entries,
            new_folders,
        })
    }

    /// Writes the journal, then every draft and backup, and only then moves the drafts into place.
    /// Each change that was made is added to `made`.
    fn apply<'a>(&mut self, journal: &'a Journal, made: &mut Vec<&'a Entry>) -> io::Result<()> {
        self.lock
            .write_journal(&serde_json::to_vec(journal)?)
            .map_err(cannot("write to", &self.directory))?;

        let mut prepared = Vec::new();
        for change in &self.changes {
            let paths = Paths::new(&self.directory, &change.path);
            change
                .prepare(&paths)
                .map_err(cannot("write", &paths.target))?;
            prepared.push(paths);
        }

        for (entry, Paths { target, draft, .. }) in journal.entries.iter().zip(&prepared) {
            match entry.after {
                Some(_) => fs::rename(draft, target).map_err(cannot("write", target))?,
                None => fs::remove_file(target).map_err(cannot("remove", target))?,
            }
            made.push(entry);
        }
        Ok(())
    }

    fn remove_emptied_folders(&self) {
        for change in &self.changes {
            if matches!(change.action, Action::Remove) {
                for folder in disk::parents(&change.path) {
                    // This fails, as it should, for a folder that holds something.
                    let _ = fs::remove_dir(self.directory.join(folder));
                }
            }
        }
    }
}

impl Change {
    /// The journal's entry for this change, if `file` is in a state that allows it.
    fn plan(&self, file: &Path) -> io::Result<Entry> {
        if !disk::stays_inside(&self.path) {
            return Err(io::Error::other("the path leaves the directory"));
        }
        let must_be_new = matches!(self.action, Action::Create(_) | Action::Copy { .. });
        if must_be_new && file.symlink_metadata().is_ok() {
            let error = io::Error::new(io::ErrorKind::AlreadyExists, "it exists already");
            return Err(error);
        }
        if file.exists() && !file.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }

        let current = if_exists(fs::read(file))?;
        if let Action::Edit { original, .. } = &self.action
            && current.as_ref() != Some(original)
        {
            let message = "it has just been edited, so run the command again";
            return Err(io::Error::other(message));
        }
        Ok(Entry {
            path: self.path.clone().into(),
            before: current.as_deref().map(Checksum::of),
            after: self.new_contents().map(Checksum::of),
        })
    }

    fn new_contents(&self) -> Option<&[u8]> {
        match &self.action {
            Action::Create(file) | Action::Write(file) => Some(&file.contents),
            Action::Edit { edited, .. } => Some(edited),
            Action::Copy { contents, .. } => Some(contents),
            Action::Remove => None,
        }
    }

    /// Writes the backup of the old file and the draft of the new one.
    fn prepare(&self, paths: &Paths) -> io::Result<()> {
        let mut permissions = None;
        if let Some(mut old) = if_exists(fs::File::open(&paths.target))? {
            permissions = Some(old.metadata()?.permissions());
            let mut backup = disk::create(&paths.backup, permissions.clone())?;
            io::copy(&mut old, &mut backup)?;
        }
        if let Action::Copy { from, .. } = &self.action {
            permissions = Some(fs::metadata(from)?.permissions());
        }

        let Some(contents) = self.new_contents() else {
            return Ok(());
        };
        if let Some(folder) = paths.target.parent() {
            fs::create_dir_all(folder)?;
        }
        let mut draft = disk::create(&paths.draft, permissions)?;
        draft.write_all(contents)?;
        match &self.action {
            Action::Create(file) | Action::Write(file) if file.is_executable => {
                disk::make_executable(&draft)
            }
            // A person's file cannot be made again, so it must survive a power cut too.
            Action::Edit { .. } | Action::Copy { .. } => draft.sync_all(),
            _ => Ok(()),
        }
    }
}

fn nothing_changed(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{error}; nothing was changed"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A directory as a process leaves it that is killed after `moved` of its three changes.
    fn interrupted_after(moved: usize) -> tempfile::TempDir {
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join("a"), "old").unwrap();
        fs::write(directory.path().join("z"), "old").unwrap();
        let mut transaction = Transaction::begin(directory.path()).unwrap();
        for path in ["a", "new/b", "z"] {
            transaction.write(File::new(path, "new"));
        }

        let journal = serde_json::to_vec(&transaction.plan().unwrap()).unwrap();
        transaction.lock.write_journal(&journal).unwrap();
        for (index, change) in transaction.changes.iter().enumerate() {
            let paths = Paths::new(directory.path(), &change.path);
            change.prepare(&paths).unwrap();
            if index < moved {
                fs::rename(paths.draft, paths.target).unwrap();
            }
        }
        directory
    }

    /// Everything in `directory` once the next transaction has come and gone.
    fn recovered(directory: &Path) -> String {
        drop(Transaction::begin(directory).unwrap());
        let mut found = Vec::new();
        for entry in walkdir::WalkDir::new(directory)
            .min_depth(1)
            .sort_by_file_name()
        {
            let entry = entry.unwrap();
            let text = fs::read_to_string(entry.path()).unwrap_or_default();
            found.push(format!("{}={text}", entry.file_name().display()));
        }
        found.join(" ")
    }

    #[test]
    fn an_interrupt_at_any_step_ends_as_all_or_nothing() {
        for moved in 0..3 {
            assert_eq!(recovered(interrupted_after(moved).path()), "a=old z=old");
        }
        assert_eq!(
            recovered(interrupted_after(3).path()),
            "a=new new= b=new z=new"
        );
    }

    #[test]
    fn nothing_is_undone_once_someone_has_edited_a_file() {
        let directory = interrupted_after(2);
        fs::write(directory.path().join("z"), "mine").unwrap();
        assert_eq!(recovered(directory.path()), "a=new new= b=new z=mine");
    }
}
