//! Reads and writes the objects of one Workload.

use std::collections::BTreeMap;
use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures_util::future::try_join_all;
use kindsmith::Resource;
use kube::api::{
    ApiResource, DeleteParams, DynamicObject, GroupVersionKind, ListParams, Patch, PatchParams,
    Preconditions,
};
use kube::runtime::watcher;
use kube::{Api, Client, ResourceExt};
use platform::workload::{Kind, Manifest, Workload, label};
use platform_schema::workload::v1beta1::WorkloadSpec;
use serde_json::{Value, json};

/// Objects in the cluster, by kind and name.
pub(super) type Live = BTreeMap<(Kind, String), DynamicObject>;

/// Why a reconcile must be tried again.
#[derive(Debug)]
pub(super) struct Failure(pub(super) String);

/// Whether an apply is stored.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Write,
    DryRun,
}

/// The part of the cluster that one Workload may touch.
pub(super) struct Objects<'a> {
    pub(super) client: &'a Client,
    pub(super) workload: &'a Workload,
}

/// Where the API server keeps `kind`.
pub(in crate::cluster) fn resource(kind: Kind) -> ApiResource {
    let (group, version) = kind
        .api_version()
        .split_once('/')
        .unwrap_or(("", kind.api_version()));
    ApiResource::from_gvk(&GroupVersionKind::gvk(group, version, &kind.to_string()))
}

pub(super) fn api<
    K: kube::Resource<DynamicType = ApiResource, Scope = kube::core::DynamicResourceScope>,
>(
    client: &Client,
    namespace: Option<&str>,
    resource: &ApiResource,
) -> Api<K> {
    match namespace {
        Some(namespace) => Api::namespaced_with(client.clone(), namespace, resource),
        None => Api::all_with(client.clone(), resource),
    }
}

