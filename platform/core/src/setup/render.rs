//! Renders the catalogs of every cluster into one tree.

use std::collections::{BTreeMap, HashSet};

use kindsmith::diagnostic::{Diagnostic, Path, Reason};
use kindsmith::schema_of;
use platform_schema::platform_setup::{Cluster, ClusterType, PlatformSetup};
use serde_json::{Value, json};

use super::context::{self, Offer};
use super::layout::{Layout, Parts};
use super::{Catalog, Config};
use crate::template::{self, Collisions, Context, File, Finding};

/// The caller's choices.
#[derive(Debug, Default)]
pub struct Options {
    /// What to render.
    pub parts: Parts,
    /// Whether a later catalog replaces the files and services of an earlier one.
    pub overwrites: bool,
    /// The context's `env`, which is absent if this is empty.
    pub env: BTreeMap<String, String>,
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
    let mut run = Run {
        config,
        options,
        findings: Vec::new(),
    };
    let schema = schema_of::<Cluster>()
        .map(|it| json!(it))
        .unwrap_or_else(|errors| {
            run.findings
                .extend(errors.into_iter().map(|it| Finding::new(it, None)));
            Value::Null
        });
    let clusters = setup.spec.clusters.iter().enumerate();
    let targets: Vec<_> = clusters
        .map(|(index, cluster)| run.target(index, cluster, catalogs_of(cluster), &schema))
        .collect();
    // Templates would only repeat a fault of the settings, in worse words.
    let files = if run.has_failed() {
        Vec::new()
    } else {
        run.tree(&targets)
    };

    let mut seen = HashSet::new();
    run.findings.retain(|Finding { diagnostic: it, .. }| {
        seen.insert((it.location.clone(), it.field.clone(), it.message.clone()))
    });
    Rendering {
        files: (!run.has_failed()).then_some(files),
        findings: run.findings,
    }
}

struct Run<'a> {
    config: &'a Config,
    options: &'a Options,
    findings: Vec<Finding>,
}

/// A cluster that is ready to render.
struct Target<'a> {
    cluster: &'a Cluster,
    catalogs: Vec<&'a Catalog>,
    offer: Offer<'a>,
    /// The context's `cluster`.
    settings: Value,
}

impl Run<'_> {
    fn has_failed(&self) -> bool {
        self.findings.iter().any(|it| it.diagnostic.is_error())
    }

    fn target<'a>(
        &mut self,
        index: usize,
        cluster: &'a Cluster,
        mut catalogs: Vec<&'a Catalog>,
        schema: &Value,
    ) -> Target<'a> {
        let mut seen = HashSet::new();
        catalogs.retain(|it| seen.insert(it.source.name.clone()));
        let offer = self.offer(&catalogs);
        let (at, mut found) = (Path::from(["spec", "clusters"]).join(index), Vec::new());
        let settings = context::cluster(cluster, schema, &offer, &at, &mut found);
        let target = Target {
            cluster,
            catalogs,
            offer,
            settings,
        };
        if self.options.parts == Parts::Terraform && target.provider().is_none() {
            let message = format!(
                "only Terraform was asked for, but {} has no provider",
                cluster.name
            );
            let error = Diagnostic::error(Reason::FieldValueRequired, message);
            found.push(error.at(at.join("terraform").join("provider")));
        }
        self.findings
            .extend(found.into_iter().map(|it| self.config.finding(it)));
        target
    }

    fn offer<'a>(&mut self, catalogs: &[&'a Catalog]) -> Offer<'a> {
        let mut offer = Offer::new();
        for (name, later) in catalogs.iter().flat_map(|it| &it.services) {
            if let Some(earlier) = offer
                .insert(name, later)
                .filter(|_| !self.options.overwrites)
            {
                self.findings.push(Finding::error(
                    format!(
                        "the service {name} comes from both {} and {}",
                        earlier.file, later.file
                    ),
                    "remove one, or let the later source overwrite the earlier",
                ));
            }
        }
        offer
    }

    fn tree(&mut self, targets: &[Target<'_>]) -> Vec<File> {
        let mut tree = BTreeMap::<String, (&str, File)>::new();
        for target in targets {
            let name = target.cluster.name.as_str();
            for file in self.files(target, targets) {
                let (first, known) = tree
                    .entry(file.path.clone())
                    .or_insert((name, file.clone()));
                if *known != file {
                    self.findings.push(Finding::error(
                        format!(
                            "{} is shared, but differs between {first} and {name}",
                            file.path
                        ),
                        "move what depends on the cluster to platform-configs",
                    ));
                }
            }
        }
        tree.into_values().map(|(_, file)| file).collect()
    }

    fn files(&mut self, target: &Target<'_>, all: &[Target<'_>]) -> Vec<File> {
        let sources: Vec<_> = target.catalogs.iter().map(|it| &it.source).collect();
        let layout = target.layout(self.options.parts);
        let collisions = if self.options.overwrites {
            Collisions::Last
        } else {
            Collisions::Error
        };
        let context = target.context(all, self.options);
        template::render(&sources, |path| layout.place(path), collisions, &context).unwrap_or_else(
            |errors| {
                self.findings
                    .extend(errors.into_iter().map(|it| target.blamed(it)));
                Vec::new()
            },
        )
    }
}

impl Target<'_> {
    fn provider(&self) -> Option<&str> {
        self.settings["terraform"]["provider"]
            .as_str()
            .filter(|&it| it != "none")
    }

    fn layout(&self, parts: Parts) -> Layout<'_> {
        let mut charts = BTreeMap::new();
        for (name, service) in &self.offer {
            let chart = service
                .spec
                .chart_path
                .trim_start_matches("./")
                .trim_matches('/');
            *charts.entry(chart).or_default() |=
                context::is_enabled(name, &self.settings["services"][name]);
        }
        Layout {
            cluster: &self.cluster.name,
            provider: self.provider(),
            charts,
            parts,
        }
    }

    fn context(&self, all: &[Target<'_>], options: &Options) -> Context {
        let mut data =
            json!({ "cluster": self.settings, "catalog": context::catalog(&self.offer) });
        if self.cluster.r#type == ClusterType::Hub {
            let spokes = all
                .iter()
                .filter(|it| it.cluster.r#type == ClusterType::Spoke);
            data["spokes"] = spokes.map(|it| it.settings.clone()).collect();
        }
        if !options.env.is_empty() {
            data["env"] = json!(options.env);
        }
        Context::new(&data)
    }

    /// Names this cluster in the hint, so that a fault that several share is still one finding.
    fn blamed(&self, mut finding: Finding) -> Finding {
        let advice = finding.diagnostic.hint.take().map(|it| format!(": {it}"));
        let hint = format!(
            "for cluster {}{}",
            self.cluster.name,
            advice.unwrap_or_default()
        );
        finding.diagnostic.hint = Some(hint);
        finding
    }
}
