//! Cuts a stream into documents by looking at the start of each line, as kubectl does.

use std::io::{self, BufRead, Read};
use std::sync::Arc;

use serde_json::Value;

use crate::dialect::BARE_CR;
use crate::document::{self, Document, Malformed};
use crate::encoding::Utf8Reader;
use crate::event::{Fault, fault};
use crate::limits::{self, MAX_DOCUMENT_BYTES};
use crate::lists::{self, Lists};
use crate::long_list::LongList;
use crate::source::Source;

const BOM: &[u8] = "\u{FEFF}".as_bytes();

/// How far to look for the end of a document that is too large. A stream may have no end.
const MAX_SKIPPED_BYTES: usize = 8 * MAX_DOCUMENT_BYTES;

/// Cuts `reader` into chunks, holding one at a time. `file` is the name that locations carry.
///
/// The stream is UTF-8, or UTF-16 with a byte order mark. It ends after an I/O error.
pub fn split<R: BufRead>(file: impl Into<Arc<str>>, reader: R) -> Chunks<R> {
    Chunks {
        file: file.into(),
        reader: Some(Utf8Reader::new(reader)),
        line: Vec::new(),
        line_number: 0,
        list: None,
    }
}

/// The iterator that [`split`] returns.
pub struct Chunks<R> {
    file: Arc<str>,
    /// Gone once there is no more to read.
    reader: Option<Utf8Reader<R>>,
    /// The line that has been read and belongs to no chunk yet.
    line: Vec<u8>,
    line_number: u32,
    list: Option<OpenList>,
}

/// A list that is too large for one chunk, and is given out an item at a time.
struct OpenList {
    items: LongList,
    head: Arc<Value>,
    first_line: u32,
    /// `None` once its end has been read.
    content: Option<Content>,
    /// Whether it has turned out to be no list after all, and that is still to be reported.
    is_refused: bool,
}

/// The unparsed text between two document separators, or one item of a list that is too large.
#[derive(Debug)]
pub struct Chunk {
    file: Arc<str>,
    first_line: u32,
    bytes: Vec<u8>,
    fault: Option<Fault>,
    /// If it is an item, what its list says before the items.
    list: Option<Arc<Value>>,
}

impl Chunk {
    /// How many bytes it holds.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// Its text, if that is valid UTF-8.
    pub fn text(&self) -> Option<&str> {
        str::from_utf8(&self.bytes).ok()
    }

    /// Its documents: none if it is empty, and each item of a `kind: List`.
    pub fn parse(self) -> Vec<Result<Document, Malformed>> {
        self.parse_with(Lists::Unwrap)
    }

    /// As [`parse`](Self::parse), but the caller chooses whether lists are unwrapped.
    pub fn parse_with(self, lists: Lists) -> Vec<Result<Document, Malformed>> {
        let (text, fault) = match String::from_utf8(self.bytes) {
            Ok(text) => (text, self.fault),
            Err(error) => {
                let at = error.utf8_error().valid_up_to();
                let hint = "save the file as UTF-8";
                let undecodable = fault(at..at, "the text is not valid UTF-8", hint);
                let text = String::from_utf8_lossy(error.as_bytes()).into_owned();
                (text, self.fault.or(Some(undecodable)))
            }
        };
        let source = Arc::new(Source::starting_at(self.first_line, self.file, text));
        let is_cut_apart = self.list.is_some() && lists == Lists::Keep;
        if let Some(fault) = fault.or_else(|| is_cut_apart.then(|| limits::too_large(0..0, ""))) {
            return vec![Err(Malformed::new(source, *fault))];
        }

        let mut documents = document::parse(&source, lists);
        if let Some(list) = &self.list {
            for item in documents.iter_mut().flatten() {
                lists::inherit_type(&mut item.value, list);
            }
        }
        documents
    }
}

impl<R: BufRead> Iterator for Chunks<R> {
    type Item = io::Result<Chunk>;

    fn next(&mut self) -> Option<Self::Item> {
        let chunk = self.read_chunk();
        if chunk.is_err() {
            self.stop();
        }
        chunk.transpose()
    }
}

