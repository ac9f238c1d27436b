//! Renders trees of Go templates and plain files. It works in memory, on any context.
//!
//! [`render`] picks one file for each output path from several [`Source`]s, runs those that end in
//! `.tplt`, and copies the others.

mod dialect;
mod engine;
mod finding;
mod functions;
mod limits;
mod maps;
mod select;
mod source;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith_yaml::Source as Text;

pub use self::dialect::Dialect;
pub use self::engine::Context;
pub use self::finding::Finding;
pub use self::select::{Candidate, Choice, Collisions, Placement};

use self::source::SUFFIX;
pub use self::source::{File, Source};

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
    let mut errors = Vec::new();
    let chosen = select::select(sources, place, collisions, &mut errors);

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
/// If Go would fail, if Go's result cannot be reproduced, or if the template exceeds a limit.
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

/// Runs the file if it is a template, and copies it otherwise.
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
