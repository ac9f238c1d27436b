//! Renders the catalogs of every cluster into one tree.

use std::collections::{BTreeMap, HashSet};

use kindsmith::diagnostic::{Diagnostic, Path, Reason};
use kindsmith::schema_of;
use platform_schema::platform_setup::{Cluster, ClusterType, PlatformSetup};
use serde_json::{Value, json};

use super::catalog::Catalog;
use super::config::Config;
use super::layout::{Layout, Parts};
use super::services::{self, Services};
use super::{context, env};
use crate::template::{self, Collisions, Context, Dialect, File, Finding};

/// The caller's choices.
#[derive(Debug, Default)]
pub struct Options {
    /// What to render.
    pub parts: Parts,
    /// Whether a later catalog replaces the files and services of an earlier one.
    pub overwrites: bool,
    /// The variables of the context's `env`.
    pub env: BTreeMap<String, String>,
    /// How templates are read, and which shape the context has.
    pub dialect: Dialect,
}

/// What [`render`] made, and what it found.
#[derive(Debug)]
pub struct Rendering {
    /// The output, sorted by path; `None` if there was an error.
    pub files: Option<Vec<File>>,
    /// Errors and warnings, each once.
    pub findings: Vec<Finding>,
}

/// Renders `setup`, which was loaded from `config`. Each cluster gets `catalogs_of` it, in order.
pub fn render<'a>(
    config: &Config,
    setup: &'a PlatformSetup,
    catalogs_of: impl Fn(&Cluster) -> Vec<&'a Catalog>,
    options: &Options,
) -> Rendering {
    let mut renderer = Renderer {
        config,
        options,
        findings: Vec::new(),
    };
    let schema = renderer.cluster_schema();
    let mut targets = Vec::new();
    for (index, cluster) in setup.spec.clusters.iter().enumerate() {
        targets.push(renderer.prepare(index, cluster, catalogs_of(cluster), &schema));
    }

    // After an error in the settings, the templates would only fail on it again, less clearly.
    let mut files = Vec::new();
    if !renderer.has_failed() {
        files = renderer.render_all(&targets);
    }
    if options.dialect == Dialect::Kubara {
        for file in &mut files {
            // kubara writes each file with the same mode.
            file.is_executable = false;
            renderer.findings.extend(check_for_no_value(file));
        }
    }
    Rendering {
        files: (!renderer.has_failed()).then_some(files),
        findings: without_duplicates(renderer.findings),
    }
}

/// A warning if `file` has what Go prints for an absent key.
fn check_for_no_value(file: &File) -> Option<Finding> {
    let mut lines = str::from_utf8(&file.contents).ok()?.lines();
    let line = lines.position(|line| line.contains("<no value>"))? + 1;
    let message = format!("line {line} of {} has `<no value>`", file.path);
    let hint = "its template prints a setting that is absent".to_owned();
    let warning = Diagnostic::warning(Reason::Template, message).hint(hint);
    Some(Finding::new(warning, None))
}

fn without_duplicates(findings: Vec<Finding>) -> Vec<Finding> {
    let mut seen = HashSet::new();
    let mut unique = Vec::new();
    for finding in findings {
        let Diagnostic {
            location,
            field,
            message,
            ..
        } = &*finding.diagnostic;
        if seen.insert((location.clone(), field.clone(), message.clone())) {
            unique.push(finding);
        }
    }
    unique
}

struct Renderer<'a> {
    config: &'a Config,
    options: &'a Options,
    findings: Vec<Finding>,
}

/// A cluster that is ready to render.
struct Target<'a> {
    cluster: &'a Cluster,
    catalogs: Vec<&'a Catalog>,
    services: Services<'a>,
    /// What templates see as `.cluster`.
    settings: Value,
}

