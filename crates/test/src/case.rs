//! Reads a file of cases.

use std::ops::RangeInclusive;
use std::sync::Arc;

use kindsmith::diagnostic::{Code, Diagnostic, Focus, Location, Path};
use kindsmith_validate::{Kubernetes, Refusal, Target};
use kindsmith_yaml::{Document, Lists, Source};
use serde_json::Value;

use crate::comments::{self, Comment, Key};

/// A create, an update or a write to the status, and what should become of it.
#[derive(Clone, Debug)]
pub struct Case {
    pub(crate) name: Option<String>,
    /// Its `# case:`, or else its first line.
    pub(crate) location: Location,
    pub(crate) target: Target,
    pub(crate) kubernetes: Option<Kubernetes>,
    pub(crate) old: Option<Document>,
    pub(crate) document: Document,
    pub(crate) expected_causes: Vec<ExpectedCause>,
    pub(crate) expected_object: Option<ExpectedObject>,
}

/// One `# expect:`.
#[derive(Clone, Debug)]
pub(crate) struct ExpectedCause {
    pub(crate) text: String,
    pub(crate) line: u32,
}

/// An `# expect-object`, and the document after it unless that is still to be blessed.
#[derive(Clone, Debug)]
pub(crate) struct ExpectedObject {
    pub(crate) line: u32,
    pub(crate) document: Option<Document>,
}

impl Case {
    /// What follows its `# case:`, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Where it starts.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// The object that is written.
    pub fn object(&self) -> &Value {
        &self.document.value
    }

    /// The object that is stored before, if the case has one.
    pub fn old(&self) -> Option<&Value> {
        self.old.as_ref().map(|old| &old.value)
    }

    /// Whether it is a write to the status subresource.
    pub fn writes_status(&self) -> bool {
        self.target == Target::Status
    }

    /// The text of each `# expect:`. With none, the write should be accepted.
    pub fn expected_causes(&self) -> impl Iterator<Item = &str> {
        self.expected_causes.iter().map(|it| it.text.as_str())
    }
}

/// The cases in `content`, which is YAML. Locations name `file`.
///
/// # Errors
///
/// With each mistake in the file.
pub fn read_cases(file: &str, content: impl AsRef<[u8]>) -> Result<Vec<Case>, Refusal> {
    CaseFile::read(file, content.as_ref()).cases
}

pub(crate) struct CaseFile {
    pub(crate) source: Arc<Source>,
    pub(crate) cases: Result<Vec<Case>, Refusal>,
}

impl CaseFile {
    pub(crate) fn read(file: &str, content: &[u8]) -> Self {
        let decoded = kindsmith_yaml::to_utf8(content);
        let text = String::from_utf8_lossy(&decoded);
        let source = Arc::new(Source::new(file, text.trim_start_matches('\u{feff}')));

        let mut errors = Vec::new();
        let mut parts = parts_of(&source, content, &mut errors);
        parts.sort_by_key(|(location, _)| location.line);

        let mut cases = Vec::new();
        // Without one of the documents, the others would be taken for the wrong parts.
        if errors.is_empty() {
            let starts_case = |part: &Part| matches!(part, Part::Comment(Key::Case, _));
            for parts in parts.chunk_by(|_, (_, next)| !starts_case(next)) {
                match Draft::of(parts).and_then(Draft::finish) {
                    Ok(case) => cases.push(case),
                    Err(error) => errors.push(*error),
                }
            }
        }
        let cases = if errors.is_empty() {
            Ok(cases)
        } else {
            Err(errors.into())
        };
        Self { source, cases }
    }
}

enum Part<'a> {
    Comment(Key, &'a str),
    Document(Document),
}

/// The documents and the comments that matter, each with where it starts.
fn parts_of<'a>(
    source: &'a Source,
    content: &[u8],
    errors: &mut Vec<Diagnostic>,
) -> Vec<(Location, Part<'a>)> {
    let mut parts = Vec::new();
    for (line, number) in source.text().lines().zip(1..) {
        let width = line.trim_end().chars().count() as u32;
        let location = Location::new(source.file().clone(), number, 1).spanning(width);
        match comments::parse(line) {
            Some(Comment::Known(key, value)) => parts.push((location, Part::Comment(key, value))),
            Some(Comment::Misspelt(meant)) => {
                let hint = format!("write `# {meant}:`, or indent it if it is only a comment");
                errors.push(*mistake(&location, "this comment looks misspelt", &hint));
            }
            None => {}
        }
    }
    for document in kindsmith_yaml::read_with(source.file(), content, Lists::Keep) {
        match document {
            Ok(document) => {
                let faults = document.diagnostics.iter().cloned();
                // Text that kubectl drops would be a case that never runs.
                errors.extend(faults.map(|fault| fault.with_code(Code::Syntax)));
                parts.push((start_of(&document), Part::Document(document)));
            }
            Err(malformed) => errors.push(*malformed.diagnostic),
        }
    }
    parts
}

