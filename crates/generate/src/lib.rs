//! Turns a [`Registry`] into CRDs, editor schemas, docs, examples, Score files, XRDs and a
//! contract.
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
//!
//! To add an [`Emitter`] of your own, or to leave a [`Builtin`] one out, use a [`Generator`].

mod check;
mod checked;
mod command;
mod emit;
mod emitter;
mod finding;
mod generator;
mod history;
mod project;
mod score_command;

use std::process::ExitCode;

use kindsmith::Registry;
pub use kindsmith_files::File;
use kindsmith_settings::Settings;

pub use self::checked::{CheckedApi, CheckedChannel, Kind, KindVersion};
pub use self::emit::Builtin;
pub use self::emitter::{EmitError, Emitter, NOTICE, Output};
pub use self::generator::{Generated, Generator};

/// The whole `main` of an `xtask`: [`Generator::main`] with the built-in emitters.
pub fn main(registry: Registry) -> ExitCode {
    Generator::new(registry).main()
}

/// Checks `registry` and emits every file, with the built-in emitters and without any I/O.
///
/// Unlike [`Generator::generate`], it does not read `kindsmith.yaml`.
pub fn generate(registry: &Registry) -> Generated {
    Generator::new(registry.clone()).generate_with(&Settings::default())
}

/// For a test: [`Generator::assert_fresh`] with the built-in emitters.
///
/// # Panics
///
/// With the mistakes in the types, or a diff of each stale file.
#[track_caller]
pub fn assert_fresh(registry: &Registry) {
    Generator::new(registry.clone()).assert_fresh();
}
