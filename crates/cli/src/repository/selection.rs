//! The arguments that say what `validate` and `lint` look at.

use std::collections::HashSet;
use std::env;
use std::path::{Component, Path, PathBuf};

use kindsmith_console::{Error, Excludes, is_stdin};
use kindsmith_settings::{FILE_NAME, Settings};
use kindsmith_validate::Kubernetes;

use super::{Repository, resolved};
use crate::options::Exclusions;

#[derive(clap::Args)]
pub(crate) struct Selection {
    /// Files, directories, or `-` for standard input [default: the directory of kindsmith.yaml]
    #[arg(value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,

    /// Walk the whole project, and report only on the PATHs; for hooks that name changed files
    #[arg(long)]
    only: bool,

    /// Build each kustomization and chart with kustomize or kubectl and helm, and check the result
    #[arg(long)]
    render: bool,

    #[command(flatten)]
    exclusions: Exclusions,
}

impl Selection {
    pub(crate) fn excludes(&self, settings: &Settings) -> Result<Excludes, Error> {
        self.exclusions.compile(settings)
    }

    /// The paths to read.
    pub(crate) fn roots(&self, settings: &Settings) -> Result<Vec<PathBuf>, Error> {
        if !self.only && !self.paths.is_empty() {
            return Ok(self.paths.clone());
        }
        match project_directory(settings) {
            Some(directory) => Ok(vec![directory]),
            None if self.only => Ok(vec![".".into()]),
            None => Err(Error::new(format!(
                "give a PATH, such as `.` or `-`, or put a {FILE_NAME} at the top of the project"
            ))),
        }
    }

    pub(crate) fn find(
        &self,
        settings: &Settings,
        kubernetes: Option<Kubernetes>,
    ) -> Result<Repository, Error> {
        let (roots, excludes) = (self.roots(settings)?, self.excludes(settings)?);
        let only = self
            .only
            .then(|| self.resolved_paths(&roots[0]))
            .transpose()?;
        let repository = if self.render {
            Repository::rendered(&roots, &excludes, kubernetes)?
        } else {
            Repository::at(&roots, &excludes)
        };
        Ok(Repository { only, ..repository })
    }

    /// The paths of `--only`. One that the walk from `root` cannot find would pass in silence.
    fn resolved_paths(&self, root: &Path) -> Result<HashSet<PathBuf>, Error> {
        let root = root.canonicalize().map_err(Error::new)?;
        let resolve = |path: &PathBuf| {
            let refused = |why: &dyn ToString| {
                Error::new(format!("--only {}: {}", path.display(), why.to_string()))
            };
            if is_stdin(path) {
                return Err(refused(&"standard input is no part of the project"));
            }
            let target = path.canonicalize().map_err(|error| refused(&error))?;
            let own = if target.is_dir() {
                target
            } else {
                resolved(path)
            };
            if !own.starts_with(&root) {
                return Err(refused(&format!("it is outside {}", root.display())));
            }
            Ok(own)
        };
        self.paths.iter().map(resolve).collect()
    }
}

/// The way from the current directory to that of the settings, if there are any.
fn project_directory(settings: &Settings) -> Option<PathBuf> {
    let current = env::current_dir().ok()?;
    let way_down = current.strip_prefix(settings.directory.as_ref()?).ok()?;
    let way_up: PathBuf = way_down.iter().map(|_| Component::ParentDir).collect();
    Some(if way_up.as_os_str().is_empty() {
        ".".into()
    } else {
        way_up
    })
}
