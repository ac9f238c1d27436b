//! Turns definitions into Rust modules whose derives give those definitions back.
//!
//! This crate is an implementation detail of kindsmith: its API may change in any release.
//!
//! ```
//! let crd = serde_json::json!({
//!     "apiVersion": "apiextensions.k8s.io/v1",
//!     "kind": "CustomResourceDefinition",
//!     "metadata": {"name": "kilns.example.com"},
//!     "spec": {
//!         "group": "example.com",
//!         "names": {"kind": "Kiln", "plural": "kilns"},
//!         "scope": "Cluster",
//!         "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {
//!             "type": "object",
//!             "properties": {"spec": {"type": "object", "properties": {"fuel": {"type": "string", "maxLength": 9}}}},
//!         }}}],
//!     },
//! });
//! let definition = kindsmith_validate::definition::parse(&crd).unwrap();
//! let import = kindsmith_import::import(&[definition], &[]).unwrap();
//! assert_eq!(import.files[0].path, "kiln.rs");
//! assert!(import.files[0].text.contains("#[schema(length = ..=9)]\n    pub fuel: Option<String>,"));
//! assert_eq!(import.resources, ["kiln::KilnSpec"]);
//! ```

mod attribute;
mod hoist;
mod layout;
mod literal;
mod lower;
mod names;
mod print;
mod register;
mod screen;
mod shape;
mod words;

use kindsmith::diagnostic::Diagnostic;
use kindsmith::model::Definition;

pub use self::register::{declared_modules, declares};

/// New modules for a schema crate.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// Their files. These are laid out for reading, and rustfmt changes little.
    pub files: Vec<File>,
    /// The modules that the crate's root must declare.
    pub modules: Vec<String>,
    /// The path of each version's type, for the registry.
    pub resources: Vec<String>,
    /// A warning for each thing that was not carried, and for each mistake that was.
    pub findings: Vec<Finding>,
}

/// A file of Rust source.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct File {
    /// Where it goes, relative to the crate's `src`.
    pub path: String,
    /// What it holds.
    pub text: String,
}

/// Something to say about one of the definitions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The position of that definition.
    pub definition: usize,
    /// What, and at which path of its document.
    pub diagnostic: Diagnostic,
}

/// Writes a module for each of `definitions`, and one for what they share. None gets a name of
/// `taken_modules`.
///
/// # Errors
///
/// If the server would refuse a definition, or two define the same kind.
pub fn import(
    definitions: &[Definition],
    taken_modules: &[String],
) -> Result<Import, Vec<Finding>> {
    let (definitions, findings) = screen::screen(definitions)?;
    let mut api = lower::lower(definitions);
    hoist::hoist(&mut api);
    let layout = layout::Layout::of(&api, taken_modules);
    Ok(Import {
        files: print::files(&api, &layout),
        modules: layout.top_level_modules(),
        resources: layout.resource_paths(&api),
        findings,
    })
}