impl<R: BufRead> Chunks<R> {
    fn read_chunk(&mut self) -> io::Result<Option<Chunk>> {
        if let Some(item) = self.read_item()? {
            return Ok(Some(item));
        }
        if self.line.is_empty() && !self.read_line()? {
            return Ok(None);
        }
        let mut chunk = Chunk {
            file: self.file.clone(),
            first_line: self.line_number,
            bytes: Vec::with_capacity(1024),
            fault: separator_fault(&self.line),
            list: None,
        };
        let mut content = Content::Nothing;
        if chunk.fault.is_none() && is_separator(&self.line) {
            chunk.first_line = chunk.first_line.saturating_add(1);
            self.read_line()?;
        }

        loop {
            if chunk.bytes.is_empty() && self.line.starts_with(BOM) {
                self.line.drain(..BOM.len());
            }
            // A malformed separator starts its own chunk, so it must not end it.
            let may_end = chunk.fault.is_none() || !chunk.bytes.is_empty();
            if self.line.is_empty() || (may_end && content.is_ended_by(&self.line)) {
                return Ok(Some(chunk));
            }

            content = content.followed_by(&self.line);
            if chunk.bytes.len() + self.line.len() > MAX_DOCUMENT_BYTES {
                if chunk.fault.is_none() && self.open_list(&chunk, content) {
                    return self.read_chunk();
                }
                chunk.bytes = Vec::new();
                chunk.fault = Some(self.skip_document(content)?);
                return Ok(Some(chunk));
            }
            chunk.bytes.extend_from_slice(&self.line);
            if content == Content::Yaml && self.line.ends_with(b"\n") {
                self.move_buffered_lines(&mut chunk.bytes)?;
            }
            self.read_line()?;
        }
    }

