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

/// The text of the one file that `registry` generates whose path starts with `prefix`.
fn file(registry: &kindsmith::Registry, prefix: &str) -> String {
    let [(_, text)] = kindsmith_tests::generated(registry, prefix)
        .try_into()
        .unwrap();
    text
}
