//! How a command ends.

use std::io::{self, Write};
use std::process::ExitCode;
use std::thread::{self, Scope, ScopedJoinHandle};
use std::{fmt, panic};

use crate::inert;

/// Enough for the deepest document and the deepest rule, even without optimization.
const STACK_BYTES: usize = 32 << 20;

/// A command's exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// 0: success.
    Fine,
    /// 1: something is invalid or malformed.
    Findings,
    /// 2: something could not be checked, or there was nothing to check.
    CouldNotRun,
}

/// Why a command could not run.
#[derive(Debug)]
pub struct Error {
    message: String,
    /// The reader closed the pipe, as `head` does. That needs no message.
    is_closed_pipe: bool,
}

/// Runs a command, and turns its error into a line on standard error and exit status 2.
///
/// The command gets a thread of its own, since the main one may have as little as 1 MiB of stack.
pub fn run(command: impl FnOnce() -> Result<Exit, Error> + Send) -> ExitCode {
    let outcome = thread::scope(|scope| {
        let joined = spawn_with_large_stack(scope, command)?.join();
        joined.unwrap_or_else(|panic| panic::resume_unwind(panic))
    });
    let exit = outcome.unwrap_or_else(|error| {
        if !error.is_closed_pipe {
            // If this fails too, the exit status still reports the failure.
            let _ = writeln!(io::stderr(), "error: {}", inert(&error.message));
        }
        Exit::CouldNotRun
    });
    ExitCode::from(exit as u8)
}

pub(crate) fn spawn_with_large_stack<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Result<ScopedJoinHandle<'scope, T>, Error> {
    let spawned = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn_scoped(scope, work);
    spawned.map_err(|error| Error::new(format!("cannot start a thread: {error}")))
}

/// Writes `text` to standard output as it is.
///
/// # Errors
///
/// On a closed pipe or a full disk, where `print!` would panic.
pub fn print(text: &str) -> Result<(), Error> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())
        .and_then(|()| out.flush())
        .map_err(Error::output)
}

impl Error {
    /// An error that says `message`.
    pub fn new(message: impl fmt::Display) -> Self {
        Self {
            message: message.to_string(),
            is_closed_pipe: false,
        }
    }

    pub(crate) fn output(error: io::Error) -> Self {
        Self {
            message: format!("cannot write the output: {error}"),
            is_closed_pipe: error.kind() == io::ErrorKind::BrokenPipe,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
