//! Writes the result of a reconcile to an object's status.

use std::fmt::{self, Display};

use kindsmith::{ConditionStatus, Conditions, Resource};
use kube::Api;
use kube::api::{ObjectMeta, Patch, PatchParams};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::client::api_resource;
use crate::conditions::Observation;
use crate::error::Error;
use crate::object::KubeObject;
use crate::raw::RawObject;
use crate::stored::Unreadable;

/// What an object's `Ready` condition is to say.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Readiness {
    /// Whether the object is ready.
    pub status: ConditionStatus,
    /// Why, as one CamelCase word for programs.
    pub reason: String,
    /// Why, for people. It may be empty.
    pub message: String,
}

impl Readiness {
    /// `Ready` is `True`.
    pub fn ready(reason: impl Into<String>) -> Self {
        Self {
            status: ConditionStatus::True,
            reason: reason.into(),
            message: String::new(),
        }
    }

    /// `Ready` is `False`.
    pub fn not_ready(reason: impl Into<String>, message: impl Display) -> Self {
        Self {
            status: ConditionStatus::False,
            reason: reason.into(),
            message: message.to_string(),
        }
    }

    /// Sets the message.
    #[must_use]
    pub fn with_message(self, message: impl Display) -> Self {
        Self {
            message: message.to_string(),
            ..self
        }
    }

    /// Ready with the reason `Reconciled`, or not with `ReconcileFailed` and the error's text.
    pub fn of<T, E: Display>(result: &Result<T, E>) -> Self {
        match result {
            Ok(_) => Self::ready("Reconciled"),
            Err(error) => Self::not_ready("ReconcileFailed", error),
        }
    }
}

/// Sets `Ready` and `observedGeneration`, and writes a status only if it has changed.
///
/// The status must have `conditions`, as [`Conditions`] or a list of k8s-openapi's. Its
/// `observedGeneration` is set if it has that field. The controller needs `patch` on `/status`.
///
/// ```no_run
/// # use kindsmith_kube::{KubeObject, Readiness, StatusWriter, kube};
/// # async fn reconcile<S: kindsmith::Resource>(
/// #     client: kube::Client, widget: KubeObject<S>, result: Result<(), kube::Error>,
/// # ) -> Result<(), kindsmith_kube::Error> {
/// let writer = StatusWriter::new(client, "widget-controller");
/// writer.report(&widget, Readiness::of(&result)).await?;
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct StatusWriter {
    connection: kube::Client,
    manager: String,
}

/// The status of one object, as it is stored and as it is to be.
struct Change<'a> {
    metadata: &'a ObjectMeta,
    stored: Value,
    wanted: Value,
}

impl StatusWriter {
    /// A writer that applies server-side as the field manager `manager`.
    pub fn new(connection: kube::Client, manager: impl Into<String>) -> Self {
        Self {
            connection,
            manager: manager.into(),
        }
    }

    /// Reports `readiness`, keeps the rest of the status, and says whether it had to write.
    ///
    /// # Errors
    ///
    /// If the status has no conditions, or the server refuses it. An object that is gone, as after
    /// its last finalizer, is no error.
    pub async fn report<S: Resource>(
        &self,
        object: &KubeObject<S>,
        readiness: Readiness,
    ) -> Result<bool, Error> {
        let stored = status_json(object, object.status.as_ref())?;
        let change = Change {
            metadata: &object.metadata,
            wanted: stored.clone(),
            stored,
        };
        self.write::<S>(change, readiness).await
    }

    /// Like [`Self::report`], after `update` has changed the status's other fields. It gets the
    /// stored status, or the default one.
    ///
    /// # Errors
    ///
    /// As [`Self::report`].
    pub async fn report_with<S: Resource<Status: Clone + Default>>(
        &self,
        object: &KubeObject<S>,
        readiness: Readiness,
        update: impl FnOnce(&mut S::Status),
    ) -> Result<bool, Error> {
        let mut wanted = object.status.clone().unwrap_or_default();
        update(&mut wanted);
        let change = Change {
            metadata: &object.metadata,
            stored: status_json(object, object.status.as_ref())?,
            wanted: status_json(object, Some(&wanted))?,
        };
        self.write::<S>(change, readiness).await
    }

