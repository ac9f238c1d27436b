//! Remembers where each moved value was written.

use std::collections::BTreeMap;

use kindsmith::diagnostic::Path;

use crate::paths::{concat, nearest_origin};

/// For the present path of each moved value, its path in the file.
#[derive(Debug, Default)]
pub(in crate::setup) struct Origins(BTreeMap<Path, Path>);

impl Origins {
    /// Where the value at `path` is in the file.
    pub(in crate::setup) fn of(&self, path: &Path) -> Path {
        match nearest_origin(&self.0, path) {
            Some(origin) => concat(origin.path, origin.rest),
            None => path.clone(),
        }
    }

    /// Records that the value at `from` is now at `to`, with all that was moved into it before.
    pub(super) fn record(&mut self, from: &Path, to: &Path) {
        let origin = self.of(from);

        // Paths sort as their steps do, so whatever is inside `from` comes right after it.
        let inside: Vec<Path> = self
            .0
            .range(from..)
            .map(|(path, _)| path.clone())
            .take_while(|path| path.steps().starts_with(from.steps()))
            .collect();
        for path in inside {
            if let Some(inner_origin) = self.0.remove(&path) {
                let rest = &path.steps()[from.steps().len()..];
                self.0.insert(concat(to, rest), inner_origin);
            }
        }
        self.0.insert(to.clone(), origin);
    }
}
