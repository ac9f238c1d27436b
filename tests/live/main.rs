//! The tests that need a real API server. `cargo xtask e2e` starts one and runs them.
#![allow(
    clippy::unwrap_used,
    reason = "a test's helper fails its test by panicking"
)]

mod builtin;
mod cloud;
mod controller_gen;
mod core_types;
mod differential;
mod editor;
mod generated;
mod kube_derive;
mod packaging;
mod releases;

use std::sync::LazyLock;

use kindsmith_tests::Server;

/// The test server, with the platform's kinds installed.
static SERVER: LazyLock<Server> =
    LazyLock::new(|| Server::with_kinds(&platform_schema::registry()));
