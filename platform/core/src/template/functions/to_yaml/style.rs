//! Which strings Go's YAML writer quotes, and how.

use std::ops::RangeInclusive;

use crate::template::dialect::Dialect;

/// YAML's styles of scalar.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Literal,
}

pub(super) fn style(text: &str, dialect: Dialect) -> Style {
    let allows_tabs = dialect == Dialect::Kubara && text.contains('\n');
    let fits_in_block = |c| c == '\n' || (c == '\t' && allows_tabs);
    if text.chars().any(|c| needs_escape(c) && !fits_in_block(c)) {
        return Style::DoubleQuoted;
    }
    if text.contains('\n') {
        let has_trailing_space = text.ends_with(' ') || text.contains(" \n");
        return if has_trailing_space {
            Style::DoubleQuoted
        } else {
            Style::Literal
        };
    }
    if looks_like_syntax(text) {
        return Style::SingleQuoted;
    }
    if reads_as_another_type(text) || is_sexagesimal(text) || is_timestamp(text) {
        return Style::DoubleQuoted;
    }
    Style::Plain
}

/// `text` as it is written between double quotes.
pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '\0' => escaped.push_str("\\0"),
            '\x07' => escaped.push_str("\\a"),
            '\x08' => escaped.push_str("\\b"),
            '\t' => escaped.push_str("\\t"),
            '\n' => escaped.push_str("\\n"),
            '\x0b' => escaped.push_str("\\v"),
            '\x0c' => escaped.push_str("\\f"),
            '\r' => escaped.push_str("\\r"),
            '\x1b' => escaped.push_str("\\e"),
            '"' => escaped.push_str("\\\""),
            '\\' => escaped.push_str("\\\\"),
            ..' ' => escaped.push_str(&format!("\\x{:02X}", u32::from(c))),
            '\u{10000}'.. => escaped.push_str(&format!("\\U{:08X}", u32::from(c))),
            _ => escaped.push(c),
        }
    }
    escaped
}

fn needs_escape(c: char) -> bool {
    !(' '..='\u{ffff}').contains(&c)
}

fn looks_like_syntax(text: &str) -> bool {
    const OPENINGS: [&str; 4] = ["---", "...", "- ", "? "];
    text.starts_with(|c| " #,[]{}&*!|>'\"%@`".contains(c))
        || OPENINGS.iter().any(|opening| text.starts_with(opening))
        || matches!(text, "-" | "?")
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
}

/// Whether `text` without quotes would be read as a number, a boolean or null.
fn reads_as_another_type(text: &str) -> bool {
    let is_one_word = text
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "+-._~".contains(c));
    if !is_one_word {
        return false;
    }
    match &kindsmith_yaml::read("", format!("key: {text}"))[..] {
        [Ok(document)] => !document.value["key"].is_string(),
        _ => true,
    }
}

/// Such as `1:20`, which is 80 in YAML 1.1.
fn is_sexagesimal(text: &str) -> bool {
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let Some((first, rest)) = whole.split_once(':') else {
        return false;
    };
    let is_digits = |part: &str| part.chars().all(|c| c.is_ascii_digit() || c == '_');
    first.starts_with(|c: char| c.is_ascii_digit())
        && is_digits(first)
        && is_digits(fraction)
        && rest.split(':').all(|part| is_number(part, 1..=2, 59))
}

/// A date, with `T`, a time and a zone, or with a space and a time, or alone.
fn is_timestamp(text: &str) -> bool {
    if let Some((date, time)) = text.split_once(['T', 't']) {
        is_date(date) && strip_zone(time).is_some_and(is_time)
    } else if let Some((date, time)) = text.split_once(' ') {
        is_date(date) && is_time(time.trim_start())
    } else {
        is_date(text)
    }
}

/// `time` without its `Z` or its offset, if it has one.
fn strip_zone(time: &str) -> Option<&str> {
    if let Some(time) = time.strip_suffix('Z') {
        return Some(time);
    }
    let (time, offset) = time.split_once(['+', '-'])?;
    let (hours, minutes) = offset.split_once(':')?;
    (is_number(hours, 2..=2, 24) && is_number(minutes, 2..=2, 60)).then_some(time)
}

fn is_time(text: &str) -> bool {
    let (time, fraction) = text.split_once(['.', ',']).unwrap_or((text, "0"));
    let [hour, minute, second] = time.split(':').collect::<Vec<_>>()[..] else {
        return false;
    };
    is_number(hour, 1..=2, 23)
        && is_number(minute, 1..=2, 59)
        && is_number(second, 1..=2, 59)
        && !fraction.is_empty()
        && fraction.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_date(text: &str) -> bool {
    let [year, month, day] = text.splitn(3, '-').collect::<Vec<_>>()[..] else {
        return false;
    };
    kindsmith_go::time::parse_date(&format!("{year}-{month:0>2}-{day:0>2}")).is_ok()
}

fn is_number(text: &str, digits: RangeInclusive<usize>, max: u32) -> bool {
    digits.contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_digit())
        && text.parse().is_ok_and(|number: u32| number <= max)
}
