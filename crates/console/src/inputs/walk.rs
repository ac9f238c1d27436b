//! Finds inputs on disk.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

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
    for path in paths.iter().filter(|path| !excludes.matches(path)) {
        if is_stdin(path) {
            walk.add_stdin(path);
        } else if path.is_dir() {
            walk.add_directory(path);
        } else {
            walk.add_file(path, resolved(path));
        }
    }
    walk.found
}

struct Walk<'a> {
    excludes: &'a Excludes,
    /// The files and directories so far, with their links resolved.
    seen: HashSet<OsString>,
    found: Vec<Input>,
}

impl Walk<'_> {
    fn add_stdin(&mut self, path: &Path) {
        if self.mark_seen(path.to_owned()) {
            self.found.push(Input::at(path, Origin::Stdin));
        }
    }

    fn add_file(&mut self, path: &Path, resolved: PathBuf) {
        if self.mark_seen(resolved) {
            let origin = Origin::File(path.to_owned());
            self.found.push(Input::at(path, origin));
        }
    }

    fn add_directory(&mut self, root: &Path) {
        let resolved_root = resolved(root);
        if !self.mark_seen(resolved_root.clone()) {
            return;
        }

        // Siblings sort by their whole paths as by their names, and that needs no parsing.
        let mut entries = WalkDir::new(root)
            .min_depth(1)
            .sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()))
            .into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.add_unreadable(root, error);
                    continue;
                }
            };
            let path = entry.path();
            let is_skipped = entry.file_name() == ".git" || self.excludes.matches(path);
            // The walk follows no link itself, so this needs no system call.
            let resolved = resolved_root.join(path.strip_prefix(root).unwrap_or(path));

            let file_type = entry.file_type();
            if file_type.is_dir() {
                if is_skipped || !self.mark_seen(resolved) {
                    entries.skip_current_dir();
                }
            } else if is_skipped {
                continue;
            } else if file_type.is_symlink() {
                self.add_link(path);
            } else if file_type.is_file() && is_manifest(path) {
                self.add_file(path, resolved);
            }
        }
    }

    fn add_link(&mut self, link: &Path) {
        let is_input = match fs::metadata(link) {
            Ok(target) if target.is_dir() => return self.add_directory(link),
            // Opening a named pipe would wait for ever.
            Ok(target) => target.is_file() && is_manifest(link),
            // What is hidden from us could be a directory of manifests.
            Err(error) => error.kind() == io::ErrorKind::PermissionDenied || is_manifest(link),
        };
        if is_input {
            self.add_file(link, resolved(link));
        }
    }

    fn add_unreadable(&mut self, root: &Path, error: walkdir::Error) {
        let path = error.path().unwrap_or(root).to_owned();
        let cause = error.into_io_error().unwrap_or(io::ErrorKind::Other.into());
        self.found.push(Input::at(&path, Origin::Unreadable(cause)));
    }

    /// Records a resolved path, and says whether this is the first time.
    fn mark_seen(&mut self, resolved: PathBuf) -> bool {
        self.seen.insert(resolved.into())
    }
}

fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
