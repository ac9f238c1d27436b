//! Helm's and kubara's `toYaml`, byte for byte. Our own writer neither folds long lines nor sorts
//! `a9` before `a10`, and it quotes more, so a rendered file would differ from the one Go makes.
//!
//! Helm writes with yaml.v2, after a trip through JSON. kubara writes with yaml.v3, which indents
//! by four, lists too, and folds no line.

mod key_order;
mod style;

use gotmpl::Value;
use kindsmith_go::fmt;

use self::key_order::sorted_keys;
use self::style::{Style, escape, style};
use super::Outcome;
use super::value::{is_nil_list, show};
use crate::template::dialect::Dialect;
use crate::template::limits::within_limit;

/// A scalar is folded at the first space past this column.
const WIDTH: usize = 80;

/// Go writes a longer key in another form.
const MAX_KEY: usize = 128;

pub(super) fn to_yaml(value: &Value, dialect: Dialect) -> Outcome<String> {
    let mut writer = Writer {
        dialect,
        out: String::new(),
        column: 0,
    };
    writer.node(value, 0, writer.step())?;
    // Both trim the last line break.
    if writer.column == 0 {
        writer.out.pop();
    }
    Ok(writer.out)
}

struct Writer {
    dialect: Dialect,
    out: String,
    column: usize,
}

impl Writer {
    /// The width of one level of indentation.
    fn step(&self) -> usize {
        match self.dialect {
            Dialect::Strict => 2,
            Dialect::Kubara => 4,
        }
    }

    /// Writes `value`. Its entries start in `column`, and a scalar's further lines at `margin`.
    fn node(&mut self, value: &Value, column: usize, margin: usize) -> Outcome<()> {
        within_limit(self.out.len())?;
        let is_through_json = self.dialect == Dialect::Strict;
        match value {
            Value::List(items) if is_through_json && is_nil_list(items) => self.put("null"),
            Value::List(items) if items.is_empty() => self.put("[]"),
            Value::List(items) => {
                for item in items.iter() {
                    self.move_to(column);
                    self.put("- ");
                    self.node(item, column + 2, column + 2)?;
                }
            }
            Value::Map(map) if map.is_empty() => self.put("{}"),
            Value::Map(map) => {
                for key in sorted_keys(map, self.dialect) {
                    self.move_to(column);
                    self.entry(key, &map[key], column)?;
                }
            }
            Value::String(text) => self.scalar(text, Some(margin))?,
            Value::Float(number) if is_through_json => self.put(&spelling_after_json(*number)),
            Value::Nil => self.put("null"),
            other => self.put(&show(other)),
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

        let inner = (column + 1).next_multiple_of(self.step());
        let (separator, value_column) = match value {
            Value::List(items) if !items.is_empty() => match self.dialect {
                Dialect::Strict => (":\n", column),
                Dialect::Kubara => (":\n", inner),
            },
            Value::Map(map) if !map.is_empty() => (":\n", inner),
            _ => (": ", column),
        };
        self.put(separator);
        self.node(value, value_column, inner)
    }

    /// Writes a string. Without a `margin`, it stays on one line.
    fn scalar(&mut self, text: &str, margin: Option<usize>) -> Outcome<()> {
        if let Some(unsupported) = text.chars().find(|&c| is_unsupported(c)) {
            return Err(format!("the character {unsupported:?} is not supported"));
        }
        let fold_to = margin.filter(|_| self.dialect == Dialect::Strict);
        match (style(text, self.dialect), margin) {
            (Style::Literal, Some(margin)) => self.literal(text, margin),
            (Style::Plain, _) => self.folded(text, "", fold_to),
            (Style::SingleQuoted, _) => self.folded(&text.replace('\'', "''"), "'", fold_to),
            _ => self.folded(&escape(text), "\"", fold_to),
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
            self.step().to_string()
        } else {
            String::new()
        };
        let chomping = match text.strip_suffix('\n') {
            None => "-",
            Some(rest) if rest.is_empty() || rest.ends_with('\n') => "+",
            Some(_) => "",
        };
        self.put(&format!("|{indentation}{chomping}\n"));
        // yaml.v3 takes the header's line break for the text's first one.
        let text = match self.dialect {
            Dialect::Strict => text,
            Dialect::Kubara => text.strip_prefix('\n').unwrap_or(text),
        };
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
fn spelling_after_json(number: f64) -> String {
    let json = fmt::json(&number.into());
    if json.parse::<i64>().is_ok() || json.parse::<u64>().is_ok() {
        json
    } else {
        fmt::float(number)
    }
}
