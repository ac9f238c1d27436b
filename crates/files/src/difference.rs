//! How a file on disk differs from what should be there, and how that is shown.

use std::path::Path;
use std::time::Duration;

use similar::TextDiff;

/// The name of the file in which an [`OutputDir`](crate::OutputDir) lists what it has written.
pub const FILE_LIST: &str = ".generated-files";

/// After this time, the diff is less compact but still right.
const DIFF_TIMEOUT: Duration = Duration::from_secs(1);

/// One path at which a directory is not as it should be.
#[derive(Debug)]
#[non_exhaustive]
pub struct Difference {
    /// The path inside the directory.
    pub path: String,
    /// What is wrong there.
    pub state: State,
    pub(crate) found: Vec<u8>,
    pub(crate) wanted: Vec<u8>,
    pub(crate) is_executable: bool,
}

/// What is wrong at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// The file has other contents, or should be executable and is not.
    Changed,
    /// The file does not exist.
    Missing,
    /// The file was generated once, and no longer is.
    Leftover,
    /// Someone else's file is in a folder of generated ones. It is left alone.
    Unexpected,
    /// Someone else's file is where a generated one belongs. Nothing is written while it is there.
    InTheWay,
}

impl Difference {
    /// A heading, a unified diff and the fix, followed by a blank line. `directory` is how to show
    /// the output directory, and `command` is what writes it.
    ///
    /// The text quotes the file as it is, including any terminal escapes.
    pub fn describe(&self, directory: &Path, command: &str) -> String {
        let path = directory.join(&self.path).display().to_string();
        let heading = match self.state {
            State::Changed | State::InTheWay => "changed",
            State::Missing => "missing",
            State::Leftover | State::Unexpected => "unexpected",
        };
        let help = match self.state {
            State::Changed | State::Missing | State::Leftover => format!("run `{command}`"),
            State::Unexpected => {
                format!("it was not generated: move it elsewhere, or run `rm {path}`")
            }
            State::InTheWay => {
                format!("it was not generated: move it elsewhere, then run `{command}`")
            }
        };
        format!("{heading}: {path}\n{}help: {help}\n\n", self.diff(&path))
    }

    fn diff(&self, path: &str) -> String {
        if self.state == State::Changed && self.found == self.wanted {
            return "the file should be executable\n".to_owned();
        }
        let (Ok(found), Ok(wanted)) = (str::from_utf8(&self.found), str::from_utf8(&self.wanted))
        else {
            return "the file is binary\n".to_owned();
        };
        let found = found.replace("\r\n", "\n");
        let wanted = wanted.replace("\r\n", "\n");
        TextDiff::configure()
            .timeout(DIFF_TIMEOUT)
            .diff_lines(&found, &wanted)
            .unified_diff()
            .header(path, &format!("{path} (generated)"))
            .to_string()
    }
}
