//! The typed client.

use std::fmt;
use std::marker::PhantomData;

use futures_util::{Stream, StreamExt};
use kindsmith::{Object, Resource};
use kube::Api;
use kube::api::{
    ApiResource, DynamicObject, GroupVersionKind, ListParams, Patch, PatchParams, PostParams,
};
use kube::runtime::{WatchStreamExt, watcher};
use serde_json::{Value, json};

/// Reads and writes the objects of the kind whose `spec` is `S`.
///
/// ```no_run
/// # async fn relabel<S: kindsmith::Resource>() -> Result<(), Box<dyn std::error::Error>> {
/// use kindsmith_kube::{Client, kube};
///
/// let client = Client::<S>::namespaced(kube::Client::try_default().await?, "shop");
/// for object in client.list("tier=web").await? {
///     println!("{}", object.name());
/// }
/// # Ok(()) }
/// ```
pub struct Client<S> {
    connection: kube::Client,
    namespace: Option<String>,
    kind: PhantomData<fn() -> S>,
}

/// What [`Client::watch`] saw.
pub enum Event<S: Resource> {
    /// These are all the objects. It comes first, and again whenever events may have been missed.
    Listed(Vec<Object<S>>),
    /// This object was created or changed.
    Applied(Object<S>),
    /// This object is gone.
    Deleted(Object<S>),
}

