//! Where each part of a document is written. Built only when something has to be pointed at.

use std::collections::BTreeMap;
use std::ops::Range;

use kindsmith_diagnostic::{Focus, Step};

use crate::compose::{MapEntry, Tree};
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
    /// Sorted by key. A tree would take a kilobyte for the smallest map.
    Map(Box<[(String, Entry)]>),
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    key: Span,
    value: Outline,
}

/// The node at a path or, if the path does not exist, the last node on the way.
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
            match found.node.child(step) {
                Some(child) => found = child,
                None => {
                    found.is_whole_path = false;
                    break;
                }
            }
        }
        found
    }

    fn child(&self, step: &Step) -> Option<Found<'_>> {
        let (key, node) = match (&self.shape, step) {
            (Shape::Map(entries), Step::Key(key)) => {
                let position = entries.binary_search_by(|(own, _)| own.cmp(key)).ok()?;
                let (_, entry) = &entries[position];
                (Some(&entry.key), &entry.value)
            }
            (Shape::List(items), Step::Index(index)) => (None, items.get(*index)?),
            _ => return None,
        };
        Some(Found {
            key,
            node,
            is_whole_path: true,
        })
    }

    /// What to underline where there is no key: a scalar, or the first key of a map.
    fn head(&self) -> Span {
        let Shape::Map(entries) = &self.shape else {
            return self.span.clone();
        };
        // Only a block map starts where its first key does, and only small ones are worth a search.
        let mut keys = entries.iter().take(64).map(|(_, entry)| &entry.key);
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
                span_in_scalar(source, span, *style, text, range).unwrap_or_else(|| span.clone())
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
fn span_in_scalar(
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
            let start = position;
            let character = first_character(source.get(start..span.end)?, style)?;
            position += character.length;
            if character.is_visible {
                return Some(start..position);
            }
        }
    })
}

/// How one character of a scalar is written, which may be as an escape.
struct Character {
    length: usize,
    is_visible: bool,
}

fn first_character(written: &str, style: Style) -> Option<Character> {
    let first = written.chars().next()?;
    let length = match (style, written.as_bytes()) {
        (Style::SingleQuoted, [b'\'', b'\'', ..]) => 2,
        (Style::DoubleQuoted, [b'\\', _, ..]) => return escaped_character(&written[1..]),
        _ => first.len_utf8(),
    };
    let is_visible = !first.is_ascii_whitespace();
    Some(Character { length, is_visible })
}

/// `escape` is what follows the backslash.
fn escaped_character(escape: &str) -> Option<Character> {
    let (length, is_visible) = match *escape.as_bytes().first()? {
        b'x' => (r"\x00".len(), true),
        b'U' => (r"\U00000000".len(), true),
        b'u' => match code_unit(escape)? {
            0xD800..0xDC00 => (r"\uD800\uDC00".len(), true),
            unit => {
                let is_space = u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_whitespace());
                (r"\u0000".len(), !is_space)
            }
        },
        letter => (2, !b"fnrt \t\r\n".contains(&letter)),
    };
    Some(Character { length, is_visible })
}

impl Tree for Outline {
    type Entries = BTreeMap<String, Entry>;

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

    fn map(entries: Self::Entries, span: Span) -> Self {
        Self {
            span,
            shape: Shape::Map(entries.into_iter().collect()),
        }
    }

    fn insert(entries: &mut Self::Entries, key: String, span: Span, value: Self) -> Option<String> {
        let entry = Entry { key: span, value };
        entries.insert(key.clone(), entry).map(|_| key)
    }

    fn into_items(self) -> Vec<Self> {
        match self.shape {
            Shape::List(items) => items,
            _ => vec![self],
        }
    }

    fn into_entries(self) -> Option<Vec<MapEntry<Self>>> {
        let Shape::Map(entries) = self.shape else {
            return None;
        };
        let entries = entries.into_iter().map(|(key, entry)| MapEntry {
            key,
            key_span: entry.key,
            value: entry.value,
        });
        Some(entries.collect())
    }
}
