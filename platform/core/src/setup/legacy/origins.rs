//! Remembers where each moved value was written.

use std::collections::BTreeMap;

use kindsmith::diagnostic::Path;

/// For the present path of each moved value, its path in the file.
#[derive(Debug, Default)]
pub(in crate::setup) struct Origins(BTreeMap<Path, Path>);

impl Origins {
    /// Where the value at `path` is in the file.
    pub(in crate::setup) fn of(&self, path: &Path) -> Path {
        let steps = path.steps();
        let moved = (0..=steps.len()).rev().find_map(|length| {
            let origin = self.0.get(&steps[..length].iter().cloned().collect())?;
            Some(rebased(path, length, origin))
        });
        moved.unwrap_or_else(|| path.clone())
    }

    /// The value at `from` is now at `to`, with all that was moved into it before.
    pub(super) fn record(&mut self, from: &Path, to: &Path) {
        let origin = self.of(from);
        let inside = self.0.range(from..).map(|(path, _)| path.clone());
        let inside: Vec<_> = inside
            .take_while(|it| it.steps().starts_with(from.steps()))
            .collect();
        for path in inside {
            let origin = self.0.remove(&path);
            self.0
                .extend(origin.map(|it| (rebased(&path, from.steps().len(), to), it)));
        }
        self.0.insert(to.clone(), origin);
    }
}

/// `path` with `start` in place of its first `length` steps.
fn rebased(path: &Path, length: usize, start: &Path) -> Path {
    start
        .steps()
        .iter()
        .chain(&path.steps()[length..])
        .cloned()
        .collect()
}
