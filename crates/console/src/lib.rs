//! What kindsmith's commands share: finding inputs, reporting on them, and ending well.
//!
//! A command that checks documents finds its inputs, and hands them to a [`Report`] with a function
//! from a document to its [`Outcome`]. Finding and reading inputs needs the feature `files`,
//! and `Report::check` the feature `inputs`.

mod exit;
mod inert;
#[cfg(feature = "files")]
mod inputs;
mod outcome;
mod render;
mod report;

pub use exit::{Error, Exit, print, run};
pub use inert::inert;
#[cfg(feature = "inputs")]
pub use inputs::mentioning;
#[cfg(feature = "files")]
pub use inputs::{Excludes, Input, documents, find, find_at, is_stdin, repository_root};
pub use kindsmith_yaml::Source;
pub use outcome::Outcome;
pub use render::{Color, render};
pub use report::{Format, Report, to_json};

/// Such as `1 file` or `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