    /// Moves the lines that the reader holds to `bytes`, up to a separator or the size limit. This
    /// is much faster than reading each.
    fn move_buffered_lines(&mut self, bytes: &mut Vec<u8>) -> io::Result<()> {
        let Some(reader) = &mut self.reader else {
            return Ok(());
        };
        let buffer = match reader.fill_buf() {
            Ok([]) => {
                self.reader = None;
                return Ok(());
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            filled => filled?,
        };

        let room = buffer.len().min(MAX_DOCUMENT_BYTES - bytes.len());
        let mut length = 0;
        for line_break in memchr::memchr_iter(b'\n', &buffer[..room]) {
            if is_separator(&buffer[length..]) {
                break;
            }
            length = line_break + 1;
            self.line_number = self.line_number.saturating_add(1);
        }
        bytes.extend_from_slice(&buffer[..length]);
        reader.consume(length);
        Ok(())
    }

    /// Goes on item by item, if `start` and the current line begin a list. Says whether they do.
    fn open_list(&mut self, start: &Chunk, content: Content) -> bool {
        let items = if start.bytes.is_empty() {
            LongList::new(start.first_line, &self.line)
        } else {
            let mut items = LongList::new(start.first_line, &start.bytes);
            items.feed(&self.line);
            items
        };
        self.list = items.head().map(|head| OpenList {
            items,
            head: Arc::new(head),
            first_line: start.first_line,
            content: Some(content),
            is_refused: false,
        });
        self.list.is_some()
    }

    /// The next item of the open list, if there is one.
    fn read_item(&mut self) -> io::Result<Option<Chunk>> {
        let Some(mut list) = self.list.take() else {
            return Ok(None);
        };
        let mut read = 0;
        let item = loop {
            if let Some(item) = list.items.pop() {
                break item;
            }
            let Some(content) = list.content else {
                return Ok(list.is_refused.then(|| self.too_large(list.first_line)));
            };
            if read > MAX_SKIPPED_BYTES {
                self.stop();
                return Ok(Some(self.too_large(list.first_line)));
            }

            let ended_line = self.line.ends_with(b"\n");
            if !self.read_line()? || (ended_line && content.is_ended_by(&self.line)) {
                list.content = None;
                list.is_refused = !list.items.finish();
            } else {
                list.content = Some(content.followed_by(&self.line));
                list.items.feed(&self.line);
                read += self.line.len();
            }
        };

        let chunk = if item.bytes.len() > MAX_DOCUMENT_BYTES {
            self.too_large(item.first_line)
        } else {
            Chunk {
                file: self.file.clone(),
                first_line: item.first_line,
                bytes: item.bytes,
                fault: None,
                list: Some(list.head.clone()),
            }
        };
        self.list = Some(list);
        Ok(Some(chunk))
    }

    fn too_large(&self, first_line: u32) -> Chunk {
        Chunk {
            file: self.file.clone(),
            first_line,
            bytes: Vec::new(),
            fault: Some(limits::too_large(0..0, "")),
            list: None,
        }
    }

    /// Reads past a document that is too large, and returns the fault to report for it.
    fn skip_document(&mut self, mut content: Content) -> io::Result<Fault> {
        let mut fault = limits::too_large(0..0, "");
        let mut skipped = 0;
        loop {
            let ended_line = self.line.ends_with(b"\n");
            if !self.read_line()? || (ended_line && content.is_ended_by(&self.line)) {
                return Ok(fault);
            }
            content = content.followed_by(&self.line);
            skipped += self.line.len();
            if skipped > MAX_SKIPPED_BYTES {
                self.stop();
                fault.hint = Some("the rest of the file was not read");
                return Ok(fault);
            }
        }
    }

    /// Reads the next line, or as much of it as proves it too long. False at the end.
    fn read_line(&mut self) -> io::Result<bool> {
        let is_first = self.line_number == 0;
        if is_first || self.line.ends_with(b"\n") {
            self.line_number = self.line_number.saturating_add(1);
        }
        self.line.clear();
        if let Some(reader) = &mut self.reader {
            let mut bounded = reader.take((MAX_DOCUMENT_BYTES + BOM.len() + 1) as u64);
            if bounded.read_until(b'\n', &mut self.line)? == 0 {
                self.reader = None;
            }
        }
        if is_first && self.line.starts_with(BOM) {
            self.line.drain(..BOM.len());
        }
        Ok(!self.line.is_empty())
    }

    fn stop(&mut self) {
        self.reader = None;
        self.line.clear();
    }
}

/// What a chunk holds so far.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Nothing,
    /// These are refused, together with the document after their `---`.
    Directives,
    Json {
        ends_in_brace: bool,
    },
    Yaml,
}

impl Content {
    fn followed_by(self, line: &[u8]) -> Self {
        if self == Self::Yaml {
            return self;
        }
        match (self, line.trim_ascii()) {
            (_, []) | (Self::Nothing | Self::Directives, [b'#', ..]) => self,
            (Self::Nothing | Self::Directives, [b'%', ..]) => Self::Directives,
            (Self::Nothing, line @ [b'{', ..]) | (Self::Json { .. }, line) => Self::Json {
                ends_in_brace: line.ends_with(b"}"),
            },
            _ => Self::Yaml,
        }
    }

    fn is_ended_by(self, line: &[u8]) -> bool {
        match self {
            Self::Directives => false,
            // Within one JSON value, a comma would stand between the braces.
            Self::Json {
                ends_in_brace: true,
            } if line.starts_with(b"{") => true,
            _ => is_separator(line),
        }
    }
}

fn is_separator(line: &[u8]) -> bool {
    line.starts_with(b"---")
}

/// What is wrong with `line`, if it is a `---` with more than a comment after it.
fn separator_fault(line: &[u8]) -> Option<Fault> {
    let rest = line.strip_prefix(b"---")?.trim_ascii();
    if rest.is_empty() || rest.starts_with(b"#") {
        return None;
    }
    let hint = if line.trim_ascii().contains(&b'\r') {
        BARE_CR
    } else {
        "kubectl allows only a comment after `---`"
    };
    Some(fault(
        0..line.len(),
        "invalid YAML document separator",
        hint,
    ))
}
