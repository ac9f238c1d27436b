//! The options of `scale(...)` and `conversion_webhook(...)`.

use crate::derive::{Site, strings};
use crate::model::{ClientConfig, Origins, Scale};

#[derive(Default)]
pub struct ScaleOptions {
    pub(super) scale: Scale,
    pub(super) origins: Origins,
}

impl ScaleOptions {
    pub fn spec(mut self, site: Site, path: impl Into<String>) -> Self {
        self.scale.spec_replicas_path = path.into();
        self.origins.record("specReplicasPath", site);
        self
    }

    pub fn status(mut self, site: Site, path: impl Into<String>) -> Self {
        self.scale.status_replicas_path = path.into();
        self.origins.record("statusReplicasPath", site);
        self
    }

    pub fn selector(mut self, site: Site, path: impl Into<String>) -> Self {
        self.scale.label_selector_path = Some(path.into());
        self.origins.record("labelSelectorPath", site);
        self
    }
}

pub struct WebhookOptions {
    pub(super) address: ClientConfig,
    pub(super) review_versions: Vec<String>,
}

impl WebhookOptions {
    pub fn url(mut self, _: Site, url: impl Into<String>) -> Self {
        self.address.url = Some(url.into());
        self
    }

    pub fn service(mut self, _: Site, name: impl Into<String>) -> Self {
        self.address.service.get_or_insert_default().name = name.into();
        self
    }

    pub fn namespace(mut self, _: Site, namespace: impl Into<String>) -> Self {
        self.address.service.get_or_insert_default().namespace = namespace.into();
        self
    }

    pub fn path(mut self, _: Site, path: impl Into<String>) -> Self {
        self.address.service.get_or_insert_default().path = Some(path.into());
        self
    }

    pub fn port(mut self, _: Site, port: u16) -> Self {
        self.address.service.get_or_insert_default().port = Some(port.into());
        self
    }

    pub fn ca_bundle(mut self, _: Site, base64: impl Into<String>) -> Self {
        self.address.ca_bundle = Some(base64.into());
        self
    }

    pub fn review_versions(
        self,
        _: Site,
        versions: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self {
            review_versions: strings(versions),
            ..self
        }
    }
}
