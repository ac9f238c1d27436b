//! The manifests among a repository's files, for `validate` and `lint`.
//!
//! What is named is always judged. What a walk finds is passed over if it is no whole manifest:
//! first by the kustomizations and charts around its file, and then by what it holds.

mod cause;
mod clashes;
mod content;
mod kustomization;
mod layout;
mod render;
mod selection;
mod summary;

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::mem;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith_console::{Error, Excludes, Exit, Input, Outcome, Report, documents, find};
use kindsmith_validate::Kubernetes;
use kindsmith_yaml::Document;

pub(crate) use self::cause::Cause;
use self::clashes::{Claims, Clashes};
use self::layout::{CHART_FILE, Layout};
use self::render::{Target, Tool};
pub(crate) use self::selection::Selection;
use self::summary::RenderAdvice;
pub(crate) use self::summary::{Gap, Summary};

/// How much of a file is searched for a manifest, where its own documents do not tell.
const HEAD_BYTES: u64 = 1 << 20;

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

/// The inputs that were not named, by their names in reports.
#[derive(Default)]
pub(crate) struct Files {
    found: HashMap<String, FoundFile>,
    rendered: HashMap<String, Target>,
    pub(crate) summary: Summary,
}

struct FoundFile {
    /// Resolved.
    path: PathBuf,
    role: Role,
    has_manifest: OnceLock<bool>,
}

