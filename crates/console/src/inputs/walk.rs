//! Finds inputs on disk.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::FileType;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{Excludes, Input, Origin, is_manifest, is_stdin};

/// The inputs that `paths` name, each once: a file, `-`, or the manifests below a directory.
///
/// A directory is walked in the order of its names, through symbolic links but never in a circle.
/// A path that cannot be read is an input too, which reports the cause when its turn comes.
pub fn find(paths: &[PathBuf], excludes: &Excludes) -> Vec<Input> {
    let mut walk = Walk {
        excludes,
        seen: HashSet::new(),
        found: Vec::new(),
    };
    for path in paths.iter().filter(|path| !excludes.cover(path)) {
        if is_stdin(path) {
            walk.stdin(path);
        } else if path.is_dir() {
            walk.directory(path, resolved(path));
        } else {
            walk.file(path, resolved(path));
        }
    }
    walk.found
}

struct Walk<'a> {
    excludes: &'a Excludes,
    /// Each path with its links resolved.
    seen: HashSet<OsString>,
    found: Vec<Input>,
}

impl Walk<'_> {
    fn stdin(&mut self, path: &Path) {
        if self.seen.insert(path.into()) {
            self.found.push(Input::at(path, Origin::Stdin));
        }
    }

    fn file(&mut self, path: &Path, real: PathBuf) {
        if self.seen.insert(real.into()) {
            self.found
                .push(Input::at(path, Origin::File(path.to_owned())));
        }
    }

    fn directory(&mut self, directory: &Path, real: PathBuf) {
        if !self.seen.insert(real.clone().into()) {
            return;
        }
        match sorted_entries(directory) {
            Ok(entries) => entries
                .iter()
                .for_each(|(name, kind)| self.entry(&directory.join(name), real.join(name), *kind)),
            Err(error) => self
                .found
                .push(Input::at(directory, Origin::Unreadable(error))),
        }
    }

    /// Only a link costs system calls: the listing has told the rest.
    fn entry(&mut self, path: &Path, real: PathBuf, kind: FileType) {
        if path.ends_with(".git") || self.excludes.cover(path) {
            return;
        }
        let (real, kind) = match kind.is_symlink() {
            true => (resolved(path), fs::metadata(path).map(|it| it.file_type())),
            false => (real, Ok(kind)),
        };
        match kind {
            Ok(kind) if kind.is_dir() => self.directory(path, real),
            // Opening a named pipe would wait for ever.
            Ok(kind) if !kind.is_file() => {}
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => self.file(path, real),
            _ if is_manifest(path) => self.file(path, real),
            _ => {}
        }
    }
}

fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn sorted_entries(directory: &Path) -> io::Result<Vec<(OsString, FileType)>> {
    let entries = fs::read_dir(directory)?
        .map(|entry| entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?))));
    let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
    entries.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
    Ok(entries)
}
