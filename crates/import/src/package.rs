//! Whether the kinds become modules of the schema crate, or crates beside it.

use std::collections::BTreeSet;

use crate::layout::Layout;
use crate::shape::{Api, Body};
use crate::usage::Item;

/// The folder of the schema crate that holds the others.
pub const CRATES_FOLDER: &str = "crates";

/// With more fields than this, compiling them all again takes seconds.
const MOST_FIELDS_OF_ONE_CRATE: usize = 1000;

/// What each kind becomes, and what the kinds have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packaging {
    /// A module of the schema crate.
    Modules,
    /// A crate, which the schema crate exports under the module's name.
    Crates,
}

impl Packaging {
    /// Crates for a large API, so that an edit compiles only its own kind.
    pub(crate) fn by_size(api: &Api, layout: &Layout) -> Self {
        let fields = layout.declarations.keys().map(|item| match item {
            Item::Type(id) if let Body::Struct(structure) = &api[*id].body => {
                structure.fields.len()
            }
            _ => 0,
        });
        if fields.sum::<usize>() > MOST_FIELDS_OF_ONE_CRATE {
            Self::Crates
        } else {
            Self::Modules
        }
    }

    /// The file of the module at `path`, relative to the schema crate.
    pub(crate) fn file(self, path: &[String], has_submodules: bool) -> String {
        let joined = path.join("/");
        match (self, path) {
            (Self::Modules, _) if has_submodules => format!("src/{joined}/mod.rs"),
            (Self::Modules, _) => format!("src/{joined}.rs"),
            (Self::Crates, [top, inner]) => format!("{}/src/{inner}.rs", folder(top)),
            (Self::Crates, _) => format!("{}/src/lib.rs", folder(&joined)),
        }
    }

    /// How another kind's code names the top-level `module`.
    pub(crate) fn path(self, module: &str) -> String {
        match self {
            Self::Modules => format!("crate::{module}"),
            Self::Crates => format!("schema_{module}"),
        }
    }

    /// The line of the schema crate's root that makes `module` part of it.
    pub(crate) fn declaration(self, module: &str) -> String {
        match self {
            Self::Modules => format!("pub mod {module};"),
            Self::Crates => format!("pub use ::{} as {module};", self.path(module)),
        }
    }
}

/// A new crate, which still needs its manifest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Package {
    /// Its name in manifests.
    pub name: String,
    /// Where it is, relative to the schema crate.
    pub folder: String,
    /// The crates that it uses, by their names in Rust.
    pub uses: BTreeSet<String>,
}

impl Package {
    pub(crate) fn new(module: &str, files: &[crate::File]) -> Self {
        let folder = folder(module);
        let inside = format!("{folder}/");
        let own = files.iter().filter(|file| file.path.starts_with(&inside));
        Self {
            name: Packaging::Crates.path(module).replace('_', "-"),
            uses: own.flat_map(|file| file.uses.clone()).collect(),
            folder,
        }
    }
}

fn folder(module: &str) -> String {
    format!("{CRATES_FOLDER}/{module}")
}
