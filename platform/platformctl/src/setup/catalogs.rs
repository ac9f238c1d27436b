//! Finds the directory of each catalog reference, and reads it once.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::iter;
use std::path::{Path, PathBuf};

use kindsmith_console::Error;
use platform::setup::{Catalog, Cluster, DEFAULT_BOOTSTRAP_CATALOG, PlatformSetup};
use platform::template::{Finding, Source};

use super::input::{self, cannot};
use super::tree;

/// The file in which a catalog has its name.
const MANIFEST: &str = "Catalog.yaml";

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
    /// The real path for each reference of the setup; `None` for one that is missing.
    references: BTreeMap<String, Option<PathBuf>>,
    /// The real paths of the catalogs that `--catalog` adds to every cluster.
    extras: Vec<PathBuf>,
    /// Each catalog that was not found, with the fix.
    pub(super) missing: Vec<String>,
    pub(super) faults: Vec<Finding>,
}

impl Catalogs {
    /// Reads the catalogs of `setup` and of `arguments`. The setup's paths are relative to `file`.
    pub(super) fn read(
        setup: &PlatformSetup,
        file: &Path,
        arguments: &[Argument],
    ) -> Result<Self, Error> {
        let base = file.parent().unwrap_or(Path::new(""));
        let mut catalogs = Self::default();
        for cluster in &setup.spec.clusters {
            for reference in references(setup, cluster) {
                if catalogs.references.contains_key(reference) {
                    continue;
                }
                let root = match directory_of(reference, base, arguments) {
                    Some(directory) if is_oci(reference) => {
                        Some(catalogs.open_argument(&directory)?)
                    }
                    Some(directory) => catalogs.open(&directory)?,
                    None => {
                        catalogs.missing.push(describe_unmapped(reference, setup));
                        None
                    }
                };
                catalogs.references.insert(reference.to_owned(), root);
            }
        }

        for argument in arguments {
            if let Argument::Extra(directory) = argument {
                let root = catalogs.open_argument(directory)?;
                if !catalogs.extras.contains(&root) {
                    catalogs.extras.push(root);
                }
            }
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

    /// Whether each reference of `cluster` was found.
    pub(super) fn has_all_of(&self, setup: &PlatformSetup, cluster: &Cluster) -> bool {
        references(setup, cluster)
            .all(|reference| matches!(self.references.get(reference), Some(Some(_))))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.read.is_empty()
    }

    /// The names of all the catalogs.
    pub(super) fn names(&self) -> Vec<String> {
        self.read.keys().map(|root| name_of(root)).collect()
    }

    /// The sorted names of the catalogs that only the command line has.
    pub(super) fn names_of_extras(&self) -> Vec<String> {
        let is_referenced = |root| self.references.values().flatten().any(|own| own == root);
        let extras = self.extras.iter().filter(|&root| !is_referenced(root));
        let mut names: Vec<_> = extras.map(|root| name_of(root)).collect();
        names.sort();
        names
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

    /// [`open`](Self::open), for a catalog that `--catalog` names, and that must be there.
    fn open_argument(&mut self, directory: &Path) -> Result<PathBuf, Error> {
        let root = self.open(directory)?;
        root.ok_or_else(|| Error::new(self.missing.pop().unwrap_or_default()))
    }

    /// Reads the catalog in `directory` once, and returns its real path unless it is missing.
    fn open(&mut self, directory: &Path) -> Result<Option<PathBuf>, Error> {
        let name = directory.display();
        let root = match directory.canonicalize() {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                self.missing
                    .push(format!("the catalog {name} does not exist"));
                return Ok(None);
            }
            root => root.map_err(cannot("read", directory))?,
        };
        if self.read.contains_key(&root) {
            return Ok(Some(root));
        }

        let mut folders = Catalog::FOLDERS.to_vec();
        folders.retain(|folder| root.join(folder).symlink_metadata().is_ok());
        if folders.is_empty() && !root.join(MANIFEST).exists() {
            let expected = Catalog::FOLDERS.join(", ");
            self.missing.push(format!(
                "{name} is no catalog: it has none of {MANIFEST}, {expected}"
            ));
            return Ok(None);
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

/// The name in the manifest of the catalog at `root`, which is the same in every checkout; or else
/// the name of its folder.
fn name_of(root: &Path) -> String {
    let manifest = input::read(&root.join(MANIFEST)).unwrap_or_default();
    let document = kindsmith_yaml::read(MANIFEST, manifest)
        .into_iter()
        .flatten()
        .next();
    let declared = document
        .as_ref()
        .and_then(|document| document.value["metadata"]["name"].as_str());
    let folder = root.file_name().unwrap_or_default().to_string_lossy();
    declared.unwrap_or(&folder).escape_debug().to_string()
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
    let bootstrap = match &setup.spec.bootstrap_catalog {
        Some(reference) => &reference.0,
        None => DEFAULT_BOOTSTRAP_CATALOG,
    };
    let own = cluster.catalogs.iter().flatten();
    iter::once(bootstrap).chain(own.map(|reference| reference.0.as_str()))
}

/// The directory for `reference`. An `oci://` one needs a mapping, of which the last one counts.
fn directory_of(reference: &str, base: &Path, arguments: &[Argument]) -> Option<PathBuf> {
    if !is_oci(reference) {
        return Some(base.join(reference));
    }
    arguments.iter().rev().find_map(|argument| match argument {
        Argument::Mapping {
            reference: mapped,
            directory,
        } if mapped == reference => Some(directory.clone()),
        _ => None,
    })
}

fn describe_unmapped(reference: &str, setup: &PlatformSetup) -> String {
    let fix = format!("nothing is downloaded, so add --catalog {reference}=DIR");
    if reference == DEFAULT_BOOTSTRAP_CATALOG && setup.spec.bootstrap_catalog.is_none() {
        format!("the default bootstrap catalog is not at hand; {fix}, or set bootstrapCatalog")
    } else {
        format!("the catalog {reference} is not at hand; {fix}")
    }
}
