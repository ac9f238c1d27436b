//! Makes Cargo give a scratch workspace the features that this workspace's tests were built with.
//!
//! Cargo unifies features over the selected members, and builds a crate anew for each set of them.
//! So the scratch workspace gets one more member, which is never built, and which depends on all that
//! our members do.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use serde::Deserialize;
use serde_json::json;

use crate::{stdout_of, workspace};

const MEMBER: &str = "same-features";

/// The part of `cargo metadata` that is needed.
#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    req: String,
    path: Option<String>,
    features: BTreeSet<String>,
    uses_default_features: bool,
}

/// Adds that member to the workspace at `root`.
pub(crate) fn add_member(root: &Path) {
    let mut manifest = format!("[package]\nname = \"{MEMBER}\"\nedition = \"2024\"\n");
    for dependency in our_dependencies() {
        manifest += &dependency.to_toml();
    }
    let member = root.join(MEMBER);
    fs::create_dir_all(member.join("src")).unwrap();
    fs::write(member.join("Cargo.toml"), manifest).unwrap();
    fs::write(member.join("src/lib.rs"), "").unwrap();

    let path = root.join("Cargo.toml");
    let listed = format!("members = [\"{MEMBER}\", ");
    let manifest = fs::read_to_string(&path).unwrap();
    fs::write(path, manifest.replace("members = [", &listed)).unwrap();
    // An earlier build has dropped the versions that it did not need.
    fs::copy(workspace().join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
}

/// Each crate that a member depends on, with all features that any of them asks for.
fn our_dependencies() -> impl Iterator<Item = Dependency> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["metadata", "--no-deps", "--format-version=1"])
        .current_dir(workspace());
    let metadata: Metadata = serde_json::from_str(&stdout_of(&mut cargo)).unwrap();

    let mut by_name = BTreeMap::<String, Dependency>::new();
    for package in metadata.packages {
        for mut dependency in package.dependencies {
            if let Some(earlier) = by_name.remove(&dependency.name) {
                dependency.features.extend(earlier.features);
                dependency.uses_default_features |= earlier.uses_default_features;
            }
            by_name.insert(dependency.name.clone(), dependency);
        }
    }
    by_name.into_values()
}

impl Dependency {
    /// JSON's strings and lists are TOML's too.
    fn to_toml(&self) -> String {
        let source = match &self.path {
            Some(path) => format!("path = {}", json!(path)),
            None => format!("version = {}", json!(self.req)),
        };
        format!(
            "\n[dependencies.{}]\n{source}\ndefault-features = {}\nfeatures = {}\n",
            self.name,
            self.uses_default_features,
            json!(self.features),
        )
    }
}
