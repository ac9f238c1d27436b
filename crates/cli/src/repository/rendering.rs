//! `--render`: puts what each kustomization and chart builds in place of the files that it reads.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use kindsmith_console::{Error, Excludes, Input, Outcome, find};
use kindsmith_validate::Kubernetes;

use super::layout::{CHART_FILE, Layout};
use super::programs::{self, Target, Tool};
use super::{Cause, Repository, survey};

impl Repository {
    /// The inputs at `paths`, and the output of each kustomization and chart among them.
    pub(super) fn rendered(
        paths: &[PathBuf],
        excludes: &Excludes,
        kubernetes: Option<Kubernetes>,
    ) -> Result<Self, Error> {
        let inputs = find(paths, excludes);
        let (layout, files) = survey(&inputs, |input| {
            let named = Some(Path::new(input.name())).filter(|path| path.is_file());
            input.found_path().or(named)
        });
        let targets = targets(&inputs, &files, &layout);
        let recipes: HashSet<_> = targets.iter().map(|target| target.file.clone()).collect();

        let mut repository = Self {
            is_rendered: true,
            ..Self::default()
        };
        let Output { streams, covered } = repository.render(targets, kubernetes)?;
        let is_covered = |file: &Path| {
            covered.contains(file)
                || layout
                    .rendered_with(file)
                    .is_some_and(|chart| covered.contains(chart))
        };
        for (input, file) in inputs.into_iter().zip(files) {
            // A kustomization or chart that is named is meant to be built, not to be judged.
            let is_judged =
                input.found_path().is_none() && !recipes.contains(Path::new(input.name()));
            match file.filter(|_| !is_judged) {
                Some(file) if is_covered(&file) => {
                    repository
                        .passed_over
                        .push((input.name().to_owned(), Cause::Rendered));
                }
                file => repository.add(input, file, &layout),
            }
        }
        repository.inputs.extend(streams);
        Ok(repository)
    }

    /// Builds `targets`, and records each as rendered or as not.
    fn render(
        &mut self,
        targets: Vec<Target>,
        kubernetes: Option<Kubernetes>,
    ) -> Result<Output, Error> {
        let renderings = programs::render_all(&targets, kubernetes)?;
        let mut output = Output::default();
        for (target, rendering) in targets.into_iter().zip(renderings) {
            match rendering {
                Ok(rendered) => {
                    let name = format!("{} ({})", target.folder().display(), target.tool.name());
                    output
                        .streams
                        .push(Input::in_memory(&*name, rendered.manifests));
                    output.covered.extend(rendered.covered);
                    self.files.add_rendered(name, target);
                }
                Err(why) => {
                    let file = target.file.to_string_lossy();
                    self.unrendered.push(Outcome::passed_over(file, *why));
                }
            }
        }
        Ok(output)
    }
}

#[derive(Default)]
struct Output {
    streams: Vec<Input>,
    /// The resolved resources and charts that the streams stand for.
    covered: HashSet<PathBuf>,
}

/// The kustomizations and charts among `inputs` that build by themselves.
fn targets(inputs: &[Input], files: &[Option<PathBuf>], layout: &Layout) -> Vec<Target> {
    let mut targets = Vec::new();
    let mut seen = HashSet::new();
    for (input, file) in inputs.iter().zip(files) {
        if let Some(file) = file
            && let Some(directory) = file.parent()
            && let Some((tool, name)) = recipe(file, directory, layout)
            && seen.insert((directory, name))
        {
            targets.push(Target {
                tool,
                file: Path::new(input.name()).with_file_name(name),
                directory: directory.to_owned(),
            });
        }
    }
    targets
}

/// The tool that `file` in `directory` calls for, and the name of the file that the tool reads.
fn recipe(file: &Path, directory: &Path, layout: &Layout) -> Option<(Tool, &'static str)> {
    if file.ends_with(CHART_FILE) {
        return layout
            .builds_alone(directory)
            .then_some((Tool::Helm, CHART_FILE));
    }
    let kustomization = layout.kustomizations.get(directory)?;
    let name = kustomization.file_name;
    // A walk does not find the name that has no extension, so any file beside it stands in.
    let is_meant = file.ends_with(name) || !name.contains('.');
    (is_meant && !kustomization.is_component).then_some((Tool::Kustomize, name))
}
