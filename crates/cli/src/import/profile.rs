//! Has Cargo optimize the generator for a large API, which it otherwise takes seconds to check.

use toml::Table;

use super::manifest::with_lines;

const HEADING: &str = r#"[profile.dev.package."*"]"#;

/// They slow the first build, so a small API does without.
const LINES: [&str; 3] = [
    "# This slows the first build, and makes each edit of a large API several times faster.",
    "opt-level = 1",
    "debug-assertions = false",
];

/// What to tell a user whose manifest could not be edited.
pub(super) fn advice() -> String {
    format!(
        "for faster edits, set `{}` under `{HEADING}` in the workspace's Cargo.toml",
        LINES[1]
    )
}

/// The workspace's `manifest` with its dependencies optimized, unless it has set their level.
/// `None` if it cannot be edited.
pub(super) fn optimized(manifest: &str) -> Option<String> {
    if has_level(manifest)? {
        return Some(manifest.to_owned());
    }
    let edited = with_lines(manifest, HEADING, &LINES);
    has_level(&edited)?.then_some(edited)
}

fn has_level(manifest: &str) -> Option<bool> {
    let table: Table = manifest.parse().ok()?;
    table.get("workspace")?;
    let level = || {
        table
            .get("profile")?
            .get("dev")?
            .get("package")?
            .get("*")?
            .get("opt-level")
    };
    Some(level().is_some())
}
