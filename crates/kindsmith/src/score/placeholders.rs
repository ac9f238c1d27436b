//! Score's `${...}` placeholders, and the `$$` that escapes them, as score-go reads both.

use std::ops::Range;

use serde_json::Value;

use crate::diagnostic::{Path, Step};

/// A part of a text in which Score substitutes.
#[derive(Debug, PartialEq)]
pub(super) enum Piece<'a> {
    /// What stands for itself, already without its escapes.
    Text(&'a str),
    Placeholder {
        /// What is between the braces.
        reference: &'a str,
        /// Where the whole of it is in the text.
        span: Range<usize>,
    },
}

pub(super) fn pieces(text: &str) -> Vec<Piece<'_>> {
    let last_brace = text.rfind('}');
    let mut pieces = Vec::new();
    let mut position = 0;
    while let Some(offset) = text[position..].find('$') {
        let dollar = position + offset;
        if offset > 0 {
            pieces.push(Piece::Text(&text[position..dollar]));
        }

        let is_escape = text[dollar..].starts_with("$$");
        let start = if is_escape { dollar + 1 } else { dollar };
        let end = end_of_braces(text, start, last_brace);
        position = end.unwrap_or(start + 1);
        pieces.push(match end {
            Some(end) if !is_escape => Piece::Placeholder {
                reference: &text[start + "${".len()..end - "}".len()],
                span: start..end,
            },
            _ => Piece::Text(&text[start..position]),
        });
    }
    if position < text.len() {
        pieces.push(Piece::Text(&text[position..]));
    }
    pieces
}

/// `text` as Score must hold it where `${...}` would be a placeholder.
pub fn literal(text: &str) -> String {
    let last_brace = text.rfind('}');
    let mut escaped = String::new();
    let mut position = 0;
    while let Some(offset) = text[position..].find('$') {
        let dollar = position + offset;
        // One `$` escapes everything up to the first `}`, so what is inside must stay as it is.
        let end = end_of_braces(text, dollar, last_brace).unwrap_or(dollar + 1);
        escaped.extend([&text[position..dollar], "$", &text[dollar..end]]);
        position = end;
    }
    escaped + &text[position..]
}

/// The end of the `${...}` at `start`, if one is there. `last_brace` saves searching in vain.
fn end_of_braces(text: &str, start: usize, last_brace: Option<usize>) -> Option<usize> {
    if !text[start..].starts_with("${") || last_brace? < start {
        return None;
    }
    text[start..].find('}').map(|brace| start + brace + 1)
}

/// The keys of a placeholder's `reference`. A dot after a backslash is part of its key.
pub(super) fn keys(reference: &str) -> Vec<String> {
    let mut keys: Vec<String> = Vec::new();
    for part in reference.split('.') {
        match keys.last_mut() {
            Some(key) if key.ends_with('\\') => {
                key.pop();
                key.extend([".", part]);
            }
            _ => keys.push(part.to_owned()),
        }
    }
    keys
}

/// Whether Score substitutes in the text at `path` of `document`.
pub(super) fn is_substituted(document: &Value, path: &Path) -> bool {
    let keys = path.steps().iter().map(|step| match step {
        Step::Key(key) => key.as_str(),
        Step::Index(_) => "",
    });
    match keys.collect::<Vec<_>>()[..] {
        ["containers", _, "variables", ..] | ["resources", _, "params", ..] => true,
        ["containers", container, "files", file, "content"] => {
            document["containers"][container]["files"][file]["noExpand"] != true
        }
        _ => false,
    }
}

/// Calls `visit` with each string in `value`, which is at `path`.
pub(super) fn each_text(value: &mut Value, path: &Path, visit: &mut dyn FnMut(&Path, &mut String)) {
    match value {
        Value::String(text) => visit(path, text),
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                each_text(item, &path.join(index), visit);
            }
        }
        Value::Object(entries) => {
            for (key, entry) in entries {
                each_text(entry, &path.join(key.as_str()), visit);
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `text` with each placeholder's reference in angle brackets.
    fn substituted(text: &str) -> String {
        let show = |piece| match piece {
            Piece::Text(text) => String::from(text),
            Piece::Placeholder { reference, .. } => format!("<{reference}>"),
        };
        pieces(text).into_iter().map(show).collect()
    }

    #[test]
    fn text_is_read_as_score_go_reads_it() {
        for (text, expected) in [
            ("a ${b.c} d", "a <b.c> d"),
            ("$$5 or $6 $", "$5 or $6 $"),
            ("$${a}", "${a}"),
            ("$$${a}", "$<a>"),
            ("$${A:-${B}}", "${A:-${B}}"),
            ("$${A:-$${B}}", "${A:-$${B}}"),
            ("${a${b}}", "<a${b>}"),
            ("} ${open $$", "} ${open $"),
            ("${}", "<>"),
        ] {
            assert_eq!(substituted(text), expected, "{text}");
        }
    }

    #[test]
    fn every_short_text_comes_back_from_its_literal() {
        let mut texts = vec![String::new()];
        while let Some(text) = texts.pop() {
            assert_eq!(substituted(&literal(&text)), text);
            if text.chars().count() < 7 {
                texts.extend(['$', '{', '}', 'é'].map(|next| format!("{text}{next}")));
            }
        }
    }

    #[test]
    fn an_escaped_dot_stays_in_its_key() {
        assert_eq!(
            keys(r"a.example\.com/b\.c.d"),
            ["a", "example.com/b.c", "d"]
        );
    }
}
