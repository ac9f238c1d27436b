//! Writes files safely. Every kindsmith command that writes a file does it through this crate.
//!
//! A [`Transaction`] changes files in one directory:
//!
//! - It makes all of its changes or none, and never leaves half of a file.
//! - A second transaction on the same directory waits for the first.
//! - A file that is replaced keeps its permissions.
//! - If the process is killed, the next transaction first undoes the unfinished one. So running
//!   the same command again finishes the job.
//!
//! An [`OutputDir`] builds on that to keep a directory of generated files up to date.
//!
//! ```
//! use kindsmith_files::{File, OutputDir};
//!
//! # let directory = tempfile::tempdir()?;
//! # let directory = directory.path();
//! let files = [File::new("docs/index.md", "# Hello\n")];
//! let output = OutputDir::new(directory, &files);
//! output.write()?;
//! assert!(output.compare()?.is_empty());
//! # Ok::<(), std::io::Error>(())
//! ```

mod difference;
mod disk;
mod file;
mod journal;
mod lock;
mod output;
mod transaction;

pub use difference::{Difference, FILE_LIST, State};
pub use file::File;
pub use output::OutputDir;
pub use transaction::Transaction;
