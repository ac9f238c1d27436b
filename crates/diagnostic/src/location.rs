//! A place in a file.

use std::fmt;
use std::sync::Arc;

/// A stretch of one line of a file. Lines and columns count from 1, columns in characters.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The file, as the user or the compiler named it.
    pub file: Arc<str>,
    /// The line.
    pub line: u32,
    /// The first column.
    pub column: u32,
    /// How many characters the stretch covers; 0 where only its start is known.
    pub width: u32,
}

impl Location {
    /// The point at `line` and `column` of `file`.
    pub fn new(file: impl Into<Arc<str>>, line: u32, column: u32) -> Self {
        Self {
            file: file.into(),
            line,
            column,
            width: 0,
        }
    }

    /// Stretches the point over `width` characters.
    #[must_use]
    pub fn spanning(self, width: u32) -> Self {
        Self { width, ..self }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}
