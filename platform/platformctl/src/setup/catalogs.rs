//! Finds the directory of each catalog reference, and reads it once.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith_console::Error;
use platform::setup::{Catalog, Cluster, PlatformSetup};
use platform::template::{File, Finding, Source};

use super::input::{self, cannot};
use crate::output::log;

/// Links between folders can make a small tree endless.
const MAX_ENTRIES: usize = 100_000;

/// One `--catalog`.
#[derive(Clone)]
pub(super) enum Argument {
    /// A catalog for every cluster.
    Extra(PathBuf),
    /// The directory that stands for an `oci://` reference.
    Mapping(String, PathBuf),
}

impl Argument {
    pub(super) fn parse(text: &str) -> Result<Self, &'static str> {
        if !is_oci(text) {
            return Ok(Self::Extra(text.into()));
        }
        let mapping = text.split_once('=');
        let (reference, directory) = mapping.ok_or("nothing is downloaded: write oci://…=DIR")?;
        Ok(Self::Mapping(reference.to_owned(), directory.into()))
    }
}

fn is_oci(reference: &str) -> bool {
    reference.starts_with("oci://")
}

/// The catalogs of one setup. Each is known by its real path, so that a repeat is seen as one.
#[derive(Default)]
pub(super) struct Catalogs {
    /// `None` for one with faults.
    read: BTreeMap<PathBuf, Option<Catalog>>,
    /// `None` for one that was skipped.
    references: BTreeMap<String, Option<PathBuf>>,
    extras: Vec<PathBuf>,
    pub(super) faults: Vec<Finding>,
}

impl Catalogs {
    /// A reference to a directory starts from `base`.
    pub(super) fn read(
        setup: &PlatformSetup,
        base: &Path,
        arguments: &[Argument],
    ) -> Result<Self, Error> {
        let mut catalogs = Self::default();
        for reference in setup
            .spec
            .clusters
            .iter()
            .flat_map(|it| references(setup, it))
        {
            if !catalogs.references.contains_key(reference) {
                let root = match directory_of(reference, base, arguments) {
                    Some(directory) => catalogs.open(&directory)?,
                    None => None,
                };
                catalogs.references.insert(reference.to_owned(), root);
            }
        }
        for argument in arguments {
            if let Argument::Extra(directory) = argument {
                let root = catalogs.open(directory)?;
                catalogs.extras.extend(root);
            }
        }
        if catalogs.read.is_empty() {
            return Err(Error::new(
                "found no catalog to render; name one with --catalog DIR",
            ));
        }
        Ok(catalogs)
    }

    pub(super) fn of(&self, setup: &PlatformSetup, cluster: &Cluster) -> Vec<&Catalog> {
        let own = references(setup, cluster).filter_map(|it| self.references.get(it)?.as_ref());
        own.chain(&self.extras)
            .filter_map(|root| self.read.get(root)?.as_ref())
            .collect()
    }

    /// Whether writing to `out` would mix the output with a catalog's files.
    pub(super) fn overlap(&self, out: &Path) -> bool {
        let out = out.ancestors().find_map(|existing| {
            let real = Path::new(".").join(existing).canonicalize().ok()?;
            Some(real.join(out.strip_prefix(existing).ok()?))
        });
        let is_in = |inner: &Path, outer: &Path| {
            Catalog::FOLDERS
                .iter()
                .any(|it| inner.starts_with(outer.join(it)))
        };
        out.is_some_and(|out| {
            self.read
                .keys()
                .any(|root| *root == out || is_in(&out, root) || is_in(root, &out))
        })
    }

