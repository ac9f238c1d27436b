//! Tests what an API accepts and refuses, offline and with the API server's verdicts.
//!
//! A case is a manifest with comments that say what should become of it. `kindsmith test` runs
//! such files against CRDs, and [`assert_cases`] runs them against the Rust types:
//!
//! ```no_run
//! # mod schema { pub fn registry() -> kindsmith::Registry { kindsmith::Registry::new() } }
//! fn cases_get_their_results() {
//!     kindsmith_test::assert_cases(&schema::registry(), "schema/cases");
//! }
//!
//! fn conversions_lose_nothing() {
//!     kindsmith_test::assert_round_trips(&schema::registry(), 1);
//! }
//! ```
//!
//! [`Cases`] adds coverage and channels.

mod bless;
mod case;
mod cases;
mod comments;
mod coverage;
mod difference;
mod expectation;
mod kinds;
mod offer;
mod round_trip;
mod run;

use std::path::Path;

use kindsmith::Registry;

pub use self::case::{Case, read_cases};
pub use self::cases::Cases;
pub use self::expectation::Cause;
#[doc(hidden)]
pub use self::kinds::Kinds;
pub use self::round_trip::assert_round_trips;
#[doc(hidden)]
pub use self::run::Run;

/// Runs the cases in a file or directory, whose `path` is relative to the workspace.
///
/// With `KINDSMITH_BLESS=1` in the environment, it writes the actual results into the files.
///
/// # Panics
///
/// If a case fails or cannot be read, if there is none, or if the types have a mistake.
#[track_caller]
pub fn assert_cases(registry: &Registry, path: impl AsRef<Path>) {
    Cases::new(registry).path(path).assert();
}
