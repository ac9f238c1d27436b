//! Where each part of a document is written. Built only when something has to be pointed at.

use std::collections::BTreeMap;
use std::ops::Range;

use kindsmith_diagnostic::{Focus, Step};

use crate::compose::Tree;
use crate::dialect::code_unit;
use crate::event::{Fault, Scalar, Span, Style};

#[derive(Clone, Debug)]
pub(crate) struct Outline {
    /// All of a scalar; the start of a collection.
    span: Span,
    shape: Shape,
}

#[derive(Clone, Debug)]
enum Shape {
    Scalar {
        text: String,
        style: Style,
        is_tagged: bool,
    },
    List(Vec<Outline>),
    Map(Entries),
}

type Entries = BTreeMap<String, (Span, Outline)>;

/// As far as a path leads.
pub(crate) struct Found<'a> {
    key: Option<&'a Span>,
    node: &'a Outline,
    is_whole_path: bool,
}

impl Outline {
    pub(crate) fn find<'p>(&self, steps: impl IntoIterator<Item = &'p Step>) -> Found<'_> {
        let mut found = Found {
            key: None,
            node: self,
            is_whole_path: true,
        };
        for step in steps {
            let child = match (&found.node.shape, step) {
                (Shape::Map(entries), Step::Key(key)) => {
                    entries.get(key).map(|(key, node)| (Some(key), node))
                }
                (Shape::List(items), Step::Index(index)) => items.get(*index).map(|n| (None, n)),
                _ => None,
            };
            let Some(child) = child else {
                return Found {
                    is_whole_path: false,
                    ..found
                };
            };
            (found.key, found.node) = child;
        }
        found
    }

    /// What to underline where there is no key: a scalar, or the first key of a map.
    fn head(&self) -> Span {
        let Shape::Map(entries) = &self.shape else {
            return self.span.clone();
        };
        // Only a block map starts where its first key does, and only small ones are worth a search.
        let mut keys = entries.values().take(64).map(|(key, _)| key);
        keys.find(|key| key.start == self.span.start)
            .unwrap_or(&self.span)
            .clone()
    }
}

impl<'a> Found<'a> {
    /// A collection, an empty value and the parent of a missing field are shown by their key.
    pub(crate) fn span(&self, focus: &Focus, source: &str) -> Span {
        let span = &self.node.span;
        match (&self.node.shape, focus) {
            (Shape::Scalar { text, style, .. }, Focus::Text(range)) if self.is_whole_path => {
                within(source, span, *style, text, range).unwrap_or_else(|| span.clone())
            }
            (Shape::Scalar { .. }, Focus::Value) if self.is_whole_path && !span.is_empty() => {
                span.clone()
            }
            _ => self.key.cloned().unwrap_or_else(|| self.node.head()),
        }
    }

    pub(crate) fn plain_text(&self) -> Option<&'a str> {
        match &self.node.shape {
            Shape::Scalar {
                text,
                style: Style::Plain,
                is_tagged: false,
            } if self.is_whole_path && !self.node.span.is_empty() => Some(text),
            _ => None,
        }
    }

    pub(crate) fn key(&self) -> Option<Span> {
        self.key.filter(|_| self.is_whole_path).cloned()
    }
}

/// Where the bytes `range` of a scalar's `text` are written.
///
/// Folding and indentation change only white space, so the other characters pair up in order.
fn within(
    source: &str,
    span: &Span,
    style: Style,
    text: &str,
    range: &Range<usize>,
) -> Option<Span> {
    let visible = |text: &str| text.chars().filter(|c| !c.is_ascii_whitespace()).count();
    let skipped = visible(text.get(..range.start)?);
    let covered = visible(text.get(range.clone())?);
    let quote = usize::from(matches!(style, Style::SingleQuoted | Style::DoubleQuoted));
    let mut characters = visible_characters(source, span.start + quote..span.end, style);
    let first = characters.nth(skipped)?;
    let last = characters.take(covered.saturating_sub(1)).last();
    Some(first.start..last.unwrap_or(first).end)
}

/// The spans that each stand for one character other than white space.
fn visible_characters(source: &str, span: Span, style: Style) -> impl Iterator<Item = Span> {
    let mut position = span.start;
    std::iter::from_fn(move || {
        loop {
            let (length, is_visible) = first_character(source.get(position..span.end)?, style)?;
            position += length;
            if is_visible {
                return Some(position - length..position);
            }
        }
    })
}

fn first_character(written: &str, style: Style) -> Option<(usize, bool)> {
    let first = written.chars().next()?;
    Some(match (style, written.as_bytes()) {
        (Style::SingleQuoted, [b'\'', b'\'', ..]) => (2, true),
        (Style::DoubleQuoted, [b'\\', b'x', ..]) => (4, true),
        (Style::DoubleQuoted, [b'\\', b'U', ..]) => (10, true),
        (Style::DoubleQuoted, [b'\\', b'u', ..]) => match code_unit(&written[1..])? {
            0xD800..0xDC00 => (12, true),
            unit => (
                6,
                !u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_whitespace()),
            ),
        },
        (Style::DoubleQuoted, [b'\\', escaped, ..]) => (2, !b"fnrt \t\r\n".contains(escaped)),
        _ => (first.len_utf8(), !first.is_ascii_whitespace()),
    })
}

impl Tree for Outline {
    type Entries = Entries;

    fn scalar(Scalar { text, style, tag }: Scalar<'_>, span: Span) -> Result<Self, Fault> {
        let shape = Shape::Scalar {
            text: text.into_owned(),
            style,
            is_tagged: tag.is_some(),
        };
        Ok(Self { span, shape })
    }

    fn list(items: Vec<Self>, span: Span) -> Self {
        Self {
            span,
            shape: Shape::List(items),
        }
    }

    fn map(entries: Entries, span: Span) -> Self {
        Self {
            span,
            shape: Shape::Map(entries),
        }
    }

    fn insert(entries: &mut Entries, key: String, span: Span, value: Self) -> Option<String> {
        entries.insert(key.clone(), (span, value)).map(|_| key)
    }

    fn into_items(self) -> Vec<Self> {
        match self.shape {
            Shape::List(items) => items,
            _ => vec![self],
        }
    }

    fn into_entries(self) -> Option<Vec<(String, Span, Self)>> {
        let Shape::Map(entries) = self.shape else {
            return None;
        };
        Some(
            entries
                .into_iter()
                .map(|(key, (span, value))| (key, span, value))
                .collect(),
        )
    }
}
