//! Conditions as a controller reports them.

use std::time::SystemTime;

use kindsmith::{Condition, ConditionStatus, ObjectMeta};

/// The most characters that the schema of a [`Condition`] allows in a message.
const MAX_MESSAGE: usize = 32768;

/// A condition that was found just now, for the generation in `metadata`. A long message is cut, so
/// that the server does not refuse the whole status.
///
/// Give it to [`Conditions::set`](kindsmith::Conditions::set), which keeps the earlier time unless
/// the status has changed.
pub fn condition(
    metadata: &ObjectMeta,
    type_: &str,
    status: impl Into<ConditionStatus>,
    reason: &str,
    message: &str,
) -> Condition {
    Condition {
        type_: type_.to_owned(),
        status: status.into(),
        reason: reason.to_owned(),
        message: message.chars().take(MAX_MESSAGE).collect(),
        observed_generation: metadata.generation,
        last_transition_time: SystemTime::now().into(),
    }
}
