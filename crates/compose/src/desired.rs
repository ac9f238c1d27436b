//! What a composition returns.

use std::collections::BTreeMap;

use kindsmith::Resource;

use crate::{Composed, Error};

/// What a composition of the kind `S` returns. `R` is the enum of its condition's reasons, or `()`
/// if the kind declares no condition.
pub type Outcome<S, R> = Result<Desired<S, R>, Stop<R>>;

/// Why a composition leaves all its resources as they are.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop<R> {
    /// Something that it needs is not there yet. The kind's condition is False.
    Wait {
        /// The condition's reason.
        reason: R,
        /// What it waits for.
        message: String,
    },
    /// It cannot be composed.
    Fail(Error),
}

impl<R> Stop<R> {
    /// Waits, with this reason and message in the kind's condition.
    pub fn wait(reason: R, message: impl Into<String>) -> Self {
        let message = message.into();
        Self::Wait { reason, message }
    }
}

impl<R> From<Error> for Stop<R> {
    fn from(error: Error) -> Self {
        Self::Fail(error)
    }
}

/// The resources and the status that a composite should have.
///
/// Each resource has a key, which tells it from the composite's others for as long as it lives. An
/// observed resource that is neither added nor retired is kept as it is, with a warning.
pub struct Desired<S: Resource, R> {
    pub(crate) reason: R,
    pub(crate) message: String,
    pub(crate) resources: Vec<(String, Composed)>,
    pub(crate) removals: BTreeMap<String, Removal>,
    pub(crate) status: Option<S::Status>,
    pub(crate) outputs: Option<BTreeMap<String, String>>,
    pub(crate) secret_namespace: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Removal {
    Retire,
    Destroy,
}

impl<S: Resource, R> Desired<S, R> {
    /// No resources yet. The kind's condition is True if `reason` is the one declared as ready.
    pub fn new(reason: R) -> Self {
        Self {
            reason,
            message: String::new(),
            resources: Vec::new(),
            removals: BTreeMap::new(),
            status: None,
            outputs: None,
            secret_namespace: None,
        }
    }

    /// Sets the message of the kind's condition.
    pub fn message(&mut self, message: impl Into<String>) -> &mut Self {
        self.message = message.into();
        self
    }

    /// Adds a resource.
    pub fn add(&mut self, key: impl Into<String>, resource: Composed) -> &mut Self {
        self.resources.push((key.into(), resource));
        self
    }

    /// Deletes the object with this key, unless it is added too. What becomes of the real resource
    /// is up to its policies, so an orphaned one stays.
    pub fn retire(&mut self, key: impl Into<String>) -> &mut Self {
        self.removals.insert(key.into(), Removal::Retire);
        self
    }

    /// Retires it, and deletes the real resource even if the composite orphans what it has.
    pub fn destroy(&mut self, key: impl Into<String>) -> &mut Self {
        self.removals.insert(key.into(), Removal::Destroy);
        self
    }

    /// Sets the status. Its `observedGeneration`, if it has that field, is filled in.
    pub fn status(&mut self, status: S::Status) -> &mut Self {
        self.status = Some(status);
        self
    }

    /// Fills the connection Secret. The keys must be the kind's declared `outputs`. Without this
    /// call, a Secret that exists stays as it is.
    pub fn outputs<K: Into<String>, V: Into<String>>(
        &mut self,
        outputs: impl IntoIterator<Item = (K, V)>,
    ) -> &mut Self {
        let outputs = outputs.into_iter();
        let outputs = outputs.map(|(key, value)| (key.into(), value.into()));
        self.outputs = Some(outputs.collect());
        self
    }

    /// Says where the connection Secret of a cluster-scoped composite goes.
    pub fn secret_namespace(&mut self, namespace: impl Into<String>) -> &mut Self {
        self.secret_namespace = Some(namespace.into());
        self
    }
}
