//! The dependency rules of `docs/architecture.md`, checked against `cargo metadata`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use kindsmith_tests::workspace;
use serde::Deserialize;

/// The crates that "What is promised" names.
const PROMISED: &[&str] = &[
    "kindsmith",
    "kindsmith-builtin",
    "kindsmith-compose",
    "kindsmith-config",
    "kindsmith-console",
    "kindsmith-contract",
    "kindsmith-files",
    "kindsmith-generate",
    "kindsmith-go",
    "kindsmith-kube",
    "kindsmith-test",
    "kindsmith-validate",
    "kindsmith-yaml",
];

/// The packages of the workspace.
#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    /// `dev` or `build`; none for a normal dependency.
    kind: Option<String>,
}

impl Metadata {
    fn read() -> Self {
        let output = Command::new(env!("CARGO"))
            .args(["metadata", "--no-deps", "--offline", "--format-version=1"])
            .current_dir(workspace())
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn package(&self, name: &str) -> Option<&Package> {
        self.packages.iter().find(|package| package.name == name)
    }

    /// The packages below any of `folders`.
    fn below(&self, folders: &[&str]) -> Vec<&Package> {
        let packages: Vec<_> = self
            .packages
            .iter()
            .filter(|package| package.is_below(folders))
            .collect();
        assert!(!packages.is_empty(), "no package is below {folders:?}");
        packages
    }

    /// The names of `direct`, and of all that the workspace's packages among them pull in, with
    /// every feature on.
    fn pulled_in<'a>(&'a self, direct: impl Iterator<Item = &'a Dependency>) -> BTreeSet<&'a str> {
        let mut names = BTreeSet::new();
        let mut pending: Vec<_> = direct.collect();
        while let Some(dependency) = pending.pop() {
            let is_new = names.insert(dependency.name.as_str());
            if is_new && let Some(package) = self.package(&dependency.name) {
                pending.extend(package.needed_to_build());
            }
        }
        names
    }
}

impl Package {
    fn is_below(&self, folders: &[&str]) -> bool {
        folders
            .iter()
            .any(|folder| self.manifest_path.starts_with(workspace().join(folder)))
    }

    fn needed_to_build(&self) -> impl Iterator<Item = &Dependency> {
        self.dependencies
            .iter()
            .filter(|dependency| dependency.kind.as_deref() != Some("dev"))
    }
}

const TOOLCHAIN: &[&str] = &["crates", "macros"];
const PLATFORM: &[&str] = &["platform", "schema"];

#[test]
fn the_toolchain_does_not_depend_on_the_platform_even_for_tests() {
    let metadata = Metadata::read();
    for package in metadata.below(TOOLCHAIN) {
        let pulled_in = metadata.pulled_in(package.dependencies.iter());
        for platform in metadata.below(PLATFORM) {
            assert!(
                !pulled_in.contains(platform.name.as_str()),
                "{} depends on {}",
                package.name,
                platform.name
            );
        }
    }
}

#[test]
fn the_platform_depends_only_on_promised_crates() {
    let metadata = Metadata::read();
    for package in metadata.below(PLATFORM) {
        for Dependency { name, .. } in package.needed_to_build() {
            let Some(dependency) = metadata.package(name) else {
                continue;
            };
            assert!(
                dependency.is_below(PLATFORM) || PROMISED.contains(&name.as_str()),
                "{} depends on {name}, which is not promised",
                package.name
            );
        }
    }
}

#[test]
fn declaring_and_generating_a_kind_pulls_in_neither_kube_nor_k8s_openapi() {
    let metadata = Metadata::read();
    for name in [
        "kindsmith",
        "kindsmith-generate",
        "platform-schema",
        "xtask",
    ] {
        let package = metadata.package(name).unwrap();
        for dependency in metadata.pulled_in(package.needed_to_build()) {
            let is_kube = dependency == "kube" || dependency.starts_with("kube-");
            assert!(
                !is_kube && dependency != "k8s-openapi",
                "{name} pulls in {dependency}"
            );
        }
    }
}
