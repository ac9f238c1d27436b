//! Builds the value of the usual document line by line, several times faster than the parser.
//!
//! The usual document has simple keys, and no anchor or tag. At anything else, and at any fault,
//! the shortcut gives up and the parser starts over. So it never says what is wrong, and may only
//! ever give the value that the parser gives.

mod flow;
mod lines;
mod scalars;
#[cfg(test)]
mod tests;

use serde_json::{Map, Value};

use self::lines::{Line, Lines, is_blank, is_rest_of_line};
use self::scalars::{Entry, entry};
use crate::dialect;
use crate::limits::MAX_UNMEASURED_BYTES;

/// Far below the parser's limit, which only the parser enforces.
const MAX_DEPTH: usize = 64;

/// The value of `text`, if it is a usual document.
pub(crate) fn value(text: &str) -> Option<Value> {
    if text.len() > MAX_UNMEASURED_BYTES || !has_only_usual_characters(text) {
        return None;
    }
    let mut lines = Lines::new(text);
    lines.advance();
    let first = lines.current?.text;
    let root = if first.starts_with('{') {
        beside(&mut lines, first, 0, 0)?
    } else {
        map(&mut lines, 0)?
    };
    lines.current.is_none().then_some(root)
}

/// Whether spaces are its only blanks, and LF or CRLF its only line breaks.
fn has_only_usual_characters(text: &str) -> bool {
    let bytes = text.as_bytes();
    if memchr::memchr_iter(b'\r', bytes).any(|at| bytes.get(at + 1) != Some(&b'\n')) {
        return false;
    }
    let is_odd = |c| matches!(c, '\t' | '\u{85}' | '\u{2028}' | '\u{2029}' | '\u{FEFF}');
    // Without an early exit, this is vectorized.
    let is_usual = |byte| matches!(byte, b' '..=b'~' | b'\n' | b'\r');
    let is_plain_ascii = text.bytes().fold(true, |all, byte| all & is_usual(byte));
    is_plain_ascii || text.chars().all(|c| dialect::is_printable(c) && !is_odd(c))
}

fn collection(lines: &mut Lines<'_>, depth: usize) -> Option<Value> {
    if depth > MAX_DEPTH {
        return None;
    }
    match lines.current?.item() {
        Some(_) => list(lines, depth),
        None => map(lines, depth),
    }
}

/// Ends at the first line in another column. [`value`] gives up if such a line is never used.
fn map(lines: &mut Lines<'_>, depth: usize) -> Option<Value> {
    let column = lines.current?.column;
    let mut entries = Map::new();
    while let Some(line) = lines.at(column) {
        let Entry { key, rest } = entry(line.text)?;
        let value = if is_blank(rest) {
            lines.advance();
            let is_unindented_list = lines.at(column).is_some_and(|line| line.item().is_some());
            if is_unindented_list {
                list(lines, depth + 1)?
            } else {
                value_below(lines, column, depth)?
            }
        } else {
            beside(lines, rest, column + 1, depth + 1)?
        };
        let is_duplicate = entries.insert(scalars::key(key)?, value).is_some();
        if is_duplicate {
            return None;
        }
    }
    Some(Value::Object(entries))
}

fn list(lines: &mut Lines<'_>, depth: usize) -> Option<Value> {
    let column = lines.current?.column;
    let mut items = Vec::new();
    while let Some(item) = lines.at(column).and_then(Line::item) {
        let value = if is_blank(item.text) {
            lines.advance();
            value_below(lines, column, depth)?
        } else if item.item().is_some() || entry(item.text).is_some() {
            lines.current = Some(item);
            collection(lines, depth + 1)?
        } else {
            beside(lines, item.text, column + 1, depth + 1)?
        };
        items.push(value);
    }
    Some(Value::Array(items))
}

/// What follows a key or a dash in `column` that has nothing beside it.
fn value_below(lines: &mut Lines<'_>, column: usize, depth: usize) -> Option<Value> {
    match lines.current {
        Some(line) if line.column > column => collection(lines, depth + 1),
        _ => Some(Value::Null),
    }
}

/// The value that starts with `text` on the current line. Further lines of it start at `margin` or
/// to the right of it.
fn beside<'a>(lines: &mut Lines<'a>, text: &'a str, margin: usize, depth: usize) -> Option<Value> {
    let (value, rest) = match text.as_bytes() {
        b"|" => ((scalars::literal_block(lines, margin)? + "\n").into(), ""),
        b"|-" => (scalars::literal_block(lines, margin)?.into(), ""),
        [b'[' | b'{', ..] => flow::collection(lines, text, margin, depth)?,
        [b'\'' | b'"', ..] => scalars::quoted(lines, text, margin)?,
        _ => (scalars::plain(lines, text, margin)?, ""),
    };
    lines.advance();
    is_rest_of_line(rest).then_some(value)
}
