//! Finds the Cargo workspace that an `xtask` or a test runs in.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use crate::Error;

/// The workspace's root, which `generated/` and the compiler's file names are relative to.
/// Outside any workspace, it is the current directory.
pub fn workspace_root() -> Result<PathBuf, Error> {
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
