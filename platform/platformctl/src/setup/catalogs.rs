//! Finds the directory of each catalog reference, and reads it once.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use kindsmith_console::Error;
use platform::setup::{Catalog, Cluster, PlatformSetup};
use platform::template::{Finding, Source};

use super::input::cannot;
use super::tree;
use crate::output::log;

/// One `--catalog`.
#[derive(Clone)]
pub(super) enum Argument {
    /// A catalog for every cluster.
    Extra(PathBuf),
    /// The directory that stands for an `oci://` reference.
    Mapping {
        reference: String,
        directory: PathBuf,
    },
}

impl Argument {
    pub(super) fn parse(text: &str) -> Result<Self, &'static str> {
        if !is_oci(text) {
            return Ok(Self::Extra(text.into()));
        }
        let mapping = text.split_once('=');
        let (reference, directory) = mapping.ok_or("nothing is downloaded: write oci://…=DIR")?;
        Ok(Self::Mapping {
            reference: reference.to_owned(),
            directory: directory.into(),
        })
    }
}

fn is_oci(reference: &str) -> bool {
    reference.starts_with("oci://")
}

/// The catalogs of one setup. Each is known by its real path, so that a repeat is seen as one.
#[derive(Default)]
pub(super) struct Catalogs {
    /// Each catalog by its real path; `None` for one with faults.
    read: BTreeMap<PathBuf, Option<Catalog>>,
    /// The real path for each reference of the setup; `None` for one that was skipped.
    references: BTreeMap<String, Option<PathBuf>>,
    /// The real paths of the catalogs that `--catalog` adds to every cluster.
    extras: Vec<PathBuf>,
    pub(super) faults: Vec<Finding>,
}

impl Catalogs {
    /// Reads the catalogs of `setup` and of `arguments`. The setup's paths are relative to `base`.
    pub(super) fn read(
        setup: &PlatformSetup,
        base: &Path,
        arguments: &[Argument],
    ) -> Result<Self, Error> {
        let mut catalogs = Self::default();
        for cluster in &setup.spec.clusters {
            for reference in references(setup, cluster) {
                if catalogs.references.contains_key(reference) {
                    continue;
                }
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

    /// The catalogs of `cluster`, in the order in which they apply.
    pub(super) fn of(&self, setup: &PlatformSetup, cluster: &Cluster) -> Vec<&Catalog> {
        let own = references(setup, cluster)
            .filter_map(|reference| self.references.get(reference)?.as_ref());
        own.chain(&self.extras)
            .filter_map(|root| self.read.get(root)?.as_ref())
            .collect()
    }

    /// Whether writing to `out` would mix the output with a catalog's files.
    pub(super) fn overlap(&self, out: &Path) -> bool {
        let Some(out) = real_path(out) else {
            return false;
        };
        self.read.keys().any(|root| {
            *root == out || is_in_catalog_folder(&out, root) || is_in_catalog_folder(root, &out)
        })
    }

    /// Reads the catalog in `directory` once, and returns its real path unless it does not exist.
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

        let source = Source {
            name: name.to_string(),
            files: tree::read(directory, &root, &folders, &mut self.faults)?,
        };
        let catalog = match Catalog::new(source) {
            Ok(catalog) => Some(catalog),
            Err(faults) => {
                self.faults.extend(faults);
                None
            }
        };
        self.read.insert(root.clone(), catalog);
        Ok(Some(root))
    }
}

/// `path` with its links resolved, though its last parts may not exist yet.
fn real_path(path: &Path) -> Option<PathBuf> {
    path.ancestors().find_map(|existing| {
        let real = Path::new(".").join(existing).canonicalize().ok()?;
        Some(real.join(path.strip_prefix(existing).ok()?))
    })
}

/// Whether `path` is in one of the folders that a catalog at `root` is read from.
fn is_in_catalog_folder(path: &Path, root: &Path) -> bool {
    Catalog::FOLDERS
        .iter()
        .any(|folder| path.starts_with(root.join(folder)))
}

/// The bootstrap catalog, then those that `cluster` names.
fn references<'a>(setup: &'a PlatformSetup, cluster: &'a Cluster) -> impl Iterator<Item = &'a str> {
    let bootstrap = setup.spec.bootstrap_catalog.iter();
    let own = cluster.catalogs.iter().flatten();
    bootstrap.chain(own).map(|reference| reference.0.as_str())
}

/// The directory for `reference`. An `oci://` one needs a mapping, of which the last one counts.
fn directory_of(reference: &str, base: &Path, arguments: &[Argument]) -> Option<PathBuf> {
    if !is_oci(reference) {
        return Some(base.join(reference));
    }
    let mapped = arguments.iter().rev().find_map(|argument| match argument {
        Argument::Mapping {
            reference: mapped,
            directory,
        } if mapped == reference => Some(directory.clone()),
        _ => None,
    });
    if mapped.is_none() {
        log(format_args!(
            "warning: skipped {reference}; to use a copy of it, add --catalog {reference}=DIR"
        ));
    }
    mapped
}
