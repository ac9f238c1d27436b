//! The contract: a whole API in one file, `contract.json`, that explains itself.
//!
//! [`Contract`] is that file. The generator builds it from the types, and `kindsmith explain` reads
//! it or builds one from plain CRDs.

mod build;
mod fields;
mod format;
mod search;
#[doc(hidden)]
pub mod words;

pub use self::format::{
    Condition, Contract, Deletion, Environment, Field, Kind, Meaning, NarrowedField, Outputs, Rule,
    Setting, UseCase, Version,
};
pub use self::search::{Hit, Subject};
