//! Rewrites stored objects in the storage version, so that an old version can be removed.

use std::time::Duration;

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kindsmith::Resource;
use kube::api::{Patch, PatchParams};
use kube::{Api, ResourceExt};
use serde_json::json;

use crate::client::api_resource;
use crate::raw::{Pages, RawObject};

/// An API server takes up a changed CRD a moment after it is stored, and has no way to tell when.
/// This is the time that it allows its peers for a new one.
const CRD_DELAY: Duration = Duration::from_secs(5);

/// What [`migrate_storage`] did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Migration {
    /// How many objects were written back.
    pub objects: usize,
    /// The versions that left the CRD's `status.storedVersions`.
    pub removed_versions: Vec<String>,
}

/// Why [`migrate_storage`] left `storedVersions` as it was. It is safe to run again.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MigrationError {
    /// The server refused a request, or could not be reached.
    #[error(transparent)]
    Request(#[from] kube::Error),
    /// The cluster's CRD has another storage version than the one that was asked for.
    #[error("{crd} does not store {version}; apply the CRD that does first")]
    #[non_exhaustive]
    NotStorageVersion {
        /// The CRD's name.
        crd: String,
        /// The version that was asked for.
        version: &'static str,
    },
    /// The CRD was changed or replaced meanwhile, so objects may be in yet another version.
    #[error("{0} changed during the migration; run it again")]
    DefinitionChanged(String),
    /// The server refused to write these objects, each given as `namespace/name: cause`. All the
    /// others were written.
    #[error("some objects could not be rewritten:\n{}", .0.join("\n"))]
    Refused(Vec<String>),
}

/// Rewrites every object of the kind in the version of `S`, which must be the CRD's storage
/// version and be served, and then makes that the only one in `status.storedVersions`.
///
/// Each object gets an empty patch, so no field changes, concurrent writes are safe, and an object
/// need not fit `S`. It needs `list` and `patch` on the kind, `get` on the CRD and `patch` on the
/// CRD's status. If `storedVersions` has no other version, it does nothing.
///
/// # Errors
///
/// If any object may still be stored in another version.
pub async fn migrate_storage<S: Resource>(
    connection: kube::Client,
) -> Result<Migration, MigrationError> {
    let crds = Api::<CustomResourceDefinition>::all(connection.clone());
    let name = format!("{}.{}", S::PLURAL, S::GROUP);
    let crd = crds.get(&name).await?;
    let mut versions = crd.spec.versions.iter();
    if !versions.any(|version| version.storage && version.name == S::VERSION) {
        return Err(MigrationError::NotStorageVersion {
            crd: name,
            version: S::VERSION,
        });
    }

    let stored = crd.status.and_then(|status| status.stored_versions);
    let mut removed_versions = stored.unwrap_or_default();
    removed_versions.retain(|version| version != S::VERSION);
    if removed_versions.is_empty() {
        return Ok(Migration {
            objects: 0,
            removed_versions,
        });
    }

    tokio::time::sleep(CRD_DELAY).await;
    let objects = rewrite_all::<S>(&connection).await?;

    let current = crds.get(&name).await?.metadata;
    if current.uid != crd.metadata.uid || current.generation != crd.metadata.generation {
        return Err(MigrationError::DefinitionChanged(name));
    }
    let trim = Patch::Merge(json!({
        "metadata": { "resourceVersion": current.resource_version },
        "status": { "storedVersions": [S::VERSION] },
    }));
    crds.patch_status(&name, &PatchParams::default(), &trim)
        .await?;
    Ok(Migration {
        objects,
        removed_versions,
    })
}

/// Returns how many objects it wrote.
async fn rewrite_all<S: Resource>(connection: &kube::Client) -> Result<usize, MigrationError> {
    let resource = api_resource::<S>();
    // The names come first, since the token for the next page expires within minutes.
    let mut names = Vec::new();
    let mut pages = Pages::new(RawObject::api(connection.clone(), &resource, None), "");
    while let Some(page) = pages.next().await? {
        names.extend(
            page.iter()
                .map(|object| (object.namespace(), object.name_any())),
        );
    }

    let mut written = 0;
    let mut refused = Vec::new();
    // The server stores the result of a patch whenever its bytes differ from the stored ones.
    let empty = Patch::Merge(json!({}));
    for (namespace, name) in names {
        let api = RawObject::api(connection.clone(), &resource, namespace.as_deref());
        match api.patch(&name, &PatchParams::default(), &empty).await {
            Ok(_) => written += 1,
            Err(kube::Error::Api(status)) if status.is_not_found() => {}
            Err(kube::Error::Api(status)) => refused.push(match namespace {
                Some(namespace) => format!("{namespace}/{name}: {}", status.message),
                None => format!("{name}: {}", status.message),
            }),
            Err(error) => return Err(error.into()),
        }
    }
    if refused.is_empty() {
        Ok(written)
    } else {
        Err(MigrationError::Refused(refused))
    }
}
