//! A file in memory, and the paths that it may have.

use std::io;
use std::path::{Component, Path};

use crate::difference::FILE_LIST;
use crate::disk::TEMPORARY_PREFIX;

/// A file that should exist.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct File {
    /// Its path inside the directory, with `/` between the parts.
    pub path: String,
    /// Its bytes.
    pub contents: Vec<u8>,
    /// Whether it is a program. This counts on Unix only.
    pub is_executable: bool,
}

impl File {
    /// A file at `path` that holds `contents`.
    pub fn new(path: impl Into<String>, contents: impl Into<Vec<u8>>) -> Self {
        Self {
            path: path.into(),
            contents: contents.into(),
            is_executable: false,
        }
    }

    /// Says whether it is a program.
    #[must_use]
    pub fn executable(self, is_executable: bool) -> Self {
        Self {
            is_executable,
            ..self
        }
    }

    /// Checks that an [`OutputDir`](crate::OutputDir) can hold this file.
    ///
    /// # Errors
    ///
    /// If the path leaves the directory, has a line break, or is one that this crate uses itself.
    pub fn check_path(&self) -> io::Result<()> {
        let path = &self.path;
        let problem = if !path.split('/').all(is_one_name) {
            "it must be relative, with no empty part, `.` or `..`"
        } else if path.contains(['\n', '\r', '\0']) {
            "it has a control character"
        } else if path == FILE_LIST || path.starts_with(TEMPORARY_PREFIX) {
            "that name is reserved"
        } else {
            return Ok(());
        };
        Err(io::Error::other(format!(
            "{path:?} is not a valid path inside the output directory: {problem}"
        )))
    }
}

fn is_one_name(part: &str) -> bool {
    let mut components = Path::new(part).components();
    matches!(components.next(), Some(Component::Normal(_))) && components.next().is_none()
}
