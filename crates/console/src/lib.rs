//! What a command built on kindsmith needs: finding inputs, reporting on them, and an exit status.
//!
//! [`run`] is the command's `main`. It finds its inputs with `find`, turns each document into an
//! [`Outcome`], and adds that to a [`Report`], which prints in the formats that `kindsmith` has.
//!
//! | Feature | Adds |
//! |---|---|
//! | `revisions` | `find_at` and `documents`, which read files at a Git revision |
//! | `files` | those, and `find`, which walks directories and honours `.gitignore` |
//! | `inputs` | those, with globs for `Excludes`, and `Report::check`, which uses all cores |

mod color;
mod exit;
mod inert;
#[cfg(feature = "revisions")]
mod inputs;
mod outcome;
#[doc(hidden)]
pub mod parallel;
mod render;
mod report;
mod workspace;

pub use color::Color;
pub use exit::{Error, Exit, print, run};
pub use inert::inert;
#[cfg(feature = "files")]
pub use inputs::find;
#[cfg(feature = "inputs")]
#[doc(hidden)]
pub use inputs::mentioning;
#[cfg(feature = "revisions")]
#[doc(hidden)]
pub use inputs::repository_root;
#[cfg(feature = "revisions")]
pub use inputs::{Excludes, Input, documents, find_at, is_stdin};
pub use kindsmith_yaml::Source;
pub use outcome::Outcome;
pub use render::render;
#[doc(hidden)]
pub use report::to_json;
pub use report::{Format, Report};
#[doc(hidden)]
pub use workspace::workspace_root;

/// Such as `1 file` or `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}
