//! The simple paths of a rule's `fieldPath` and of selectable fields: `.name` and `['any key']`.

use std::fmt;
use std::ops::Range;

use kindsmith::diagnostic::{Diagnostic, Focus, did_you_mean};
use kindsmith::model::Node;

use crate::cause::abridged;

const DELIMITERS: [char; 3] = ['.', '[', ']'];

/// Which steps a path may use.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Notation {
    /// Only `.name`.
    Dots,
    /// Both `.name` and `['any key']`.
    Brackets,
}

/// Why a path leads nowhere, in the server's words.
#[derive(Debug)]
pub(crate) struct PathError {
    message: String,
    span: Range<usize>,
    hint: Option<String>,
}

impl fmt::Display for PathError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl PathError {
    /// Points `fault` at the step that failed.
    pub(crate) fn explain(self, fault: Diagnostic) -> Diagnostic {
        fault.focus(Focus::Text(self.span)).hint(self.hint)
    }
}

/// The keys that `text` names, or `None` if it is malformed.
pub(crate) fn keys(mut text: &str) -> Option<Vec<String>> {
    let mut keys = Vec::new();
    while !text.is_empty() {
        let (key, rest) = first_key(text, Notation::Brackets).ok()?;
        keys.push(key);
        text = rest;
    }
    Some(keys)
}

/// The schema that `text` leads to from `node`; none for a value of `additionalProperties: true`.
pub(crate) fn resolve<'a>(
    text: &str,
    node: &'a Node,
    notation: Notation,
) -> Result<Option<&'a Node>, PathError> {
    let mut node = Some(node);
    let mut rest = text;
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let (key, after) = first_key(rest, notation).map_err(|message| PathError {
            message,
            span: start..text.len(),
            hint: None,
        })?;

        if let Some(map) = node.filter(|node| has_only_map_keys(node)) {
            node = map.map_values();
        } else if let Some(field) = node.and_then(|node| node.properties.get(&key)) {
            node = Some(field);
        } else {
            let names = node.iter().flat_map(|node| node.properties.keys());
            return Err(PathError {
                message: "does not refer to a valid field".into(),
                span: start..text.len() - after.len(),
                hint: did_you_mean(&key, names.map(String::as_str)),
            });
        }
        rest = after;
    }
    Ok(node)
}

/// Whether `node` declares no field and takes any key.
fn has_only_map_keys(node: &Node) -> bool {
    node.properties.is_empty() && node.additional_properties.is_some()
}

/// The first key of `text`, and what follows it.
fn first_key(text: &str, notation: Notation) -> Result<(String, &str), String> {
    match token(text) {
        (".", "") => Err("unexpected end of JSON path".into()),
        (".", rest) => {
            let (key, rest) = token(rest);
            Ok((key.to_owned(), rest))
        }
        ("[", _) if notation == Notation::Dots => Err("array notation is not allowed".into()),
        ("[", rest) => {
            let key = rest.strip_prefix('\'').and_then(quoted);
            key.ok_or_else(|| "expected a single-quoted key and then `]`".into())
        }
        (other, _) => Err(format!("expected [ or . but got: {}", abridged(other))),
    }
}

/// A delimiter or the text up to the next one, and what follows it.
fn token(text: &str) -> (&str, &str) {
    match text.find(DELIMITERS) {
        Some(0) => text.split_at(1),
        Some(delimiter) => text.split_at(delimiter),
        None => (text, ""),
    }
}

/// The key up to `']`, and what follows.
fn quoted(text: &str) -> Option<(String, &str)> {
    let mut chars = text.chars();
    let mut key = String::new();
    loop {
        match chars.next()? {
            '\'' => return Some((key, chars.as_str().strip_prefix(']')?)),
            '\\' => key.push(unescaped(chars.next()?)?),
            c => key.push(c),
        }
    }
}

/// What a backslash before `c` stands for.
fn unescaped(c: char) -> Option<char> {
    match c {
        '\'' | '\\' => Some(c),
        'a' => Some('\x07'),
        'b' => Some('\x08'),
        't' => Some('\t'),
        'n' => Some('\n'),
        'v' => Some('\x0b'),
        'f' => Some('\x0c'),
        'r' => Some('\r'),
        _ => None,
    }
}
