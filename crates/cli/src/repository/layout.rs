//! Tells what a file is from the kustomizations and charts around it.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::kustomization::{Kustomization, Reference, Usage, values_in};
use super::{Cause, resolved};

pub(super) const CHART_FILE: &str = "Chart.yaml";

/// What the files around a found file say about it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Nothing.
    Found,
    Kustomization,
    /// A kustomization lists it as a resource.
    Resource,
    /// It is below a kustomization, and none lists it.
    Unlisted,
}

/// The kustomizations and charts at or above some files. All paths are resolved.
#[derive(Default)]
pub(super) struct Layout {
    searched: HashSet<PathBuf>,
    pub(super) kustomizations: HashMap<PathBuf, Kustomization>,
    charts: HashSet<PathBuf>,
    /// How the kustomizations use each file that they name.
    usages: HashMap<PathBuf, Usage>,
}

impl Layout {
    /// Looks in each directory above `file`, up to the top of its repository.
    pub(super) fn search_above(&mut self, file: &Path) {
        for directory in file.ancestors().skip(1) {
            if self.searched.contains(directory) {
                return;
            }
            self.searched.insert(directory.to_owned());
            if directory.join(CHART_FILE).is_file() {
                self.charts.insert(directory.to_owned());
            }
            if let Some(kustomization) = Kustomization::read(directory) {
                self.add_usages(&kustomization, directory);
                self.kustomizations
                    .insert(directory.to_owned(), kustomization);
            }
            if directory.join(".git").exists() {
                return;
            }
        }
    }

    /// A file that is a resource anywhere must be a whole manifest.
    fn add_usages(&mut self, kustomization: &Kustomization, directory: &Path) {
        for Reference { target, usage } in &kustomization.references {
            let file = resolved(&directory.join(target));
            let known = self.usages.entry(file).or_insert(*usage);
            if *usage == Usage::Resource {
                *known = Usage::Resource;
            }
        }
    }

    /// How to read a `file` that a walk found, or why not to.
    pub(super) fn role(&self, file: &Path) -> Result<Role, Cause> {
        if self.charts.is_empty() && self.kustomizations.is_empty() {
            return Ok(Role::Found);
        }
        if let Some(cause) = self.cause_in_chart(file) {
            return Err(cause);
        }
        match self.usages.get(file) {
            Some(Usage::Resource) => return Ok(Role::Resource),
            Some(Usage::Patch) => return Err(Cause::KustomizePatch),
            Some(Usage::Plugin | Usage::Data) => return Err(Cause::KustomizeFile),
            None => {}
        }

        let mut above = file.ancestors().skip(1);
        let nearest = above.find_map(|directory| self.kustomizations.get_key_value(directory));
        let Some((directory, kustomization)) = nearest else {
            return Ok(Role::Found);
        };
        let below = file.strip_prefix(directory).unwrap_or(file);
        if below == Path::new(kustomization.file_name) {
            Ok(Role::Kustomization)
        } else if is_named_as_patch(below) {
            // Projects keep the patches that they have commented out.
            Err(Cause::KustomizePatch)
        } else {
            Ok(Role::Unlisted)
        }
    }

    fn cause_in_chart(&self, file: &Path) -> Option<Cause> {
        let below = file.strip_prefix(self.chart_of(file)?).ok()?;
        let first = below.iter().next()?.to_string_lossy();
        if first == CHART_FILE || first.starts_with("values") {
            return Some(Cause::HelmFile);
        }
        // A template without an action is a manifest as it stands.
        let has_action = |text: Vec<u8>| text.windows(2).any(|pair| pair == b"{{");
        (first == "templates" && fs::read(file).is_ok_and(has_action))
            .then_some(Cause::HelmTemplate)
    }

    fn chart_of<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.ancestors().find(|above| self.charts.contains(*above))
    }

    /// The chart that Helm is run on to render `file`, if that is a template or a chart's CRD.
    pub(super) fn rendered_with<'a>(&self, file: &'a Path) -> Option<&'a Path> {
        let mut chart = self.chart_of(file)?;
        let below = file.strip_prefix(chart).ok()?;
        while let Some(parent) = self.parent_chart(chart) {
            chart = parent;
        }
        (below.starts_with("templates") || below.starts_with("crds")).then_some(chart)
    }

    /// A dependency needs its parent's values, and a library has nothing to render.
    pub(super) fn builds_alone(&self, chart: &Path) -> bool {
        let is_library = |settings: &Value| settings["type"] == "library";
        self.parent_chart(chart).is_none()
            && !values_in(&chart.join(CHART_FILE)).iter().any(is_library)
    }

    /// The chart that has `chart` as a dependency in its `charts` folder.
    fn parent_chart<'a>(&self, chart: &'a Path) -> Option<&'a Path> {
        let folder = chart.parent()?;
        let is_dependency = folder.file_name() == Some(OsStr::new("charts"));
        folder
            .parent()
            .filter(|parent| is_dependency && self.charts.contains(*parent))
    }
}

fn is_named_as_patch(path: &Path) -> bool {
    let path = path.to_string_lossy().to_lowercase();
    let mut words = path.split(|c: char| !c.is_alphabetic());
    words.any(|word| matches!(word, "patch" | "patches"))
}
