//! Spells a scalar so that YAML 1.1 and YAML 1.2 both read back the same value.

use std::borrow::Cow;

use crate::dialect::is_printable;
use crate::scalar::{Resolved, resolve_plain};

/// A string on one line: bare where that is safe, else in quotes.
pub(crate) fn one_line(text: &str) -> Cow<'_, str> {
    if !text.chars().all(is_visible) || looks_like_another_type(text) {
        double_quoted(text).into()
    } else if looks_like_syntax(text) {
        format!("'{}'", text.replace('\'', "''")).into()
    } else {
        text.into()
    }
}

/// The header of a literal block for `text`, if it has several lines and a block can hold it.
pub(crate) fn block_header(text: &str) -> Option<String> {
    let content = text.trim_end_matches('\n');
    // Editors strip the blanks at the end of a line.
    let fits = |line: &str| {
        !line.ends_with([' ', '\t']) && line.chars().all(|c| c == '\t' || is_visible(c))
    };
    if content.is_empty() || !text.contains('\n') || !content.split('\n').all(fits) {
        return None;
    }
    let indentation = if text.starts_with([' ', '\t', '\n']) {
        "2"
    } else {
        ""
    };
    let chomping = match text.len() - content.len() {
        0 => "-",
        1 => "",
        _ => "+",
    };
    Some(format!("|{indentation}{chomping}"))
}

/// A JSON literal. YAML 1.1 wants a point before an exponent, and a sign in it.
pub(crate) fn literal(json: &str) -> Cow<'_, str> {
    if matches!(json, "true" | "false") {
        return json.into();
    }
    let Some((digits, exponent)) = json.split_once(['e', 'E']) else {
        return json.into();
    };
    let point = if digits.contains('.') { "" } else { ".0" };
    let has_sign = exponent.starts_with(['+', '-']);
    let sign = if has_sign { "" } else { "+" };
    format!("{digits}{point}e{sign}{exponent}").into()
}

fn is_visible(c: char) -> bool {
    is_printable(c) && !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{FEFF}')
}

fn looks_like_another_type(text: &str) -> bool {
    resolve_plain(text) != Resolved::String || matches!(text, "=" | "<<") || looks_numeric(text)
}

/// Numbers too large for kubectl, sexagesimals and timestamps: other readers know them all.
fn looks_numeric(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let only_digits_and = |text: &str, others: &str| {
        text.chars()
            .all(|c| c.is_ascii_digit() || others.contains(c))
    };
    match unsigned.as_bytes() {
        [b'0', b'x' | b'o' | b'b', ..] => only_digits_and(&unsigned[2..], "abcdefABCDEF_"),
        [b'0'..=b'9', _, _, _, b'-', b'0'..=b'9', ..] => only_digits_and(unsigned, "-+:.tTzZ_eE "),
        [b'0'..=b'9' | b'.', ..] => {
            only_digits_and(unsigned, "_.:+-eE") && unsigned.matches('.').count() < 2
        }
        _ => false,
    }
}

fn looks_like_syntax(text: &str) -> bool {
    text.starts_with(|c| " ,[]{}#&*!|>'\"%@`?:".contains(c))
        || text == "-"
        || ["- ", "---", "..."]
            .iter()
            .any(|start| text.starts_with(start))
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
}

fn double_quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => quoted.extend(c.escape_default()),
            c if is_visible(c) => quoted.push(c),
            _ => quoted.push_str(&format!("\\u{:04X}", c as u32)),
        }
    }
    quoted + "\""
}
