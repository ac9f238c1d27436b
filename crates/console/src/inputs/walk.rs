//! Finds inputs on disk.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use ignore::WalkBuilder;

use super::{Excludes, Input, Origin, is_manifest, is_stdin};

/// The inputs that `paths` name, each once: a file, `-`, or the manifests below a directory.
///
/// A directory is walked in the order of its names, through symbolic links but never in a circle.
/// What `.gitignore` lists is left out, unless that is all that the directory has.
/// A path that cannot be read is an input too, which reports the cause when its turn comes.
pub fn find(paths: &[PathBuf], excludes: &Excludes) -> Vec<Input> {
    let paths = paths.iter().filter(|path| !excludes.matches(path));
    let paths: Vec<_> = paths.map(|path| (path, resolved(path))).collect();
    let mut walk = Walk {
        excludes,
        named: paths.iter().map(|(_, resolved)| resolved.into()).collect(),
        seen: HashSet::new(),
        met_files: 0,
        found: Vec::new(),
    };
    for (path, resolved) in paths {
        if is_stdin(path) {
            walk.add(path, resolved, Origin::Stdin);
        } else if path.is_dir() {
            walk.add_named_directory(path);
        } else {
            walk.add(path, resolved, Origin::File(path.clone()));
        }
    }
    walk.found
}

struct Walk<'a> {
    excludes: &'a Excludes,
    /// The paths that were given, with their links resolved.
    named: HashSet<OsString>,
    /// The same for the files so far, and for the directories that a walk started from.
    seen: HashSet<OsString>,
    /// How often a file was met, even one that was seen before.
    met_files: usize,
    found: Vec<Input>,
}

/// What a walk does with the paths that Git ignores.
#[derive(Clone, Copy, PartialEq)]
enum Ignored {
    LeftOut,
    Read,
}

impl Walk<'_> {
    fn add(&mut self, path: &Path, resolved: PathBuf, origin: Origin) {
        self.met_files += 1;
        let is_from_walk = !self.named.contains(resolved.as_os_str());
        if self.seen.insert(resolved.into()) {
            self.found.push(Input {
                name: path.to_string_lossy().into(),
                origin,
                is_from_walk,
            });
        }
    }

    /// Whoever names a directory of ignored files, such as a build's output, means those.
    fn add_named_directory(&mut self, root: &Path) {
        if !self.seen.insert(resolved(root).into()) {
            return;
        }
        let met_before = self.met_files;
        self.add_directory(root, Ignored::LeftOut);
        if self.met_files == met_before {
            self.add_directory(root, Ignored::Read);
        }
    }

    fn add_directory(&mut self, root: &Path, ignored: Ignored) {
        let resolved_root = resolved(root);
        for entry in self.entries(root, &resolved_root, ignored) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.add_unreadable(root, error);
                    continue;
                }
            };
            let path = entry.path();
            if entry.depth() == 0 {
                continue;
            } else if entry.path_is_symlink() {
                self.add_link(path, ignored);
            } else if entry.file_type().is_some_and(|ty| ty.is_file()) && is_manifest(path) {
                // The walk follows no link itself, so this needs no system call.
                let resolved = resolved_root.join(path.strip_prefix(root).unwrap_or(path));
                self.add(path, resolved, Origin::File(path.to_owned()));
            }
        }
    }

    /// Hidden files count, since a manifest may be among them. The user's global ignore file does
    /// not, so that every machine finds the same.
    fn entries(&self, root: &Path, resolved_root: &Path, ignored: Ignored) -> ignore::Walk {
        // Requiring Git where there is a checkout keeps out the ignore files above it.
        let is_in_checkout = resolved_root
            .ancestors()
            .any(|above| above.join(".git").exists());
        let honours_ignores = ignored == Ignored::LeftOut;
        let excludes = self.excludes.clone();
        WalkBuilder::new(root)
            .standard_filters(false)
            .parents(honours_ignores)
            .git_ignore(honours_ignores)
            .git_exclude(honours_ignores)
            .require_git(is_in_checkout)
            .filter_entry(move |entry| {
                entry.file_name() != ".git" && !excludes.matches(entry.path())
            })
            // Siblings sort by their whole paths as by their names, and that needs no parsing.
            .sort_by_file_path(|a, b| a.as_os_str().cmp(b.as_os_str()))
            .build()
    }

    fn add_link(&mut self, link: &Path, ignored: Ignored) {
        let is_input = match fs::metadata(link) {
            Ok(target) if target.is_dir() => {
                if self.seen.insert(resolved(link).into()) {
                    self.add_directory(link, ignored);
                }
                return;
            }
            // Opening a named pipe would wait for ever.
            Ok(target) => target.is_file() && is_manifest(link),
            // What is hidden from us could be a directory of manifests.
            Err(error) => error.kind() == io::ErrorKind::PermissionDenied || is_manifest(link),
        };
        if is_input {
            self.add(link, resolved(link), Origin::File(link.to_owned()));
        }
    }

    /// As for Git, a malformed line of an ignore file is no error.
    fn add_unreadable(&mut self, root: &Path, error: ignore::Error) {
        let path = path_of(&error).unwrap_or(root).to_owned();
        if let Some(cause) = error.into_io_error() {
            self.add(&path, path.clone(), Origin::Unreadable(cause));
        }
    }
}

fn path_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => None,
    }
}

fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
