//! Which files of a catalog a cluster gets, and where they go.

use std::collections::BTreeMap;

use crate::template::Placement;

/// The tree that all clusters share.
pub(super) const COMPONENTS: &str = "platform-components";
/// The tree that each cluster has its own of.
pub(super) const CONFIGS: &str = "platform-configs";

/// The services that every cluster gets.
pub(super) const BOOTSTRAP_SERVICES: [&str; 2] = ["argo-cd", "bootstrap-crds"];

/// Whether `path`, in the output, is in the tree that all clusters share.
pub fn is_shared(path: &str) -> bool {
    path.split('/').next() == Some(COMPONENTS)
}

/// The parts of a catalog to render.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Parts {
    /// Everything.
    #[default]
    All,
    /// What is below `helm/`.
    Helm,
    /// What is below `terraform/`.
    Terraform,
}

impl Parts {
    /// Whether `path`, in the output, belongs to these parts.
    pub fn covers(self, path: &str) -> bool {
        // The paths are `COMPONENTS/<folder>/…` and `CONFIGS/<cluster>/<folder>/…`.
        let depth = if path.starts_with(CONFIGS) { 2 } else { 1 };
        let folder = path.split('/').nth(depth);
        match self {
            Self::All => true,
            Self::Helm => folder == Some("helm"),
            Self::Terraform => folder == Some("terraform"),
        }
    }
}

/// The settings of one cluster that decide which files it gets.
pub(super) struct Layout<'a> {
    pub(super) cluster: &'a str,
    pub(super) provider: Option<&'a str>,
    /// For the `chartPath` of each known service, whether the cluster uses it.
    pub(super) charts: BTreeMap<&'a str, bool>,
    pub(super) parts: Parts,
}

impl Layout<'_> {
    /// Where the catalog's file at `path` goes, unless the cluster does not get it.
    pub(super) fn place(&self, path: &str) -> Option<Placement> {
        let (tree, inside) = path.split_once('/')?;
        if !self.includes(inside) {
            return None;
        }

        let provider_file = split_provider(inside).map(|(_, file)| file);
        let path = match (tree, provider_file) {
            (COMPONENTS, _) => path.to_owned(),
            (CONFIGS, Some(file)) => format!("{CONFIGS}/{}/terraform/{file}", self.cluster),
            (CONFIGS, None) => format!("{CONFIGS}/{}/{inside}", self.cluster),
            _ => return None,
        };
        let is_specific = provider_file.is_some();
        Some(Placement { path, is_specific })
    }

    /// Whether the cluster gets the file at `path`, which is relative to either tree.
    fn includes(&self, path: &str) -> bool {
        match path.split_once('/') {
            Some(("helm", file)) => self.parts != Parts::Terraform && self.uses_chart_of(file),
            Some(("terraform", _)) => self.parts != Parts::Helm && self.uses_provider_of(path),
            _ => self.parts == Parts::All,
        }
    }

    /// A file directly in `terraform/` is for every cluster that has a provider.
    fn uses_provider_of(&self, path: &str) -> bool {
        let Some(provider) = self.provider else {
            return false;
        };
        split_provider(path).is_none_or(|(folder, _)| folder.to_lowercase() == provider)
    }

    /// The innermost chart decides, and a folder that is no service's always passes.
    fn uses_chart_of(&self, file: &str) -> bool {
        let mut folders = file.rmatch_indices('/').map(|(end, _)| &file[..end]);
        folders
            .find_map(|folder| self.charts.get(folder).copied())
            .unwrap_or(true)
    }
}

/// Splits `terraform/<provider>/<file>` into the provider and the file.
fn split_provider(path: &str) -> Option<(&str, &str)> {
    path.strip_prefix("terraform/")?.split_once('/')
}
