//! Shows a difference to whoever must mend it.

use std::path::Path;
use std::time::Duration;

use kindsmith_console::inert;
use similar::TextDiff;

use super::{Difference, Plan, State};

/// Past this, the diff is coarser but still right.
const DIFF_TIME: Duration = Duration::from_secs(1);

impl Plan {
    /// Each difference as a heading, a unified diff and its mend. `command` is what applies the plan,
    /// and `shown_as` what to call the directory.
    pub fn describe(&self, shown_as: &Path, command: &str) -> String {
        self.differences
            .iter()
            .map(|difference| difference.describe(shown_as, command))
            .collect()
    }
}

impl Difference {
    fn describe(&self, directory: &Path, command: &str) -> String {
        let path = directory.join(&self.path).display().to_string();
        let run = format!("run `{command}`");
        let (heading, mend) = match self.state {
            State::Changed => ("changed", run),
            State::Missing => ("missing", run),
            State::Leftover => ("unexpected", run),
            State::Unexpected => (
                "unexpected",
                format!("it was not generated: move it elsewhere, or run `rm {path}`"),
            ),
            State::InTheWay => (
                "changed",
                format!("it was not generated: move it elsewhere, then {run}"),
            ),
        };
        let diff = match (str::from_utf8(&self.found), str::from_utf8(&self.wanted)) {
            _ if self.state == State::Changed && self.found == self.wanted => {
                "the file should be executable\n".to_owned()
            }
            (Ok(found), Ok(wanted)) => {
                let found = found.replace("\r\n", "\n");
                let diff = TextDiff::configure()
                    .timeout(DIFF_TIME)
                    .diff_lines(found.as_str(), wanted);
                diff.unified_diff()
                    .header(&path, &format!("{path} (generated)"))
                    .to_string()
            }
            _ => "the file is binary\n".to_owned(),
        };
        let text = format!("{heading}: {path}\n{diff}help: {mend}\n");
        text.lines()
            .map(|line| inert(line) + "\n")
            .collect::<String>()
            + "\n"
    }
}
