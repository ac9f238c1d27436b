//! The workspace's `schema` crate on disk: finds it, reads it, and adds modules to it.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use kindsmith::model::Definition;
use kindsmith_console::Error;
use kindsmith_files::{File, Transaction};
use kindsmith_import::Import;
use walkdir::WalkDir;

use super::manifest::{self, Manifest};
use super::rustfmt::Rustfmt;

const CRATE: &str = "schema";
const SOURCES: &str = "src";
const ROOT: &str = "lib.rs";

pub(super) struct SchemaCrate {
    /// Its folder, relative to the current directory.
    package: PathBuf,
    /// Its `src`, likewise.
    directory: PathBuf,
    /// The text of `lib.rs`.
    root: String,
    /// The path of each Rust file.
    paths: Vec<PathBuf>,
    /// The text of each of `paths`.
    texts: Vec<String>,
    /// Begun before anything is read, so that a second import waits and then sees this one's kinds.
    transaction: Transaction,
}

impl SchemaCrate {
    /// That of the workspace which the current directory is in.
    pub(super) fn find() -> Result<Self, Error> {
        let package = find_package()?;
        let directory = package.join(SOURCES);
        let transaction = Transaction::begin(&package).map_err(Error::new)?;

        let read = |path: &PathBuf| fs::read_to_string(path).map_err(unreadable(path));
        let paths = rust_files(&directory).map_err(unreadable(&directory))?;
        let texts = paths.iter().map(read).collect::<Result<_, _>>()?;
        Ok(Self {
            root: read(&directory.join(ROOT))?,
            package,
            directory,
            paths,
            texts,
            transaction,
        })
    }

    /// The names that a new module cannot have: those declared, and those of the entries of `src`.
    pub(super) fn module_names(&self) -> Result<Vec<String>, Error> {
        let mut names = kindsmith_import::declared_modules(&self.root);
        for entry in self
            .directory
            .read_dir()
            .map_err(unreadable(&self.directory))?
        {
            let path = entry.map_err(unreadable(&self.directory))?.path();
            let stem = path.file_stem().unwrap_or_default();
            // Some file systems ignore case.
            names.push(stem.to_string_lossy().to_lowercase());
        }
        Ok(names)
    }

    pub(super) fn manifest(&self) -> Result<Manifest, Error> {
        Manifest::read(&self.package)
    }

    pub(super) fn file_that_declares(&self, definition: &Definition) -> Option<&Path> {
        let position = kindsmith_import::declares(&self.texts, definition)?;
        Some(&self.paths[position])
    }

    /// Writes the modules and registers them, all or nothing. Returns a line about each file.
    pub(super) fn add(mut self, import: &Import) -> Result<Vec<String>, Error> {
        let rustfmt = Rustfmt::for_sources(&self.directory);
        let root = self.root_with(import, &rustfmt)?;

        let mut lines = Vec::new();
        let mut is_all_formatted = true;
        for file in &import.files {
            let formatted = rustfmt.format(&file.text);
            is_all_formatted &= formatted.is_some();
            let text = formatted.as_deref().unwrap_or(&file.text);
            let path = format!("{SOURCES}/{}", file.path);
            self.transaction.create(File::new(path, text));
            lines.push(format!(
                "created {}",
                self.directory.join(&file.path).display()
            ));
        }
        lines.extend(self.add_dependency(import)?);
        let root_path = Path::new(SOURCES).join(ROOT);
        self.transaction
            .edit(root_path, self.root.as_bytes(), root.as_bytes());
        self.transaction.commit().map_err(Error::new)?;

        lines.push(format!("updated {}", self.directory.join(ROOT).display()));
        if !is_all_formatted {
            lines.push("rustfmt did not run; `cargo fmt` will tidy these files".to_owned());
        }
        Ok(lines)
    }

    /// Makes the crate depend on k8s-openapi if `import` needs that. Returns a line about it.
    fn add_dependency(&mut self, import: &Import) -> Result<Option<String>, Error> {
        let core_types = import.core_types.as_ref();
        let Some(core_types) = core_types.filter(|core_types| core_types.is_used()) else {
            return Ok(None);
        };
        let manifest = self.manifest()?;
        let Some(edited) = manifest.with_k8s_openapi(core_types.release())? else {
            return Ok(None);
        };

        let name = manifest::FILE_NAME;
        self.transaction
            .edit(name, manifest.text.as_bytes(), edited.as_bytes());
        let path = self.package.join(name);
        Ok(Some(format!("updated {}", path.display())))
    }

    /// The text of `lib.rs` with the modules of `import` declared and registered.
    fn root_with(&self, import: &Import, rustfmt: &Rustfmt) -> Result<String, Error> {
        let Some(root) = import.registered_in(&self.root) else {
            return Err(Error::new(format_args!(
                "cannot register the kinds: {} must be valid Rust, \
                 with a `pub fn registry() -> Registry` that starts from `Registry::new()`",
                self.directory.join(ROOT).display()
            )));
        };
        // A file that its owner does not keep formatted stays as it is.
        if rustfmt.format(&self.root).as_ref() != Some(&self.root) {
            return Ok(root);
        }
        Ok(rustfmt.format(&root).unwrap_or(root))
    }
}

/// The nearest schema crate here or above, relative to the current directory.
fn find_package() -> Result<PathBuf, Error> {
    let here = env::current_dir().map_err(unreadable(Path::new(".")))?;
    let has_crate = |folder: &Path| folder.join(CRATE).join(SOURCES).join(ROOT).is_file();
    match here.ancestors().position(has_crate) {
        Some(depth) => Ok(PathBuf::from("../".repeat(depth) + CRATE)),
        None => Err(Error::new(format_args!(
            "found no {CRATE}/{SOURCES}/{ROOT} here or above; \
             run this in a workspace, which `kindsmith init DIR` makes"
        ))),
    }
}

fn rust_files(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(directory).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension() == Some("rs".as_ref()) && path.is_file() {
            files.push(path);
        }
    }
    Ok(files)
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| {
        Error::new(format_args!(
            "cannot read {}: {error}; nothing was imported",
            path.display()
        ))
    }
}
