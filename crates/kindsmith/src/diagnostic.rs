//! Errors and warnings, with their codes and places.

pub use kindsmith_diagnostic::*;
