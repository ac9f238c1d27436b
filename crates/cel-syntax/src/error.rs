//! Syntax errors, in our words and in the server's.

use std::fmt;

use crate::Span;

/// The server lists no more faults than this for one expression.
const MAX_LISTED: usize = 100;
/// The server quotes no line of more bytes than this.
const MAX_QUOTED_LINE_BYTES: usize = 16_384;

/// Why an expression does not parse.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SyntaxError {
    /// The text of the first fault; empty at the end of the source.
    pub span: Span,
    /// One line about that fault, with the fix where one is known.
    pub message: String,
    /// Every fault, as the server reports them.
    pub server_message: String,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for SyntaxError {}

/// One fault of an expression.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) span: Span,
    /// The byte that the server points at, if it points.
    pub(crate) anchor: Option<usize>,
    /// In our words.
    pub(crate) message: String,
    pub(crate) server_message: String,
}

impl Fault {
    pub(crate) fn new(
        span: Span,
        message: impl Into<String>,
        server_message: impl Into<String>,
    ) -> Self {
        Self {
            anchor: Some(span.start),
            span,
            message: message.into(),
            server_message: server_message.into(),
        }
    }
}

/// The error that `faults` amount to, if there are any.
pub(crate) fn combine(source: &str, faults: &[Fault]) -> Option<SyntaxError> {
    let first = faults.iter().min_by_key(|fault| fault.anchor)?;
    let listed = faults
        .iter()
        .map(|fault| (fault.anchor, fault.server_message.as_str()));
    Some(SyntaxError {
        span: first.span.clone(),
        message: first.message.clone(),
        server_message: server_report(source, listed),
    })
}

/// Lays out faults as the server does: each with its line and column, and a caret under that line.
///
/// A fault is its text and the byte of `source` that it points at, if any.
pub fn server_report<'a>(
    source: &str,
    faults: impl IntoIterator<Item = (Option<usize>, &'a str)>,
) -> String {
    let mut faults = faults.into_iter();
    let mut listed: Vec<_> = faults.by_ref().take(MAX_LISTED).collect();
    listed.sort_by_key(|&(anchor, _)| anchor);
    let mut entries: Vec<_> = listed
        .iter()
        .map(|&(anchor, text)| entry(source, anchor, text))
        .collect();

    let more = faults.count();
    if more > 0 {
        entries.push(format!("{more} more errors were truncated"));
    }
    entries.join("\n")
}

/// One fault's heading, line and caret. Beyond ASCII the server pads with full-width characters.
fn entry(source: &str, anchor: Option<usize>, text: &str) -> String {
    let Some((before, after)) = anchor.and_then(|anchor| source.split_at_checked(anchor)) else {
        return format!("ERROR: <input>:-1:0: {text}");
    };
    let line = before.matches('\n').count() + 1;
    let left = before.rsplit_once('\n').map_or(before, |(_, left)| left);
    let right = after.split_once('\n').map_or(after, |(right, _)| right);
    let heading = format!("ERROR: <input>:{line}:{}: {text}", left.chars().count() + 1);
    if source.is_empty() || left.len() + right.len() > MAX_QUOTED_LINE_BYTES {
        return heading;
    }
    let quoted = [left, right].concat().replace('\t', " ");
    let dots: String = left
        .chars()
        .map(|c| if c.is_ascii() { '.' } else { '．' })
        .collect();
    let caret = if right.starts_with(|c: char| !c.is_ascii()) {
        '＾'
    } else {
        '^'
    };
    format!("{heading}\n | {quoted}\n | {dots}{caret}")
}
