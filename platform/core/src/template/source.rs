//! Trees of files, in memory.

use std::sync::Arc;

/// What the name of a template ends in.
pub(super) const SUFFIX: &str = ".tplt";

/// A tree of files.
#[derive(Clone, Debug)]
pub struct Source {
    /// What messages call it, such as its directory.
    pub name: String,
    /// Its files, in any order.
    pub files: Vec<File>,
}

/// A file of a source, or of the output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its path in the tree, with `/` between the parts.
    pub path: String,
    /// Its bytes.
    pub contents: Arc<[u8]>,
    /// Whether it has the executable bit.
    pub is_executable: bool,
}
