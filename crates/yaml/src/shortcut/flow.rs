//! Lists in `[]` and maps in `{}`, on one line or on several.

use serde_json::{Map, Value};

use super::MAX_DEPTH;
use super::lines::{Lines, is_blank, is_rest_of_line};
use super::scalars::{self, Entry, entry};

/// The collection that `start` begins with, and what follows it on its last line.
pub(super) fn collection<'a>(
    lines: &mut Lines<'a>,
    start: &'a str,
    margin: usize,
    depth: usize,
) -> Option<(Value, &'a str)> {
    let mut flow = Flow {
        lines,
        rest: start,
        margin,
    };
    Some((flow.value(depth)?, flow.rest))
}

struct Flow<'l, 'a> {
    lines: &'l mut Lines<'a>,
    /// What is left of the line.
    rest: &'a str,
    /// The leftmost column in which a further line may start.
    margin: usize,
}

impl Flow<'_, '_> {
    fn value(&mut self, depth: usize) -> Option<Value> {
        if depth > MAX_DEPTH {
            return None;
        }
        if self.take(b'[') {
            return self.list(depth);
        }
        if self.take(b'{') {
            return self.map(depth);
        }
        if !self.rest.starts_with(['\'', '"']) {
            return self.plain();
        }
        let (value, rest) = scalars::quoted(self.lines, self.rest, self.margin)?;
        self.rest = rest;
        Some(value)
    }

    fn list(&mut self, depth: usize) -> Option<Value> {
        let mut items = Vec::new();
        while self.has_more(b']', items.is_empty())? {
            items.push(self.value(depth + 1)?);
        }
        Some(Value::Array(items))
    }

    fn map(&mut self, depth: usize) -> Option<Value> {
        let mut entries = Map::new();
        while self.has_more(b'}', entries.is_empty())? {
            let Entry { key, rest } = entry(self.rest)?;
            self.rest = rest;
            if is_blank(rest) {
                self.next_line()?;
            }
            let value = self.value(depth + 1)?;
            let is_duplicate = entries.insert(scalars::key(key)?, value).is_some();
            if is_duplicate {
                return None;
            }
        }
        Some(Value::Object(entries))
    }

    /// Moves to the next item, or else past the bracket `end`.
    fn has_more(&mut self, end: u8, is_first: bool) -> Option<bool> {
        self.skip_blanks()?;
        let may_go_on = is_first || self.take(b',');
        self.skip_blanks()?;
        if self.take(end) {
            return Some(false);
        }
        may_go_on.then_some(true)
    }

    /// It stops wherever the dialects differ. What stands there is no comma, so the caller gives up.
    fn plain(&mut self) -> Option<Value> {
        let bytes = self.rest.as_bytes();
        let ends_at = |&at: &usize| match bytes[at..] {
            [b',' | b'[' | b']' | b'{' | b'}' | b'?', ..] | [b' ', b'#' | b'-', ..] => true,
            [b':', next, ..] => b" ,[]{}".contains(&next),
            [b':'] => true,
            _ => false,
        };
        let length = (0..bytes.len()).find(ends_at).unwrap_or(bytes.len());
        let (text, rest) = self.rest.split_at(length);
        self.rest = rest;
        scalars::starts_plain(text).then(|| scalars::resolved(text.trim_ascii_end()))?
    }

    fn skip_blanks(&mut self) -> Option<()> {
        if is_rest_of_line(self.rest) {
            return self.next_line();
        }
        self.rest = self.rest.trim_ascii_start();
        Some(())
    }

    fn next_line(&mut self) -> Option<()> {
        self.lines.advance();
        let line = self.lines.current?;
        self.rest = line.text;
        line.goes_on_from(self.margin).then_some(())
    }

    /// Moves past `byte`, if that comes next.
    fn take(&mut self, byte: u8) -> bool {
        let is_next = self.rest.as_bytes().first() == Some(&byte);
        if is_next {
            self.rest = &self.rest[1..];
        }
        is_next
    }
}
