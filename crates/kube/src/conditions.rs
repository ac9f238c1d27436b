//! Conditions as a controller reports them.

use std::time::SystemTime;

use kindsmith::{Condition, ConditionStatus, ObjectMeta};

/// The most characters that the schema of a [`Condition`] allows in a message.
const MAX_MESSAGE: usize = 32768;

/// What a controller has just found out about one aspect of an object.
///
/// ```
/// use kindsmith::{ConditionStatus, Conditions, ObjectMeta};
/// use kindsmith_kube::Observation;
///
/// # let (metadata, mut conditions) = (ObjectMeta::default(), Conditions::default());
/// let ready = Observation {
///     type_: "Ready",
///     status: ConditionStatus::False,
///     reason: "Progressing",
///     message: "the Deployment is rolling out",
/// };
/// conditions.set(ready.to_condition(&metadata));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Observation<'a> {
    /// The aspect, such as `Ready`.
    pub type_: &'a str,
    /// Whether it holds.
    pub status: ConditionStatus,
    /// Why, as one CamelCase word for programs.
    pub reason: &'a str,
    /// Why, for people. It may be empty.
    pub message: &'a str,
}

impl Observation<'_> {
    /// The condition, with the current time and the generation in `metadata`. A long message is
    /// cut, so that the server does not refuse the whole status.
    ///
    /// Give it to [`Conditions::set`](kindsmith::Conditions::set), which keeps the earlier time
    /// unless the status has changed.
    pub fn to_condition(self, metadata: &ObjectMeta) -> Condition {
        self.at_generation(metadata.generation)
    }

    /// Like [`Self::to_condition`], for the `metadata.generation` of a
    /// [`KubeObject`](crate::KubeObject).
    pub fn at_generation(self, generation: Option<i64>) -> Condition {
        Condition {
            type_: self.type_.to_owned(),
            status: self.status,
            reason: self.reason.to_owned(),
            message: self.message.chars().take(MAX_MESSAGE).collect(),
            observed_generation: generation,
            last_transition_time: SystemTime::now().into(),
        }
    }
}

/// The same as [`Observation::to_condition`], with the fields by position.
#[deprecated(note = "use `Observation`, whose fields have names")]
pub fn condition(
    metadata: &ObjectMeta,
    type_: &str,
    status: impl Into<ConditionStatus>,
    reason: &str,
    message: &str,
) -> Condition {
    let observation = Observation {
        type_,
        status: status.into(),
        reason,
        message,
    };
    observation.to_condition(metadata)
}
