//! Strings and numbers as Rust literals.

use serde_json::{Number, Value};

/// Up to here a float holds every whole number.
const LARGEST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// A number with more digits gets separators.
const MOST_PLAIN_DIGITS: usize = 5;

/// Whether `c` can stand in source text as it is.
pub(crate) fn is_visible(c: char) -> bool {
    // rustc refuses the marks of text direction, and clippy the characters without width.
    let is_zero_width = matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{feff}');
    let is_layout_mark = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}');
    !(c.is_control() || is_zero_width || is_layout_mark)
}

/// A raw string where that saves escapes. The literal breaks its line after each line of `text`.
pub(crate) fn string(text: &str) -> String {
    if text.contains(['\\', '"'])
        && let Some(raw) = raw_string(text)
    {
        return raw;
    }

    let mut literal = String::from('"');
    let mut rest = text.chars().peekable();
    while let Some(c) = rest.next() {
        // Whitespace after a continuation would be skipped.
        let can_continue = rest.peek().is_some_and(|next| !next.is_whitespace());
        if c == '\n' && can_continue {
            literal += "\\n\\\n";
        } else if c == '\\' || c == '"' || !is_visible(c) {
            literal.extend(c.escape_default());
        } else {
            literal.push(c);
        }
    }
    literal + "\""
}

fn raw_string(text: &str) -> Option<String> {
    if !text.chars().all(is_visible) {
        return None;
    }
    // The closing quote needs more hashes than follow any quote inside.
    let after_each_quote = text.split('"').skip(1);
    let hashes = after_each_quote
        .map(|rest| rest.len() - rest.trim_start_matches('#').len() + 1)
        .max()
        .unwrap_or(0);
    let hashes = "#".repeat(u8::try_from(hashes).ok()?.into());
    Some(format!("r{hashes}\"{text}\"{hashes}"))
}

/// A minimum or a maximum, as an integer if it is one.
pub(crate) fn bound(bound: f64) -> String {
    if bound.fract() == 0.0 && bound.abs() <= LARGEST_EXACT {
        integer(bound as i64)
    } else {
        format!("{bound:?}")
    }
}

/// With its digits in threes, if there are many.
pub(crate) fn integer(whole: i64) -> String {
    let digits = whole.unsigned_abs().to_string();
    if digits.len() <= MOST_PLAIN_DIGITS {
        return whole.to_string();
    }

    let mut literal = String::from(if whole < 0 { "-" } else { "" });
    for (position, digit) in digits.chars().enumerate() {
        if position > 0 && (digits.len() - position).is_multiple_of(3) {
            literal.push('_');
        }
        literal.push(digit);
    }
    literal
}

/// A string, number or boolean; `None` for any other value.
pub(crate) fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(string(text)),
        Value::Bool(flag) => Some(flag.to_string()),
        Value::Number(value) => Some(number(value)),
        _ => None,
    }
}

fn number(number: &Number) -> String {
    match number.as_i64() {
        Some(whole) if i32::try_from(whole).is_ok() => integer(whole),
        Some(whole) => integer(whole) + "_i64",
        None => format!("{:?}", number.as_f64().unwrap_or_default()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_are_raw_only_where_that_helps() {
        assert_eq!(string("plain"), r#""plain""#);
        assert_eq!(string(r"^\d$"), r#"r"^\d$""#);
        assert_eq!(string(r##"a "#b"##), r###"r##"a "#b"##"###);
        assert_eq!(string("\"\u{202e}\t"), r#""\"\u{202e}\t""#);
        assert_eq!(string("a\nb\n c\n"), "\"a\\n\\\nb\\n c\\n\"");
    }

    #[test]
    fn bounds_keep_their_value() {
        let written = [65535.0, -1e6, 0.5, 1e300].map(bound);
        assert_eq!(written, ["65535", "-1_000_000", "0.5", "1e300"]);
    }
}
