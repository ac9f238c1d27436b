//! The schema crate's `Cargo.toml`, as far as k8s-openapi is concerned.

use std::fs;
use std::path::{Path, PathBuf};

use kindsmith_console::Error;
use kindsmith_import::{CoreTypes, K8S_OPENAPI_RELEASES, K8S_OPENAPI_VERSION, Release};
use toml::{Table, Value};

pub(super) const FILE_NAME: &str = "Cargo.toml";
const CRATE: &str = "k8s-openapi";

pub(super) struct Manifest {
    path: PathBuf,
    pub(super) text: String,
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

    /// Its text with a dependency on k8s-openapi for `release`; `None` if it has one already.
    pub(super) fn with_k8s_openapi(&self, release: Release) -> Result<Option<String>, Error> {
        if self.features.is_some() {
            return Ok(None);
        }
        let features = format!(r#"["schemars", "v1_{}"]"#, release.minor());
        let version = K8S_OPENAPI_VERSION;
        let line = format!(r#"{CRATE} = {{ version = "{version}", features = {features} }}"#);

        // As text, so that comments and layout stay.
        let text = with_dependency(&self.text, &line);
        let table = text.parse::<Table>().unwrap_or_default();
        if dependency_in(&table).is_none() {
            return Err(Error::new(format_args!(
                "cannot add to the dependencies in {}; add `{line}` there, and import again",
                self.path.display()
            )));
        }
        Ok(Some(text))
    }
}

/// `manifest` with `dependency` as the first line of its `[dependencies]`.
fn with_dependency(manifest: &str, dependency: &str) -> String {
    let newline = if manifest.contains("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    let mut lines: Vec<_> = manifest.lines().collect();
    let is_heading = |line: &&str| line.trim_start().starts_with("[dependencies]");
    match lines.iter().position(is_heading) {
        Some(heading) => lines.insert(heading + 1, dependency),
        None => lines.extend(["", "[dependencies]", dependency]),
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
