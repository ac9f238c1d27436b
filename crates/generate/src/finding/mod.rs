//! What the checks found, and how it is shown.

mod underline;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use kindsmith::diagnostic::{Diagnostic, Location};
use kindsmith_console::{Color, Source, render};

pub(crate) use self::underline::Fragment;

/// Diagnostics in the order of their places. A type's mistake is kept once, however often the type is used.
#[derive(Debug, Default)]
pub(crate) struct Findings(BTreeMap<(Option<Location>, String), (Diagnostic, Option<Fragment>)>);

impl Findings {
    pub(crate) fn add(&mut self, diagnostic: Diagnostic) {
        self.add_about(diagnostic, None);
    }

    /// Adds `diagnostic` even if the same was said about another field of the same type.
    pub(crate) fn add_always(&mut self, diagnostic: Diagnostic) {
        let what = format!("{}: {}", diagnostic.field, diagnostic.message);
        self.0
            .insert((diagnostic.location.clone(), what), (diagnostic, None));
    }

    /// Adds a diagnostic about a `fragment` of the string at its location.
    pub(crate) fn add_about(&mut self, diagnostic: Diagnostic, fragment: Option<Fragment>) {
        let what = diagnostic.message.replace(&diagnostic.field, "");
        self.0
            .entry((diagnostic.location.clone(), what))
            .or_insert((diagnostic, fragment));
    }

    pub(crate) fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.values().map(|(diagnostic, _)| diagnostic)
    }

    pub(crate) fn has_error(&self) -> bool {
        self.diagnostics().any(Diagnostic::is_error)
    }

    /// Each diagnostic with its excerpt, read from the workspace at `root`.
    pub(crate) fn render(&self, root: &Path, color: Color) -> String {
        let mut sources = HashMap::new();
        let mut text = String::new();
        for (diagnostic, fragment) in self.0.values() {
            let Some(location) = &diagnostic.location else {
                text += &(render(diagnostic, None, color) + "\n\n");
                continue;
            };
            let read = || {
                fs::read_to_string(root.join(&*location.file))
                    .map(|it| Source::new(location.file.clone(), it))
                    .ok()
            };
            let source = sources.entry(&location.file).or_insert_with(read).as_ref();
            let underlined = source
                .filter(|_| location.width == 0)
                .and_then(|it| underline::find(it, location, fragment.as_ref()));
            text += &(render(&diagnostic.clone().located(underlined), source, color) + "\n\n");
        }
        text
    }
}