fn start_of(document: &Document) -> Location {
    document.location(&Path::default(), &Focus::Value)
}

/// The lines of `document`, without the comments and empty lines around it.
pub(crate) fn lines_of(document: &Document) -> RangeInclusive<u32> {
    let source = document.source();
    let first_line = source.location(0..0).line;
    let is_content = |line: &str| !line.trim().is_empty() && !line.starts_with('#');
    let lines = source.text().lines().zip(first_line..);
    let last = lines.filter(|(line, _)| is_content(line)).last();
    let start = start_of(document).line;
    start..=last.map_or(start, |(_, number)| number)
}

/// A case, while its parts are added.
struct Draft {
    name: Option<String>,
    location: Location,
    target: Target,
    kubernetes: Option<Kubernetes>,
    manifests: Vec<Document>,
    expected_causes: Vec<ExpectedCause>,
    expected_object: Option<ExpectedObject>,
}

impl Draft {
    /// `parts` is not empty.
    fn of(parts: &[(Location, Part<'_>)]) -> Result<Self, Box<Diagnostic>> {
        let mut draft = Self {
            name: None,
            location: parts[0].0.clone(),
            target: Target::Object,
            kubernetes: None,
            manifests: Vec::new(),
            expected_causes: Vec::new(),
            expected_object: None,
        };
        for (location, part) in parts {
            match part {
                Part::Comment(key, value) => draft.add_comment(*key, value, location)?,
                Part::Document(document) => draft.add_document(document.clone(), location)?,
            }
        }
        Ok(draft)
    }

    fn add_comment(&mut self, key: Key, value: &str, at: &Location) -> Result<(), Box<Diagnostic>> {
        let line = at.line;
        match key {
            Key::Case => self.name = (!value.is_empty()).then(|| value.to_owned()),
            Key::Expect if value.is_empty() => {
                let hint = "write `# expect: FIELD: PART OF THE MESSAGE`";
                return Err(mistake(at, "this expects nothing", hint));
            }
            Key::Expect => {
                let text = value.to_owned();
                self.expected_causes.push(ExpectedCause { text, line });
            }
            Key::ExpectObject if !value.is_empty() || self.expected_object.is_some() => {
                let hint = "write `# expect-object` once, alone on its line, above the object";
                return Err(mistake(at, "a case expects one object", hint));
            }
            Key::ExpectObject => {
                let document = None;
                self.expected_object = Some(ExpectedObject { line, document });
            }
            Key::Subresource if value == "status" => self.target = Target::Status,
            Key::Subresource => {
                let message = format!("a case cannot write to the subresource `{value}`");
                return Err(mistake(at, &message, "write `status`, or remove this line"));
            }
            Key::Kubernetes => {
                let kubernetes = value.trim_matches(['"', '\'']).parse::<Kubernetes>();
                let hint = "name the releases that this case is for";
                let refuse = |error: _| mistake(at, &format!("{error}"), hint);
                self.kubernetes = Some(kubernetes.map_err(refuse)?);
            }
        }
        Ok(())
    }

    fn add_document(&mut self, document: Document, at: &Location) -> Result<(), Box<Diagnostic>> {
        let hint = "start each case with a line such as `# case: too many replicas`";
        match (&mut self.expected_object, &self.manifests[..]) {
            (
                Some(ExpectedObject {
                    document: slot @ None,
                    ..
                }),
                _,
            ) => *slot = Some(document),
            (Some(_), _) | (None, [_, _, ..]) => {
                let message = "a case has one object, or a stored one and its replacement";
                return Err(mistake(at, message, hint));
            }
            (None, [old]) if (old.kind(), old.name()) != (document.kind(), document.name()) => {
                let message = "two objects are an update, but these differ in kind or name";
                return Err(mistake(at, message, hint));
            }
            (None, _) => self.manifests.push(document),
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Case, Box<Diagnostic>> {
        let Some(document) = self.manifests.pop() else {
            let hint = "put its manifest below its comments, and `---` before the next case";
            return Err(mistake(&self.location, "this case has no object", hint));
        };
        Ok(Case {
            name: self.name,
            location: self.location,
            target: self.target,
            kubernetes: self.kubernetes,
            old: self.manifests.pop(),
            document,
            expected_causes: self.expected_causes,
            expected_object: self.expected_object,
        })
    }
}

fn mistake(location: &Location, message: &str, hint: &str) -> Box<Diagnostic> {
    let error = Diagnostic::new(Code::Syntax, message).hint(hint.to_owned());
    Box::new(error.located(location.clone()))
}
