//! From Rust types to generated files, without a cluster.
#![allow(
    clippy::unwrap_used,
    reason = "a test's helper fails its test by panicking"
)]

mod builtin;
mod cloud;
mod compat;
mod compose;
mod config;
mod conversion;
mod core_types;
mod docs;
mod editor;
mod emitters;
mod findings;
mod foreign;
mod gates;
mod kube_attribute;
mod layers;
mod mistakes;
mod objects;
mod operator;
mod outputs;
mod readable;
mod releases;
mod schemas;
mod score;
mod stored;
mod verdicts;
mod versions;

use kindsmith::model::Version;
use kindsmith::{Object, Resource};
use kindsmith_tests::zoo::Zoo;
use serde_json::Value;

/// Declares the kind `Thing`, whose spec is the struct or enum given, and returns its registry.
macro_rules! thing {
    ($(#[$attribute:meta])* $keyword:ident $body:tt) => {{
        /// A thing.
        #[derive(serde::Serialize, serde::Deserialize, kindsmith::Schema, kindsmith::Resource)]
        #[resource(group = "example.com", version = "v1", kind = "Thing", plural = "things")]
        $(#[$attribute])*
        $keyword Thing $body
        kindsmith::Registry::new().resource::<Thing>()
    }};
}

use thing;

/// Reads `object` into the Rust type of `version`, and writes it out again.
fn round_trip(version: &Version, object: Value) -> serde_json::Result<Value> {
    // A version without examples does not know its type.
    if object["kind"] == Zoo::KIND {
        return serde_json::to_value(serde_json::from_value::<Object<Zoo>>(object)?);
    }
    version.notes.round_trip(object).unwrap()
}

/// The text of the one file that `registry` generates whose path starts with `prefix`.
fn file(registry: &kindsmith::Registry, prefix: &str) -> String {
    let [(_, text)] = kindsmith_tests::generated(registry, prefix)
        .try_into()
        .unwrap();
    text
}
