//! A text with its name, and the arithmetic between byte offsets and lines and columns.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use kindsmith_diagnostic::Location;

/// Long lines get an index entry every so many characters, so that no look-up scans a line.
const INDEX_EVERY: u32 = 256;

/// No location is wider; an excerpt could not show more.
const MAX_WIDTH: usize = 1024;

/// A file's text, or a run of its lines.
#[derive(Debug)]
pub struct Source {
    file: Arc<str>,
    first_line: u32,
    text: String,
    /// The start of each line, and points along long lines. Built on first use.
    index: OnceLock<Vec<Point>>,
}

/// The part of a line around a [`Location`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Excerpt<'a> {
    /// The text, without a line break.
    pub text: &'a str,
    /// The bytes of `text` that the location covers.
    pub focus: Range<usize>,
    /// Whether the line starts before `text`.
    pub clipped_start: bool,
    /// Whether the line goes on after `text`.
    pub clipped_end: bool,
}

/// A position in the text, as a byte offset and as a line and column.
#[derive(Clone, Copy, Debug)]
struct Point {
    offset: usize,
    line: u32,
    column: u32,
}

impl Source {
    /// The whole `text` of `file`.
    pub fn new(file: impl Into<Arc<str>>, text: impl Into<String>) -> Self {
        Self::starting_at(1, file.into(), text.into())
    }

    /// The run of lines of `file` from `first_line` on.
    #[doc(hidden)]
    pub fn starting_at(first_line: u32, file: Arc<str>, text: String) -> Self {
        Self {
            file,
            first_line,
            text,
            index: OnceLock::new(),
        }
    }

    /// The name of the file.
    pub fn file(&self) -> &Arc<str> {
        &self.file
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where the bytes `span` of the text are. The location ends with their first line.
    pub fn location(&self, span: Range<usize>) -> Location {
        let start = self.seek(|point| point.offset <= span.start);
        let covered = self.text.get(start.offset..span.end).unwrap_or_default();
        let width = rest_of_line(covered).take(MAX_WIDTH).count();
        Location::new(self.file.clone(), start.line, start.column).spanning(width as u32)
    }

    /// At most `width` characters of the line of `location`, if this text has that line.
    #[doc(hidden)]
    pub fn excerpt(&self, location: &Location, width: usize) -> Option<Excerpt<'_>> {
        let at = |column| self.seek(|point| point.is_at_or_before(location.line, column));
        let focus = at(location.column);
        if focus.line != location.line {
            return None;
        }

        // Show the line from its start if the focus fits, or else from a little before the focus.
        let column = focus.column as usize;
        let needed = column + (location.width as usize).min(width / 2);
        let first_column = if needed <= width {
            1
        } else {
            column.saturating_sub(width / 4).max(1)
        };
        let start = at(first_column as u32);

        let rest = &self.text[start.offset..];
        let length: usize = rest_of_line(rest).take(width).map(char::len_utf8).sum();
        let end = at(focus.column.saturating_add(location.width));
        let within = |point: Point| (point.offset - start.offset).min(length);
        Some(Excerpt {
            text: &rest[..length],
            focus: within(focus)..within(end),
            clipped_start: start.column > 1,
            clipped_end: rest_of_line(&rest[length..]).next().is_some(),
        })
    }

    /// The last point that is `not_past` the one wanted, or else the first.
    fn seek(&self, not_past: impl Fn(&Point) -> bool) -> Point {
        let index = self.index.get_or_init(|| {
            let start = Point {
                offset: 0,
                line: self.first_line,
                column: 1,
            };
            self.points(start)
                .filter(|point| point.column % INDEX_EVERY == 1)
                .collect()
        });
        let nearest = index[index.partition_point(&not_past).saturating_sub(1)];
        self.points(nearest)
            .take_while(not_past)
            .last()
            .unwrap_or(nearest)
    }

    /// Each point from `start` to the end of the text.
    fn points(&self, start: Point) -> impl Iterator<Item = Point> {
        std::iter::successors(Some(start), |point| point.next_in(&self.text))
    }
}

impl Point {
    /// The point after this one's character. A CRLF counts as one character.
    fn next_in(self, text: &str) -> Option<Self> {
        let next_line = |break_length| Self {
            offset: self.offset + break_length,
            line: self.line.saturating_add(1),
            column: 1,
        };
        let rest = &text[self.offset..];
        Some(match rest.chars().next()? {
            '\r' if rest.starts_with("\r\n") => next_line(2),
            '\r' | '\n' => next_line(1),
            other => Self {
                offset: self.offset + other.len_utf8(),
                line: self.line,
                column: self.column + 1,
            },
        })
    }

    fn is_at_or_before(self, line: u32, column: u32) -> bool {
        self.line < line || (self.line == line && self.column <= column)
    }
}

fn rest_of_line(text: &str) -> impl Iterator<Item = char> {
    text.chars().take_while(|c| !matches!(c, '\n' | '\r'))
}
