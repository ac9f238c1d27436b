//! Helm's `toYaml`, byte for byte. Our own writer neither folds long lines nor sorts `a9` before
//! `a10`, and it quotes more, so a rendered file would differ from the one that Go makes.

use std::cmp::Ordering;

use serde_json::{Map, Number, Value};

use super::{Outcome, within_limit};

/// A scalar is folded at the first space past this column.
const WIDTH: usize = 80;

/// Go writes a longer key in another form.
const MAX_KEY: usize = 128;

pub(super) fn to_yaml(value: &Value) -> Outcome<String> {
    let mut writer = Writer::default();
    writer.node(value, 0, 2)?;
    if writer.column == 0 {
        writer.out.pop();
    }
    Ok(writer.out)
}

#[derive(Default)]
struct Writer {
    out: String,
    column: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Plain,
    Single,
    Double,
    Literal,
}

impl Writer {
    /// Entries start in `column`, and the further lines of a scalar at `margin`.
    fn node(&mut self, value: &Value, column: usize, margin: usize) -> Outcome<()> {
        within_limit(self.out.len())?;
        match value {
            Value::Array(items) if !items.is_empty() => {
                for item in items {
                    self.move_to(column);
                    self.put("- ");
                    self.node(item, column + 2, column + 2)?;
                }
            }
            Value::Object(map) if !map.is_empty() => {
                for key in sorted_keys(map) {
                    self.move_to(column);
                    self.entry(key, &map[key], column)?;
                }
            }
            Value::String(text) => self.scalar(text, Some(margin))?,
            Value::Number(number) => self.put(&spelling(number)),
            other => self.put(&other.to_string()),
        }
        Ok(())
    }

    fn entry(&mut self, key: &str, value: &Value, column: usize) -> Outcome<()> {
        if key.len() > MAX_KEY || key.contains(['\n', '\r']) {
            return Err(format!(
                "a key of several lines, or over {MAX_KEY} bytes, is not supported"
            ));
        }
        self.scalar(key, None)?;
        let (after_key, inner) = match value {
            Value::Array(items) if !items.is_empty() => (":\n", column),
            Value::Object(map) if !map.is_empty() => (":\n", column + 2),
            _ => (": ", column),
        };
        self.put(after_key);
        self.node(value, inner, column + 2)
    }

    /// Without a `margin`, it stays on one line.
    fn scalar(&mut self, text: &str, margin: Option<usize>) -> Outcome<()> {
        let is_odd = |c: &char| {
            matches!(
                c,
                '\x7f'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
            )
        };
        if let Some(odd) = text.chars().find(is_odd) {
            return Err(format!("the character {odd:?} is not supported"));
        }
        match (style(text), margin) {
            (Style::Literal, Some(margin)) => self.literal(text, margin),
            (Style::Plain, _) => self.folded(text, "", margin),
            (Style::Single, _) => self.folded(&text.replace('\'', "''"), "'", margin),
            _ => self.folded(&text.chars().map(escaped).collect::<String>(), "\"", margin),
        }
    }

    fn folded(&mut self, text: &str, quote: &str, margin: Option<usize>) -> Outcome<()> {
        self.put(quote);
        let words: Vec<_> = text.split(' ').collect();
        self.put(words[0]);
        for (index, pair) in words.windows(2).enumerate() {
            let (follows_word, precedes_word) = (!pair[0].is_empty(), !pair[1].is_empty());
            let can_escape_space = quote == "\"" && index + 2 < words.len();
            let can_fold =
                self.column > WIDTH && follows_word && (precedes_word || can_escape_space);
            match margin.filter(|_| can_fold) {
                Some(margin) => {
                    self.put("\n");
                    self.move_to(margin);
                    self.put(if precedes_word { "" } else { "\\" });
                }
                None => self.put(" "),
            }
            self.put(pair[1]);
            within_limit(self.out.len())?;
        }
        self.put(quote);
        Ok(())
    }

    fn literal(&mut self, text: &str, margin: usize) -> Outcome<()> {
        let indentation = if text.starts_with([' ', '\n']) {
            "2"
        } else {
            ""
        };
        let chomping = match text.strip_suffix('\n') {
            None => "-",
            Some(rest) if rest.is_empty() || rest.ends_with('\n') => "+",
            Some(_) => "",
        };
        self.put(&format!("|{indentation}{chomping}\n"));
        for line in text.split_inclusive('\n') {
            self.move_to(if line == "\n" { 0 } else { margin });
            self.put(line);
            within_limit(self.out.len())?;
        }
        Ok(())
    }

    /// Stays on the line after a dash.
    fn move_to(&mut self, column: usize) {
        if self.column > column {
            self.put("\n");
        }
        self.put(&" ".repeat(column - self.column));
    }

    /// `text` has a line break at its end, or none.
    fn put(&mut self, text: &str) {
        self.out.push_str(text);
        self.column = if text.ends_with('\n') {
            0
        } else {
            self.column + text.chars().count()
        };
    }
}

fn style(text: &str) -> Style {
    let starts_like_syntax = text.starts_with(|c| " #,[]{}&*!|>'\"%@`".contains(c))
        || ["---", "...", "- ", "? "]
            .iter()
            .any(|it| text.starts_with(it))
        || matches!(text, "-" | "?");
    if text.chars().any(|c| c != '\n' && needs_escape(c)) {
        Style::Double
    } else if text.contains('\n') {
        if text.ends_with(' ') || text.contains(" \n") {
            Style::Double
        } else {
            Style::Literal
        }
    } else if starts_like_syntax
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
    {
        Style::Single
    } else if reads_as_another_type(text) || is_sexagesimal(text) || is_timestamp(text) {
        Style::Double
    } else {
        Style::Plain
    }
}