    /// Like [`Self::report`], for an object of the kind `S` that does not fit that type.
    ///
    /// # Errors
    ///
    /// As [`Self::report`].
    pub async fn report_unreadable<S: Resource>(
        &self,
        object: &Unreadable,
        readiness: Readiness,
    ) -> Result<bool, Error> {
        let change = Change {
            metadata: &object.metadata,
            stored: object.status.clone(),
            wanted: object.status.clone(),
        };
        self.write::<S>(change, readiness).await
    }

    async fn write<S: Resource>(
        &self,
        mut change: Change<'_>,
        readiness: Readiness,
    ) -> Result<bool, Error> {
        change.set_ready::<S>(&readiness)?;
        if change.wanted == change.stored {
            return Ok(false);
        }

        let name = change.metadata.name.as_deref().unwrap_or_default();
        // With the uid, a later object of the same name does not get this one's status.
        let patch = Patch::Apply(json!({
            "apiVersion": S::api_version(),
            "kind": S::KIND,
            "metadata": { "name": name, "uid": change.metadata.uid },
            "status": change.wanted,
        }));
        let params = PatchParams::apply(&self.manager).force();
        let namespace = change.metadata.namespace.as_deref();
        let api = RawObject::api(self.connection.clone(), &api_resource::<S>(), namespace);
        match api.patch_status(name, &params, &patch).await {
            Ok(_) => Ok(true),
            Err(kube::Error::Api(status)) if status.is_not_found() && is_gone(&api, name).await => {
                Ok(false)
            }
            Err(error) => Err(error.into()),
        }
    }
}

/// Tells a deleted object from a CRD without the status subresource, which also gives 404.
async fn is_gone(api: &Api<RawObject>, name: &str) -> bool {
    matches!(api.get_opt(name).await, Ok(None))
}

impl Change<'_> {
    fn set_ready<S: Resource>(&mut self, readiness: &Readiness) -> Result<(), Error> {
        if !status_has::<S>("conditions") {
            return Err(Error::NoConditions { kind: S::KIND });
        }
        if !self.wanted.is_object() {
            self.wanted = json!({});
        }
        if status_has::<S>("observedGeneration")
            && let Some(generation) = self.metadata.generation
        {
            self.wanted["observedGeneration"] = json!(generation);
        }

        let ready = Observation {
            type_: "Ready",
            status: readiness.status,
            reason: &readiness.reason,
            message: &readiness.message,
        };
        let mut conditions = Option::<Conditions>::deserialize(&self.wanted["conditions"])
            .map_err(Error::mismatch(self.metadata))?
            .unwrap_or_default();
        if conditions.set(ready.at_generation(self.metadata.generation)) {
            self.wanted["conditions"] = json!(conditions);
        }
        Ok(())
    }
}

fn status_has<S: Resource>(field: &str) -> bool {
    let root = S::declared().root();
    let status = root.and_then(|root| root.properties.get("status"));
    status.is_some_and(|status| status.properties.contains_key(field))
}

/// `status` as it is written in `object`, which is without its `None`s.
fn status_json<S: Resource>(
    object: &KubeObject<S>,
    status: Option<&S::Status>,
) -> Result<Value, Error> {
    let serializer = serde_json::value::Serializer;
    let mut written = kindsmith::Object::serialize_parts(&(), &object.spec, status, serializer)
        .map_err(Error::mismatch(&object.metadata))?;
    Ok(written["status"].take())
}

impl fmt::Debug for StatusWriter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StatusWriter")
            .field("manager", &self.manager)
            .finish_non_exhaustive()
    }
}
