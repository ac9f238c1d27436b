//! Renders trees of Go templates and plain files. It works in memory, on any context.
//!
//! [`render`] picks one file for each output path from several [`Source`]s, runs those that end in
//! `.tplt`, and copies the others.

mod engine;
mod functions;
mod select;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith_yaml::Source as Text;

pub use self::engine::Context;
pub use self::select::{Candidate, Choice, Collisions, Placement};

/// The most bytes that one template may write.
const MAX_OUTPUT: usize = 16 << 20;

/// What the name of a template ends in.
const SUFFIX: &str = ".tplt";

/// A tree of files.
#[derive(Clone, Debug)]
pub struct Source {
    /// What messages call it, such as its directory.
    pub name: String,
    /// Its files, in any order.
    pub files: Vec<File>,
}

/// A file of a source, or of the output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its path in the tree, with `/` between the parts.
    pub path: String,
    /// Its bytes.
    pub contents: Arc<[u8]>,
    /// Whether it is a program.
    pub is_executable: bool,
}

/// A diagnostic, with the text that its location is in.
#[derive(Clone, Debug)]
pub struct Finding {
    /// What was found.
    pub diagnostic: Box<Diagnostic>,
    /// The text to take an excerpt from.
    pub text: Option<Arc<Text>>,
}

/// The output files, sorted by path.
///
/// `place` is asked about the path of each file, less any `.tplt`, and leaves it out with `None`.
///
/// # Errors
///
/// With every collision, every path that would leave the output, and each template that fails.
pub fn render(
    sources: &[&Source],
    place: impl Fn(&str) -> Option<Placement>,
    collisions: Collisions<'_>,
    context: &Context,
) -> Result<Vec<File>, Vec<Finding>> {
    let (chosen, mut errors) = select::select(sources, place, collisions);
    let mut files = Vec::new();
    for (path, candidate) in chosen {
        match contents(candidate, context) {
            Ok(contents) => files.push(File {
                path,
                contents,
                is_executable: candidate.file.is_executable,
            }),
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() {
        Ok(files)
    } else {
        Err(errors)
    }
}

/// Runs one template. `name` is the file that an error points into.
///
/// # Errors
///
/// Where Go would fail, where Go's result cannot be had, and past a limit.
pub fn execute(name: &str, template: &str, context: &Context) -> Result<String, Finding> {
    engine::execute(template, context).map_err(|failure| {
        let text = Text::new(name, template);
        let error = Diagnostic::error(Reason::Template, failure.message)
            .hint(failure.hint)
            .located(text.location(failure.offset..failure.offset));
        Finding::new(error, Arc::new(text))
    })
}

/// The name of each function that a template can call.
pub fn function_names() -> impl Iterator<Item = &'static str> {
    functions::names()
}

fn contents(candidate: Candidate<'_>, context: &Context) -> Result<Arc<[u8]>, Finding> {
    let File { path, contents, .. } = candidate.file;
    if !path.ends_with(SUFFIX) {
        return Ok(contents.clone());
    }
    let template = str::from_utf8(contents).map_err(|_| {
        Finding::error(
            format!("the template {candidate} is not UTF-8"),
            "save it as UTF-8, or drop `.tplt` to have it copied",
        )
    })?;
    execute(&candidate.to_string(), template, context).map(|text| text.into_bytes().into())
}

impl Finding {
    pub(crate) fn new(diagnostic: Diagnostic, text: impl Into<Option<Arc<Text>>>) -> Self {
        Self {
            diagnostic: Box::new(diagnostic),
            text: text.into(),
        }
    }

    /// An error about whole files.
    pub(crate) fn error(message: String, hint: &str) -> Self {
        let error = Diagnostic::error(Reason::Template, message);
        Self::new(error.hint(hint.to_owned()), None)
    }
}
