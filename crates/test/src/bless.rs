//! Writes actual results into a file of cases, and leaves every other line as it is.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::case::{Case, ExpectedObject, lines_of};
use crate::expectation::{Mismatch, compared_part};

const SEPARATOR: &str = "---";

/// Changes to the lines of one file, by their numbers.
pub(crate) struct Edits<'a> {
    lines: Vec<&'a str>,
    removed: BTreeSet<u32>,
    /// What goes before each line.
    inserted: BTreeMap<u32, String>,
}

impl<'a> Edits<'a> {
    pub(crate) fn of(text: &'a str) -> Self {
        Self {
            lines: text.split_inclusive('\n').collect(),
            removed: BTreeSet::new(),
            inserted: BTreeMap::new(),
        }
    }

    /// Makes `case` expect what it got: the causes that are not in `mismatch` stay as written.
    pub(crate) fn bless(&mut self, case: &Case, mismatch: &Mismatch<'_>, object: Option<&Value>) {
        self.removed.extend(mismatch.unmet.iter().map(|it| it.line));
        let first_document = case.old.as_ref().unwrap_or(&case.document);
        let line = match case.expected_causes.last() {
            Some(last) => last.line + 1,
            None => self.start_of_line_with(*lines_of(first_document).start()),
        };
        for cause in &mismatch.unexpected {
            self.insert(line, &format!("# expect: {}\n", cause.to_expectation()));
        }

        match (&case.expected_object, object) {
            (Some(_), _) if mismatch.differences.is_empty() => {}
            (Some(expected), Some(object)) => self.replace_object(expected, object),
            (Some(expected), None) => self.remove_object(expected),
            (None, _) => {}
        }
    }

    /// The text with all edits, in the line ends that it had.
    pub(crate) fn apply(self) -> String {
        let is_crlf = self.lines.first().is_some_and(|it| it.ends_with("\r\n"));
        let line_end = if is_crlf { "\r\n" } else { "\n" };
        let mut text = String::new();
        for (line, number) in self.lines.iter().chain([&""]).zip(1..) {
            if let Some(inserted) = self.inserted.get(&number) {
                if !text.is_empty() && !text.ends_with('\n') {
                    text += line_end;
                }
                text += &inserted.replace('\n', line_end);
            }
            if !self.removed.contains(&number) {
                text += line;
            }
        }
        text
    }

    fn replace_object(&mut self, expected: &ExpectedObject, object: &Value) {
        let written = expected.document.as_ref().map(|it| &it.value);
        let mut object = compared_part(object, written.unwrap_or(&json!({})));
        object.sort_all_objects();
        let yaml = kindsmith_yaml::to_string(&object).unwrap_or_default();

        if let Some(document) = &expected.document {
            self.insert(*lines_of(document).start(), &yaml);
            return self.removed.extend(lines_of(document));
        }
        let line = expected.line;
        if !self.is_set_apart((1..line).rev()) {
            self.insert(line, "---\n");
        }
        self.insert(line + 1, &yaml);
        if !self.is_set_apart(line + 1..=self.lines.len() as u32) {
            self.insert(line + 1, "---\n");
        }
    }

    fn remove_object(&mut self, expected: &ExpectedObject) {
        self.removed.insert(expected.line);
        if let Some(document) = &expected.document {
            self.removed.extend(lines_of(document));
            if self.line(expected.line - 1).trim_end() == SEPARATOR {
                self.removed.insert(expected.line - 1);
            }
        }
    }

    /// Whether the first of the lines `numbers` that is no comment is a separator, if there is one.
    fn is_set_apart(&self, numbers: impl Iterator<Item = u32>) -> bool {
        let mut lines = numbers.map(|number| self.line(number).trim());
        let first = lines.find(|line| !line.is_empty() && !line.starts_with('#'));
        first.is_none_or(|line| line.starts_with(SEPARATOR))
    }

    /// `number`, or the line after it if its document starts on a separator's line.
    fn start_of_line_with(&self, number: u32) -> u32 {
        number + u32::from(self.line(number).starts_with(SEPARATOR))
    }

    fn line(&self, number: u32) -> &'a str {
        let index = (number as usize).checked_sub(1);
        index.and_then(|at| self.lines.get(at)).unwrap_or(&"")
    }

    fn insert(&mut self, before: u32, text: &str) {
        self.inserted.entry(before).or_default().push_str(text);
    }
}
