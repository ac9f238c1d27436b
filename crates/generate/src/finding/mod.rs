//! What the checks found, and how it is shown.

mod underline;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use kindsmith::diagnostic::{Code, Diagnostic, Group, Levels, Location};
use kindsmith_console::{Color, Source, render};

pub(crate) use self::underline::Fragment;
use self::underline::SourceFile;

/// Diagnostics in the order of their places, each at the level that the settings give it.
///
/// A type's mistake is kept once, however often the type is used.
#[derive(Debug)]
pub(crate) struct Findings {
    levels: Levels,
    entries: BTreeMap<Key, Entry>,
}

/// Diagnostics with the same key are repeats.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    location: Option<Location>,
    text: String,
}

#[derive(Debug)]
struct Entry {
    diagnostic: Diagnostic,
    fragment: Option<Fragment>,
}

impl Findings {
    pub(crate) fn new(levels: Levels) -> Self {
        Self {
            levels,
            entries: BTreeMap::new(),
        }
    }

    /// No findings yet, with the same levels.
    pub(crate) fn blank(&self) -> Self {
        Self::new(self.levels.clone())
    }

    /// Adds the findings of `later`, but for repeats.
    pub(crate) fn append(&mut self, later: Self) {
        for (key, entry) in later.entries {
            self.keep(key, entry);
        }
    }

    pub(crate) fn extend(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        for diagnostic in diagnostics {
            self.add(diagnostic);
        }
    }

    pub(crate) fn add(&mut self, diagnostic: Diagnostic) {
        self.add_about(diagnostic, None);
    }

    /// Adds `diagnostic` even if the same was said about another field of the same type.
    pub(crate) fn add_always(&mut self, diagnostic: Diagnostic) {
        let text = format!("{}: {}", diagnostic.field, diagnostic.message);
        self.insert(text, diagnostic, None);
    }

    /// Adds a diagnostic about a `fragment` of the string at its location.
    pub(crate) fn add_about(&mut self, diagnostic: Diagnostic, fragment: Option<Fragment>) {
        self.insert(diagnostic.message.clone(), diagnostic, fragment);
    }

    fn insert(&mut self, text: String, diagnostic: Diagnostic, fragment: Option<Fragment>) {
        let Some(diagnostic) = self.levels.apply(diagnostic) else {
            return;
        };
        let location = diagnostic.location.clone();
        let entry = Entry {
            diagnostic,
            fragment,
        };
        self.keep(Key { location, text }, entry);
    }

    /// Of repeats, keeps the first error or else the first: a mistake is only a warning in a
    /// lenient kind, which may share the type with another.
    fn keep(&mut self, key: Key, entry: Entry) {
        let is_graver = |known: &Entry| entry.diagnostic.is_error() && !known.diagnostic.is_error();
        if self.entries.get(&key).is_none_or(is_graver) {
            self.entries.insert(key, entry);
        }
    }

    /// Whether `diagnostic` is an error under the settings.
    pub(crate) fn counts_as_error(&self, diagnostic: &Diagnostic) -> bool {
        let reported = self.levels.apply(diagnostic.clone());
        reported.is_some_and(|reported| reported.is_error())
    }

    pub(crate) fn reports(&self, code: Code) -> bool {
        self.levels.reports(code)
    }

    pub(crate) fn reports_any_of(&self, group: Group) -> bool {
        self.levels.reports_any_of(group)
    }

    pub(crate) fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.entries.values().map(|entry| &entry.diagnostic)
    }

    pub(crate) fn has_error(&self) -> bool {
        self.diagnostics().any(Diagnostic::is_error)
    }

    /// Each diagnostic with its excerpt, read from the workspace at `root`.
    pub(crate) fn render(&self, root: &Path, color: Color) -> String {
        let mut sources = HashMap::new();
        let mut text = String::new();
        for entry in self.entries.values() {
            let source = match &entry.diagnostic.location {
                Some(Location { file, .. }) => sources
                    .entry(file)
                    .or_insert_with(|| read_source(root, file))
                    .as_ref(),
                None => None,
            };
            let text_of_file = source.map(|file| &file.source);
            text += &render(&entry.underlined(source), text_of_file, color);
            text += "\n\n";
        }
        text
    }
}

impl Entry {
    /// The diagnostic, with a location that is only a point stretched over the code at fault.
    fn underlined(&self, source: Option<&SourceFile>) -> Diagnostic {
        let stretch = match (&self.diagnostic.location, source) {
            (Some(point), Some(source)) if point.width == 0 => {
                source.underline(point, self.fragment.as_ref())
            }
            _ => None,
        };
        self.diagnostic.clone().located(stretch)
    }
}

fn read_source(root: &Path, file: &str) -> Option<SourceFile> {
    let text = fs::read_to_string(root.join(file)).ok()?;
    Some(SourceFile::new(Source::new(file, text)))
}
