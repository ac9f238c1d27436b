//! Helm's `toYaml`, byte for byte. Our own writer neither folds long lines nor sorts `a9` before
//! `a10`, and it quotes more, so a rendered file would differ from the one that Go makes.

mod key_order;
mod style;

use serde_json::{Number, Value};

use self::key_order::sorted_keys;
use self::style::{Style, escape, style};
use super::Outcome;
use crate::template::limits::within_limit;

/// A scalar is folded at the first space past this column.
const WIDTH: usize = 80;

/// Go writes a longer key in another form.
const MAX_KEY: usize = 128;

pub(super) fn to_yaml(value: &Value) -> Outcome<String> {
    let mut writer = Writer::default();
    writer.node(value, 0, 2)?;
    // Helm trims the last line break.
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

impl Writer {
    /// Writes `value`. Its entries start in `column`, and a scalar's further lines at `margin`.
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
        let (separator, value_column) = match value {
            Value::Array(items) if !items.is_empty() => (":\n", column),
            Value::Object(map) if !map.is_empty() => (":\n", column + 2),
            _ => (": ", column),
        };
        self.put(separator);
        self.node(value, value_column, column + 2)
    }

    /// Writes a string. Without a `margin`, it stays on one line.
    fn scalar(&mut self, text: &str, margin: Option<usize>) -> Outcome<()> {
        if let Some(unsupported) = text.chars().find(|&c| is_unsupported(c)) {
            return Err(format!("the character {unsupported:?} is not supported"));
        }
        match (style(text), margin) {
            (Style::Literal, Some(margin)) => self.literal(text, margin),
            (Style::Plain, _) => self.folded(text, "", margin),
            (Style::SingleQuoted, _) => self.folded(&text.replace('\'', "''"), "'", margin),
            _ => self.folded(&escape(text), "\"", margin),
        }
    }

    /// Writes `text` between two of `quote`, and breaks long lines at spaces.
    fn folded(&mut self, text: &str, quote: &str, margin: Option<usize>) -> Outcome<()> {
        self.put(quote);
        let words: Vec<_> = text.split(' ').collect();
        self.put(words[0]);
        for index in 1..words.len() {
            let follows_word = !words[index - 1].is_empty();
            let precedes_word = !words[index].is_empty();
            // In double quotes, a line may start with a space if that is escaped.
            let can_escape_space = quote == "\"" && index + 1 < words.len();
            let can_fold = follows_word && (precedes_word || can_escape_space);

            match margin {
                Some(margin) if can_fold && self.column > WIDTH => {
                    self.put("\n");
                    self.move_to(margin);
                    if !precedes_word {
                        self.put("\\");
                    }
                }
                _ => self.put(" "),
            }
            self.put(words[index]);
            within_limit(self.out.len())?;
        }
        self.put(quote);
        Ok(())
    }

    /// Writes `text` as a `|` block.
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

    /// Indents to `column`, on a new line only if this one is past it. So `- a: 1` is one line.
    fn move_to(&mut self, column: usize) {
        if self.column > column {
            self.put("\n");
        }
        self.put(&" ".repeat(column - self.column));
    }

    /// Appends `text`, which may have a line break only at its end.
    fn put(&mut self, text: &str) {
        self.out.push_str(text);
        self.column = if text.ends_with('\n') {
            0
        } else {
            self.column + text.chars().count()
        };
    }
}

/// The controls above ASCII, Unicode's line separators, the byte order mark and the noncharacters.
fn is_unsupported(c: char) -> bool {
    matches!(
        c,
        '\x7f'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
    )
}

/// How Helm writes `number`: it passes through JSON, where a whole float loses its point.
fn spelling(number: &Number) -> String {
    let json = kindsmith_go::fmt::json(&number.clone().into());
    match number.as_f64() {
        Some(float) if json.parse::<i64>().is_err() && json.parse::<u64>().is_err() => {
            kindsmith_go::fmt::float(float)
        }
        _ => json,
    }
}
