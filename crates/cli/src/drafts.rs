//! Adds files to a user's directory: all of them or none, and never half of one.

use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use kindsmith_console::Error;
use tempfile::TempPath;

/// Whole files that wait near their places. Unless they are published, no trace of them stays.
#[derive(Default)]
pub(crate) struct Drafts {
    waiting: Vec<Draft>,
    /// The new directories and published files, oldest first.
    made: Vec<PathBuf>,
}

struct Draft {
    file: TempPath,
    place: PathBuf,
    replaces: bool,
}

impl Drafts {
    /// Drafts a file that must not exist yet.
    pub(crate) fn create(&mut self, place: &Path, text: &str) -> Result<(), Error> {
        let file = draft(place, text).map_err(|error| failure(place, &error))?;
        self.waiting.push(Draft {
            file,
            place: place.to_owned(),
            replaces: false,
        });
        Ok(())
    }

    /// Drafts the new text of a file. A link stays a link. This cannot be undone, so it goes last.
    pub(crate) fn replace(&mut self, path: &Path, text: &str) -> Result<(), Error> {
        let drafted = path.canonicalize().and_then(|place| {
            let file = draft(&place, text)?;
            File::options().write(true).open(&file)?.sync_all()?;
            fs::set_permissions(&file, place.metadata()?.permissions())?;
            Ok(Draft {
                file,
                place,
                replaces: true,
            })
        });
        self.waiting
            .push(drafted.map_err(|error| failure(path, &error))?);
        Ok(())
    }

    /// Moves each draft into its place, in order.
    pub(crate) fn publish(mut self) -> Result<(), Error> {
        for Draft {
            file,
            place,
            replaces,
        } in self.waiting.drain(..)
        {
            let moved = if replaces {
                file.persist(&place)
            } else {
                for directory in missing_above(&place).into_iter().rev() {
                    fs::create_dir_all(directory).map_err(|error| failure(directory, &error))?;
                    self.made.push(directory.to_owned());
                }
                file.persist_noclobber(&place)
            };
            moved.map_err(|refusal| failure(&place, &refusal.error))?;
            self.made.extend((!replaces).then_some(place));
        }
        self.made.clear();
        Ok(())
    }
}

impl Drop for Drafts {
    fn drop(&mut self) {
        for path in self.made.iter().rev() {
            // The error that led here is the one to report.
            _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
        }
    }
}

/// The directories that `place` needs, nearest first.
fn missing_above(place: &Path) -> Vec<&Path> {
    let above = place.ancestors().skip(1);
    above
        .take_while(|it| !it.as_os_str().is_empty() && !it.exists())
        .collect()
}

/// Its name follows from `place`, so that the next run replaces one that an interrupt left behind.
fn draft(place: &Path, text: &str) -> io::Result<TempPath> {
    let name = BuildHasherDefault::<DefaultHasher>::new().hash_one(place);
    let beside = missing_above(place).pop().unwrap_or(place);
    let path =
        TempPath::try_from_path(beside.with_file_name(format!(".kindsmith-{name:x}.draft")))?;
    _ = fs::remove_file(&path);
    File::create_new(&path)?.write_all(text.as_bytes())?;
    Ok(path)
}

fn failure(path: &Path, error: &io::Error) -> Error {
    Error::new(format_args!(
        "cannot write {}: {error}; nothing was changed",
        path.display()
    ))
}
