//! Finds the workspace that is being generated for.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// The workspace's root, which `generated/` and the compiler's file names are relative to. Cargo runs
/// `xtask` wherever the user stands, but says where the package is.
pub(crate) fn root() -> PathBuf {
    let start = env::var_os("CARGO_MANIFEST_DIR")
        .map(PathBuf::from)
        .or_else(|| env::current_dir().ok())
        .unwrap_or_default();
    let is_workspace = |directory: &&Path| {
        let manifest = fs::read_to_string(directory.join("Cargo.toml")).unwrap_or_default();
        manifest
            .lines()
            .any(|line| line.trim_start().starts_with("[workspace"))
    };
    start
        .ancestors()
        .find(is_workspace)
        .unwrap_or(&start)
        .to_owned()
}

/// `path` as short as it can be told from where the user stands.
pub(crate) fn shown(path: &Path) -> &Path {
    env::current_dir()
        .ok()
        .and_then(|here| path.strip_prefix(here).ok())
        .unwrap_or(path)
}
