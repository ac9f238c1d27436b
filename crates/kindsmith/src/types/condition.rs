//! The conditions of a status, as `metav1.Condition` has them.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::{Time, exact};
use crate::derive::core_types::constrain_condition;
use crate::model::Node;
use crate::{Context, Schema};

const TYPE_PATTERN: &str =
    r"^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$";

/// One aspect of an object's state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
pub struct Condition {
    /// The aspect, such as `Ready`.
    #[serde(rename = "type")]
    #[schema(length = ..=316, pattern = TYPE_PATTERN)]
    pub type_: String,
    /// Whether it holds.
    pub status: ConditionStatus,
    /// Why, as one CamelCase word for programs.
    #[schema(length = 1..=1024, pattern = "^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$")]
    pub reason: String,
    /// Why, for people.
    // Written even when empty, since Kubernetes' own schema requires it.
    #[serde(default)]
    #[schema(length = ..=32768, raw = r#"{"default": null}"#)]
    pub message: String,
    /// The `metadata.generation` that this was found for.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(range = 0..)]
    pub observed_generation: Option<i64>,
    /// When `status` last changed.
    pub last_transition_time: Time,
}

/// Whether a condition holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum ConditionStatus {
    /// It holds.
    True,
    /// It does not hold.
    False,
    /// The controller cannot tell.
    Unknown,
}

impl From<bool> for ConditionStatus {
    fn from(holds: bool) -> Self {
        if holds { Self::True } else { Self::False }
    }
}

/// The state of an object, with one condition of each type.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[schema(with = ConditionsSchema, list_map_keys = ["type"])]
pub struct Conditions(Vec<Condition>);

struct ConditionsSchema;

impl Schema for ConditionsSchema {
    fn schema(cx: &Context) -> Node {
        let mut list = Vec::<Condition>::schema(cx);
        if cx.conventions.like_controller_gen {
            let condition = list.innermost_mut();
            constrain_condition(condition);
            condition.required.push("message".to_owned());
            condition.properties["status"].notes.values.clear();
        } else {
            list.max_items = Some(32);
        }
        exact(list)
    }
}

impl Conditions {
    /// The condition of type `type_`.
    pub fn get(&self, type_: &str) -> Option<&Condition> {
        self.0.iter().find(|condition| condition.type_ == type_)
    }

    /// Adds `condition`, or replaces the one of its type, and says whether that changed anything.
    /// Give it the present time: while the status stays the same, the earlier time is kept.
    pub fn set(&mut self, mut condition: Condition) -> bool {
        let Some(current) = self
            .0
            .iter_mut()
            .find(|current| current.type_ == condition.type_)
        else {
            self.0.push(condition);
            return true;
        };
        if current.status == condition.status {
            condition.last_transition_time = current.last_transition_time.clone();
        }
        let changed = *current != condition;
        *current = condition;
        changed
    }

    /// Whether there are no conditions, for `skip_serializing_if`.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Deref for Conditions {
    type Target = [Condition];

    fn deref(&self) -> &[Condition] {
        &self.0
    }
}
