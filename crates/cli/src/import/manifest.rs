//! The schema crate's `Cargo.toml`: its dependencies, and the manifests that are modelled on it.

use std::fs;
use std::path::{Path, PathBuf};

use kindsmith_console::Error;
use kindsmith_import::{
    CRATES_FOLDER, CoreTypes, K8S_OPENAPI_RELEASES, K8S_OPENAPI_VERSION, Package, Release,
};
use toml::{Table, Value};

pub(super) const FILE_NAME: &str = "Cargo.toml";
const CRATE: &str = "k8s-openapi";

pub(super) struct Manifest {
    path: PathBuf,
    pub(super) text: String,
    table: Table,
    /// The features of k8s-openapi, if the crate depends on it.
    features: Option<Vec<String>>,
}

impl Manifest {
    /// That of the crate in `directory`, which lies directly in its workspace.
    pub(super) fn read(directory: &Path) -> Result<Self, Error> {
        let path = directory.join(FILE_NAME);
        let text = read(&path)?;
        let table = parse(&path, &text)?;

        let mut features = None;
        if let Some(dependency) = dependency_in(&table) {
            let mut all = features_of(dependency);
            if dependency.get("workspace").is_some() {
                all.extend(inherited_features(&directory.join("..").join(FILE_NAME))?);
            }
            features = Some(all);
        }
        Ok(Self {
            path,
            text,
            table,
            features,
        })
    }

    /// Which types of k8s-openapi to use. If the crate has them already, their release is settled.
    pub(super) fn core_types(&self) -> Result<CoreTypes, Error> {
        let Some(features) = &self.features else {
            return Ok(CoreTypes::OfClosestRelease);
        };
        let has_schemas = features.iter().any(|feature| feature == "schemars");
        let releases = features.iter().filter_map(|feature| release_of(feature));
        match releases.max() {
            Some(release) if has_schemas => Ok(CoreTypes::Of(release)),
            _ => Err(Error::new(format_args!(
                "`--core-types` needs {CRATE} with the feature `schemars` and that of a release, \
                 such as `v1_34`; add them in {}",
                self.path.display()
            ))),
        }
    }

    /// Adds a dependency on k8s-openapi for `release`, unless it has one.
    pub(super) fn add_k8s_openapi(&mut self, release: Release) -> Result<(), Error> {
        if self.features.is_some() {
            return Ok(());
        }
        let features = format!(r#"["schemars", "v1_{}"]"#, release.minor());
        let version = K8S_OPENAPI_VERSION;
        self.add(
            CRATE,
            &format!(r#"{{ version = "{version}", features = {features} }}"#),
        )
    }

    pub(super) fn add_package(&mut self, package: &Package) -> Result<(), Error> {
        let Package { name, folder, .. } = package;
        if self.dependency(name).is_some() {
            return Err(Error::new(format_args!(
                "{} has a dependency `{name}` already; remove it, or use `--layout modules`",
                self.path.display()
            )));
        }
        self.add(name, &format!(r#"{{ path = "{folder}" }}"#))
    }

    /// Edits the text, so that comments and layout stay.
    fn add(&mut self, name: &str, source: &str) -> Result<(), Error> {
        let line = format!("{name} = {source}");
        self.text = with_lines(&self.text, "[dependencies]", &[&line]);
        self.table = self.text.parse().unwrap_or_default();
        if self.dependency(name).is_none() {
            return Err(Error::new(format_args!(
                "cannot add `{line}` to the dependencies in {}; nothing was imported",
                self.path.display()
            )));
        }
        Ok(())
    }

    /// The manifest of `package`, which has its edition, lints and dependencies from this one.
    pub(super) fn of_package(&self, package: &Package) -> Result<String, Error> {
        let mut text = format!("[package]\nname = \"{}\"\n", package.name);
        for key in ["version", "edition", "rust-version", "license", "publish"] {
            if let Some(value) = self.table.get("package").and_then(|it| it.get(key)) {
                text += &format!("{key} = {value}\n");
            }
        }

        text += "\n[dependencies]\n";
        for used in &package.uses {
            let Some((name, source)) = self.dependency(used) else {
                return Err(Error::new(format_args!(
                    "the imported code uses {used}; add that to the dependencies in {}",
                    self.path.display()
                )));
            };
            text += &format!("{name} = {}\n", seen_from_package(source));
        }

        if let Some(lints) = self.table.get("lints").and_then(Value::as_table) {
            text += "\n[lints]\n";
            text.extend(
                lints
                    .iter()
                    .map(|(key, value)| format!("{key} = {value}\n")),
            );
        }
        Ok(text)
    }

    /// The entry of the dependency `name`, which may be spelt with `-` or `_`.
    fn dependency(&self, name: &str) -> Option<(&String, &Value)> {
        let mut entries = self.table.get("dependencies")?.as_table()?.iter();
        entries.find(|(key, _)| key.replace('-', "_") == name.replace('-', "_"))
    }
}

/// A dependency's `source`, for a crate two folders further down.
fn seen_from_package(source: &Value) -> Value {
    let mut source = source.clone();
    if let Some(Value::String(path)) = source.get_mut("path") {
        *path = match path
            .strip_prefix(CRATES_FOLDER)
            .filter(|rest| rest.starts_with('/'))
        {
            Some(beside) => format!("..{beside}"),
            None if Path::new(path).is_relative() => format!("../../{path}"),
            None => return source,
        };
    }
    source
}

/// `manifest` with `added` as the first lines of the table that `heading` opens.
pub(super) fn with_lines(manifest: &str, heading: &str, added: &[&str]) -> String {
    let newline = if manifest.contains("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    let mut lines: Vec<_> = manifest.lines().collect();
    let is_heading = |line: &&str| line.trim_start().starts_with(heading);
    match lines.iter().position(is_heading) {
        Some(at) => _ = lines.splice(at + 1..at + 1, added.iter().copied()),
        None => lines.extend(["", heading].iter().chain(added)),
    }
    lines.join(newline) + newline
}

fn inherited_features(workspace_manifest: &Path) -> Result<Vec<String>, Error> {
    let table = parse(workspace_manifest, &read(workspace_manifest)?)?;
    let workspace = table.get("workspace").and_then(Value::as_table);
    let dependency = workspace.and_then(dependency_in);
    Ok(dependency.map(features_of).unwrap_or_default())
}

fn dependency_in(table: &Table) -> Option<&Value> {
    table.get("dependencies")?.get(CRATE)
}

fn features_of(dependency: &Value) -> Vec<String> {
    let features = dependency.get("features").and_then(Value::as_array);
    let names = features.into_iter().flatten().filter_map(Value::as_str);
    names.map(str::to_owned).collect()
}

fn release_of(feature: &str) -> Option<Release> {
    match feature {
        "earliest" => Some(*K8S_OPENAPI_RELEASES.start()),
        "latest" => Some(*K8S_OPENAPI_RELEASES.end()),
        _ => feature.strip_prefix("v1_")?.parse().ok().map(Release::new),
    }
}

fn read(path: &Path) -> Result<String, Error> {
    fs::read_to_string(path).map_err(|error| unreadable(path, error))
}

fn parse(path: &Path, text: &str) -> Result<Table, Error> {
    text.parse().map_err(|error| unreadable(path, error))
}

fn unreadable(path: &Path, why: impl std::fmt::Display) -> Error {
    let path = path.display();
    Error::new(format_args!(
        "cannot read {path}, so nothing was imported: {why}"
    ))
}