/// What the files around a found file say about it.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Nothing.
    Found,
    Kustomization,
    /// A kustomization lists it as a resource.
    Resource,
    /// It is below a kustomization, and none lists it.
    Unlisted,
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

    /// The same, with what each kustomization and chart builds in place of the files it reads.
    fn rendered(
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
        let renderings = render::render_all(&targets, kubernetes)?;

        let mut repository = Self {
            is_rendered: true,
            ..Self::default()
        };
        let mut outputs = Vec::new();
        // The resources and the charts that are judged as rendered.
        let mut covered = HashSet::new();
        let markers: HashSet<_> = targets.iter().map(|target| target.file.clone()).collect();
        for (target, rendering) in targets.into_iter().zip(renderings) {
            match rendering {
                Ok(rendered) => {
                    covered.extend(rendered.resources);
                    covered.extend((target.tool == Tool::Helm).then(|| target.directory.clone()));
                    let name = format!("{} ({})", target.folder().display(), target.tool.name());
                    outputs.push(Input::in_memory(&*name, rendered.manifests));
                    repository.files.rendered.insert(name, target);
                }
                Err(why) => {
                    let outcome = Outcome::passed_over(target.file.to_string_lossy(), *why);
                    repository.unrendered.push(outcome);
                }
            }
        }

        for (input, file) in inputs.into_iter().zip(files) {
            let is_named = input.found_path().is_none();
            let is_covered = file.as_deref().is_some_and(|file| {
                covered.contains(layout.rendered_with(file).unwrap_or(file))
                    || covered.contains(file)
            });
            if is_covered && !is_named {
                repository
                    .passed_over
                    .push((input.name().to_owned(), Cause::Rendered));
            } else {
                // A kustomization or chart that is named is meant to be built, not to be judged.
                let is_marker = markers.contains(Path::new(input.name()));
                repository.add(input, file.filter(|_| !is_named || is_marker), &layout);
            }
        }
        repository.inputs.extend(outputs);
        Ok(repository)
    }

    /// Adds an `input`, with its resolved `file` if it may be passed over.
    fn add(&mut self, input: Input, file: Option<PathBuf>, layout: &Layout) {
        let Some(path) = file else {
            return self.inputs.push(input);
        };
        let name = input.name().to_owned();
        match layout.role(&path) {
            Ok(role) => {
                let has_manifest = OnceLock::new();
                self.files.found.insert(
                    name,
                    FoundFile {
                        path,
                        role,
                        has_manifest,
                    },
                );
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
        self.files.rendered.contains_key(name) || is_wanted(resolved(Path::new(name)))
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

impl Files {
    /// Adds what `judge` says of each manifest among `inputs`. Those that it `looks_at` are also
    /// compared with the ones before them.
    pub(crate) fn check(
        &self,
        inputs: Vec<Input>,
        report: &mut Report<'_>,
        looks_at: impl Fn(&Document) -> bool + Sync,
        judge: impl Fn(Document) -> Outcome + Sync,
    ) -> Result<(), Error> {
        let judge = |read| {
            let (outcome, claims) = match (self.cause(&read), read) {
                (Some(cause), Ok(document)) => {
                    return (self.pass_over_document(&document, cause), None);
                }
                (Some(cause), Err(fault)) => {
                    return (self.pass_over_malformed(&fault, cause), None);
                }
                (None, Err(fault)) => (*fault, None),
                (None, Ok(mut document)) => {
                    let claims = looks_at(&document)
                        .then(|| Claims::of(&mut document))
                        .flatten();
                    (judge(document), claims)
                }
            };
            let claims = if outcome.is_valid() {
                claims
            } else {
                claims.map(Claims::without_names)
            };
            (self.with_source(outcome), claims)
        };
        let mut clashes = Clashes::default();
        report.check_and_review(inputs, judge, |claims| clashes.review(claims))
    }

    /// Whether the input of `document` was named, and neither found nor rendered.
    pub(crate) fn is_named(&self, document: &Document) -> bool {
        let name = &**document.source().file();
        !self.found.contains_key(name) && !self.rendered.contains_key(name)
    }

    /// The resolved directory that the input called `name` is in, or was built from.
    pub(crate) fn directory_of(&self, name: &str) -> PathBuf {
        let mut path = match (self.found.get(name), self.rendered.get(name)) {
            (_, Some(target)) => return target.directory.clone(),
            (Some(file), _) => file.path.clone(),
            (None, None) => resolved(Path::new(name)),
        };
        path.pop();
        path
    }

    /// Why `document` is no whole manifest, if it was found and is none.
    pub(crate) fn cause_of(&self, document: &Document) -> Option<Cause> {
        let file = self.found.get(&**document.source().file())?;
        let value = &document.value;
        match (file.role, content::cause(value)) {
            (Role::Kustomization, _) => Some(Cause::KustomizeFile),
            (Role::Resource, cause) => cause.filter(|&cause| cause == Cause::KustomizeFile),
            // A stray `---` leaves a piece of a manifest, for which kubectl refuses the file.
            (_, Some(Cause::OtherData)) if file.has_manifest() => None,
            (Role::Unlisted, None) if content::is_part_of_definition(value) => {
                Some(Cause::KustomizePatch)
            }
            (_, cause) => cause,
        }
    }

    fn cause(&self, read: &Result<Document, Box<Outcome>>) -> Option<Cause> {
        let source = match read {
            Ok(document) => return self.cause_of(document),
            Err(fault) => fault.source()?,
        };
        let file = self.found.get(&**source.file())?;
        if matches!(file.role, Role::Kustomization | Role::Resource) {
            return None;
        }
        let cause = match source.text() {
            // The text of a document that is too large is not kept.
            "" => content::cause_of_malformed(&file.head()),
            text => content::cause_of_malformed(text),
        };
        cause.filter(|&cause| cause != Cause::OtherData || !file.has_manifest())
    }

    pub(crate) fn pass_over_document(&self, document: &Document, cause: Cause) -> Outcome {
        let (kind, name) = (document.kind(), document.name());
        self.pass_over(document.source().file(), cause)
            .named(kind.unwrap_or_default(), name.unwrap_or_default())
    }

    fn pass_over_malformed(&self, fault: &Outcome, cause: Cause) -> Outcome {
        self.pass_over(fault.source().map_or("", |source| source.file()), cause)
    }

    fn pass_over(&self, name: &str, cause: Cause) -> Outcome {
        self.summary.count(Gap::PassedOver(cause));
        let message = format!("{name} is passed over: {}", cause.nouns().0);
        let hint = "to have it judged, name it on the command line".to_owned();
        let finding = Diagnostic::new(Code::PassedOver, message).hint(hint);
        Outcome::passed_over(name, finding).with("passedOver", cause.name().into())
    }

    /// Names the file that the document of `outcome` was rendered from, if it was.
    fn with_source(&self, outcome: Outcome) -> Outcome {
        let file = outcome.source().and_then(|source| {
            let target = self.rendered.get(&**source.file())?;
            Some(Arc::from(target.source_of(source.text()).to_string_lossy()))
        });
        match file {
            Some(file) => outcome.rendered_from(file),
            None => outcome,
        }
    }
}

impl FoundFile {
    fn has_manifest(&self) -> bool {
        *self
            .has_manifest
            .get_or_init(|| content::has_manifest(&self.head()))
    }

    /// The start of its text. Why a file cannot be read is reported when it is checked.
    fn head(&self) -> String {
        let mut head = Vec::new();
        let _ =
            File::open(&self.path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
        String::from_utf8_lossy(&head).into_owned()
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

/// The kustomizations and charts among `inputs` that build by themselves.
fn targets(inputs: &[Input], files: &[Option<PathBuf>], layout: &Layout) -> Vec<Target> {
    let mut targets: Vec<Target> = Vec::new();
    for (input, file) in inputs.iter().zip(files) {
        let Some((file, directory)) = file.as_ref().and_then(|file| Some((file, file.parent()?)))
        else {
            continue;
        };
        let kustomization = layout
            .kustomizations
            .get(directory)
            .filter(|found| !found.is_component);
        let (tool, name) = match kustomization.map(|found| found.file_name) {
            _ if file.ends_with(CHART_FILE) && layout.builds_alone(directory) => {
                (Tool::Helm, CHART_FILE)
            }
            // A walk does not find the name that has no extension, so a file beside it stands in.
            Some(name) if file.ends_with(name) || !name.contains('.') => (Tool::Kustomize, name),
            _ => continue,
        };
        if !targets
            .iter()
            .any(|known| known.tool == tool && known.directory == directory)
        {
            let file = Path::new(input.name()).with_file_name(name);
            targets.push(Target {
                tool,
                file,
                directory: directory.to_owned(),
            });
        }
    }
    targets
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
