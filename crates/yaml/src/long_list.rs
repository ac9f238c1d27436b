//! Cuts a list that is too large for one document into its items, as they stream past.
//!
//! `kubectl get` prints `kind` after `items`, so that is checked only at the end.

use std::collections::VecDeque;

use serde_json::{Value, json};

use crate::limits::MAX_DOCUMENT_BYTES;
use crate::lists::{has_list_type, item_kind};

/// The text of one item, at its own columns.
#[derive(Default)]
pub(crate) struct Item {
    pub(crate) first_line: u32,
    /// Stops growing once it is past the limit of a document.
    pub(crate) bytes: Vec<u8>,
}

pub(crate) struct LongList {
    syntax: Syntax,
    /// The document without its items. Stops growing as an item does.
    envelope: Vec<u8>,
    /// The length of `envelope` when the first item began.
    head_length: Option<usize>,
    current: Option<Item>,
    finished: VecDeque<Item>,
    /// The line that the next byte is on.
    line: u32,
}

enum Syntax {
    Yaml(YamlPosition),
    Json(JsonPosition),
}

struct YamlPosition {
    is_at_line_start: bool,
    is_in_items: bool,
    /// The column of the dashes.
    indent: Option<usize>,
}

#[derive(Default)]
struct JsonPosition {
    depth: usize,
    is_in_items: bool,
    is_in_string: bool,
    is_escaped: bool,
    needs_comma: bool,
    /// How many spaces came last.
    indent: usize,
}

impl LongList {
    /// Begins with `text`, the start of a document on `first_line`.
    pub(crate) fn new(first_line: u32, text: &[u8]) -> Self {
        let syntax = if text.trim_ascii_start().starts_with(b"{") {
            Syntax::Json(JsonPosition::default())
        } else {
            Syntax::Yaml(YamlPosition {
                is_at_line_start: true,
                is_in_items: false,
                indent: None,
            })
        };
        let mut list = Self {
            syntax,
            envelope: Vec::new(),
            head_length: None,
            current: None,
            finished: VecDeque::new(),
            line: first_line,
        };
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            list.feed(line);
        }
        list
    }

    /// Takes the next line, or the next piece of a long one.
    pub(crate) fn feed(&mut self, piece: &[u8]) {
        match self.syntax {
            Syntax::Yaml(_) => self.feed_yaml(piece),
            Syntax::Json(_) => piece.iter().for_each(|&byte| self.feed_json(byte)),
        }
        if piece.ends_with(b"\n") {
            self.line = self.line.saturating_add(1);
        }
    }

    /// The next item that is whole.
    pub(crate) fn pop(&mut self) -> Option<Item> {
        self.finished.pop_front()
    }

    /// What stands before the items, if there is a whole item and this can still be a list.
    pub(crate) fn head(&self) -> Option<Value> {
        self.finished.front()?;
        let mut text = self.envelope[..self.head_length?].to_vec();
        if let Syntax::Json(_) = self.syntax {
            text.extend(b"]}");
        }
        value_of(&text).filter(|head| head["kind"].is_null() || item_kind(head).is_some())
    }

    /// Ends the document, and says whether it was a well-formed list.
    pub(crate) fn finish(&mut self) -> bool {
        self.end_item();
        // What is left among the items is no object, or lacks a comma.
        let is_emptied = |items: &Value| items.is_null() || *items == json!([]);
        value_of(&self.envelope).is_some_and(|it| has_list_type(&it) && is_emptied(&it["items"]))
    }

    fn feed_yaml(&mut self, piece: &[u8]) {
        let Syntax::Yaml(position) = &mut self.syntax else {
            return;
        };
        let starts_line = position.is_at_line_start;
        position.is_at_line_start = piece.ends_with(b"\n");
        let content = piece.trim_ascii_start();
        if !starts_line || content.is_empty() || content.starts_with(b"#") {
            return self.push(piece);
        }

        let indent = piece.len() - content.len();
        let has_dash = content[0] == b'-' && content.get(1).is_none_or(u8::is_ascii_whitespace);
        if position.is_in_items && has_dash && *position.indent.get_or_insert(indent) == indent {
            self.begin_item(indent + 1);
            return self.push(&content[1..]);
        }
        if indent == 0 {
            position.is_in_items = content.trim_ascii_end() == b"items:";
            self.end_item();
        }
        self.push(piece);
    }

    fn feed_json(&mut self, byte: u8) {
        let Syntax::Json(position) = &mut self.syntax else {
            return;
        };
        if position.is_in_string {
            position.is_in_string = position.is_escaped || byte != b'"';
            position.is_escaped = !position.is_escaped && byte == b'\\';
            return self.push(&[byte]);
        }

        let indent = position.indent;
        position.indent = if byte == b' ' { indent + 1 } else { 0 };
        let is_between_items = position.is_in_items && position.depth == 2;
        match byte {
            b'"' => position.is_in_string = true,
            b'{' | b'[' => position.depth += 1,
            b'}' | b']' => position.depth = position.depth.saturating_sub(1),
            _ => {}
        }
        match byte {
            b'[' if position.depth == 2 => {
                let key = self.envelope.trim_ascii_end().strip_suffix(b":");
                position.is_in_items =
                    key.is_some_and(|key| key.trim_ascii_end().ends_with(b"\"items\""));
            }
            b']' if is_between_items => position.is_in_items = false,
            b'{' if is_between_items && !position.needs_comma => self.begin_item(indent),
            b'}' if position.is_in_items && position.depth == 2 => {
                position.needs_comma = true;
                self.push(&[byte]);
                return self.end_item();
            }
            b',' if is_between_items && position.needs_comma => {
                position.needs_comma = false;
                return;
            }
            b' ' | b'\t' | b'\r' | b'\n' if is_between_items => return,
            _ => {}
        }
        self.push(&[byte]);
    }

    fn begin_item(&mut self, indent: usize) {
        self.end_item();
        self.head_length.get_or_insert(self.envelope.len());
        self.current = Some(Item {
            first_line: self.line,
            bytes: vec![b' '; indent.min(MAX_DOCUMENT_BYTES)],
        });
    }

    fn end_item(&mut self) {
        self.finished.extend(self.current.take());
    }

    fn push(&mut self, text: &[u8]) {
        let item = self.current.as_mut().map(|item| &mut item.bytes);
        let target = item.unwrap_or(&mut self.envelope);
        if target.len() <= MAX_DOCUMENT_BYTES {
            target.extend_from_slice(text);
        }
    }
}

/// The envelope of a list is a few lines, so a long one is not worth a tree.
fn value_of(envelope: &[u8]) -> Option<Value> {
    if envelope.len() > 64 << 10 {
        return None;
    }
    let mut documents = crate::read_with("", envelope, crate::Lists::Keep).into_iter();
    match (documents.next(), documents.next()) {
        (Some(Ok(only)), None) if only.diagnostics.is_empty() => Some(only.value),
        _ => None,
    }
}
