//! Paths in the workspace that is being generated for.

use std::env;
use std::path::Path;

pub(crate) use kindsmith_console::workspace_root as root;

/// `path` relative to the current directory, if it is below it.
pub(crate) fn relative(path: &Path) -> &Path {
    let Ok(here) = env::current_dir() else {
        return path;
    };
    path.strip_prefix(here).unwrap_or(path)
}
