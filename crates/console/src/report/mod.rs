//! A report that is written as it goes, one document at a time, in any of four formats.

mod github;
mod json;
mod repository;
mod sarif;
mod tally;
mod text;

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, BufWriter, Write};
use std::str::FromStr;

use kindsmith::diagnostic::{Diagnostic, Levels, Severity};
use serde_json::Value;

pub use json::to_json;
use tally::Tally;

use crate::inert::clipped;
use crate::outcome::Role;
use crate::{Color, Error, Exit, Outcome};

/// Formats for programs keep any message that a rule can produce, and clip only huge values.
const MAX_MESSAGE: usize = 8192;

/// The form of a [`Report`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Source excerpts, for people.
    #[default]
    Text,
    /// One result a document, for programs.
    Json,
    /// Workflow commands that GitHub Actions shows as annotations.
    Github,
    /// SARIF 2.1.0, for code scanning.
    Sarif,
}

impl Format {
    /// The words that [`FromStr`] takes.
    pub const NAMES: [&str; 4] = ["text", "json", "github", "sarif"];
    const ALL: [Self; 4] = [Self::Text, Self::Json, Self::Github, Self::Sarif];
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let index = Self::NAMES.iter().position(|&known| known == name);
        let unknown = || Error::new(format!("the formats are {}", Self::NAMES.join(", ")));
        index.map(|index| Self::ALL[index]).ok_or_else(unknown)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::NAMES[*self as usize])
    }
}

/// Takes outcomes, writes each at once, and ends with their count and an exit status.
pub struct Report<'a> {
    out: Box<dyn Write + 'a>,
    pub(crate) style: Style,
    tally: Tally,
    has_entries: bool,
    denies_warnings: bool,
    may_check_nothing: bool,
    /// More keys for the summary in JSON.
    extras: BTreeMap<&'static str, Value>,
}

/// Turns outcomes into entries, on any thread.
#[derive(Clone)]
pub(crate) struct Style {
    levels: Levels,
    format: Format,
    color: Color,
}

/// An outcome, ready to be written.
#[derive(Default)]
pub(crate) struct Entry {
    pub(crate) text: String,
    tally: Tally,
}

impl<'a> Report<'a> {
    /// A report on standard output, in colour if that is a terminal.
    pub fn stdout(format: Format) -> Self {
        Self::new(BufWriter::new(io::stdout()), format, Color::for_stdout())
    }

    /// A report on `out`.
    pub fn new(out: impl Write + 'a, format: Format, color: Color) -> Self {
        Self {
            out: Box::new(out),
            style: Style {
                levels: Levels::default(),
                format,
                color,
            },
            tally: Tally::default(),
            has_entries: false,
            denies_warnings: false,
            may_check_nothing: false,
            extras: BTreeMap::new(),
        }
    }

    /// Makes warnings count as findings in the exit status. Each document's verdict stays.
    #[must_use]
    pub fn deny_warnings(self, denies_warnings: bool) -> Self {
        Self {
            denies_warnings,
            ..self
        }
    }

    /// Reports each finding at the level that `levels` gives it.
    #[must_use]
    pub fn with_levels(mut self, levels: Levels) -> Self {
        self.style.levels = levels;
        self
    }

    /// Whether adding `outcome` would make the command fail.
    pub fn fails_on(&self, outcome: &Outcome) -> bool {
        let outcome = outcome.clone().at_levels(&self.style.levels);
        let is_warning = |found: &Diagnostic| found.severity == Severity::Warning;
        !outcome.is_valid() || self.denies_warnings && outcome.diagnostics.iter().any(is_warning)
    }

    /// Writes the outcome of one document.
    ///
    /// # Errors
    ///
    /// If the output cannot be written.
    pub fn add(&mut self, outcome: Outcome) -> Result<(), Error> {
        self.write_entries([self.style.entry(outcome)])
    }

    /// Makes it a success if there turns out to be nothing to check.
    #[doc(hidden)]
    pub fn allow_nothing_to_check(&mut self) {
        self.may_check_nothing = true;
    }

    /// Adds a key to the summary in JSON.
    #[doc(hidden)]
    pub fn add_to_summary(&mut self, key: &'static str, value: Value) {
        self.extras.insert(key, value);
    }

