//! Which files of a catalog a cluster gets, and where they go.

use std::collections::BTreeMap;

use crate::template::Placement;

/// The tree that all clusters share.
pub(super) const COMPONENTS: &str = "platform-components";
/// The tree that each cluster has its own of.
pub(super) const CONFIGS: &str = "platform-configs";

/// The services that every cluster gets.
pub(super) const BOOTSTRAP_SERVICES: [&str; 2] = ["argo-cd", "bootstrap-crds"];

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
        let folder = path
            .split('/')
            .nth(if path.starts_with(CONFIGS) { 2 } else { 1 });
        match self {
            Self::All => true,
            Self::Helm => folder == Some("helm"),
            Self::Terraform => folder == Some("terraform"),
        }
    }
}

/// What decides for one cluster.
pub(super) struct Layout<'a> {
    pub(super) cluster: &'a str,
    pub(super) provider: Option<&'a str>,
    /// For the `chartPath` of each known service, whether the cluster uses it.
    pub(super) charts: BTreeMap<&'a str, bool>,
    pub(super) parts: Parts,
}

impl Layout<'_> {
    pub(super) fn place(&self, path: &str) -> Option<Placement> {
        let (tree, inside) = path.split_once('/')?;
        let provider_file = match inside.split_once('/') {
            Some(("helm", file)) if self.parts != Parts::Terraform && self.uses_chart_of(file) => {
                None
            }
            Some(("terraform", file)) if self.parts != Parts::Helm => {
                let provider = self.provider?;
                match file.split_once('/') {
                    Some((folder, _)) if folder.to_lowercase() != provider => return None,
                    found => found.map(|(_, file)| file),
                }
            }
            Some(("helm" | "terraform", _)) => return None,
            _ if self.parts == Parts::All => None,
            _ => return None,
        };
        let path = match (tree, provider_file) {
            (COMPONENTS, _) => path.to_owned(),
            (CONFIGS, Some(file)) => format!("{CONFIGS}/{}/terraform/{file}", self.cluster),
            (CONFIGS, None) => format!("{CONFIGS}/{}/{inside}", self.cluster),
            _ => return None,
        };
        let is_specific = provider_file.is_some();
        Some(Placement { path, is_specific })
    }

    /// The innermost chart decides, and a folder that is no service's always passes.
    fn uses_chart_of(&self, file: &str) -> bool {
        let mut folders = file.rmatch_indices('/').map(|(end, _)| &file[..end]);
        folders
            .find_map(|folder| self.charts.get(folder).copied())
            .unwrap_or(true)
    }
}