    fn open(&mut self, directory: &Path) -> Result<Option<PathBuf>, Error> {
        let name = directory.display();
        let root = match directory.canonicalize() {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                log(format_args!(
                    "warning: skipped the catalog {name}, which does not exist"
                ));
                return Ok(None);
            }
            root => root.map_err(cannot("read", directory))?,
        };
        if self.read.contains_key(&root) {
            return Ok(Some(root));
        }
        let mut folders = Catalog::FOLDERS.to_vec();
        folders.retain(|folder| root.join(folder).symlink_metadata().is_ok());
        if folders.is_empty() && !root.join("Catalog.yaml").exists() {
            let expected = Catalog::FOLDERS.join(", ");
            return Err(Error::new(format_args!(
                "{name} is no catalog: it has none of Catalog.yaml, {expected}"
            )));
        }
        let mut walk = Walk {
            directory,
            root: &root,
            above: vec![root.clone()],
            entries: 0,
            files: Vec::new(),
            faults: &mut self.faults,
        };
        folders
            .into_iter()
            .try_for_each(|folder| walk.visit(folder.to_owned()))?;
        let source = Source {
            name: name.to_string(),
            files: walk.files,
        };
        let catalog = Catalog::new(source).map_err(|faults| self.faults.extend(faults));
        self.read.insert(root.clone(), catalog.ok());
        Ok(Some(root))
    }
}

fn references<'a>(setup: &'a PlatformSetup, cluster: &'a Cluster) -> impl Iterator<Item = &'a str> {
    let own = cluster.catalogs.iter().flatten();
    setup
        .spec
        .bootstrap_catalog
        .iter()
        .chain(own)
        .map(|it| it.0.as_str())
}

fn directory_of(reference: &str, base: &Path, arguments: &[Argument]) -> Option<PathBuf> {
    if !is_oci(reference) {
        return Some(base.join(reference));
    }
    let mapped = arguments.iter().rev().find_map(|argument| match argument {
        Argument::Mapping(from, directory) if from == reference => Some(directory.clone()),
        _ => None,
    });
    if mapped.is_none() {
        log(format_args!(
            "warning: skipped {reference}; to use a copy of it, add --catalog {reference}=DIR"
        ));
    }
    mapped
}

/// Collects the files of one catalog, and follows only links that stay inside it.
struct Walk<'a> {
    directory: &'a Path,
    root: &'a Path,
    /// The real paths of the folders that are open.
    above: Vec<PathBuf>,
    entries: usize,
    files: Vec<File>,
    faults: &'a mut Vec<Finding>,
}

impl Walk<'_> {
    fn visit(&mut self, path: String) -> Result<(), Error> {
        let shown = self.directory.join(&path);
        self.entries += 1;
        if self.entries > MAX_ENTRIES {
            let name = self.directory.display();
            return Err(Error::new(format_args!(
                "{name} has more than {MAX_ENTRIES} files and folders"
            )));
        }
        let real = shown.canonicalize().map_err(cannot("read", &shown))?;
        let metadata = fs::metadata(&real).map_err(cannot("read", &shown))?;
        if !real.starts_with(self.root) {
            self.refuse(&shown, "is a link that leaves its catalog");
        } else if self.above.contains(&real) {
            self.refuse(&shown, "is a link to a folder that it is in");
        } else if metadata.is_dir() {
            self.above.push(real);
            names_in(&shown)?
                .iter()
                .try_for_each(|name| self.visit(format!("{path}/{name}")))?;
            self.above.pop();
        } else if metadata.is_file() {
            let (contents, is_executable) = (input::read(&shown)?.into(), is_executable(&metadata));
            self.files.push(File {
                path,
                contents,
                is_executable,
            });
        } else {
            self.refuse(&shown, "is neither a file nor a folder");
        }
        Ok(())
    }

    fn refuse(&mut self, path: &Path, problem: &str) {
        let error = Diagnostic::error(Reason::Template, format!("{} {problem}", path.display()));
        self.faults.push(Finding {
            diagnostic: Box::new(error),
            text: None,
        });
    }
}

fn names_in(folder: &Path) -> Result<Vec<String>, Error> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).map_err(cannot("read", folder))? {
        let entry = entry.map_err(cannot("read", folder))?;
        let not_utf8 = |_| Error::new(format_args!("the name {:?} is not UTF-8", entry.path()));
        names.push(entry.file_name().into_string().map_err(not_utf8)?);
    }
    names.sort();
    Ok(names)
}

#[cfg(unix)]
fn is_executable(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &fs::Metadata) -> bool {
    false
}
