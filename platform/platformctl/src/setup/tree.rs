//! Reads the files of one catalog, and follows only links that stay inside it.

use std::fs;
use std::path::{Path, PathBuf};

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith_console::Error;
use platform::template::{File, Finding};

use super::input::{self, cannot};

/// Links between folders can make a small tree endless.
const MAX_ENTRIES: usize = 100_000;

/// The files below `folders` of the catalog in `directory`, whose real path is `root`.
pub(super) fn read(
    directory: &Path,
    root: &Path,
    folders: &[&str],
    faults: &mut Vec<Finding>,
) -> Result<Vec<File>, Error> {
    let mut walk = Walk {
        directory,
        root,
        ancestors: vec![root.to_owned()],
        entries: 0,
        files: Vec::new(),
        faults,
    };
    for &folder in folders {
        walk.visit(folder.to_owned())?;
    }
    Ok(walk.files)
}

struct Walk<'a> {
    directory: &'a Path,
    root: &'a Path,
    /// The real paths of the folders that the walk is inside.
    ancestors: Vec<PathBuf>,
    entries: usize,
    files: Vec<File>,
    faults: &'a mut Vec<Finding>,
}

impl Walk<'_> {
    /// Reads the file or folder at `path`, which is relative to the catalog.
    fn visit(&mut self, path: String) -> Result<(), Error> {
        self.entries += 1;
        if self.entries > MAX_ENTRIES {
            let name = self.directory.display();
            return Err(Error::new(format_args!(
                "{name} has more than {MAX_ENTRIES} files and folders"
            )));
        }

        let shown = self.directory.join(&path);
        let real = shown.canonicalize().map_err(cannot("read", &shown))?;
        let metadata = fs::metadata(&real).map_err(cannot("read", &shown))?;
        if !real.starts_with(self.root) {
            self.refuse(&shown, "is a link that leaves its catalog");
        } else if self.ancestors.contains(&real) {
            self.refuse(&shown, "is a link to a folder that it is in");
        } else if metadata.is_dir() {
            self.ancestors.push(real);
            for name in sorted_names(&shown)? {
                self.visit(format!("{path}/{name}"))?;
            }
            self.ancestors.pop();
        } else if metadata.is_file() {
            self.files.push(File {
                path,
                contents: input::read(&shown)?.into(),
                is_executable: is_executable(&metadata),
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

fn sorted_names(folder: &Path) -> Result<Vec<String>, Error> {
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
    use std::os::unix::fs::PermissionsExt;
    metadata.permissions().mode() & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &fs::Metadata) -> bool {
    false
}