fn needs_escape(c: char) -> bool {
    !(' '..='\u{ffff}').contains(&c)
}

fn escaped(c: char) -> String {
    let named = "\0\x07\x08\t\n\x0b\x0c\r\x1b\"\\"
        .chars()
        .zip("0abtnvfre\"\\".chars());
    match named.into_iter().find(|&(meant, _)| meant == c) {
        Some((_, letter)) => format!("\\{letter}"),
        None if c < ' ' => format!("\\x{:02X}", u32::from(c)),
        None if needs_escape(c) => format!("\\U{:08X}", u32::from(c)),
        None => c.into(),
    }
}

fn reads_as_another_type(text: &str) -> bool {
    text.chars()
        .all(|c| c.is_ascii_alphanumeric() || "+-._~".contains(c))
        && !matches!(
            &kindsmith_yaml::read("", format!("key: {text}"))[..],
            [Ok(document)] if document.value["key"].is_string()
        )
}

fn is_number(text: &str, digits: std::ops::RangeInclusive<usize>, max: u32) -> bool {
    digits.contains(&text.len())
        && text.bytes().all(|it| it.is_ascii_digit())
        && text.parse().is_ok_and(|number: u32| number <= max)
}

/// Such as `1:20`, which is 80 in YAML 1.1.
fn is_sexagesimal(text: &str) -> bool {
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    whole.split_once(':').is_some_and(|(first, rest)| {
        first.starts_with(|c: char| c.is_ascii_digit())
            && first
                .chars()
                .chain(fraction.chars())
                .all(|c| c.is_ascii_digit() || c == '_')
            && rest.split(':').all(|part| is_number(part, 1..=2, 59))
    })
}

/// A date, with `T`, a time and a zone, or with a space and a time, or alone.
fn is_timestamp(text: &str) -> bool {
    let is_clock = |time: &str| {
        let (time, fraction) = time.split_once(['.', ',']).unwrap_or((time, "0"));
        let parts: Vec<_> = time.split(':').collect();
        !fraction.is_empty()
            && fraction.bytes().all(|it| it.is_ascii_digit())
            && parts.len() == 3
            && parts
                .iter()
                .zip([23, 59, 59])
                .all(|(it, max)| is_number(it, 1..=2, max))
    };
    let is_offset = |zone: &str| {
        let parts = zone.split_once(':');
        parts.is_some_and(|(hour, minute)| {
            is_number(hour, 2..=2, 24) && is_number(minute, 2..=2, 60)
        })
    };
    match (text.split_once(['T', 't']), text.split_once(' ')) {
        (Some((date, time)), _) => {
            let offset = || time.split_once(['+', '-']).filter(|it| is_offset(it.1));
            let clock = time.strip_suffix('Z').or_else(|| Some(offset()?.0));
            is_date(date) && clock.is_some_and(is_clock)
        }
        (_, Some((date, time))) => is_date(date) && is_clock(time.trim_start()),
        _ => is_date(text),
    }
}

fn is_date(text: &str) -> bool {
    let [year, month, day] = text.splitn(3, '-').collect::<Vec<_>>()[..] else {
        return false;
    };
    kindsmith_go::time::parse_date(&format!("{year}-{month:0>2}-{day:0>2}")).is_ok()
}

/// The number passes through JSON, where a whole float loses its point.
fn spelling(number: &Number) -> String {
    let json = kindsmith_go::fmt::json(&number.clone().into());
    match number.as_f64() {
        Some(float) if json.parse::<i64>().is_err() && json.parse::<u64>().is_err() => {
            kindsmith_go::fmt::float(float)
        }
        _ => json,
    }
}

/// Go's order has cycles, such as `a2 < a10 < a1b < a2`, on which `sort_by` may panic.
fn sorted_keys(map: &Map<String, Value>) -> Vec<&str> {
    let mut sorted: Vec<&str> = Vec::new();
    for key in map.keys() {
        sorted.insert(sorted.partition_point(|it| natural(it, key).is_lt()), key);
    }
    sorted
}

/// At the first difference, letters come last, and runs of digits compare as numbers.
fn natural(a: &str, b: &str) -> Ordering {
    let mut pairs = a.char_indices().zip(b.chars());
    let Some(((at, left), right)) = pairs.find(|((_, left), right)| left != right) else {
        return a.len().cmp(&b.len());
    };
    let shared_digits = a[..at].bytes().rev().take_while(u8::is_ascii_digit);
    let is_within_number = shared_digits.into_iter().any(|digit| digit != b'0');
    let rank = |text: &str, c: char| {
        let digits = text[at..].bytes().take_while(u8::is_ascii_digit);
        let add =
            |number: i64, digit: u8| number.wrapping_mul(10).wrapping_add((digit - b'0').into());
        let number = digits.clone().fold(is_within_number.into(), add);
        if c.is_alphabetic() {
            (true, 0, 0, c)
        } else {
            (false, number, digits.count(), c)
        }
    };
    rank(a, left).cmp(&rank(b, right))
}
