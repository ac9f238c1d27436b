//! Finds inputs on disk.

use std::collections::HashSet;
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
            walk.directory(path);
        } else {
            walk.file(path);
        }
    }
    walk.found
}

struct Walk<'a> {
    excludes: &'a Excludes,
    seen: HashSet<PathBuf>,
    found: Vec<Input>,
}

impl Walk<'_> {
    fn stdin(&mut self, path: &Path) {
        if self.seen.insert(path.to_owned()) {
            self.found.push(Input::at(path, Origin::Stdin));
        }
    }

    fn file(&mut self, path: &Path) {
        if self.is_new(path) {
            self.found
                .push(Input::at(path, Origin::File(path.to_owned())));
        }
    }

    fn directory(&mut self, directory: &Path) {
        if !self.is_new(directory) {
            return;
        }
        match sorted_entries(directory) {
            Ok(entries) => entries.iter().for_each(|path| self.entry(path)),
            Err(error) => self
                .found
                .push(Input::at(directory, Origin::Unreadable(error))),
        }
    }

    fn entry(&mut self, path: &Path) {
        if path.ends_with(".git") || self.excludes.cover(path) {
            return;
        }
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => self.directory(path),
            // Opening a named pipe would wait for ever.
            Ok(metadata) if !metadata.is_file() => {}
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => self.file(path),
            _ if is_manifest(path) => self.file(path),
            _ => {}
        }
    }

    fn is_new(&mut self, path: &Path) -> bool {
        self.seen
            .insert(path.canonicalize().unwrap_or_else(|_| path.to_owned()))
    }
}

fn sorted_entries(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(directory)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