impl Renderer<'_> {
    fn has_failed(&self) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.diagnostic.is_error())
    }

    fn cluster_schema(&mut self) -> Value {
        match schema_of::<Cluster>() {
            Ok(schema) => json!(schema),
            Err(errors) => {
                for error in errors {
                    self.findings.push(Finding::new(error, None));
                }
                Value::Null
            }
        }
    }

    /// Completes and checks the settings of the cluster at `index`.
    fn prepare<'a>(
        &mut self,
        index: usize,
        cluster: &'a Cluster,
        listed: Vec<&'a Catalog>,
        schema: &Value,
    ) -> Target<'a> {
        // A catalog that is listed twice counts once.
        let mut catalogs: Vec<&Catalog> = Vec::new();
        for catalog in listed {
            if !catalogs
                .iter()
                .any(|known| known.source.name == catalog.source.name)
            {
                catalogs.push(catalog);
            }
        }

        let services = self.merge_services(&catalogs);
        let path = Path::from(["spec", "clusters"]).join(index);
        let mut found = Vec::new();
        let dialect = self.options.dialect;
        let entries = services::entries(cluster, &services, dialect, &path, &mut found);
        let mut settings = context::cluster(cluster, entries, schema, dialect);
        if let Some(url) = self.config.helm_repo_url(index) {
            settings["argocd"]["helmRepo"]["url"] = url.into();
        }
        let target = Target {
            cluster,
            catalogs,
            services,
            settings,
        };

        if self.options.parts == Parts::Terraform && target.provider().is_none() {
            let name = &cluster.name;
            let message = format!("only Terraform was asked for, but {name} has no provider");
            let error = Diagnostic::error(Reason::FieldValueRequired, message);
            found.push(error.at(path.join("terraform").join("provider")));
        }
        for diagnostic in found {
            self.findings.push(self.config.finding(diagnostic));
        }
        target
    }

    fn merge_services<'a>(&mut self, catalogs: &[&'a Catalog]) -> Services<'a> {
        let mut services = Services::new();
        for (name, later) in catalogs.iter().flat_map(|catalog| &catalog.services) {
            let replaced = services.insert(name, later);
            if let Some(earlier) = replaced
                && !self.options.overwrites
            {
                let message = format!(
                    "the service {name} comes from both {} and {}",
                    earlier.file, later.file
                );
                let hint = "remove one, or let the later source overwrite the earlier";
                self.findings.push(Finding::error(message, hint));
            }
        }
        services
    }

    /// The files of all clusters. Those that go to the same path must be equal.
    fn render_all(&mut self, targets: &[Target<'_>]) -> Vec<File> {
        // Each file, with the first cluster that rendered it.
        let mut tree = BTreeMap::<String, (&str, File)>::new();
        for target in targets {
            let name = target.cluster.name.as_str();
            for file in self.render_cluster(target, targets) {
                let path = file.path.clone();
                let Some((first, known)) = tree.get(&path) else {
                    tree.insert(path, (name, file));
                    continue;
                };
                if *known != file {
                    let message =
                        format!("{path} is shared, but differs between {first} and {name}");
                    let hint = "move what depends on the cluster to platform-configs";
                    self.findings.push(Finding::error(message, hint));
                }
            }
        }
        tree.into_values().map(|(_, file)| file).collect()
    }

    fn render_cluster(&mut self, target: &Target<'_>, all: &[Target<'_>]) -> Vec<File> {
        let sources: Vec<_> = target
            .catalogs
            .iter()
            .map(|catalog| &catalog.source)
            .collect();
        let layout = target.layout(self.options.parts);
        let collisions = if self.options.overwrites {
            Collisions::Last
        } else {
            Collisions::Error
        };
        let context = target.context(all, self.options);

        match template::render(&sources, |path| layout.place(path), collisions, &context) {
            Ok(files) => files,
            Err(errors) => {
                for error in errors {
                    self.findings.push(target.name_in_hint(error));
                }
                Vec::new()
            }
        }
    }
}

impl Target<'_> {
    fn provider(&self) -> Option<&str> {
        let provider = self.settings["terraform"]["provider"].as_str();
        provider.filter(|&provider| provider != "none")
    }

    fn layout(&self, parts: Parts) -> Layout<'_> {
        let mut charts = BTreeMap::new();
        for (name, service) in &self.services {
            let chart = service
                .spec
                .chart_path
                .trim_start_matches("./")
                .trim_matches('/');
            // Several services may share a chart.
            let is_enabled = services::is_enabled(name, &self.settings["services"][name]);
            *charts.entry(chart).or_default() |= is_enabled;
        }
        Layout {
            cluster: &self.cluster.name,
            provider: self.provider(),
            charts,
            parts,
        }
    }

    fn context(&self, all: &[Target<'_>], options: &Options) -> Context {
        let dialect = options.dialect;
        let mut data = json!({
            "cluster": self.settings,
            "catalog": context::catalog(&self.services),
            "env": env::context(&options.env),
        });
        if self.cluster.r#type == ClusterType::Hub {
            let spokes: Vec<_> = all
                .iter()
                .filter(|target| target.cluster.r#type == ClusterType::Spoke)
                .map(|target| context::spoke(&target.settings, dialect))
                .collect();
            if dialect == Dialect::Strict || !spokes.is_empty() {
                data["spokes"] = spokes.into();
            }
        }
        Context::in_dialect(&data, dialect)
    }

    /// Names this cluster in the hint, so that a fault that several share is still one finding.
    fn name_in_hint(&self, mut finding: Finding) -> Finding {
        let name = &self.cluster.name;
        finding.diagnostic.hint = Some(match &finding.diagnostic.hint {
            Some(advice) => format!("for cluster {name}: {advice}"),
            None => format!("for cluster {name}"),
        });
        finding
    }
}
