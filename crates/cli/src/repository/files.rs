//! Decides, document by document, what is judged and what is passed over.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith_console::{Error, Input, Outcome, Report};
use kindsmith_yaml::Document;

use super::clashes::{Claims, Clashes};
use super::layout::Role;
use super::programs::Target;
use super::summary::{Gap, Summary};
use super::{Cause, content, resolved};

/// How much of a file is searched for a manifest, where its own documents do not tell.
const HEAD_BYTES: u64 = 1 << 20;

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

impl Files {
    /// Adds a file that a walk found, with its resolved `path`.
    pub(super) fn add_found(&mut self, name: String, path: PathBuf, role: Role) {
        let file = FoundFile {
            path,
            role,
            has_manifest: OnceLock::new(),
        };
        self.found.insert(name, file);
    }

    pub(super) fn add_rendered(&mut self, name: String, target: Target) {
        self.rendered.insert(name, target);
    }

    pub(super) fn is_rendered(&self, name: &str) -> bool {
        self.rendered.contains_key(name)
    }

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

    pub(super) fn cause(&self, read: &Result<Document, Box<Outcome>>) -> Option<Cause> {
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

    pub(super) fn pass_over(&self, name: &str, cause: Cause) -> Outcome {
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
        let Ok(file) = File::open(&self.path) else {
            return String::new();
        };
        let chunks = kindsmith_yaml::split("", BufReader::new(file.take(HEAD_BYTES)));
        let texts = chunks
            .flatten()
            .filter_map(|chunk| chunk.text().map(str::to_owned));
        texts.collect()
    }
}
