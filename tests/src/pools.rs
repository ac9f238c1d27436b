//! An operator that declares everything: roles, webhooks, a kustomization and a chart.

use kindsmith::convert::Spoke;
use kindsmith::operator::{Admission, ApiResource, ControllerRole};
use kindsmith::{Registry, Resource, Schema};
use serde::{Deserialize, Serialize};

/// The description of a pool's `image`, which Helm must not read as a template.
pub const IMAGE_DESCRIPTION: &str =
    "Such as `{{ .Values.image }}`, `{{{ a }}}` or `{{/* b`, but not helm-marker-0-release";

/// Both versions of `Pool`, with all that an operator can declare.
pub fn registry() -> Registry {
    let role = ControllerRole::new("pool-controller", "pool-system")
        .reconciles::<Pool>()
        .finalizes::<Pool>()
        .owns(ApiResource::named("apps", "deployments"))
        .reads(ApiResource::named("", "secrets"))
        .records_events()
        .elects_leader("pool-leader");
    let admission = Admission::new("pool-webhook", "pool-system")
        .defaults::<Pool>()
        .validates::<Pool>()
        .holds_to_hub::<OldPool>();
    Registry::new()
        .resource::<OldPool>()
        .resource::<Pool>()
        .controller_role(role)
        .user_roles()
        .admission(admission)
        .kustomization()
        .helm_chart("pools", "1.2.3")
}

/// Copies of one image.
#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(group = "packaged.kindsmith.dev", version = "v2", kind = "Pool")]
#[resource(plural = "pools", storage, status = PoolStatus)]
#[resource(conversion_webhook(service = "pool-webhook", namespace = "pool-system"))]
pub struct Pool {
    /// Such as `{{ .Values.image }}`, `{{{ a }}}` or `{{/* b`, but not helm-marker-0-release
    image: String,
    size: u8,
}

/// What the controller last saw.
#[derive(Serialize, Deserialize, Schema)]
pub struct PoolStatus {
    ready: Option<u8>,
}

/// Copies of one image.
#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(group = "packaged.kindsmith.dev", version = "v1", kind = "Pool")]
#[resource(plural = "pools", spoke, status = PoolStatus)]
pub struct OldPool {
    image: String,
    count: u8,
}

impl Spoke for OldPool {
    type Hub = Pool;

    fn to_hub(&self) -> Pool {
        Pool {
            image: self.image.clone(),
            size: self.count,
        }
    }

    fn from_hub(hub: &Pool) -> Self {
        Self {
            image: hub.image.clone(),
            count: hub.size,
        }
    }
}
