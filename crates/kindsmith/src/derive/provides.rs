//! `#[resource(provides(...))]`.

use super::kind::{Pair, owned};
use super::{Kind, Options, Site};
use crate::score::Provided;

impl Kind<'_> {
    pub fn provides(
        mut self,
        site: Site,
        resource_type: impl Into<String>,
        options: Options<ProvidesOptions>,
    ) -> Self {
        let ProvidesOptions(provided) = options(ProvidesOptions(Provided {
            resource_type: resource_type.into(),
            ..Provided::default()
        }));
        self.version.notes.provides = Some(provided);
        self.for_version("provides", site)
    }
}

pub struct ProvidesOptions(Provided);

impl ProvidesOptions {
    pub fn aliases(mut self, _: Site, pairs: impl IntoIterator<Item = Pair>) -> Self {
        self.0.aliases = pairs.into_iter().map(owned).collect();
        self
    }

    pub fn constants(mut self, _: Site, pairs: impl IntoIterator<Item = Pair>) -> Self {
        self.0.constants = pairs.into_iter().map(owned).collect();
        self
    }
}
