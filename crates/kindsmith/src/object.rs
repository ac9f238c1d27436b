//! A whole Kubernetes object around a `spec`.

use std::fmt;

use serde::de::{self, DeserializeOwned, Deserializer};
use serde::ser::{self, SerializeMap, Serializer};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::derive::{Presence, add_property};
use crate::model::{Node, Type};
use crate::wire::{self, Written};
use crate::{Context, ObjectMeta, Resource, Schema};

/// An object of the kind whose `spec` is `S`.
///
/// In any self-describing serde format, reading checks `apiVersion` and `kind` and applies the
/// schema's defaults, and writing leaves out each `None`. Neither validates.
#[non_exhaustive]
pub struct Object<S: Resource> {
    /// Its name, namespace, labels and so on.
    pub metadata: ObjectMeta,
    /// The desired state: `spec`, or with `#[resource(flatten)]` all the other top-level fields.
    pub spec: S,
    /// What its controller last saw.
    pub status: Option<S::Status>,
}

impl<S: Resource> Object<S> {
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

    /// `metadata.name`, or the empty string.
    pub fn name(&self) -> &str {
        self.metadata.name.as_deref().unwrap_or_default()
    }
}

/// The schema of a whole object, still without its status.
pub(crate) fn envelope<S: Resource>(cx: &Context) -> Node {
    let own = S::schema(cx);
    let root = if S::FLATTENED {
        own
    } else {
        with_spec(cx, own)
    };
    with_standard_fields(cx, root)
}

fn with_spec(cx: &Context, spec: Node) -> Node {
    let mut root = Node::of(Type::Object);
    root.notes.doc = spec.notes.doc.clone();
    add_property(cx, &mut root, "spec", spec, Presence::Required);
    root
}

fn with_standard_fields(cx: &Context, mut root: Node) -> Node {
    let documented = |ty, doc: &str| Node {
        description: Some(doc.to_owned()),
        ..Node::of(ty)
    };
    let own_fields = std::mem::take(&mut root.properties);
    let fields = [
        (
            "apiVersion",
            documented(
                Type::String,
                "The group and version of this object's schema.",
            ),
        ),
        ("kind", documented(Type::String, "The kind of this object.")),
        ("metadata", Node::of(Type::Object)),
    ];
    root.properties
        .extend(fields.map(|(name, node)| (name.to_owned(), node)));
    for (name, field) in own_fields {
        add_property(cx, &mut root, &name, field, Presence::Optional);
    }
    root
}

/// As a field, an object is an embedded resource. Its status is kept, but not checked.
impl<S: Resource> Schema for Object<S> {
    fn schema(cx: &Context) -> Node {
        let mut node = Node {
            embedded_resource: true,
            ..envelope::<S>(cx)
        };
        node.properties["apiVersion"]
            .allowed
            .push(S::api_version().into());
        node.properties["kind"].allowed.push(S::KIND.into());
        node.properties.insert(
            "status".to_owned(),
            Node {
                ty: Some(Type::Object),
                ..Node::anything()
            },
        );
        node
    }
}

impl<S: Resource> Serialize for Object<S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        Self::serialize_parts(&self.metadata, &self.spec, self.status.as_ref(), serializer)
    }
}

impl<S: Resource> Object<S> {
    /// Writes an object whose metadata may be of another type, such as k8s-openapi's.
    #[doc(hidden)]
    pub fn serialize_parts<W: Serializer>(
        metadata: &impl Serialize,
        spec: &S,
        status: Option<&S::Status>,
        serializer: W,
    ) -> Result<W::Ok, W::Error> {
        let spec = serde_json::to_value(spec).map_err(ser::Error::custom)?;
        let status = serde_json::to_value(status).map_err(ser::Error::custom)?;
        let root = S::declared().root();
        let node = |name: &str| root?.properties.get(name);
        let own_fields = match spec {
            Value::Object(_) if S::FLATTENED => spec,
            spec => Value::from_iter([("spec", spec)]),
        };
        let own_fields = wire::fields(&own_fields, root);

        let count = 3 + own_fields.len() + usize::from(!status.is_null());
        let mut object = serializer.serialize_map(Some(count))?;
        object.serialize_entry("apiVersion", &S::api_version())?;
        object.serialize_entry("kind", S::KIND)?;
        object.serialize_entry("metadata", metadata)?;
        for (name, field) in own_fields {
            object.serialize_entry(name, &field)?;
        }
        if !status.is_null() {
            object.serialize_entry(
                "status",
                &Written {
                    value: &status,
                    node: node("status"),
                },
            )?;
        }
        object.end()
    }
}

impl<'de, S: Resource> Deserialize<'de> for Object<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut object = Value::Object(Deserialize::deserialize(deserializer)?);
        for (key, expected) in [("apiVersion", S::api_version().as_str()), ("kind", S::KIND)] {
            if object[key] != expected {
                return Err(de::Error::custom(format_args!(
                    "expected {key} \"{expected}\", found {}",
                    object[key]
                )));
            }
        }
        let root = S::declared().root();
        if let Some(root) = root {
            wire::prepare(&mut object, root);
        }

        let has_status = root.is_some_and(|root| root.properties.contains_key("status"));
        let metadata = take_part(&mut object, "metadata")?.unwrap_or_default();
        let status = if has_status {
            take_part(&mut object, "status")?
        } else {
            None
        };
        let spec = if S::FLATTENED {
            for key in ["apiVersion", "kind"] {
                take(&mut object, key);
            }
            wire::read(S::KIND, object).map_err(de::Error::custom)?
        } else {
            take_part(&mut object, "spec")?
                .or_else(empty_spec)
                .ok_or_else(|| de::Error::missing_field("spec"))?
        };
        Ok(Self {
            metadata,
            spec,
            status,
        })
    }
}

/// What stands for an optional `spec` that is absent, if its type can be read from `{}`.
fn empty_spec<S: Resource>() -> Option<S> {
    let root = S::declared().root().filter(|root| !root.requires("spec"))?;
    let mut spec = Value::Object(serde_json::Map::new());
    wire::prepare(&mut spec, root.properties.get("spec")?);
    wire::read("spec", spec).ok()
}

/// Reads `object` into its Rust type, and writes it out again.
pub(crate) fn round_trip<S: Resource>(object: Value) -> serde_json::Result<Value> {
    serde_json::to_value(serde_json::from_value::<Object<S>>(object)?)
}

/// Removes `key` from `object`, and reads its value.
fn take_part<T: DeserializeOwned, E: de::Error>(
    object: &mut Value,
    key: &str,
) -> Result<Option<T>, E> {
    wire::read(key, take(object, key)).map_err(E::custom)
}

fn take(object: &mut Value, key: &str) -> Value {
    object
        .as_object_mut()
        .and_then(|fields| fields.remove(key))
        .unwrap_or_default()
}

impl<S: Resource<Status: Clone> + Clone> Clone for Object<S> {
    fn clone(&self) -> Self {
        Self {
            metadata: self.metadata.clone(),
            spec: self.spec.clone(),
            status: self.status.clone(),
        }
    }
}

impl<S: Resource<Status: PartialEq> + PartialEq> PartialEq for Object<S> {
    fn eq(&self, other: &Self) -> bool {
        self.metadata == other.metadata && self.spec == other.spec && self.status == other.status
    }
}

impl<S: Resource<Status: fmt::Debug> + fmt::Debug> fmt::Debug for Object<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            metadata,
            spec,
            status,
        } = self;
        f.debug_struct(S::KIND)
            .field("metadata", metadata)
            .field("spec", spec)
            .field("status", status)
            .finish()
    }
}
