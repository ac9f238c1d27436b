//! Writing files, through the public API.
#![allow(
    clippy::unwrap_used,
    reason = "a test's helper fails its test by panicking"
)]

mod output;
mod transaction;
