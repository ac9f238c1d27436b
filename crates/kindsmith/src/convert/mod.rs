//! Hub-and-spoke conversion between the versions of a kind, without loss.
//!
//! One version, the hub, can hold everything. Each other is a [`Spoke`]. Converting to a spoke
//! saves in an annotation whatever a round trip would lose, so a field added to the hub cannot be
//! forgotten. Converting to the hub restores a saved value, unless a client has edited the spoke's
//! fields that stand for it.
//!
//! The annotation is `<group>/<hub version>-spec`. It holds a compact JSON object with sorted keys:
//! the dotted path of each field that differs, below required structs, with its whole value or
//! `null`.

mod partial;
mod saved;

use std::sync::LazyLock;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::saved::Saved;
use crate::diagnostic::{Diagnostic, Path, Reason};
use crate::model::{Definition, Node};
use crate::{Object, Resource, wire};

/// The `spec` of a version that converts to and from the kind's hub. Mark it `#[resource(spoke)]`.
///
/// ```
/// # use kindsmith::{Object, Resource, Schema, convert::{self, Spoke}};
/// # use serde::{Deserialize, Serialize};
/// #[derive(Serialize, Deserialize, Schema, Resource)]
/// #[resource(group = "example.com", version = "v2", kind = "Pool", plural = "pools", storage)]
/// #[resource(conversion_webhook(service = "pools", namespace = "system"))]
/// struct Pool { size: u8, zone: Option<String> }
///
/// #[derive(Serialize, Deserialize, Schema, Resource)]
/// #[resource(group = "example.com", version = "v1", kind = "Pool", plural = "pools", spoke)]
/// struct OldPool { count: u8 }
///
/// impl Spoke for OldPool {
///     type Hub = Pool;
///
///     fn to_hub(&self) -> Pool {
///         Pool { size: self.count, zone: None }
///     }
///
///     fn from_hub(hub: &Pool) -> Self {
///         Self { count: hub.size }
///     }
/// }
///
/// let pool = Object::new("a", Pool { size: 1, zone: Some("eu".into()) });
/// let mut old = convert::down::<OldPool>(&pool)?;
/// assert_eq!(old.metadata.annotations["example.com/v2-spec"], r#"{"zone":"eu"}"#);
/// old.spec.count = 2;
/// let new = convert::up(&old)?.spec;
/// assert_eq!((new.size, new.zone.as_deref()), (2, Some("eu")));
/// # Ok::<(), convert::Error>(())
/// ```
pub trait Spoke: Resource {
    /// The version that can hold all that this one can. Its status converts to and from this one's.
    type Hub: Resource<Status: From<Self::Status> + Into<Self::Status>>;

    /// Keyed lists of the hub whose items survive a round trip but whose order does not, each as
    /// the key to save its order under, and its dotted path. This keeps their items out of the
    /// annotation.
    const SAVED_ORDERS: &'static [(&'static str, &'static str)] = &[];

    /// This version's fields as the hub's. What it cannot say is left unset.
    fn to_hub(&self) -> Self::Hub;

    /// As much of `hub` as this version can say.
    fn from_hub(hub: &Self::Hub) -> Self;

    /// Called when a client's edit means that a saved field cannot be restored whole. `hub` follows
    /// the edit, and `saved` is the same with the saved fields. Copy over the parts that the edit
    /// leaves alone.
    fn keep_unedited(&self, _saved: &Self::Hub, _hub: &mut Self::Hub) {}
}

/// The annotation of an object that was too large to save. It cannot be converted back.
#[doc(hidden)]
pub const INCOMPLETE: &str = "incomplete";

/// The annotation's key, for a kind of `group` whose hub is the version `hub`.
#[doc(hidden)]
pub fn annotation_key(group: &str, hub: &str) -> String {
    format!("{group}/{hub}-spec")
}

/// Why an object cannot be converted.
pub type Error = Box<Diagnostic>;

/// Converts a spoke's object to the hub, consuming the annotation.
///
/// # Errors
///
/// If the annotation cannot be read.
pub fn up<S: Spoke>(object: &Object<S>) -> Result<Object<S::Hub>, Error> {
    read(&up_value::<S>(write(object)?)?)
}

/// Converts a hub's object to the spoke `S`, saving in the annotation what `S` cannot say.
///
/// # Errors
///
/// If a type cannot read what it wrote.
pub fn down<S: Spoke>(object: &Object<S::Hub>) -> Result<Object<S>, Error> {
    read(&down_value::<S>(write(object)?)?)
}

