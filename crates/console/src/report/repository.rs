//! Places as code hosts name them: from the top of the repository.

use std::env;
use std::path::{self, Path, PathBuf};

use kindsmith::diagnostic::{Diagnostic, Location};

use crate::Outcome;

/// Where a finding is shown on a pull request.
pub(super) struct Place<'a> {
    /// With `/`, and without `./`.
    pub(super) file: String,
    pub(super) location: Option<&'a Location>,
}

impl<'a> Place<'a> {
    pub(super) fn of(outcome: &Outcome, diagnostic: &'a Diagnostic) -> Self {
        // The lines of rendered text are in no file.
        let (file, location) = match (&outcome.rendered_from, &diagnostic.location) {
            (Some(source), _) => (source, None),
            (None, Some(location)) => (&location.file, Some(location)),
            (None, None) => (&outcome.file, None),
        };
        let file = Path::new(&**file);
        let from_top = from_top(file);
        let file = from_top.as_deref().unwrap_or(file).to_string_lossy();
        let file = file.replace(path::MAIN_SEPARATOR, "/");
        Self {
            file: file.trim_start_matches("./").to_owned(),
            location,
        }
    }
}

/// The way to `file` from the top of the checkout that the command runs in, or else of its own.
fn from_top(file: &Path) -> Option<PathBuf> {
    file.symlink_metadata().ok()?;
    let directory = path::absolute(file).ok()?.parent()?.canonicalize().ok()?;
    let current = env::current_dir().and_then(|current| current.canonicalize());
    let tops = [current.ok(), Some(directory.clone())];
    let below = tops.iter().flatten().find_map(|start| {
        let top = start
            .ancestors()
            .find(|above| above.join(".git").exists())?;
        directory.strip_prefix(top).ok()
    })?;
    Some(below.join(file.file_name()?))
}
