//! A server command that runs beside a test.

use std::fs;
use std::process::{Child, Command};
use std::thread;

use kindsmith_tests::Server;
use tempfile::NamedTempFile;

use crate::Sandbox;

/// Dropping it kills the process.
pub(crate) struct Daemon {
    child: Child,
    log: NamedTempFile,
}

impl Daemon {
    pub(crate) fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        let log = NamedTempFile::new().unwrap();
        let child = sandbox
            .command(arguments)
            .stderr(log.reopen().unwrap())
            .spawn()
            .unwrap();
        Self { child, log }
    }

    pub(crate) fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    /// Waits for a line of the log that starts with `start`, and returns the rest of it.
    #[track_caller]
    pub(crate) fn await_line(&self, start: &str) -> String {
        let find = || {
            self.log()
                .lines()
                .find_map(|line| line.strip_prefix(start).map(str::to_owned))
        };
        Server::wait_until(&format!("the log says {start:?}"), || find().is_some());
        find().unwrap()
    }

    /// Asks it to stop, as a kubelet does, and returns its exit status.
    pub(crate) fn terminate(&mut self) -> Option<i32> {
        self.signal("TERM");
        self.await_exit()
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
    }

    pub(crate) fn await_exit(&mut self) -> Option<i32> {
        Server::wait_until("it has stopped", || {
            self.child.try_wait().unwrap().is_some()
        });
        self.child.wait().unwrap().code()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        // It fails only if the process has ended already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
        if thread::panicking() {
            eprintln!("{}", self.log());
        }
    }
}
