//! Shared test helpers: fixtures, a client for the test server, and sample kinds.
//!
//! The toolchain's own tests use them, so nothing here may depend on the platform.
#![allow(
    clippy::unwrap_used,
    reason = "a test's helper fails its test by panicking"
)]

mod argocd;
pub mod builtin;
mod features;
mod fixtures;
mod json_schema;
pub mod pools;
pub mod releases;
#[cfg(doctest)]
mod samples;
mod scratch;
mod server;
pub mod zoo;

use std::path::{Path, PathBuf};

use kindsmith::Registry;
use serde_json::Value;

pub use self::argocd::argocd_health;
pub use self::fixtures::{Cause, Fixture, fixtures};
pub use self::json_schema::JsonSchema;
pub use self::scratch::Scratch;
pub use self::server::{Answer, Server, stdout_of};

/// The root of the workspace.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A path in the reference data, for a test called `reference_*`.
pub fn reference(path: &str) -> PathBuf {
    Path::new(&e2e_variable("KINDSMITH_REFERENCE")).join(path)
}

/// Every file below `directory`, sorted.
pub fn files_below(directory: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in directory.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_below(&path));
        } else {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// The documents of `text`, as kubectl reads them.
pub fn documents(text: &str) -> Vec<Value> {
    kindsmith_yaml::read("test.yaml", text)
        .into_iter()
        .map(|document| document.unwrap().value)
        .collect()
}

/// The one document of `text`.
pub fn yaml(text: &str) -> Value {
    let [only] = documents(text).try_into().unwrap();
    only
}

/// The path and text of each file that `registry` generates below `folder`.
pub fn generated(registry: &Registry, folder: &str) -> Vec<(String, String)> {
    let generated = kindsmith_generate::generate(registry);
    let files = generated
        .files()
        .unwrap_or_else(|| panic!("{}", generated.report()));
    let files = files.iter().filter(|file| file.path.starts_with(folder));
    files
        .map(|file| {
            (
                file.path.clone(),
                String::from_utf8(file.contents.clone()).unwrap(),
            )
        })
        .collect()
}

fn e2e_variable(name: &str) -> String {
    std::env::var(name)
        .unwrap_or_else(|_| panic!("{name} is not set: run this test with `cargo xtask e2e`"))
}
