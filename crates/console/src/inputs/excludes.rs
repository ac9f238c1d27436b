//! Globs for the files and directories to leave out.

use std::path::Path;

#[cfg(feature = "inputs")]
use globset::{GlobBuilder, GlobSet};

#[cfg(feature = "inputs")]
use crate::Error;

/// Globs that each match the end of a path: `*.json`, `templates`, `charts/*/values.yaml`.
///
/// Without the feature `inputs` there are none, which keeps globset out of the generator's build.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Excludes(#[cfg(feature = "inputs")] GlobSet);

#[cfg(not(feature = "inputs"))]
impl Excludes {
    pub(super) fn matches(&self, _: &Path) -> bool {
        false
    }
}

#[cfg(feature = "inputs")]
impl Excludes {
    /// Compiles `patterns`. `*` stays within one name; `**` crosses directories.
    ///
    /// # Errors
    ///
    /// If a pattern is malformed.
    pub fn new(patterns: &[String]) -> Result<Self, Error> {
        let mut set = GlobSet::builder();
        for pattern in patterns {
            let trimmed = pattern.trim_start_matches("./").trim_end_matches('/');
            let anywhere = if trimmed.starts_with('/') { "" } else { "**/" };
            let glob = GlobBuilder::new(&format!("{anywhere}{trimmed}"))
                .literal_separator(true)
                .build()
                .map_err(|error| Error::new(format!("bad glob `{pattern}`: {}", error.kind())))?;
            set.add(glob);
        }
        set.build().map(Self).map_err(Error::new)
    }

    pub(super) fn matches(&self, path: &Path) -> bool {
        self.0.is_match(path.components().as_path())
    }
}
