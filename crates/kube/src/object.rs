//! An object as kube-rs takes it.

use std::any::TypeId;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Mutex, PoisonError};

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kindsmith::{Object, Resource, Scoped};
use kube::CustomResourceExt;
use kube::api::{ApiResource, ObjectMeta};
use kube::core::object::{HasSpec, HasStatus};
use kube::core::{ClusterResourceScope, NamespaceResourceScope};
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::json;

use crate::client::api_resource;

/// An object of the kind whose `spec` is `S`, for kube's `Api`, `Controller` and the rest. It is an
/// [`Object`] with k8s-openapi's metadata, and is read and written in the same way.
///
/// ```no_run
/// # use kindsmith::{Resource, Schema};
/// # use serde::{Deserialize, Serialize};
/// use kindsmith_kube::{KubeObject, kube};
///
/// #[derive(Clone, Debug, Serialize, Deserialize, Schema, Resource)]
/// #[resource(group = "example.com", version = "v1", kind = "Widget", plural = "widgets")]
/// struct WidgetSpec {
///     replicas: i32,
/// }
///
/// type Widget = KubeObject<WidgetSpec>;
///
/// # async fn create(client: kube::Client) -> kube::Result<()> {
/// let widgets = kube::Api::<Widget>::namespaced(client, "shop");
/// let hello = Widget::new("hello", WidgetSpec { replicas: 2 });
/// widgets.create(&Default::default(), &hello).await?;
/// # Ok(()) }
/// ```
///
/// A cluster-scoped kind has no `Api::namespaced`:
///
/// ```compile_fail
/// # use kindsmith::{Resource, Schema};
/// # use kindsmith_kube::{KubeObject, kube};
/// # use serde::{Deserialize, Serialize};
/// #[derive(Serialize, Deserialize, Schema, Resource)]
/// #[resource(group = "example.com", version = "v1", kind = "Zone", plural = "zones", cluster)]
/// struct ZoneSpec {}
///
/// # fn api(client: kube::Client) {
/// kube::Api::<KubeObject<ZoneSpec>>::namespaced(client, "shop");
/// # }
/// ```
pub struct KubeObject<S: Resource> {
    /// Its name, namespace, owners, finalizers and so on.
    pub metadata: ObjectMeta,
    /// What its author wants.
    pub spec: S,
    /// What its controller last saw.
    pub status: Option<S::Status>,
}

impl<S: Resource> KubeObject<S> {
    /// An object with only a name and a spec.
    pub fn new(name: impl Into<String>, spec: S) -> Self {
        Self {
            metadata: ObjectMeta {
                name: Some(name.into()),
                ..ObjectMeta::default()
            },
            spec,
            status: None,
        }
    }
}

impl<S: Scoped> kube::Resource for KubeObject<S> {
    type DynamicType = ();
    type Scope = S::Scope<NamespaceResourceScope, ClusterResourceScope>;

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
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}

impl<S: Resource> CustomResourceExt for KubeObject<S> {
    /// The CRD with this version alone, which `kube::core::crd::merge_crds` can join with others.
    ///
    /// # Panics
    ///
    /// If the types declare something that a CRD cannot say. [`Resource::definition`] returns those
    /// errors, and the generator reports them.
    fn crd() -> CustomResourceDefinition {
        let definition = S::definition().unwrap_or_else(|errors| {
            let errors: Vec<_> = errors.iter().map(ToString::to_string).collect();
            panic!("{} has no CRD:\n{}", S::KIND, errors.join("\n"))
        });
        convert(&definition).unwrap_or_else(|error| panic!("{} has no CRD: {error}", S::KIND))
    }

    fn crd_name() -> &'static str {
        &S::declared().definition().metadata.name
    }

    fn api_resource() -> ApiResource {
        api_resource::<S>()
    }

    fn shortnames() -> &'static [&'static str] {
        // A static in a generic function is shared by all kinds.
        static BY_KIND: Mutex<BTreeMap<TypeId, &[&str]>> = Mutex::new(BTreeMap::new());

        let names = &S::declared().definition().spec.names.short_names;
        let mut by_kind = BY_KIND.lock().unwrap_or_else(PoisonError::into_inner);
        by_kind
            .entry(TypeId::of::<S>())
            .or_insert_with(|| Vec::from_iter(names.iter().map(String::as_str)).leak())
    }
}

impl<S: Resource> HasSpec for KubeObject<S> {
    type Spec = S;

    fn spec(&self) -> &S {
        &self.spec
    }

    fn spec_mut(&mut self) -> &mut S {
        &mut self.spec
    }
}

impl<S: Resource> HasStatus for KubeObject<S> {
    type Status = S::Status;

    fn status(&self) -> Option<&S::Status> {
        self.status.as_ref()
    }

    fn status_mut(&mut self) -> &mut Option<S::Status> {
        &mut self.status
    }
}

/// An entry of [`other`](kindsmith::ObjectMeta::other) that Kubernetes' metadata cannot hold is
/// left out. The server sends no such entry.
impl<S: Resource> From<Object<S>> for KubeObject<S> {
    fn from(object: Object<S>) -> Self {
        let mut metadata = object.metadata;
        let other = &mut metadata.other;
        other.retain(|key, value| convert::<ObjectMeta>(&json!({ key: value })).is_ok());
        Self {
            metadata: convert(&metadata).unwrap_or_default(),
            spec: object.spec,
            status: object.status,
        }
    }
}

impl<S: Resource> From<KubeObject<S>> for Object<S> {
    fn from(object: KubeObject<S>) -> Self {
        let mut converted = Self::new("", object.spec);
        // This cannot fail: the fields agree, and `other` takes whatever is left.
        converted.metadata = convert(&object.metadata).unwrap_or_default();
        converted.status = object.status;
        converted
    }
}

/// Between two types with the same JSON.
fn convert<T: DeserializeOwned>(value: &impl Serialize) -> serde_json::Result<T> {
    serde_json::from_value(serde_json::to_value(value)?)
}

impl<S: Resource> Serialize for KubeObject<S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        Object::serialize_parts(&self.metadata, &self.spec, self.status.as_ref(), serializer)
    }
}

impl<'de, S: Resource> Deserialize<'de> for KubeObject<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let object = Object::<S>::deserialize(deserializer)?;
        let metadata = convert(&object.metadata)
            .map_err(|error| de::Error::custom(format_args!("metadata: {error}")))?;
        Ok(Self {
            metadata,
            spec: object.spec,
            status: object.status,
        })
    }
}

impl<S: Resource + Default> Default for KubeObject<S> {
    fn default() -> Self {
        Self {
            metadata: ObjectMeta::default(),
            spec: S::default(),
            status: None,
        }
    }
}

impl<S: Resource<Status: Clone> + Clone> Clone for KubeObject<S> {
    fn clone(&self) -> Self {
        Self {
            metadata: self.metadata.clone(),
            spec: self.spec.clone(),
            status: self.status.clone(),
        }
    }
}

impl<S: Resource<Status: PartialEq> + PartialEq> PartialEq for KubeObject<S> {
    fn eq(&self, other: &Self) -> bool {
        self.metadata == other.metadata && self.spec == other.spec && self.status == other.status
    }
}

impl<S: Resource<Status: fmt::Debug> + fmt::Debug> fmt::Debug for KubeObject<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(S::KIND)
            .field("metadata", &self.metadata)
            .field("spec", &self.spec)
            .field("status", &self.status)
            .finish()
    }
}
