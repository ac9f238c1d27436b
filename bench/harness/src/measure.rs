//! What a command costs, with all the processes that it starts.

use std::ffi::OsStr;
use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::Result;

/// Times are in seconds.
#[derive(Clone, Copy)]
pub(crate) struct Usage {
    pub(crate) cpu: f64,
    pub(crate) wall: f64,
    pub(crate) peak_megabytes: f64,
}

/// Runs `command`, which must succeed, and drops its output.
pub(crate) fn once(mut command: Command) -> Result<Usage> {
    let mut log = tempfile::tempfile()?;
    command.stdout(Stdio::null()).stderr(log.try_clone()?);
    let start = Instant::now();
    let spawned = command.spawn();
    let ended = spawned
        .map_err(|error| format!("{command:?}: {error}"))?
        .wait4()?;
    let wall = start.elapsed().as_secs_f64();
    if !ended.status.success() {
        let mut stderr = String::new();
        log.rewind()?;
        log.read_to_string(&mut stderr)?;
        return Err(format!("{command:?}: {}\n{stderr}", ended.status).into());
    }
    Ok(Usage {
        cpu: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        wall,
        peak_megabytes: ended.rusage.maxrss as f64 / 1e6,
    })
}

/// The medians of two commands that take turns, so that a busy moment hits both.
pub(crate) fn pair(
    runs: usize,
    mut first: impl FnMut() -> Result<Command>,
    mut second: impl FnMut() -> Result<Command>,
) -> Result<[Usage; 2]> {
    let mut first_runs = Vec::new();
    let mut second_runs = Vec::new();
    for _ in 0..runs {
        first_runs.push(once(first()?)?);
        second_runs.push(once(second()?)?);
    }
    Ok([median(&first_runs), median(&second_runs)])
}

pub(crate) fn median(runs: &[Usage]) -> Usage {
    let of = |figure: fn(&Usage) -> f64| {
        let mut figures: Vec<_> = runs.iter().map(figure).collect();
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    };
    Usage {
        cpu: of(|run| run.cpu),
        wall: of(|run| run.wall),
        peak_megabytes: of(|run| run.peak_megabytes),
    }
}

/// `program` in `directory`.
pub(crate) fn command(directory: &Path, program: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.current_dir(directory).args(arguments);
    command
}

/// `command`, held to the first `cores` cores.
pub(crate) fn on_cores(cores: usize, command: &Command) -> Command {
    let mut pinned = Command::new("taskset");
    pinned.args(["--cpu-list", &format!("0-{}", cores - 1)]);
    pinned.arg(command.get_program()).args(command.get_args());
    pinned.current_dir(command.get_current_dir().unwrap_or(Path::new(".")));
    pinned
}
