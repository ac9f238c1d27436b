//! A whole Kubernetes object around a `spec`.

use std::fmt;

use serde::de::{self, DeserializeOwned, Deserializer};
use serde::ser::{self, SerializeMap, Serializer};
use serde::{Deserialize, Serialize};
use serde_json::Value;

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
    /// What its author wants.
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
pub(crate) fn envelope(spec: Node) -> Node {
    let documented = |ty, doc: &str| Node {
        description: Some(doc.to_owned()),
        ..Node::of(ty)
    };
    let mut root = Node {
        required: vec!["spec".to_owned()],
        ..Node::of(Type::Object)
    };
    root.notes.doc = spec.notes.doc.clone();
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
        ("spec", spec),
    ];
    root.properties
        .extend(fields.map(|(name, node)| (name.to_owned(), node)));
    root
}

/// As a field, an object is an embedded resource. Its status is kept, but not checked.
impl<S: Resource> Schema for Object<S> {
    fn schema(cx: &Context) -> Node {
        let mut node = Node {
            embedded_resource: true,
            ..envelope(S::schema(cx))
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
        let spec = serde_json::to_value(&self.spec).map_err(ser::Error::custom)?;
        let status = serde_json::to_value(&self.status).map_err(ser::Error::custom)?;
        let node = |name| S::declared().root()?.properties.get(name);

        let mut object = serializer.serialize_map(Some(if status.is_null() { 4 } else { 5 }))?;
        object.serialize_entry("apiVersion", &S::api_version())?;
        object.serialize_entry("kind", S::KIND)?;
        object.serialize_entry("metadata", &self.metadata)?;
        object.serialize_entry(
            "spec",
            &Written {
                value: &spec,
                node: node("spec"),
            },
        )?;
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
        root.into_iter()
            .for_each(|root| wire::prepare(&mut object, root));
        let has_status = root.is_some_and(|root| root.properties.contains_key("status"));
        Ok(Self {
            metadata: part(&mut object, "metadata")?.unwrap_or_default(),
            spec: part(&mut object, "spec")?.ok_or_else(|| de::Error::missing_field("spec"))?,
            status: if has_status {
                part(&mut object, "status")?
            } else {
                None
            },
        })
    }
}

fn part<T: DeserializeOwned, E: de::Error>(object: &mut Value, key: &str) -> Result<Option<T>, E> {
    wire::read(key, object[key].take()).map_err(E::custom)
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
        (&self.metadata, &self.spec, &self.status) == (&other.metadata, &other.spec, &other.status)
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
