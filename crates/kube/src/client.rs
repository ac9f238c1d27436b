//! The typed client.

use std::fmt;
use std::marker::PhantomData;

use futures_util::Stream;
use kindsmith::{Object, Resource};
use kube::Api;
use kube::api::{ApiResource, DeleteParams, GroupVersionKind, Patch, PatchParams, PostParams};
use serde_json::{Value, json};

use crate::error::Error;
use crate::raw::{Pages, RawObject};
use crate::watch::{self, Event};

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
        let stored = self.api_in(None).get_opt(name).await?;
        stored.map(|object| object.read()).transpose()
    }

    /// The objects that a label `selector` matches, all or none. The empty selector matches all.
    ///
    /// # Errors
    ///
    /// If a request fails, or an object does not fit `S`. [`Self::list_each`] gives the others too.
    pub async fn list(&self, selector: &str) -> Result<Vec<Object<S>>, Error> {
        self.list_each(selector).await?.into_iter().collect()
    }

    /// Each object that a label `selector` matches, or an [`Error::Mismatch`] that names it. They
    /// are fetched in pages.
    ///
    /// # Errors
    ///
    /// If a request fails.
    pub async fn list_each(&self, selector: &str) -> Result<Vec<Result<Object<S>, Error>>, Error> {
        let mut pages = Pages::new(self.api(self.namespace.as_deref()), selector);
        let mut objects = Vec::new();
        while let Some(page) = pages.next().await? {
            objects.extend(page);
        }
        Ok(objects.iter().map(RawObject::read).collect())
    }

    /// The objects that a label `selector` matches, then each change. An error does not end it.
    ///
    /// An object that does not fit `S` gives an [`Error::Mismatch`] in place of its event. In a
    /// list, those errors come just before the [`Event::Listed`] of all the other objects.
    pub fn watch(
        &self,
        selector: &str,
    ) -> impl Stream<Item = Result<Event<S>, Error>> + Send + use<S> {
        watch::events(self.api(self.namespace.as_deref()), selector)
    }

    /// Creates `object`, and returns it as stored.
    ///
    /// # Errors
    ///
    /// If the server refuses it, as it does when the name is taken.
    pub async fn create(&self, object: &Object<S>) -> Result<Object<S>, Error> {
        let body = raw(object)?;
        let api = self.api_for(object);
        api.create(&PostParams::default(), &body).await?.read()
    }

    /// Replaces the stored object, except for its status. Fields that `S` does not have are lost.
    ///
    /// # Errors
    ///
    /// If the server refuses it, as it does unless its `resourceVersion` is the stored one.
    pub async fn replace(&self, object: &Object<S>) -> Result<Object<S>, Error> {
        let body = raw(object)?;
        let params = PostParams::default();
        let api = self.api_for(object);
        api.replace(object.name(), &params, &body).await?.read()
    }

    /// Changes the object called `name` by a JSON merge patch, in which `null` removes a field. It
    /// can repair an object that does not fit `S`.
    ///
    /// # Errors
    ///
    /// If the server refuses it, or the patched object does not fit `S`.
    pub async fn patch(&self, name: &str, patch: &Value) -> Result<Object<S>, Error> {
        let params = PatchParams::default();
        let api = self.api_in(None);
        api.patch(name, &params, &Patch::Merge(patch)).await?.read()
    }

    /// Deletes the object called `name`, if there is one, whether or not it fits `S`. An object
    /// with finalizers stays until they are removed.
    ///
    /// # Errors
    ///
    /// If the server refuses it.
    pub async fn delete(&self, name: &str) -> Result<(), Error> {
        let params = DeleteParams::background();
        match self.api_in(None).delete(name, &params).await {
            Ok(_) => Ok(()),
            Err(kube::Error::Api(status)) if status.is_not_found() => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    /// Sets the replicas of the object called `name`, as `kubectl scale` does.
    ///
    /// # Errors
    ///
    /// If the server refuses it, as it does when the kind has no scale subresource.
    pub async fn scale(&self, name: &str, replicas: i32) -> Result<(), Error> {
        let params = PatchParams::default();
        let patch = Patch::Merge(json!({ "spec": { "replicas": replicas } }));
        self.api_in(None).patch_scale(name, &params, &patch).await?;
        Ok(())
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
        api.patch(object.name(), &params, &patch).await?.read()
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
        api.patch_status(object.name(), &params, &patch)
            .await?
            .read()
    }

    fn api_for(&self, object: &Object<S>) -> Api<RawObject> {
        self.api_in(object.metadata.namespace.as_deref())
    }

    /// The API in `namespace`, or else in the client's, or else in the connection's.
    fn api_in(&self, namespace: Option<&str>) -> Api<RawObject> {
        let namespace = namespace
            .or(self.namespace.as_deref())
            .unwrap_or(self.connection.default_namespace());
        self.api(Some(namespace))
    }

    fn api(&self, namespace: Option<&str>) -> Api<RawObject> {
        let namespace = namespace.filter(|_| S::NAMESPACED);
        RawObject::api(self.connection.clone(), &api_resource::<S>(), namespace)
    }
}

fn untyped<S: Resource>(object: &Object<S>) -> Result<Value, Error> {
    serde_json::to_value(object).map_err(unwritable(object))
}

fn raw<S: Resource>(object: &Object<S>) -> Result<RawObject, Error> {
    serde_json::from_value(untyped(object)?).map_err(unwritable(object))
}

fn unwritable<S: Resource>(object: &Object<S>) -> impl FnOnce(serde_json::Error) -> Error {
    |source| Error::Mismatch {
        name: object.name().to_owned(),
        namespace: object.metadata.namespace.clone(),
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
        f.debug_struct("Client")
            .field("kind", &S::KIND)
            .field("namespace", &self.namespace)
            .finish_non_exhaustive()
    }
}
