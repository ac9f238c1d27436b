//! The typed client.

use std::marker::PhantomData;
use std::{fmt, future, mem};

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

/// An event of [`Client::watch`].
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
        let stored = self.api(Some(namespace)).get_opt(name).await?;
        stored.map(typed).transpose()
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

    /// The objects that a label `selector` matches, then each change. An error does not end it.
    pub fn watch(
        &self,
        selector: &str,
    ) -> impl Stream<Item = Result<Event<S>, Error>> + Send + use<S> {
        let config = watcher::Config::default().labels(selector);
        let mut listed = Vec::new();
        let events = watcher(self.api(self.namespace.as_deref()), config).default_backoff();
        // Typed in a second step: `filter_map` stores its item, and `S` need not be `Send`.
        events
            .filter_map(move |event| future::ready(gather(event, &mut listed).transpose()))
            .map(|event| event?.typed())
    }

    /// Creates `object`, and returns it as stored.
    ///
    /// # Errors
    ///
    /// If the server refuses it, as it does when the name is taken.
    pub async fn create(&self, object: &Object<S>) -> Result<Object<S>, Error> {
        let body = serde_json::from_value(untyped(object)?).map_err(mismatch(object.name()))?;
        let api = self.api_for(object);
        typed(api.create(&PostParams::default(), &body).await?)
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

        let params = PatchParams::apply(manager).force();
        let patch = Patch::Apply(body);
        let api = self.api_for(object);
        typed(api.patch(object.name(), &params, &patch).await?)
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

        let params = PatchParams::apply(manager).force();
        let patch = Patch::Apply(body);
        let api = self.api_for(object);
        typed(api.patch_status(object.name(), &params, &patch).await?)
    }

    /// The API in the object's namespace, or else in the client's, or else in the connection's.
    fn api_for(&self, object: &Object<S>) -> Api<DynamicObject> {
        let namespace = object
            .metadata
            .namespace
            .as_deref()
            .or(self.namespace.as_deref())
            .unwrap_or(self.connection.default_namespace());
        self.api(Some(namespace))
    }

    fn api(&self, namespace: Option<&str>) -> Api<DynamicObject> {
        let connection = self.connection.clone();
        let resource = api_resource::<S>();
        match namespace {
            Some(namespace) if S::NAMESPACED => {
                Api::namespaced_with(connection, namespace, &resource)
            }
            _ => Api::all_with(connection, &resource),
        }
    }
}

/// An [`Event`] whose objects are not yet decoded.
enum DynamicEvent {
    Listed(Vec<DynamicObject>),
    Applied(DynamicObject),
    Deleted(DynamicObject),
}

/// kube's watcher reports a list object by object. This gathers them in `listed`, and gives one
/// event when the list is complete.
fn gather(
    event: watcher::Result<watcher::Event<DynamicObject>>,
    listed: &mut Vec<DynamicObject>,
) -> watcher::Result<Option<DynamicEvent>> {
    Ok(match event? {
        watcher::Event::Init => {
            listed.clear();
            None
        }
        watcher::Event::InitApply(object) => {
            listed.push(object);
            None
        }
        watcher::Event::InitDone => Some(DynamicEvent::Listed(mem::take(listed))),
        watcher::Event::Apply(object) => Some(DynamicEvent::Applied(object)),
        watcher::Event::Delete(object) => Some(DynamicEvent::Deleted(object)),
    })
}

impl DynamicEvent {
    fn typed<S: Resource>(self) -> Result<Event<S>, Error> {
        match self {
            Self::Listed(objects) => {
                let objects: Result<_, _> = objects.into_iter().map(typed).collect();
                objects.map(Event::Listed)
            }
            Self::Applied(object) => typed(object).map(Event::Applied),
            Self::Deleted(object) => typed(object).map(Event::Deleted),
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

impl<S: Resource> fmt::Debug for Event<S>
where
    Object<S>: fmt::Debug,
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Listed(objects) => f.debug_tuple("Listed").field(objects).finish(),
            Self::Applied(object) => f.debug_tuple("Applied").field(object).finish(),
            Self::Deleted(object) => f.debug_tuple("Deleted").field(object).finish(),
        }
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
        f.debug_struct("Client")
            .field("kind", &S::KIND)
            .field("namespace", &self.namespace)
            .finish_non_exhaustive()
    }
}
