//! The workspace's `schema` crate on disk: finds it, reads it, and adds modules to it.

use std::path::{Path, PathBuf};
use std::{env, fs, io, mem};

use kindsmith::model::Definition;
use kindsmith_console::Error;
use kindsmith_files::{File, Transaction};
use kindsmith_import::{CRATES_FOLDER, Import};
use walkdir::WalkDir;

use super::manifest::{self, Manifest};
use super::profile;
use super::rustfmt::Rustfmt;

const CRATE: &str = "schema";
const SOURCES: &str = "schema/src";
const ROOT: &str = "schema/src/lib.rs";

pub(super) struct SchemaCrate {
    /// The way from the current directory to the workspace; empty if they are the same.
    workspace: PathBuf,
    /// The text of `lib.rs`.
    root: String,
    /// The path of each Rust file, those of its own crates included.
    paths: Vec<PathBuf>,
    /// The text of each of `paths`.
    texts: Vec<String>,
    /// Begun before anything is read, so that a second import waits and then sees this one's kinds.
    transaction: Transaction,
    /// A line about each change.
    log: Vec<String>,
}

impl SchemaCrate {
    /// That of the workspace which the current directory is in.
    pub(super) fn find() -> Result<Self, Error> {
        let workspace = find_workspace()?;
        let transaction = Transaction::begin(&workspace.join(".")).map_err(Error::new)?;

        let mut paths = Vec::new();
        for folder in source_folders(&workspace) {
            paths.extend(rust_files(&folder).map_err(unreadable(&folder))?);
        }
        let read = |path: &PathBuf| fs::read_to_string(path).map_err(unreadable(path));
        Ok(Self {
            root: read(&workspace.join(ROOT))?,
            texts: paths.iter().map(read).collect::<Result<_, _>>()?,
            workspace,
            paths,
            transaction,
            log: Vec::new(),
        })
    }

    /// The names that a new module cannot have: those declared, and those of files and folders.
    pub(super) fn module_names(&self) -> Result<Vec<String>, Error> {
        let mut names = kindsmith_import::declared_modules(&self.root);
        for folder in source_folders(&self.workspace) {
            for entry in folder.read_dir().map_err(unreadable(&folder))? {
                let path = entry.map_err(unreadable(&folder))?.path();
                let stem = path.file_stem().unwrap_or_default();
                // Some file systems ignore case.
                names.push(stem.to_string_lossy().to_lowercase());
            }
        }
        Ok(names)
    }

    pub(super) fn manifest(&self) -> Result<Manifest, Error> {
        Manifest::read(&self.workspace.join(CRATE))
    }

    pub(super) fn file_that_declares(&self, definition: &Definition) -> Option<&Path> {
        let position = kindsmith_import::declares(&self.texts, definition)?;
        Some(&self.paths[position])
    }

    /// Writes the modules and registers them, all or nothing. Returns a line about each file.
    pub(super) fn add(mut self, import: &Import) -> Result<Vec<String>, Error> {
        let rustfmt = Rustfmt::for_sources(&self.workspace.join(SOURCES));
        let root = self.root_with(import, &rustfmt)?;

        let mut is_all_formatted = true;
        for file in &import.files {
            let formatted = rustfmt.format(&file.text);
            is_all_formatted &= formatted.is_some();
            self.create(&file.path, formatted.as_deref().unwrap_or(&file.text));
        }
        self.add_dependencies(import)?;
        if !import.packages.is_empty() {
            self.optimize_generator();
        }
        let original = mem::take(&mut self.root);
        self.edit(ROOT, &original, &root);
        self.transaction.commit().map_err(Error::new)?;

        if !is_all_formatted {
            let note = "rustfmt did not run; `cargo fmt` will tidy these files";
            self.log.push(note.to_owned());
        }
        Ok(self.log)
    }

    /// Makes the crate depend on what `import` needs, and gives each new crate its manifest.
    fn add_dependencies(&mut self, import: &Import) -> Result<(), Error> {
        let core_types = import.core_types.as_ref().filter(|it| it.is_used());
        if core_types.is_none() && import.packages.is_empty() {
            return Ok(());
        }

        let mut manifest = self.manifest()?;
        let original = manifest.text.clone();
        // Each goes to the top of the list.
        for package in import.packages.iter().rev() {
            manifest.add_package(package)?;
        }
        if let Some(core_types) = core_types {
            manifest.add_k8s_openapi(core_types.release())?;
        }
        for package in &import.packages {
            let path = format!("{}/{}", package.folder, manifest::FILE_NAME);
            self.create(&path, &manifest.of_package(package)?);
        }
        let path = format!("{CRATE}/{}", manifest::FILE_NAME);
        self.edit(&path, &original, &manifest.text);
        Ok(())
    }

    fn optimize_generator(&mut self) {
        let path = self.workspace.join(manifest::FILE_NAME);
        let original = fs::read_to_string(path).unwrap_or_default();
        match profile::optimized(&original) {
            Some(edited) => self.edit(manifest::FILE_NAME, &original, &edited),
            None => self.log.push(profile::advice()),
        }
    }

    /// `path` is relative to the schema crate.
    fn create(&mut self, path: &str, text: &str) {
        let path = format!("{CRATE}/{path}");
        self.note("created", &path);
        self.transaction.create(File::new(path, text));
    }

    /// `path` is relative to the workspace.
    fn edit(&mut self, path: &str, original: &str, edited: &str) {
        if original != edited {
            self.note("updated", path);
            self.transaction
                .edit(path, original.as_bytes(), edited.as_bytes());
        }
    }

    fn note(&mut self, action: &str, path: &str) {
        let path = self.workspace.join(path);
        self.log.push(format!("{action} {}", path.display()));
    }

    /// The text of `lib.rs` with the modules of `import` declared and registered.
    fn root_with(&self, import: &Import, rustfmt: &Rustfmt) -> Result<String, Error> {
        let Some(root) = import.registered_in(&self.root) else {
            return Err(Error::new(format_args!(
                "cannot register the kinds: {} must be valid Rust, \
                 with a `pub fn registry() -> Registry` that starts from `Registry::new()`",
                self.workspace.join(ROOT).display()
            )));
        };
        // A file that its owner does not keep formatted stays as it is.
        if rustfmt.format(&self.root).as_ref() != Some(&self.root) {
            return Ok(root);
        }
        Ok(rustfmt.format(&root).unwrap_or(root))
    }
}

/// The nearest folder here or above that has a schema crate, relative to the current directory.
fn find_workspace() -> Result<PathBuf, Error> {
    let here = env::current_dir().map_err(unreadable(Path::new(".")))?;
    match here.ancestors().position(|it| it.join(ROOT).is_file()) {
        Some(depth) => Ok(PathBuf::from("../".repeat(depth))),
        None => Err(Error::new(format_args!(
            "found no {ROOT} here or above; \
             run this in a workspace, which `kindsmith init DIR` makes"
        ))),
    }
}

/// The folders whose entries are the schema crate's modules.
fn source_folders(workspace: &Path) -> impl Iterator<Item = PathBuf> {
    let folders = [
        workspace.join(SOURCES),
        workspace.join(CRATE).join(CRATES_FOLDER),
    ];
    folders.into_iter().filter(|folder| folder.is_dir())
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
