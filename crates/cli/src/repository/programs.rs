//! Runs the user's own kustomize or kubectl, and Helm, where that takes no download.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith_console::{Error, parallel};
use kindsmith_validate::Kubernetes;

use super::kustomization::{Build, Obstacle, values_in};
use super::layout::CHART_FILE;

/// A folder to build.
pub(super) struct Target {
    pub(super) tool: Tool,
    /// Its `kustomization.yaml` or `Chart.yaml`, as reports name it.
    pub(super) file: PathBuf,
    /// The folder, resolved.
    pub(super) directory: PathBuf,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tool {
    Kustomize,
    Helm,
}

impl Tool {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Kustomize => "kustomize build",
            Self::Helm => "helm template",
        }
    }
}

pub(super) struct Rendered {
    pub(super) manifests: Vec<u8>,
    /// What the manifests stand for: kustomize's resources, or the chart. Resolved.
    pub(super) covered: Vec<PathBuf>,
}

/// The output, or the finding that says why there is none.
type Rendering = Result<Rendered, Box<Diagnostic>>;

/// Builds each of `targets`, on all cores.
///
/// # Errors
///
/// If a program that is needed cannot be run.
pub(super) fn render_all(
    targets: &[Target],
    kubernetes: Option<Kubernetes>,
) -> Result<Vec<Rendering>, Error> {
    let render = |target: &Target| match target.tool {
        Tool::Kustomize => target.kustomize(),
        Tool::Helm => target.helm(kubernetes),
    };
    parallel::map(targets, render).into_iter().collect()
}

impl Target {
    /// The folder, as reports name it.
    pub(super) fn folder(&self) -> &Path {
        let parent = self.file.parent().filter(|parent| *parent != Path::new(""));
        parent.unwrap_or(Path::new("."))
    }

    fn kustomize(&self) -> Result<Rendering, Error> {
        let Build {
            resources,
            obstacle,
        } = Build::of(&self.directory);
        match obstacle {
            Some(Obstacle::NotLocal(why)) => {
                let hint = "build it yourself, and pipe the result to `kindsmith validate -`";
                return Ok(Err(self.not_rendered(&why, hint)));
            }
            Some(Obstacle::Missing(target)) => {
                let why = format!("a kustomization names `{target}`, which does not exist");
                return Ok(Err(self.failed(&why)));
            }
            None => {}
        }

        // As under Flux, a kustomization may name files outside its folder.
        let build = |verb| [verb, "--load-restrictor", "LoadRestrictionsNone", "."];
        let mut output = self.run("kustomize", &build("build"))?;
        if output.is_none() {
            output = self.run("kubectl", &build("kustomize"))?;
        }
        Ok(
            match output.ok_or_else(|| self.missing("`kustomize` or `kubectl`"))? {
                Ok(manifests) => Ok(Rendered {
                    manifests,
                    covered: resources,
                }),
                Err(why) => Err(self.failed(&why)),
            },
        )
    }

    fn helm(&self, kubernetes: Option<Kubernetes>) -> Result<Rendering, Error> {
        // Helm would download what the schema of the values refers to.
        let mut arguments = vec![
            "template",
            ".",
            "--include-crds",
            "--skip-schema-validation",
        ];
        let release = kubernetes.map(|range| format!("--kube-version={}.0", range.newest()));
        arguments.extend(release.as_deref());

        let output = self.run("helm", &arguments)?;
        Ok(match output.ok_or_else(|| self.missing("`helm`"))? {
            Ok(manifests) => Ok(Rendered {
                manifests,
                covered: vec![self.directory.clone()],
            }),
            Err(why) => Err(match self.missing_dependency() {
                Some(name) => self.not_rendered(
                    &format!("its dependency `{name}` is not in its `charts` folder"),
                    "run `helm dependency build` there first",
                ),
                None => self.failed(&why),
            }),
        })
    }

    fn missing_dependency(&self) -> Option<String> {
        let present = fs::read_dir(self.directory.join("charts"))
            .into_iter()
            .flatten()
            .flatten();
        let present: Vec<_> = present.map(|entry| entry.file_name()).collect();
        let is_present = |name: &str| {
            present
                .iter()
                .any(|file| file.to_string_lossy().starts_with(name))
        };

        let files = [CHART_FILE, "requirements.yaml"];
        let charts = files.map(|file| values_in(&self.directory.join(file)));
        let lists = charts
            .iter()
            .flatten()
            .filter_map(|chart| chart["dependencies"].as_array());
        let mut names = lists
            .flatten()
            .filter_map(|dependency| dependency["name"].as_str());
        names.find(|name| !is_present(name)).map(str::to_owned)
    }

    /// What `program` prints in the folder, or its complaint. `None` if it is not installed.
    fn run(
        &self,
        program: &str,
        arguments: &[&str],
    ) -> Result<Option<Result<Vec<u8>, String>>, Error> {
        let output = Command::new(program)
            .args(arguments)
            .current_dir(&self.directory)
            // The result must not depend on whichever cluster the user has chosen.
            .env("KUBECONFIG", self.directory.join(".kindsmith-no-cluster"))
            .env("GIT_ALLOW_PROTOCOL", "none")
            .stdin(Stdio::null())
            .output();
        match output {
            Ok(output) if output.status.success() => Ok(Some(Ok(output.stdout))),
            Ok(output) => {
                let complaint = String::from_utf8_lossy(&output.stderr);
                Ok(Some(Err(format!("{program} says: {}", complaint.trim()))))
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Error::new(format!(
                "--render: cannot run {program}: {error}"
            ))),
        }
    }

    fn missing(&self, programs: &str) -> Error {
        Error::new(format!(
            "--render needs {programs} on PATH to build {}: install it, or leave that folder out \
             with --exclude",
            self.folder().display()
        ))
    }

    fn not_rendered(&self, why: &str, hint: &str) -> Box<Diagnostic> {
        let message = format!("{} is not rendered: {why}", self.folder().display());
        Diagnostic::new(Code::NotRendered, message)
            .hint(hint.to_owned())
            .into()
    }

    fn failed(&self, why: &str) -> Box<Diagnostic> {
        let message = format!("{} cannot be rendered: {why}", self.folder().display());
        let hint = "if it is not meant to build by itself, leave it out with `--exclude`";
        Diagnostic::new(Code::RenderFailed, message)
            .hint(hint.to_owned())
            .into()
    }

    /// The file that a document with this `text` comes from. Helm names each one's template.
    pub(super) fn source_of(&self, text: &str) -> PathBuf {
        let comment = text
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("# Source: "));
        let in_chart = comment.and_then(|source| source.split_once('/'));
        let template = in_chart.map(|(_chart, path)| self.folder().join(path));
        template
            .filter(|file| file.is_file())
            .unwrap_or_else(|| self.file.clone())
    }
}
