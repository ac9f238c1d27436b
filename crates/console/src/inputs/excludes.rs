//! Globs for the files and directories to leave out.

use std::path::Path;
#[cfg(feature = "inputs")]
use std::path::{Component, PathBuf};

#[cfg(feature = "inputs")]
use globset::{GlobBuilder, GlobSet};

#[cfg(feature = "inputs")]
use crate::Error;

/// Globs that each match the end of a path: `*.json`, `templates`, `charts/*/values.yaml`.
///
/// Without the feature `inputs` there are none, which keeps globset out of the generator's build.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Excludes {
    /// Matched against paths as they were given.
    #[cfg(feature = "inputs")]
    globs: GlobSet,
    #[cfg(feature = "inputs")]
    rooted: Option<RootedGlobs>,
}

/// Globs that see a path from `root`, wherever the command runs.
#[cfg(feature = "inputs")]
#[derive(Clone, Debug)]
struct RootedGlobs {
    globs: GlobSet,
    root: PathBuf,
    current_directory: PathBuf,
}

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
        Ok(Self {
            globs: compile(patterns)?,
            rooted: None,
        })
    }

    /// Also leaves out what `patterns` match below the absolute path `root`. A pattern that starts
    /// with `/` matches only from there.
    ///
    /// # Errors
    ///
    /// If a pattern is malformed.
    pub fn and_below(mut self, root: &Path, patterns: &[String]) -> Result<Self, Error> {
        self.rooted = Some(RootedGlobs {
            globs: compile(patterns)?,
            root: root.to_owned(),
            current_directory: std::env::current_dir().map_err(Error::new)?,
        });
        Ok(self)
    }

    pub(super) fn matches(&self, path: &Path) -> bool {
        self.globs.is_match(path.components().as_path())
            || self
                .rooted
                .as_ref()
                .is_some_and(|rooted| rooted.matches(path))
    }
}

#[cfg(feature = "inputs")]
impl RootedGlobs {
    fn matches(&self, path: &Path) -> bool {
        let mut absolute = self.current_directory.clone();
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => {
                    absolute.pop();
                }
                _ => absolute.push(component),
            }
        }
        let below_root = absolute.strip_prefix(&self.root);
        below_root.is_ok_and(|below| self.globs.is_match(Path::new("/").join(below)))
    }
}

#[cfg(feature = "inputs")]
fn compile(patterns: &[String]) -> Result<GlobSet, Error> {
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
    set.build().map_err(Error::new)
}
