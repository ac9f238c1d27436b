//! Builds the value of the usual document line by line, several times faster than the parser.
//!
//! The usual document has block maps and lists, simple keys, and no anchor, tag or filled `[]` or
//! `{}`. At anything else, and at any fault, the shortcut gives up and the parser starts
//! over. So it never says what is wrong, and may only ever give the value that the parser gives.

mod lines;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use serde_json::{Map, Value};

use self::lines::{Line, Lines, after_space, is_blank};
use crate::dialect;
use crate::event::{Scalar, Style};
use crate::limits::MAX_UNMEASURED_BYTES;

/// Both are far below the parser's limits, which only the parser enforces.
const MAX_DEPTH: usize = 64;
const MAX_KEY_BYTES: usize = 512;

/// The value of `text`, if it is a usual document.
pub(crate) fn value(text: &str) -> Option<Value> {
    if text.len() > MAX_UNMEASURED_BYTES || !has_only_usual_characters(text) {
        return None;
    }
    let mut lines = Lines::new(text);
    lines.advance();
    let root = map(&mut lines, 0)?;
    lines.current.is_none().then_some(root)
}

/// Whether spaces are its only blanks, and LF is its only line break.
fn has_only_usual_characters(text: &str) -> bool {
    let is_odd = |c| {
        matches!(
            c,
            '\t' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' | '\u{FEFF}'
        )
    };
    // Without an early exit, this is vectorized.
    let is_plain_ascii = text
        .bytes()
        .fold(true, |all, byte| all & matches!(byte, b' '..=b'~' | b'\n'));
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
            leaf(lines, rest, column)?
        };
        let is_duplicate = entries.insert(key.into_key(&(0..0)).ok()?, value).is_some();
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
            leaf(lines, item.text, column)?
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

/// A line of the form `key: rest`.
struct Entry<'a> {
    key: Scalar<'a>,
    rest: &'a str,
}

/// Splits `text` at its colon, if it starts with a simple key.
fn entry(text: &str) -> Option<Entry<'_>> {
    let key_length = |text: &str| {
        text.bytes()
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"-_./$".contains(byte))
            .count()
    };
    let (key, rest) = match text.strip_prefix('"') {
        Some(inside) => {
            let (name, rest) = inside.split_at(key_length(inside));
            (scalar(name, Style::DoubleQuoted), rest.strip_prefix('"')?)
        }
        None => {
            let (name, rest) = text.split_at(key_length(text));
            (scalar(name, Style::Plain), rest)
        }
    };
    let rest = after_space(rest.strip_prefix(':')?)?;
    (1..MAX_KEY_BYTES)
        .contains(&key.text.len())
        .then_some(Entry { key, rest })
}

/// The value that starts with `text`, beside a key or a dash in `column`.
fn leaf<'a>(lines: &mut Lines<'a>, text: &'a str, column: usize) -> Option<Value> {
    let value = match text {
        "{}" => Value::Object(Map::new()),
        "[]" => Value::Array(Vec::new()),
        "|" => (literal_block(lines, column)? + "\n").into(),
        "|-" => literal_block(lines, column)?.into(),
        _ => match text.split_at_checked(1) {
            Some(("'", inside)) => quoted(lines, inside, '\'', column)?.into(),
            Some(("\"", inside)) => quoted(lines, inside, '"', column)?.into(),
            Some((first, _)) if "?:,[]{}&*!|>%@`".contains(first) => return None,
            Some(("-", rest)) if after_space(rest).is_some() => return None,
            _ => scalar(plain(lines, text, column)?, Style::Plain)
                .into_value(&(0..0))
                .ok()?,
        },
    };
    lines.advance();
    Some(value)
}

/// A scalar without quotes that starts with `first`, and may go on over the following lines.
fn plain<'a>(lines: &mut Lines<'a>, first: &'a str, column: usize) -> Option<Cow<'a, str>> {
    let mut last = plain_line(first)?;
    let mut text = Cow::Borrowed(last.words);
    while !last.has_comment
        && let Some(line) = lines.take_if(|line| line.column > column && !is_blank(line.text))
    {
        last = plain_line(line.text)?;
        text.to_mut().extend([" ", last.words]);
    }
    Some(text)
}

/// One line of a scalar without quotes.
struct PlainLine<'a> {
    words: &'a str,
    has_comment: bool,
}

/// Cuts off a comment. `None` if the line looks like a map's entry.
fn plain_line(text: &str) -> Option<PlainLine<'_>> {
    for (at, pair) in text.as_bytes().windows(2).enumerate() {
        match pair {
            b": " => return None,
            b" #" => {
                return Some(PlainLine {
                    words: text[..at].trim_ascii_end(),
                    has_comment: true,
                });
            }
            _ => {}
        }
    }
    if text.ends_with(':') {
        return None;
    }
    Some(PlainLine {
        words: text.trim_ascii_end(),
        has_comment: false,
    })
}

/// A quoted scalar. `rest` is what follows the opening `quote` on its line.
fn quoted<'a>(
    lines: &mut Lines<'a>,
    mut rest: &'a str,
    quote: char,
    column: usize,
) -> Option<String> {
    let escape = if quote == '"' { '\\' } else { quote };
    let mut text = String::new();
    loop {
        let Some(at) = rest.find([quote, escape]) else {
            text.extend([rest.trim_ascii_end(), " "]);
            rest = lines
                .take_if(|line| line.column > column && !line.text.is_empty())?
                .text;
            continue;
        };
        text.push_str(&rest[..at]);
        text.push(match rest.as_bytes()[at..] {
            [b'\'', b'\'', ..] => '\'',
            [b'\\', b'n', ..] => '\n',
            [b'\\', b't', ..] => '\t',
            [b'\\', itself @ (b'\\' | b'"' | b' '), ..] => itself.into(),
            [b'\\', ..] => return None,
            _ => return is_blank(after_space(&rest[at + 1..])?).then_some(text),
        });
        rest = &rest[at + 2..];
    }
}

/// The lines under a `|`, without the line breaks at their end.
fn literal_block(lines: &mut Lines<'_>, column: usize) -> Option<String> {
    let first = lines.take_if(|line| line.column > column && !line.text.is_empty())?;
    let mut text = first.text.to_owned();
    while let Some(line) = lines.take_if(|line| line.column >= first.column || line.text.is_empty())
    {
        text.push('\n');
        text.extend((first.column..line.column).map(|_| ' '));
        text.push_str(line.text);
    }
    text.truncate(text.trim_end_matches('\n').len());
    lines.last_had_a_break().then_some(text)
}

fn scalar<'a>(text: impl Into<Cow<'a, str>>, style: Style) -> Scalar<'a> {
    Scalar {
        text: text.into(),
        style,
        tag: None,
    }
}
