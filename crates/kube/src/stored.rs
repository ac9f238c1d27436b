//! A stored object that may not fit its Rust type.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use kindsmith::{Resource, Scoped};
use kube::api::ObjectMeta;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::error::Error;
use crate::object::KubeObject;
use crate::raw::RawObject;

/// An object that may not fit `S`. Watch this in place of a [`KubeObject`], where one such object
/// fails every list and so stops a `Controller` for all the others.
///
/// Unlike kube's `DeserializeGuard`, it also takes an object that is nested too deeply to be read.
/// It is read from JSON only. One with more than `MAX_VALUES` scalars, lists and maps is not read,
/// so that it cannot fill the memory of a controller that others share.
pub struct Stored<S: Resource, const MAX_VALUES: usize = { usize::MAX }>(
    pub Result<KubeObject<S>, Unreadable>,
);

/// A stored object that does not fit its Rust type. It prints as the object's name and the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{error}")]
#[non_exhaustive]
pub struct Unreadable {
    /// Its metadata, without `managedFields`.
    pub metadata: ObjectMeta,
    /// Its `status`, or null.
    pub(crate) status: Value,
    error: Arc<Error>,
}

impl<'de, S: Resource, const MAX_VALUES: usize> Deserialize<'de> for Stored<S, MAX_VALUES> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let object = RawObject::deserialize(deserializer)?;
        Ok(Self(object.read_within(MAX_VALUES).map_err(|error| {
            Unreadable {
                status: status_of(&object).unwrap_or_default(),
                metadata: object.metadata,
                error: Arc::new(error),
            }
        })))
    }
}

fn status_of(object: &RawObject) -> Option<Value> {
    #[derive(Deserialize)]
    struct Envelope {
        status: Box<RawValue>,
    }

    let Envelope { status } = object.read().ok()?;
    serde_json::from_str(status.get()).ok()
}

impl<S: Scoped, const MAX_VALUES: usize> kube::Resource for Stored<S, MAX_VALUES> {
    type DynamicType = ();
    type Scope = <KubeObject<S> as kube::Resource>::Scope;

    fn kind((): &()) -> Cow<'_, str> {
        S::KIND.into()
    }

    fn group((): &()) -> Cow<'_, str> {
        S::GROUP.into()
    }

    fn version((): &()) -> Cow<'_, str> {
        S::VERSION.into()
    }

    fn plural((): &()) -> Cow<'_, str> {
        S::PLURAL.into()
    }

    fn meta(&self) -> &ObjectMeta {
        match &self.0 {
            Ok(object) => &object.metadata,
            Err(unreadable) => &unreadable.metadata,
        }
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        match &mut self.0 {
            Ok(object) => &mut object.metadata,
            Err(unreadable) => &mut unreadable.metadata,
        }
    }
}

impl<S: Resource<Status: Clone> + Clone, const MAX_VALUES: usize> Clone for Stored<S, MAX_VALUES> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<S: Resource<Status: fmt::Debug> + fmt::Debug, const MAX_VALUES: usize> fmt::Debug
    for Stored<S, MAX_VALUES>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Stored").field(&self.0).finish()
    }
}