/// Converts an object of `kind`, which came from a [`Registry`](crate::Registry), to `version`.
///
/// It does not validate, and takes the partial objects that server-side apply sends.
///
/// # Errors
///
/// If either version is unknown or has no conversion, or a field or the annotation is unreadable.
pub fn to_version(kind: &Definition, mut object: Value, version: &str) -> Result<Value, Error> {
    let (group, name) = (&kind.spec.group, &kind.spec.names.kind);
    let api_version = object["apiVersion"].as_str().unwrap_or_default();
    let from = match api_version.split_once('/') {
        Some((its_group, its_version)) if its_group == group && object["kind"] == **name => {
            kind.version(its_version)
        }
        _ => None,
    };
    let Some(from) = from else {
        let message = format!("this is no known version of {name}.{group}");
        return Err(error(["apiVersion"], message));
    };
    let Some(to) = kind.version(version) else {
        return Err(error(
            [],
            format!("{name}.{group} has no version {version:?}"),
        ));
    };
    if from.name == to.name {
        return Ok(object);
    }
    let [from_hub, to_hub] = [from, to].map(|end| end.notes.hub().unwrap_or(&end.name));
    if from_hub != to_hub {
        let from = &from.name;
        let message = format!("{name}.{group} has no conversion from {from} to {version}");
        return Err(error([], message));
    }

    if let Some(spoke) = from.notes.spoke {
        object = (spoke.up)(object)?;
    }
    if let Some(spoke) = to.notes.spoke {
        object = (spoke.down)(object)?;
    }
    Ok(object)
}

/// A [`Spoke`] without its types.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    /// The hub's group, kind and version.
    pub(crate) hub: [&'static str; 3],
    pub(crate) hub_round_trip: fn(Value) -> serde_json::Result<Value>,
    up: fn(Value) -> Result<Value, Error>,
    down: fn(Value) -> Result<Value, Error>,
}

impl Link {
    pub(crate) fn of<S: Spoke>() -> Self {
        Self {
            hub: [<S::Hub>::GROUP, <S::Hub>::KIND, <S::Hub>::VERSION],
            hub_round_trip: crate::object::round_trip::<S::Hub>,
            up: up_value::<S>,
            down: down_value::<S>,
        }
    }
}

fn up_value<S: Spoke>(mut object: Value) -> Result<Value, Error> {
    let saved = Saved::take_from::<S>(&mut object)?;
    object["apiVersion"] = <S::Hub>::api_version().into();
    convert_status::<S, S::Hub>(&mut object, From::from)?;
    let Some(spec) = object.get_mut("spec").filter(|spec| !spec.is_null()) else {
        return Ok(object);
    };
    *spec = partial::convert(spec, part::<S>("spec"), |spec, filling| {
        saved.restore(&read_part::<S, S>("spec", spec)?, filling)
    })?;
    Ok(object)
}

fn down_value<S: Spoke>(mut object: Value) -> Result<Value, Error> {
    object["apiVersion"] = S::api_version().into();
    convert_status::<S::Hub, S>(&mut object, Into::into)?;
    let Some(spec) = object.get_mut("spec").filter(|spec| !spec.is_null()) else {
        return Ok(object);
    };
    // The spec and the annotation are converted as one value, so that both lose the same gaps.
    let mut both = partial::convert(spec, part::<S::Hub>("spec"), |spec, _| {
        let hub = read_part::<S::Hub, _>("spec", spec)?;
        let spoke = S::from_hub(&hub);
        Ok(json!({ "saved": Saved::loss(&hub, &spoke)?, "spec": write_spec(&spoke)? }))
    })?;
    *spec = both.get_mut("spec").map_or_else(|| json!({}), Value::take);
    Saved::put_in::<S>(both["saved"].take(), &mut object)?;
    Ok(object)
}

fn convert_status<From: Resource, To: Resource>(
    object: &mut Value,
    convert: fn(From::Status) -> To::Status,
) -> Result<(), Error> {
    let Some(status) = object.get_mut("status").filter(|status| !status.is_null()) else {
        return Ok(());
    };
    // Between equal schemas it passes through, to the byte.
    if part::<From>("status") != part::<To>("status") {
        *status = partial::convert(status, part::<From>("status"), |status, _| {
            write_part::<To>("status", &convert(read_part::<From, _>("status", status)?))
        })?;
    }
    Ok(())
}

/// The schema of `spec` or `status`.
fn part<R: Resource>(name: &str) -> &'static Node {
    static ANYTHING: LazyLock<Node> = LazyLock::new(Node::anything);
    R::declared()
        .root()
        .and_then(|root| root.properties.get(name))
        .unwrap_or(&ANYTHING)
}

fn read_part<R: Resource, T: DeserializeOwned>(name: &str, mut value: Value) -> Result<T, Error> {
    wire::prepare(&mut value, part::<R>(name));
    wire::read(name, value).map_err(|cause| error([], cause))
}

fn write_part<R: Resource>(name: &str, value: &impl Serialize) -> Result<Value, Error> {
    wire::written(&write(value)?, part::<R>(name)).map_err(|cause| error([name], cause))
}

fn write_spec<R: Resource>(spec: &R) -> Result<Value, Error> {
    write_part::<R>("spec", spec)
}

fn read<T: DeserializeOwned>(value: &Value) -> Result<T, Error> {
    T::deserialize(value).map_err(|cause| error([], cause))
}

fn write(value: &impl Serialize) -> Result<Value, Error> {
    serde_json::to_value(value).map_err(|cause| error([], cause))
}

fn error<const N: usize>(path: [&str; N], cause: impl ToString) -> Error {
    Box::new(Diagnostic::error(Reason::FieldValueInvalid, cause.to_string()).at(Path::from(path)))
}