/// Why a request failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The server refused it, or could not be reached.
    #[error(transparent)]
    Request(#[from] kube::Error),
    /// A watch was interrupted. Its stream goes on, after a pause.
    #[error(transparent)]
    Watch(#[from] watcher::Error),
    /// An object does not fit the Rust type, as when the cluster has another version of the CRD.
    #[error("the object {name:?} does not fit its Rust type: {source}")]
    #[non_exhaustive]
    Mismatch {
        /// The object's name.
        name: String,
        /// What does not fit.
        source: serde_json::Error,
    },
}

/// Describes the kind of `S` to kube, for what [`Client`] does not cover.
pub fn api_resource<S: Resource>() -> ApiResource {
    ApiResource::from_gvk_with_plural(
        &GroupVersionKind::gvk(S::GROUP, S::VERSION, S::KIND),
        S::PLURAL,
    )
}

impl<S: Resource> Client<S> {
    /// A client for a cluster-scoped kind, or one that lists and watches every namespace.
    pub fn all(connection: kube::Client) -> Self {
        Self {
            connection,
            namespace: None,
            kind: PhantomData,
        }
    }

    /// A client for one namespace. An object that names another is still written to its own.
    pub fn namespaced(connection: kube::Client, namespace: &str) -> Self {
        Self {
            namespace: Some(namespace.to_owned()),
            ..Self::all(connection)
        }
    }

    /// The object called `name`, if there is one.
    ///
    /// # Errors
    ///
    /// If the request fails, or the object does not fit `S`.
    pub async fn get(&self, name: &str) -> Result<Option<Object<S>>, Error> {
        let namespace = self
            .namespace
            .as_deref()
            .unwrap_or(self.connection.default_namespace());
        self.api(Some(namespace))
            .get_opt(name)
            .await?
            .map(typed)
            .transpose()
    }

    /// The objects that a label `selector` matches. The empty one matches all.
    ///
    /// # Errors
    ///
    /// If the request fails, or an object does not fit `S`.
    pub async fn list(&self, selector: &str) -> Result<Vec<Object<S>>, Error> {
        let params = ListParams::default().labels(selector);
        let list = self.api(self.namespace.as_deref()).list(&params).await?;
        list.items.into_iter().map(typed).collect()
    }

    /// The objects that a label `selector` matches, and then each change. An error does not end it.
    pub fn watch(
        &self,
        selector: &str,
    ) -> impl Stream<Item = Result<Event<S>, Error>> + Send + use<S> {
        let config = watcher::Config::default().labels(selector);
        let mut listed = Vec::new();
        let events = watcher(self.api(self.namespace.as_deref()), config).default_backoff();
        let batches = events.filter_map(move |event| {
            std::future::ready(match event {
                Ok(watcher::Event::Init) => {
                    listed.clear();
                    None
                }
                Ok(watcher::Event::InitApply(object)) => {
                    listed.push(object);
                    None
                }
                other => Some((other, std::mem::take(&mut listed))),
            })
        });
        batches.map(|(event, listed)| match event? {
            watcher::Event::Apply(object) => typed(object).map(Event::Applied),
            watcher::Event::Delete(object) => typed(object).map(Event::Deleted),
            _ => listed
                .into_iter()
                .map(typed)
                .collect::<Result<_, _>>()
                .map(Event::Listed),
        })
    }

    /// Creates `object`, and returns it as stored.
    ///
    /// # Errors
    ///
    /// If the server refuses it, as it does when the name is taken.
    pub async fn create(&self, object: &Object<S>) -> Result<Object<S>, Error> {
        let body = serde_json::from_value(untyped(object)?).map_err(mismatch(object.name()))?;
        typed(
            self.home_of(object)
                .create(&PostParams::default(), &body)
                .await?,
        )
    }

    /// Applies `object` server-side as `manager`, taking over any field that another manager has.
    /// If it has a `resourceVersion`, that must still be the stored one.
    ///
    /// # Errors
    ///
    /// If the server refuses it.
    pub async fn apply(&self, object: &Object<S>, manager: &str) -> Result<Object<S>, Error> {
        let mut body = untyped(object)?;
        remove(&mut body, "status");
        remove(&mut body["metadata"], "managedFields");
        let (params, patch) = (PatchParams::apply(manager).force(), Patch::Apply(body));
        typed(
            self.home_of(object)
                .patch(object.name(), &params, &patch)
                .await?,
        )
    }

    /// Applies the status of `object` as `manager`, and nothing else of it.
    ///
    /// # Errors
    ///
    /// If the server refuses it, or if the object is gone or was replaced by one of the same name.
    pub async fn apply_status(
        &self,
        object: &Object<S>,
        manager: &str,
    ) -> Result<Object<S>, Error> {
        let mut body = untyped(object)?;
        remove(&mut body, "spec");
        body["metadata"] = json!({ "name": object.name() });
        if let Some(uid) = &object.metadata.uid {
            body["metadata"]["uid"] = json!(uid);
        }
        let (params, patch) = (PatchParams::apply(manager).force(), Patch::Apply(body));
        typed(
            self.home_of(object)
                .patch_status(object.name(), &params, &patch)
                .await?,
        )
    }

    fn home_of(&self, object: &Object<S>) -> Api<DynamicObject> {
        let namespace = object
            .metadata
            .namespace
            .as_ref()
            .or(self.namespace.as_ref());
        self.api(Some(
            namespace.map_or(self.connection.default_namespace(), String::as_str),
        ))
    }

    fn api(&self, namespace: Option<&str>) -> Api<DynamicObject> {
        let (connection, resource) = (self.connection.clone(), api_resource::<S>());
        match namespace.filter(|_| S::NAMESPACED) {
            Some(namespace) => Api::namespaced_with(connection, namespace, &resource),
            None => Api::all_with(connection, &resource),
        }
    }
}

fn typed<S: Resource>(object: DynamicObject) -> Result<Object<S>, Error> {
    let name = object.metadata.name.as_deref().unwrap_or_default();
    serde_json::to_value(&object)
        .and_then(serde_json::from_value)
        .map_err(mismatch(name))
}

fn untyped<S: Resource>(object: &Object<S>) -> Result<Value, Error> {
    serde_json::to_value(object).map_err(mismatch(object.name()))
}

fn mismatch(name: &str) -> impl FnOnce(serde_json::Error) -> Error {
    move |source| Error::Mismatch {
        name: name.to_owned(),
        source,
    }
}

fn remove(object: &mut Value, key: &str) {
    if let Some(fields) = object.as_object_mut() {
        fields.remove(key);
    }
}

impl<S> Clone for Client<S> {
    fn clone(&self) -> Self {
        Self {
            connection: self.connection.clone(),
            namespace: self.namespace.clone(),
            kind: PhantomData,
        }
    }
}

impl<S: Resource> fmt::Debug for Client<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut client = f.debug_struct("Client");
        client
            .field("kind", &S::KIND)
            .field("namespace", &self.namespace)
            .finish_non_exhaustive()
    }
}
