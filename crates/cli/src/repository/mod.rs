//! The manifests among a repository's files, for `validate` and `lint`.
//!
//! What is named is always judged. What a walk finds is passed over if it is no whole manifest:
//! first by the kustomizations and charts around its file, and then by what it holds.

mod cause;
mod clashes;
mod content;
mod files;
mod kustomization;
mod layout;
mod programs;
mod rendering;
mod selection;
mod summary;

use std::collections::{HashMap, HashSet};
use std::mem;
use std::path::{self, Path, PathBuf};

use kindsmith_console::{Error, Excludes, Exit, Input, Outcome, Report, documents, find};
use kindsmith_yaml::Document;

pub(crate) use self::cause::Cause;
pub(crate) use self::files::Files;
use self::layout::Layout;
pub(crate) use self::selection::Selection;
pub(crate) use self::summary::Gap;
use self::summary::RenderAdvice;

/// The inputs of a run, and what is known about each.
#[derive(Default)]
pub(crate) struct Repository {
    /// Those that are to be read.
    pub(crate) inputs: Vec<Input>,
    pub(crate) files: Files,
    /// The names of those that are not read, each with the cause.
    passed_over: Vec<(String, Cause)>,
    /// Why some folders are not rendered.
    unrendered: Vec<Outcome>,
    is_rendered: bool,
    /// The resolved paths that `--only` limits the report to.
    only: Option<HashSet<PathBuf>>,
}

impl Repository {
    /// Finds the inputs at `paths`.
    pub(crate) fn at(paths: &[PathBuf], excludes: &Excludes) -> Self {
        let inputs = find(paths, excludes);
        let (layout, files) = survey(&inputs, Input::found_path);
        let mut repository = Self::default();
        for (input, file) in inputs.into_iter().zip(files) {
            repository.add(input, file, &layout);
        }
        repository
    }

    /// Adds an `input`, with its resolved `file` if it may be passed over.
    fn add(&mut self, input: Input, file: Option<PathBuf>, layout: &Layout) {
        let Some(path) = file else {
            return self.inputs.push(input);
        };
        let name = input.name().to_owned();
        match layout.role(&path) {
            Ok(role) => {
                self.files.add_found(name, path, role);
                self.inputs.push(input);
            }
            Err(cause) => self.passed_over.push((name, cause)),
        }
    }

    /// The documents that are not passed over, and the outcomes of those that cannot be read.
    pub(crate) fn into_documents(self) -> impl Iterator<Item = Result<Document, Box<Outcome>>> {
        documents(self.inputs).filter(move |read| self.files.cause(read).is_none())
    }

    /// Whether the report is to say anything about the input called `name`.
    pub(crate) fn reports_on(&self, name: &str) -> bool {
        let Some(only) = &self.only else {
            return true;
        };
        let is_wanted = |file: PathBuf| file.ancestors().any(|path| only.contains(path));
        self.files.is_rendered(name) || is_wanted(resolved(Path::new(name)))
    }

    /// The inputs that the report is about, once what it does not read is added to `report`.
    pub(crate) fn start(&mut self, report: &mut Report<'_>) -> Result<Vec<Input>, Error> {
        if self.only.is_some() {
            report.allow_nothing_to_check();
        }
        for outcome in mem::take(&mut self.unrendered) {
            report.add(outcome)?;
        }
        for (name, cause) in &self.passed_over {
            if self.reports_on(name) {
                report.add(self.files.pass_over(name, *cause))?;
            }
        }
        let mut inputs = mem::take(&mut self.inputs);
        inputs.retain(|input| self.reports_on(input.name()));
        Ok(inputs)
    }

    /// Ends `report` with what was not checked.
    pub(crate) fn finish(&self, report: Report<'_>) -> Result<Exit, Error> {
        let advice = if self.is_rendered {
            RenderAdvice::Omit
        } else {
            RenderAdvice::Give
        };
        self.files.summary.finish(report, advice)
    }
}

/// The resolved file of each input that `path_of` gives one for, and the layout around those.
fn survey(
    inputs: &[Input],
    path_of: impl Fn(&Input) -> Option<&Path>,
) -> (Layout, Vec<Option<PathBuf>>) {
    let mut layout = Layout::default();
    // Resolving takes a system call for each step, so it is done once for each directory.
    let mut directories = HashMap::new();
    let mut resolve = |path: &Path| {
        let parent = path.parent()?;
        if !directories.contains_key(parent) {
            let file = resolved(path);
            layout.search_above(&file);
            directories.insert(parent.to_owned(), file.parent()?.to_owned());
        }
        Some(directories[parent].join(path.file_name()?))
    };
    let files = inputs
        .iter()
        .map(|input| resolve(path_of(input)?))
        .collect();
    (layout, files)
}

/// `file` with the links in its directory resolved, so that two ways to it compare equal.
fn resolved(file: &Path) -> PathBuf {
    let file = path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let directory = file.parent().and_then(|parent| parent.canonicalize().ok());
    match (directory, file.file_name()) {
        (Some(directory), Some(name)) => directory.join(name),
        _ => file,
    }
}
