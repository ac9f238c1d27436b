//! Formats Rust source with the user's own rustfmt and its settings.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const DEFAULT_EDITION: &str = "2024";

pub(super) struct Rustfmt {
    /// Where it runs, and so where it looks for `rustfmt.toml`.
    directory: PathBuf,
    edition: String,
}

impl Rustfmt {
    /// For the files in `src`, of a crate that lies directly in its workspace.
    pub(super) fn for_sources(src: &Path) -> Self {
        let own = edition_in(&src.join("../Cargo.toml"), &["package"]);
        let inherited = || edition_in(&src.join("../../Cargo.toml"), &["workspace", "package"]);
        Self {
            directory: src.to_owned(),
            edition: own.or_else(inherited).unwrap_or(DEFAULT_EDITION.to_owned()),
        }
    }

    /// `source` as `cargo fmt` would leave it; `None` if rustfmt is missing or fails.
    pub(super) fn format(&self, source: &str) -> Option<String> {
        let mut child = Command::new("rustfmt")
            .args(["--edition", &self.edition])
            .current_dir(&self.directory)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .ok()?;
        // rustfmt reads all of its input before it writes, so this cannot deadlock.
        let sent = child.stdin.take()?.write_all(source.as_bytes());
        let output = child.wait_with_output().ok()?;
        if sent.is_err() || !output.status.success() {
            return None;
        }
        String::from_utf8(output.stdout).ok()
    }
}

/// The `edition` in the table of `manifest` that `keys` lead to.
fn edition_in(manifest: &Path, keys: &[&str]) -> Option<String> {
    let manifest: toml::Table = fs::read_to_string(manifest).ok()?.parse().ok()?;
    let mut table = &manifest;
    for &key in keys {
        table = table.get(key)?.as_table()?;
    }
    Some(table.get("edition")?.as_str()?.to_owned())
}
