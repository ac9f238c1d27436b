//! Turns definitions into Rust modules whose derives give those definitions back.
//!
//! This crate is an implementation detail of kindsmith: its API may change in any release.
//!
//! ```
//! use kindsmith_import::{Options, import};
//!
//! let spec = serde_json::json!({
//!     "type": "object",
//!     "properties": {"fuel": {"type": "string", "maxLength": 9}},
//! });
//! let crd = serde_json::json!({
//!     "apiVersion": "apiextensions.k8s.io/v1",
//!     "kind": "CustomResourceDefinition",
//!     "metadata": {"name": "kilns.example.com"},
//!     "spec": {
//!         "group": "example.com",
//!         "names": {"kind": "Kiln", "plural": "kilns"},
//!         "scope": "Cluster",
//!         "versions": [{
//!             "name": "v1",
//!             "served": true,
//!             "storage": true,
//!             "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}},
//!         }],
//!     },
//! });
//! let definition = kindsmith_validate::definition::parse(&crd).unwrap();
//! let import = import(&[definition], &Options::default()).unwrap();
//! assert_eq!(import.files[0].path, "src/kiln.rs");
//! assert!(import.files[0].text.contains("(length = ..=9)]\n    pub fuel: Option<String>,"));
//! assert_eq!(import.resources, ["kiln::KilnSpec"]);
//! ```

mod allow;
mod attribute;
mod hoist;
mod kubernetes;
mod layout;
mod literal;
mod lower;
mod names;
mod nouns;
mod package;
mod print;
mod register;
mod screen;
mod shape;
mod usage;
mod words;

use std::collections::BTreeSet;

use kindsmith::diagnostic::Diagnostic;
use kindsmith::model::Definition;
pub use kindsmith_core_schemas::Release;

pub use self::kubernetes::{
    CoreTypeChanges, K8S_OPENAPI_RELEASES, K8S_OPENAPI_VERSION, mark_core_types,
};
use self::layout::Layout;
pub use self::package::{CRATES_FOLDER, Package, Packaging};
pub use self::register::{declared_modules, declares};

/// How to import.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The names that a new module cannot have.
    pub taken_modules: Vec<String>,
    /// What becomes of Kubernetes' own types.
    pub core_types: CoreTypes,
    /// `None` leaves it to the size of the API.
    pub packaging: Option<Packaging>,
}

/// What becomes of Kubernetes' own types, such as `PodSpec`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CoreTypes {
    /// They are declared like any other, exactly as the definitions have them.
    #[default]
    Copied,
    /// They are k8s-openapi's, of the release that is closest to the definitions.
    OfClosestRelease,
    /// They are k8s-openapi's, of this release.
    Of(Release),
}

/// New modules for a schema crate.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// Their files. These are laid out for reading, and rustfmt changes little.
    pub files: Vec<File>,
    /// The lines that declare them in the crate's root.
    pub declarations: Vec<String>,
    /// The crates that hold them, unless the schema crate does.
    pub packages: Vec<Package>,
    /// The path of each version's type, for the registry.
    pub resources: Vec<String>,
    /// A warning for each thing that was not carried, and for each mistake that was.
    pub findings: Vec<DefinitionFinding>,
    /// What using k8s-openapi's types changes, if they were asked for.
    pub core_types: Option<CoreTypeChanges>,
}

/// A file of Rust source.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct File {
    /// Where it goes, relative to the schema crate.
    pub path: String,
    /// What it holds.
    pub text: String,
    /// The other crates that it uses.
    uses: BTreeSet<String>,
}

/// An error or a warning about one of the definitions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DefinitionFinding {
    /// The position of that definition.
    pub definition: usize,
    /// What, and at which path of its document.
    pub diagnostic: Diagnostic,
}

/// Writes a module for each of `definitions`, and one for what they share.
///
/// # Errors
///
/// If the server would refuse a definition, or two define the same kind.
pub fn import(
    definitions: &[Definition],
    options: &Options,
) -> Result<Import, Vec<DefinitionFinding>> {
    let mut definitions = definitions.to_vec();
    let findings = screen::screen(&mut definitions);
    if findings.iter().any(|found| found.diagnostic.is_error()) {
        return Err(findings);
    }

    kubernetes::mark_core_types(&mut definitions);
    let release = match options.core_types {
        CoreTypes::Copied => None,
        CoreTypes::OfClosestRelease => Some(kubernetes::closest_release(&definitions)),
        CoreTypes::Of(release) => Some(release),
    };
    let mut core_types = release.map(CoreTypeChanges::new);

    let mut api = lower::lower(&definitions, core_types.as_mut());
    allow::allow_what_is_lacking(&mut api, &definitions);
    hoist::hoist(&mut api);
    let layout = Layout::new(&mut api, &options.taken_modules);
    let packaging = (options.packaging).unwrap_or_else(|| Packaging::by_size(&api, &layout));
    let files = print::files(&api, &layout, packaging);
    let modules = layout.top_level_modules();
    let packages = match packaging {
        Packaging::Modules => Vec::new(),
        Packaging::Crates => modules.iter().map(|it| Package::new(it, &files)).collect(),
    };
    Ok(Import {
        files,
        declarations: modules.iter().map(|it| packaging.declaration(it)).collect(),
        packages,
        resources: layout.resource_paths(&api),
        findings,
        core_types,
    })
}
