//! The lock on a directory. It is held on a file inside it, which also stores the journal.

use std::fs;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::disk::{TEMPORARY_PREFIX, if_exists, parents};

/// Dropping it removes the lock file, unless that holds a journal which the next run needs.
#[derive(Debug)]
pub(crate) struct Lock {
    file: fs::File,
    path: PathBuf,
    /// The folders that were created to hold the lock file, innermost first.
    new_folders: Vec<PathBuf>,
}

impl Lock {
    /// Waits until no one else has locked `directory`, which is created if it is missing.
    pub(crate) fn acquire(directory: &Path) -> io::Result<Self> {
        let path = directory.join(format!("{TEMPORARY_PREFIX}journal"));
        if path.is_symlink() {
            let message = format!("{} is a link; remove it", path.display());
            return Err(io::Error::other(message));
        }
        let new_folders = parents(&path)
            .take_while(|folder| !folder.exists())
            .map(Path::to_owned)
            .collect();

        // The previous holder removes the file, and perhaps the directory. Then we start over.
        loop {
            fs::create_dir_all(directory)?;
            let mut options = fs::File::options();
            options.read(true).write(true).create(true);
            let file = match options.open(&path) {
                Ok(file) => file,
                Err(error) if is_gone(directory, &error) => continue,
                Err(error) => return Err(error),
            };
            file.lock()?;
            if is_still_at(&path, &file)? {
                return Ok(Self {
                    file,
                    path,
                    new_folders,
                });
            }
        }
    }

    pub(crate) fn read_journal(&mut self) -> io::Result<Vec<u8>> {
        let mut journal = Vec::new();
        self.file.rewind()?;
        self.file.read_to_end(&mut journal)?;
        Ok(journal)
    }

    pub(crate) fn write_journal(&mut self, journal: &[u8]) -> io::Result<()> {
        self.file.rewind()?;
        self.file.write_all(journal)
    }

    pub(crate) fn clear_journal(&mut self) -> io::Result<()> {
        self.file.set_len(0)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let is_empty = self.file.metadata().is_ok_and(|file| file.len() == 0);
        if !is_empty {
            return;
        }
        // A lock file that stays does no harm, and a folder that holds something must stay.
        let _ = fs::remove_file(&self.path);
        for folder in &self.new_folders {
            let _ = fs::remove_dir(folder);
        }
    }
}

fn is_gone(directory: &Path, error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::NotFound && !directory.join(".").exists()
}

fn is_still_at(path: &Path, file: &fs::File) -> io::Result<bool> {
    let locked = Handle::from_file(file.try_clone()?)?;
    Ok(if_exists(Handle::from_path(path))? == Some(locked))
}
