//! The workspace's `schema` crate on disk: finds it, reads it, and adds to it wholly or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use kindsmith::model::Definition;
use kindsmith_console::Error;
use kindsmith_import::Import;

use crate::drafts::Drafts;

const SOURCES: &str = "schema/src";
const ROOT: &str = "lib.rs";

pub(super) struct SchemaCrate {
    /// Its `src`, relative to the current directory.
    directory: PathBuf,
    /// The text of `lib.rs`.
    root: String,
    /// Its Rust files, and the text of each.
    paths: Vec<PathBuf>,
    texts: Vec<String>,
    /// Makes a second import wait, where the system can lock a directory.
    _turn: Option<File>,
}

impl SchemaCrate {
    /// That of the workspace which the current directory is in.
    pub(super) fn find() -> Result<Self, Error> {
        let here = std::env::current_dir().map_err(|error| unreadable(Path::new("."), &error))?;
        let depth = here.ancestors().position(|it| it.join(SOURCES).join(ROOT).is_file()).ok_or_else(|| {
            Error::new(format_args!("found no {SOURCES}/{ROOT} here or above; run this in a workspace, which `kindsmith init DIR` makes"))
        })?;
        let directory = PathBuf::from("../".repeat(depth) + SOURCES);
        let _turn = File::open(&directory)
            .ok()
            .filter(|directory| directory.lock().is_ok());
        let read =
            |path: &PathBuf| fs::read_to_string(path).map_err(|error| unreadable(path, &error));
        let paths = rust_files(&directory).map_err(|error| unreadable(&directory, &error))?;
        let texts = paths.iter().map(read).collect::<Result<_, _>>()?;
        Ok(Self {
            root: read(&directory.join(ROOT))?,
            directory,
            paths,
            texts,
            _turn,
        })
    }

    /// The names that a new module cannot have: those declared, and those of what lies in `src`.
    pub(super) fn module_names(&self) -> Vec<String> {
        let entries = self.directory.read_dir().into_iter().flatten().flatten();
        // In lower case, since some file systems know no other.
        let on_disk =
            entries.filter_map(|entry| Some(entry.path().file_stem()?.to_str()?.to_lowercase()));
        on_disk
            .chain(kindsmith_import::declared_modules(&self.root))
            .collect()
    }

    pub(super) fn file_that_declares(&self, definition: &Definition) -> Option<&Path> {
        kindsmith_import::declares(&self.texts, definition)
            .map(|position| self.paths[position].as_path())
    }

    /// Writes the modules and registers them. Returns a line about each file.
    pub(super) fn add(&self, import: &Import) -> Result<Vec<String>, Error> {
        let root_path = self.directory.join(ROOT);
        let root = import.registered_in(&self.root).ok_or_else(|| {
            let needed = "a `pub fn registry() -> Registry` that starts from `Registry::new()`";
            Error::new(format_args!(
                "cannot register the kinds: {} needs {needed}",
                root_path.display()
            ))
        })?;
        // A file that its owner does not keep formatted stays as it is.
        let was_formatted = self.formatted(&self.root).is_some_and(|it| it == self.root);
        let root = self
            .formatted(&root)
            .filter(|_| was_formatted)
            .unwrap_or(root);

        let (mut drafts, mut lines, mut is_formatted) = (Drafts::default(), Vec::new(), true);
        for file in &import.files {
            let (path, text) = (self.directory.join(&file.path), self.formatted(&file.text));
            drafts.create(&path, text.as_ref().unwrap_or(&file.text))?;
            is_formatted &= text.is_some();
            lines.push(format!("created {}", path.display()));
        }
        drafts.replace(&root_path, &root)?;
        if fs::read(&root_path).is_ok_and(|now| now != self.root.as_bytes()) {
            let path = root_path.display();
            return Err(Error::new(format_args!(
                "{path} has just been edited; import again"
            )));
        }
        drafts.publish()?;
        lines.push(format!("updated {}", root_path.display()));
        lines.extend(
            (!is_formatted)
                .then(|| "rustfmt did not run; `cargo fmt` will tidy these files".to_owned()),
        );
        Ok(lines)
    }

    /// `source` as `cargo fmt` would leave it; `None` if rustfmt is missing or fails.
    fn formatted(&self, source: &str) -> Option<String> {
        let mut rustfmt = Command::new("rustfmt");
        rustfmt
            .args(["--edition", &self.edition()])
            .current_dir(&self.directory);
        let mut child = rustfmt
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .ok()?;
        // rustfmt reads all of its input before it writes.
        let sent = child
            .stdin
            .take()
            .map(|mut stdin| stdin.write_all(source.as_bytes()));
        let output = child
            .wait_with_output()
            .ok()
            .filter(|output| output.status.success())?;
        sent?.ok().and(String::from_utf8(output.stdout).ok())
    }

    /// The crate's edition, or its workspace's.
    fn edition(&self) -> String {
        let stated = |manifest: String| {
            let value = |line: &str| {
                Some(
                    line.strip_prefix("edition")?
                        .trim_start()
                        .strip_prefix('=')?
                        .split('"')
                        .nth(1)?
                        .to_owned(),
                )
            };
            manifest.lines().find_map(value)
        };
        let manifests = ["../Cargo.toml", "../../Cargo.toml"]
            .map(|path| fs::read_to_string(self.directory.join(path)));
        manifests
            .into_iter()
            .flatten()
            .find_map(stated)
            .unwrap_or_else(|| "2024".to_owned())
    }
}

fn rust_files(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in directory.read_dir()? {
        let entry = entry?;
        let path = entry.path();
        if entry.file_type()?.is_dir() {
            files.extend(rust_files(&path)?);
        } else if path.extension().is_some_and(|it| it == "rs") && path.is_file() {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::new(format_args!(
        "cannot read {}: {error}; nothing was imported",
        path.display()
    ))
}
