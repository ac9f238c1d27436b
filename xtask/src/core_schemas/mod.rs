//! Records Kubernetes' own types from a real API server, in `crates/core-schemas/schemas.json`.

mod openapi;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::path::Path;

use kindsmith_console::{Error, Exit, print};
use kindsmith_core_schemas::{Release, Resource, Schemas, Snapshot};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::cluster::{Cluster, Programs};

/// k8s-openapi has the alpha and beta types too, and a server publishes only those that it serves.
const EVERY_API: [&str; 2] = [
    "--runtime-config=api/all=true",
    "--feature-gates=AllAlpha=true,AllBeta=true",
];

#[derive(Deserialize)]
struct ServerVersion {
    major: String,
    minor: String,
}

#[derive(Deserialize)]
struct OpenApiIndex {
    paths: BTreeMap<String, IgnoredAny>,
}

/// What discovery says about one version of an API group.
#[derive(Deserialize)]
struct Discovery {
    #[serde(default, rename = "groupVersion")]
    api_version: String,
    #[serde(default)]
    resources: Vec<Discovered>,
}

#[derive(Deserialize)]
struct Discovered {
    kind: String,
    #[serde(flatten)]
    resource: Resource,
}

pub(crate) fn run() -> Result<Exit, Error> {
    record(&Programs::Installed).map(|()| Exit::Fine)
}

/// Adds or replaces the release of the kube-apiserver among `programs`, and keeps the others.
pub(crate) fn record(programs: &Programs) -> Result<(), Error> {
    let cluster = Cluster::start_with(programs, &EVERY_API)?;
    let ServerVersion { major, minor } = get(&cluster, "/version")?;
    let release: Release = format!("{major}.{minor}").parse().map_err(Error::new)?;
    let snapshot = published_types(&cluster)?;
    let count = snapshot.len();

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/core-schemas/schemas.json");
    let failed = |cause: &dyn Display| Error::new(format!("{}: {cause}", path.display()));
    let text = fs::read_to_string(&path).map_err(|error| failed(&error))?;
    let recorded: Schemas = serde_json::from_str(&text).map_err(|error| failed(&error))?;

    let releases = recorded.releases().iter();
    let mut snapshots: BTreeMap<_, _> = releases
        .map(|&release| (release, recorded.snapshot(release)))
        .collect();
    snapshots.insert(release, snapshot);
    let text = Schemas::new(&snapshots).to_json().map_err(Error::new)?;
    fs::write(&path, text).map_err(|error| failed(&error))?;

    print(&format!("recorded {count} types of Kubernetes {release}\n"))
}

fn published_types(cluster: &Cluster) -> Result<Snapshot, Error> {
    let index: OpenApiIndex = get(cluster, "/openapi/v3")?;
    let mut snapshot = Snapshot::new();
    let mut resources = BTreeMap::new();
    for path in index.paths.keys().filter(|path| path.starts_with("api")) {
        let document: openapi::Document = get(cluster, &format!("/openapi/v3/{path}"))?;
        snapshot.extend(document.types().map_err(Error::new)?);

        let discovery: Discovery = get(cluster, &format!("/{path}"))?;
        for Discovered { kind, resource } in discovery.resources {
            let is_subresource = resource.name.contains('/');
            if !is_subresource {
                resources.insert((discovery.api_version.clone(), kind), resource);
            }
        }
    }

    for facts in snapshot.values_mut().map(|core_type| &mut core_type.facts) {
        if let Some(kind) = &facts.kind {
            facts.resource = resources.remove(&(kind.api_version(), kind.kind.clone()));
        }
    }
    Ok(snapshot)
}

fn get<T: DeserializeOwned>(cluster: &Cluster, path: &str) -> Result<T, Error> {
    let failed = |cause: &dyn Display| Error::new(format!("cannot read {path}: {cause}"));
    let body = cluster.get(path).map_err(|error| failed(&error))?;
    serde_json::from_slice(&body).map_err(|error| failed(&error))
}
