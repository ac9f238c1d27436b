//! Keys and scalars. `margin` is the leftmost column in which a further line of one may start.

use std::borrow::Cow;

use serde_json::Value;

use super::lines::{Lines, after_space, is_blank};
use crate::event::{Scalar, Style};

/// Far below the parser's limit, which only the parser enforces.
const MAX_KEY_BYTES: usize = 512;

/// A line of the form `key: rest`.
pub(super) struct Entry<'a> {
    pub(super) key: Scalar<'a>,
    pub(super) rest: &'a str,
}

/// Splits `text` at its colon, if it starts with a simple key.
pub(super) fn entry(text: &str) -> Option<Entry<'_>> {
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

/// The text of a key, once it is resolved.
pub(super) fn key(key: Scalar<'_>) -> Option<String> {
    key.into_key(&(0..0)).ok()
}

/// The value of `text`, which stood without quotes.
pub(super) fn resolved<'a>(text: impl Into<Cow<'a, str>>) -> Option<Value> {
    scalar(text, Style::Plain).into_value(&(0..0)).ok()
}

/// Whether a scalar without quotes can start as `text` does.
pub(super) fn starts_plain(text: &str) -> bool {
    match text.as_bytes() {
        [] | [b'-'] | [b'-', b' ', ..] => false,
        [first, ..] => !b"?:,[]{}#&*!|>%@`".contains(first),
    }
}

/// A scalar without quotes that starts with `first`, and may go on over the following lines.
pub(super) fn plain<'a>(lines: &mut Lines<'a>, first: &'a str, margin: usize) -> Option<Value> {
    if !starts_plain(first) {
        return None;
    }
    let mut last = plain_line(first)?;
    let mut text = Cow::Borrowed(last.words);
    while !last.has_comment
        && let Some(line) = lines.take_if(|line| line.column >= margin && !is_blank(line.text))
    {
        last = plain_line(line.text)?;
        text.to_mut().extend([" ", last.words]);
    }
    resolved(text)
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

/// The quoted scalar that `start` begins with, and what follows it on its last line.
pub(super) fn quoted<'a>(
    lines: &mut Lines<'a>,
    start: &'a str,
    margin: usize,
) -> Option<(Value, &'a str)> {
    let quote = *start.as_bytes().first()?;
    let escape = if quote == b'"' { b'\\' } else { quote };
    let mut rest = &start[1..];
    let mut text = String::new();
    loop {
        let Some(at) = memchr::memchr2(quote, escape, rest.as_bytes()) else {
            text.extend([rest.trim_ascii_end(), " "]);
            rest = lines.take_if(|line| line.goes_on_from(margin))?.text;
            continue;
        };
        text.push_str(&rest[..at]);
        text.push(match rest.as_bytes()[at..] {
            [b'\'', b'\'', ..] => '\'',
            [b'\\', b'n', ..] => '\n',
            [b'\\', b't', ..] => '\t',
            [b'\\', itself @ (b'\\' | b'"' | b' '), ..] => itself.into(),
            [b'\\', ..] => return None,
            _ => return Some((text.into(), &rest[at + 1..])),
        });
        rest = &rest[at + 2..];
    }
}

/// The lines under a `|`, without the line breaks at their end.
pub(super) fn literal_block(lines: &mut Lines<'_>, margin: usize) -> Option<String> {
    let first = lines.take_if(|line| line.goes_on_from(margin))?;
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
