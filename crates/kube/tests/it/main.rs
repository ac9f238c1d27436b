//! The client against a real API server, and the webhook over real TLS.
#![allow(
    clippy::unwrap_used,
    reason = "a test's helper fails its test by panicking"
)]

mod admission;
mod client;
mod object;
mod operator;
mod pool;
mod webhook;