    /// Like [`finish`](Self::finish), with `notes` above the count, or `extras` beside it in JSON.
    #[doc(hidden)]
    pub fn finish_with_notes(
        mut self,
        notes: &str,
        extras: BTreeMap<&'static str, Value>,
    ) -> Result<Exit, Error> {
        self.extras = extras;
        let summary = format!("{}{}", crate::inert(notes), self.tally);
        self.finish_with(&summary)
    }

    /// Writes the closing count.
    ///
    /// # Errors
    ///
    /// If the output cannot be written, or if there was nothing to check.
    pub fn finish(self) -> Result<Exit, Error> {
        let count = self.tally.to_string();
        self.finish_with(&count)
    }

    /// Like [`finish`](Self::finish), with `summary` in place of the count where that is text.
    ///
    /// # Errors
    ///
    /// If the output cannot be written, or if there was nothing to check.
    pub fn finish_with(mut self, summary: &str) -> Result<Exit, Error> {
        let opening = if self.has_entries {
            String::new()
        } else {
            self.opening()
        };
        let closing = match self.style.format {
            Format::Text | Format::Github => format!("{summary}\n"),
            Format::Json => json::closing(&self.tally, &self.extras),
            Format::Sarif => sarif::closing(&self.tally),
        };
        write!(self.out, "{opening}{closing}")
            .and_then(|()| self.out.flush())
            .map_err(Error::output)?;
        let exit = match self.tally.exit() {
            Err(_) if self.may_check_nothing => Exit::Fine,
            exit => exit?,
        };
        match exit {
            Exit::Fine if self.denies_warnings && self.tally.warnings > 0 => Ok(Exit::Findings),
            exit => Ok(exit),
        }
    }

    /// Whether its format shows the summary that [`finish_with`](Self::finish_with) takes.
    #[doc(hidden)]
    pub fn shows_summary(&self) -> bool {
        matches!(self.style.format, Format::Text | Format::Github)
    }

    pub(crate) fn write_entries(
        &mut self,
        entries: impl IntoIterator<Item = Entry>,
    ) -> Result<(), Error> {
        for Entry { text, tally } in entries {
            self.tally += tally;
            if text.is_empty() {
                continue;
            }
            let before = if self.has_entries {
                self.separator().to_owned()
            } else {
                self.opening()
            };
            self.has_entries = true;
            write!(self.out, "{before}{text}").map_err(Error::output)?;
        }
        self.out.flush().map_err(Error::output)
    }

    /// What comes before the first entry.
    fn opening(&self) -> String {
        match self.style.format {
            Format::Text | Format::Github => String::new(),
            Format::Json => json::OPENING.to_owned(),
            Format::Sarif => sarif::opening(),
        }
    }

    /// What comes between two entries.
    fn separator(&self) -> &'static str {
        match self.style.format {
            Format::Text | Format::Github => "",
            Format::Json | Format::Sarif => ",",
        }
    }
}

impl Style {
    pub(crate) fn entry(&self, outcome: Outcome) -> Entry {
        self.entry_of(&self.at_levels(outcome))
    }

    pub(crate) fn at_levels(&self, outcome: Outcome) -> Outcome {
        outcome.at_levels(&self.levels)
    }

    /// The entry of an `outcome` whose findings have their levels.
    pub(crate) fn entry_of(&self, outcome: &Outcome) -> Entry {
        if outcome.role == Role::Remark && outcome.diagnostics.is_empty() {
            return Entry::default();
        }

        let text = match self.format {
            Format::Text => text::entry(outcome, self.color),
            Format::Json => json::entry(outcome),
            Format::Github => github::entry(outcome),
            Format::Sarif => sarif::entry(outcome),
        };
        Entry {
            text,
            tally: Tally::of(outcome),
        }
    }
}

/// Field, message and hint together, for formats with one place for all three.
fn full_message(diagnostic: &Diagnostic) -> String {
    let Diagnostic {
        field,
        message,
        hint,
        kubernetes,
        ..
    } = diagnostic;
    let separator = if field.is_empty() { "" } else { ": " };
    let hint = hint
        .as_ref()
        .map(|hint| format!("\nhelp: {hint}"))
        .unwrap_or_default();
    let releases = kubernetes
        .as_ref()
        .map(|releases| format!("on Kubernetes {releases}: "))
        .unwrap_or_default();
    let text = format!("{releases}{field}{separator}{message}{hint}");
    clipped(&text, MAX_MESSAGE).into_owned()
}
