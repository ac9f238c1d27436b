//! Small operations on the paths of diagnostics.

use std::collections::BTreeMap;

use kindsmith::diagnostic::{Path, Step};
use serde_json::Value;

/// The value that `steps` lead to.
pub(crate) fn value_at<'a>(root: &'a Value, steps: &[Step]) -> Option<&'a Value> {
    steps.iter().try_fold(root, |value, step| match step {
        Step::Key(key) => value.get(key),
        Step::Index(index) => value.get(index),
    })
}

/// `start`, followed by `rest`.
pub(crate) fn concat(start: &Path, rest: &[Step]) -> Path {
    start.steps().iter().chain(rest).cloned().collect()
}

/// Where a moved value, or the nearest of its parents that was moved, came from.
pub(crate) struct Origin<'a> {
    /// The old path of what was moved.
    pub(crate) path: &'a Path,
    /// The steps from there down to the value.
    pub(crate) rest: &'a [Step],
}

/// Looks up the longest prefix of `path` in `origins`, which maps new paths to old ones.
pub(crate) fn nearest_origin<'a>(
    origins: &'a BTreeMap<Path, Path>,
    path: &'a Path,
) -> Option<Origin<'a>> {
    let steps = path.steps();
    for length in (0..=steps.len()).rev() {
        let (prefix, rest) = steps.split_at(length);
        if let Some(path) = origins.get(&prefix.iter().cloned().collect()) {
            return Some(Origin { path, rest });
        }
    }
    None
}
