//! A kind with two versions, for the webhook to convert.

use kindsmith::convert::Spoke;
use kindsmith::{Registry, Resource, Schema};
use serde::{Deserialize, Serialize};

pub(crate) fn registry() -> Registry {
    Registry::new().resource::<OldPool>().resource::<Pool>()
}

#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(group = "example.com", version = "v2", kind = "Pool", plural = "pools")]
#[resource(storage, conversion_webhook(service = "pools", namespace = "system"))]
pub(crate) struct Pool {
    pub(crate) image: String,
    #[schema(range = ..=100)]
    pub(crate) size: u8,
    pub(crate) zone: Option<String>,
}

#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(group = "example.com", version = "v1", kind = "Pool", plural = "pools")]
#[resource(spoke)]
pub(crate) struct OldPool {
    image: String,
    count: u8,
}

impl Spoke for OldPool {
    type Hub = Pool;

    fn to_hub(&self) -> Pool {
        Pool {
            image: self.image.clone(),
            size: self.count,
            zone: None,
        }
    }

    fn from_hub(hub: &Pool) -> Self {
        Self {
            image: hub.image.clone(),
            count: hub.size,
        }
    }
}
