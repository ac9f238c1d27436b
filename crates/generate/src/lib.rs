//! Turns a [`Registry`] into CRDs, editor schemas, docs, examples, Score files, XRDs and a contract.
//!
//! A project's `xtask` is one line, and a test keeps its `generated/` fresh:
//!
//! ```no_run
//! # mod schema { pub fn registry() -> kindsmith::Registry { kindsmith::Registry::new() } }
//! fn main() -> std::process::ExitCode {
//!     kindsmith_generate::main(schema::registry())
//! }
//!
//! fn generated_files_are_fresh() {
//!     kindsmith_generate::assert_fresh(&schema::registry());
//! }
//! ```

mod catalog;
mod check;
mod command;
mod emit;
mod finding;
mod history;
mod project;
#[doc(hidden)]
pub mod sync;

use kindsmith::Registry;
use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith_console::Color;

pub use self::command::{assert_fresh, main};
use self::finding::Findings;
pub use self::sync::File;

/// Checks `registry` as the API server would, and emits every file. It does no I/O.
pub fn generate(registry: &Registry) -> Generated {
    let api = registry.build();
    let mut findings = Findings::default();
    let catalog = check::all(&api, &mut findings);
    let files = catalog
        .map(|catalog| emit::all(&catalog))
        .transpose()
        .unwrap_or_else(|error| {
            findings.add(Diagnostic::error(
                Reason::InternalError,
                format!("an output cannot be written: {error}"),
            ));
            None
        });
    Generated {
        kinds: api.kinds,
        files,
        findings,
    }
}

/// What [`generate`] made, and what it found wrong.
#[derive(Debug)]
pub struct Generated {
    kinds: Vec<kindsmith::model::Definition>,
    files: Option<Vec<File>>,
    findings: Findings,
}

impl Generated {
    /// Every file, by path; `None` if there was an error.
    pub fn files(&self) -> Option<&[File]> {
        self.files.as_deref()
    }

    /// The errors and warnings, each at its line of Rust or of an example.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.findings.diagnostics()
    }

    /// The diagnostics as rustc would show them, with excerpts read from the workspace.
    pub fn report(&self) -> String {
        self.findings.render(&project::root(), Color::Off)
    }
}
