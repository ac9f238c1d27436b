//! Objects as text, so that reading one of them cannot fail a whole list or watch.

use std::borrow::Cow;
use std::collections::BTreeMap;

use kube::Api;
use kube::api::{ApiResource, ListParams, ObjectMeta};
use kube::core::DynamicResourceScope;
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::error::Error;
use crate::size::check_values;

/// The number of objects in one page of a list, as kubectl has it.
const PAGE_SIZE: u32 = 500;

/// An object of any kind. Unlike a JSON tree, it may be nested deeper than serde_json reads.
#[derive(Clone, Debug)]
pub(crate) struct RawObject {
    /// A copy of its metadata, without `managedFields`, which are as deep as the object.
    pub(crate) metadata: ObjectMeta,
    json: Box<RawValue>,
}

impl RawObject {
    /// The API of `resource` in one namespace, or in the whole cluster.
    pub(crate) fn api(
        connection: kube::Client,
        resource: &ApiResource,
        namespace: Option<&str>,
    ) -> Api<Self> {
        match namespace {
            Some(namespace) => Api::namespaced_with(connection, namespace, resource),
            None => Api::all_with(connection, resource),
        }
    }

    pub(crate) fn read<T: DeserializeOwned>(&self) -> Result<T, Error> {
        serde_json::from_str(self.json.get()).map_err(Error::mismatch(&self.metadata))
    }

    /// Reads it, unless it has more than `max_values`.
    pub(crate) fn read_within<T: DeserializeOwned>(&self, max_values: usize) -> Result<T, Error> {
        check_values(&self.json, max_values).map_err(Error::mismatch(&self.metadata))?;
        self.read()
    }
}

impl<'de> Deserialize<'de> for RawObject {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Box::<RawValue>::deserialize(deserializer)?;
        let metadata = metadata_of(&json).map_err(de::Error::custom)?;
        Ok(Self { metadata, json })
    }
}

fn metadata_of(object: &RawValue) -> serde_json::Result<ObjectMeta> {
    #[derive(Deserialize)]
    struct Envelope<'a> {
        // Required, or a `Status` in the place of an object would pass for one.
        #[serde(borrow)]
        metadata: BTreeMap<String, &'a RawValue>,
    }

    let Envelope { mut metadata } = serde_json::from_str(object.get())?;
    metadata.remove("managedFields");
    serde_json::from_str(&serde_json::to_string(&metadata)?)
}

impl Serialize for RawObject {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        self.json.serialize(serializer)
    }
}

impl kube::Resource for RawObject {
    type DynamicType = ApiResource;
    type Scope = DynamicResourceScope;

    fn kind(resource: &ApiResource) -> Cow<'_, str> {
        Cow::from(&resource.kind)
    }

    fn group(resource: &ApiResource) -> Cow<'_, str> {
        Cow::from(&resource.group)
    }

    fn version(resource: &ApiResource) -> Cow<'_, str> {
        Cow::from(&resource.version)
    }

    fn plural(resource: &ApiResource) -> Cow<'_, str> {
        Cow::from(&resource.plural)
    }

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}

/// A list, one page at a time.
pub(crate) struct Pages {
    api: Api<RawObject>,
    /// The request for the next page, if there is one.
    next: Option<ListParams>,
}

impl Pages {
    pub(crate) fn new(api: Api<RawObject>, selector: &str) -> Self {
        let first = ListParams::default().labels(selector).limit(PAGE_SIZE);
        Self {
            api,
            next: Some(first),
        }
    }

    pub(crate) async fn next(&mut self) -> kube::Result<Option<Vec<RawObject>>> {
        let Some(params) = self.next.take() else {
            return Ok(None);
        };
        let page = self.api.list(&params).await?;
        let token = page.metadata.continue_.filter(|token| !token.is_empty());
        self.next = token.map(|token| params.continue_token(&token));
        Ok(Some(page.items))
    }
}
