//! Widget, the smallest kind.

use kindsmith::{Conditions, Object, Resource, Schema};
use serde::{Deserialize, Serialize};

/// A whole Widget.
pub type Widget = Object<WidgetSpec>;

/// Shows a message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema, Resource)]
#[resource(
    group = "examples.kindsmith.dev",
    version = "v1alpha1",
    kind = "Widget",
    plural = "widgets"
)]
#[resource(status = WidgetStatus, example = "../manifests/widget/hello.yaml")]
pub struct WidgetSpec {
    /// The text to show.
    #[schema(length = 1..=200)]
    pub message: String,

    /// How many copies show it.
    #[schema(range = 0.., default = 1)]
    #[rule("self <= 10", message = "At most ten replicas")]
    pub replicas: i32,
}

/// What the controller last saw.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
pub struct WidgetStatus {
    /// The state of the Widget.
    #[serde(default, skip_serializing_if = "Conditions::is_empty")]
    pub conditions: Conditions,

    /// The `metadata.generation` that this status describes.
    pub observed_generation: Option<i64>,

    /// How many copies are showing the message.
    #[schema(default = 0)]
    #[column(name = "Ready replicas")]
    pub ready_replicas: i32,
}
