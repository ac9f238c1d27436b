//! The facts of Kubernetes' own types, for each supported release.
//!
//! `cargo xtask core-schemas` records them in `schemas.json`, from the OpenAPI v3 that a real
//! server publishes. A type's key is its name there, such as `io.k8s.api.core.v1.PodSpec`, which is
//! also the schema name that k8s-openapi gives it. There are no descriptions.

mod facts;
mod features;
mod history;
mod links;
mod recorded;
mod release;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

pub use self::facts::{CoreType, Field, GroupVersionKind, Resource, Shape, TypeFacts};
pub use self::features::Feature;
pub use self::history::History;
pub use self::links::reference_url;
pub use self::recorded::Recorded;
pub use self::release::{Release, Releases};

/// The recorded types. Each is parsed when it is first asked for.
pub fn schemas() -> &'static Recorded {
    static RECORDED: LazyLock<Recorded> =
        LazyLock::new(|| Recorded::index(include_str!("../schemas.json")));
    &RECORDED
}

/// `PodSpec` for `io.k8s.api.core.v1.PodSpec`.
pub fn short_name(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(_, short)| short)
}

/// The whole of `schemas.json`, to read and write it. What releases share is held once.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Schemas {
    releases: Vec<Release>,
    types: BTreeMap<String, History>,
}

/// All types of one release, by name.
pub type Snapshot = BTreeMap<String, CoreType>;

impl Schemas {
    /// Merges the types of several releases.
    pub fn new(snapshots: &BTreeMap<Release, Snapshot>) -> Self {
        let mut types = BTreeMap::<String, History>::new();
        let mut previous = None;
        for (&release, snapshot) in snapshots {
            for (name, core_type) in snapshot {
                let history = types.entry(name.clone()).or_default();
                history.add(core_type, release, previous);
            }
            previous = Some(release);
        }

        let releases: Vec<_> = snapshots.keys().copied().collect();
        for history in types.values_mut() {
            history.finish(&releases);
        }
        Self { releases, types }
    }

    /// The recorded releases, oldest first.
    pub fn releases(&self) -> &[Release] {
        &self.releases
    }

    /// The types of one release.
    pub fn snapshot(&self, release: Release) -> Snapshot {
        self.types
            .iter()
            .filter_map(|(name, history)| Some((name.clone(), history.in_release(release)?)))
            .collect()
    }

    /// The text of `schemas.json`. Each field has a line, so a new release makes a readable diff.
    /// [`Recorded`] relies on this layout.
    ///
    /// # Errors
    ///
    /// If a value cannot be written as JSON.
    pub fn to_json(&self) -> serde_json::Result<String> {
        let mut types = Vec::new();
        for (name, history) in &self.types {
            let name = serde_json::to_string(name)?;
            types.push(format!("{name}:{}", history.to_json()?));
        }
        let releases = serde_json::to_string(&self.releases)?;
        let types = types.join(",\n");
        Ok(format!(
            "{{\"releases\":{releases},\"types\":{{\n{types}\n}}}}\n"
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splitting_into_releases_and_merging_again_gives_the_file() {
        let releases = schemas().releases().iter();
        let snapshots = releases.map(|&release| (release, schemas().snapshot(release)));
        let merged = Schemas::new(&snapshots.collect());
        assert!(merged.to_json().unwrap() == include_str!("../schemas.json"));
    }

    #[test]
    fn a_field_is_known_only_to_the_releases_that_have_it() {
        let pod = schemas().history("io.k8s.api.core.v1.PodSpec").unwrap();
        let has_resources = |release: &str| {
            let pod = pod.in_release(release.parse().unwrap()).unwrap();
            pod.fields.iter().any(|field| field.name == "resources")
        };
        assert!(!has_resources("1.31"));
        assert!(has_resources("1.32"));
    }

    #[test]
    fn every_type_that_a_field_names_is_in_the_same_release() {
        for &release in schemas().releases() {
            let snapshot = schemas().snapshot(release);
            for field in snapshot.values().flat_map(|core_type| &core_type.fields) {
                if let Shape::Ref(name) = field.shape.innermost() {
                    assert!(snapshot.contains_key(name), "{name} in {release}");
                }
            }
        }
    }
}
