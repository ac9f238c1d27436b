//! Finds the workspace that is being generated for.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use kindsmith_console::Error;

/// The workspace's root, which `generated/` and the compiler's file names are relative to.
/// Outside any workspace, it is the current directory.
pub(crate) fn root() -> Result<PathBuf, Error> {
    // Cargo runs `xtask` wherever the user stands, but says where the package is.
    let start = match env::var_os("CARGO_MANIFEST_DIR") {
        Some(package) => PathBuf::from(package),
        None => env::current_dir().map_err(Error::new)?,
    };
    if !start
        .ancestors()
        .any(|folder| folder.join("Cargo.toml").is_file())
    {
        return Ok(start);
    }

    let not_found = |cause: &str| Error::new(format!("cannot find the workspace: {cause}"));
    let output = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["locate-project", "--workspace", "--message-format=plain"])
        .current_dir(&start)
        .output()
        .map_err(|error| not_found(&format!("cannot run cargo: {error}")))?;
    if !output.status.success() {
        return Err(not_found(String::from_utf8_lossy(&output.stderr).trim()));
    }
    let mut root = PathBuf::from(String::from_utf8_lossy(&output.stdout).trim_end());
    root.pop();
    Ok(root)
}

/// `path` relative to the current directory, if it is below it.
pub(crate) fn relative(path: &Path) -> &Path {
    let Ok(here) = env::current_dir() else {
        return path;
    };
    path.strip_prefix(here).unwrap_or(path)
}
