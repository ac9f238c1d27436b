//! The keys for kinds that depart from the usual object, as those that began as CRDs often do.

use super::Kind;
use crate::derive::{Annotated, Options, Site, listed};
use crate::model::{StatusSubresource, is_unset};

impl<'a> Kind<'a> {
    pub fn optional_spec(mut self, _: Site) -> Self {
        self.root.required.retain(|name| name != "spec");
        self
    }

    pub fn status_subresource(mut self, site: Site, exists: bool) -> Self {
        let mut subresources = self.version.subresources.take().unwrap_or_default();
        subresources.status = exists.then_some(StatusSubresource {});
        self.version.subresources = (!is_unset(&subresources)).then_some(subresources);
        self.for_version("status", site)
    }

    pub fn property(mut self, site: Site, name: &str, keys: Options<Annotated<'a>>) -> Self {
        let Some(field) = self.root.properties.get_mut(name) else {
            let known: Vec<_> = self.root.properties.keys().collect();
            let hint = format!("name one of {}", listed(&known, "and"));
            self.cx.error_at(
                Some(&site.into()),
                format!("an object has no field `{name}`"),
                &hint,
            );
            return self;
        };
        *field = keys(Annotated::new(self.cx, site, std::mem::take(field), &[])).done();
        if field.notes.rust.required && !self.root.requires(name) {
            self.root.required.push(name.to_owned());
        }
        self
    }

    pub fn allow(mut self, site: Site, names: &[&str]) -> Self {
        let codes = self.cx.codes_to_allow(&site.into(), names);
        self.root.notes.allow.extend(codes);
        self
    }

    pub fn lenient(mut self, _: Site) -> Self {
        self.definition.notes.lenient = true;
        self
    }
}