impl Objects<'_> {
    /// Everything that has the Workload's label, and the Workload as its controller.
    pub(super) async fn owned(&self) -> Result<Live, Failure> {
        let params =
            ListParams::default().labels(&format!("{}={}", label::WORKLOAD, self.workload.name()));
        let list = async |kind| match self.api(kind).list(&params).await {
            Ok(list) => Ok(list.items),
            // The cluster lacks the kind, as it may the Gateway API's.
            Err(kube::Error::Api(status)) if status.code == 404 => Ok(Vec::new()),
            Err(error) => Err(Failure::from(error).about(format_args!("cannot list {kind}"))),
        };
        let lists = try_join_all(Kind::ALL.map(&list)).await?;

        let mut owned = Live::new();
        for (kind, objects) in Kind::ALL.into_iter().zip(lists) {
            for object in objects.into_iter().filter(|object| self.owns(object)) {
                owned.insert((kind, object.name_any()), object);
            }
        }
        Ok(owned)
    }

    /// The object with the kind and name of `manifest`, whoever owns it.
    pub(super) async fn get(&self, manifest: &Manifest) -> Result<Option<DynamicObject>, Failure> {
        match self.api(manifest.kind).get(&manifest.name).await {
            Ok(object) => Ok(Some(object)),
            Err(kube::Error::Api(status)) if status.code == 404 => Ok(None),
            Err(error) => Err(Failure::from(error).about(manifest)),
        }
    }

    pub(super) fn owns(&self, object: &DynamicObject) -> bool {
        let uid = self.workload.metadata.uid.as_ref();
        object
            .owner_references()
            .iter()
            .any(|owner| owner.controller == Some(true) && Some(&owner.uid) == uid)
    }

    /// Whether `object` was rendered for a Workload of this name, and has lost its owner.
    pub(super) fn may_adopt(&self, object: &DynamicObject) -> bool {
        let has = |key, value: &str| object.labels().get(key).is_some_and(|own| own == value);
        has(label::MANAGED_BY, label::MANAGER)
            && has(label::WORKLOAD, self.workload.name())
            && object.owner_references().is_empty()
    }

    /// Applies `manifest` over `live`, and fails if another object has taken that one's place.
    pub(super) async fn apply(
        &self,
        manifest: &Manifest,
        live: Option<&DynamicObject>,
        mode: Mode,
    ) -> Result<DynamicObject, Failure> {
        let mut body = manifest.body.clone();
        body["metadata"]["ownerReferences"] = json!([{
            "apiVersion": WorkloadSpec::api_version(),
            "kind": WorkloadSpec::KIND,
            "name": self.workload.name(),
            "uid": self.workload.metadata.uid,
            "controller": true,
        }]);
        if let Some(live) = live {
            body["metadata"]["uid"] = json!(live.uid());
        }
        match manifest.kind {
            Kind::Secret => fill_data(&mut body, live),
            // An apply resets only the fields that it owns, and rules that others add must go.
            Kind::NetworkPolicy if body["spec"]["ingress"].is_null() => {
                body["spec"]["ingress"] = json!([])
            }
            _ => {}
        }
        let params = PatchParams {
            dry_run: mode == Mode::DryRun,
            ..PatchParams::apply(label::MANAGER).force()
        };
        let applied = self
            .api(manifest.kind)
            .patch(&manifest.name, &params, &Patch::Apply(body))
            .await;
        applied.map_err(|error| match error {
            kube::Error::Api(status) if status.code == 404 && live.is_none() => Failure(format!(
                "the cluster does not serve {}",
                manifest.kind.api_version()
            ))
            .about(manifest),
            other => Failure::from(other).about(manifest),
        })
    }

    /// Deletes `object`, but not one that has taken its place.
    pub(super) async fn delete(&self, kind: Kind, object: &DynamicObject) -> Result<(), Failure> {
        let same = Preconditions {
            uid: object.uid(),
            resource_version: None,
        };
        let name = object.name_any();
        let params = DeleteParams::background().preconditions(same);
        match self.api(kind).delete(&name, &params).await {
            Ok(_) => self.log(format_args!("deleted {kind}/{name}")),
            Err(kube::Error::Api(status)) if status.code == 404 => {}
            Err(error) => return Err(Failure::from(error).about(format_args!("{kind}/{name}"))),
        }
        Ok(())
    }

    pub(super) fn api(&self, kind: Kind) -> Api<DynamicObject> {
        api(
            self.client,
            self.workload.metadata.namespace.as_deref(),
            &resource(kind),
        )
    }

    pub(super) fn log(&self, line: impl fmt::Display) {
        let namespace = self
            .workload
            .metadata
            .namespace
            .as_deref()
            .unwrap_or_default();
        crate::output::log(format_args!("{namespace}/{}: {line}", self.workload.name()));
    }
}

/// Moves `stringData` to `data`, since a manager of the former would own nothing that lasts.
///
/// A value that `live` has is kept: Postgres would go on expecting the old password.
fn fill_data(secret: &mut Value, live: Option<&DynamicObject>) {
    let Some(fields) = secret.as_object_mut() else {
        return;
    };
    let Some(Value::Object(texts)) = fields.remove("stringData") else {
        return;
    };
    for (key, text) in texts {
        let stored = live.and_then(|live| live.data["data"].get(&key)).cloned();
        let new = || STANDARD.encode(text.as_str().unwrap_or_default()).into();
        secret["data"][key] = stored.unwrap_or_else(new);
    }
}

impl Failure {
    pub(super) fn about(self, subject: impl fmt::Display) -> Self {
        Self(format!("{subject}: {}", self.0))
    }
}

impl From<kube::Error> for Failure {
    fn from(error: kube::Error) -> Self {
        match error {
            kube::Error::Api(status) => Self(status.message.trim_end().to_owned()),
            other => Self(other.to_string()),
        }
    }
}

impl From<watcher::Error> for Failure {
    fn from(error: watcher::Error) -> Self {
        use watcher::Error::{InitialListFailed, WatchError, WatchFailed, WatchStartFailed};
        match error {
            InitialListFailed(error) | WatchStartFailed(error) | WatchFailed(error) => error.into(),
            WatchError(status) => kube::Error::Api(status).into(),
            other => Self(other.to_string()),
        }
    }
}

impl From<kindsmith_kube::Error> for Failure {
    fn from(error: kindsmith_kube::Error) -> Self {
        match error {
            kindsmith_kube::Error::Request(error) => error.into(),
            other => Self(other.to_string()),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Failure {}
