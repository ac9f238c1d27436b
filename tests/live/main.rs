//! The tests that need a real API server. `cargo xtask e2e` starts one and runs them.
#![allow(
    clippy::unwrap_used,
    reason = "a test's helper fails its test by panicking"
)]

mod cloud;
mod differential;
mod editor;
mod generated;
