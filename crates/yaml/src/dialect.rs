//! Where the syntax that kubectl reads, a dialect of YAML 1.1, differs from our parser's YAML 1.2.

use std::borrow::Cow;

use granit_parser::Parser;

use crate::event::{Fault, Span, Style, fault};

pub(crate) const QUOTE_IT: &str = "put the value in quotes";
pub(crate) const USE_SPACES: &str = "indent with spaces, not tabs";
pub(crate) const BARE_CR: &str = "end the lines with LF or CRLF, not a bare CR";
pub(crate) const RENDER_IT: &str =
    "`{{` opens a map in YAML: quote the value, or render the template first";

/// The value of a scalar that was parsed with a stand-in.
pub(crate) fn reread(written: &str, style: Style) -> Cow<'_, str> {
    if style != Style::DoubleQuoted {
        let lines: Vec<_> = written.lines().map(str::trim_ascii).collect();
        return lines.join(" ").into();
    }
    let parts: Vec<_> = written
        .split(r"\\")
        .map(|part| part.replace(r"\'", "'"))
        .collect();
    let standard = parts.join(r"\\");
    let mut events = Parser::new_from_str(&standard).map_while(Result::ok);
    let text = events.find_map(|(event, _)| Some(event.scalar()?.0.to_owned()));
    text.unwrap_or_default().into()
}

/// In `{a:, b}` and `[a:]`, kubectl takes the colon for a part of the plain scalar that ends at `end`.
pub(crate) fn check_colon(text: &str, end: usize) -> Result<(), Fault> {
    let Some([b':', b',' | b']' | b'}', ..]) = text.as_bytes().get(end..) else {
        return Ok(());
    };
    let mut fault = fault(end..end + 1, "a colon needs a space after it", None);
    fault.stand_in = Some("_".into());
    Err(fault)
}

/// A block scalar, which is written at `start`, can begin with a tab only if its header has a digit.
pub(crate) fn check_block(content: &str, text: &str, start: usize) -> Result<(), Fault> {
    let indicators = || {
        text.get(..start)?
            .rsplit(['|', '>'])
            .next()?
            .split_whitespace()
            .next()
    };
    let has_digit =
        || indicators().is_some_and(|header| header.contains(|c: char| c.is_ascii_digit()));
    match content.trim_start_matches('\n').starts_with('\t') && !has_digit() {
        true => Err(fault(
            start..start,
            "found a tab in the indentation",
            USE_SPACES,
        )),
        false => Ok(()),
    }
}

/// Refuses the characters that YAML counts as unprintable.
pub(crate) fn check_characters(text: &str) -> Result<(), Fault> {
    // Without an early exit, this is vectorized.
    let is_usual = |byte| matches!(byte, b' '..=b'~' | b'\n' | b'\r' | b'\t');
    if text.bytes().fold(true, |all, byte| all & is_usual(byte)) {
        return Ok(());
    }
    let Some((at, found)) = text.char_indices().find(|&(_, c)| !is_printable(c)) else {
        return Ok(());
    };
    let hint = (found == '\0').then_some("if this is text, save it as UTF-8");
    let message = format!(
        "control characters are not allowed: found U+{:04X}",
        found as u32
    );
    Err(fault(at..at + found.len_utf8(), message, hint))
}

pub(crate) fn is_printable(c: char) -> bool {
    matches!(c, '\t' | '\n' | '\r' | ' '..='~' | '\u{85}' | '\u{A0}'..='\u{FFFD}' | '\u{10000}'..)
}

pub(crate) fn check_anchor(name: &str, span: Span) -> Result<(), Fault> {
    match name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'))
    {
        true => Ok(()),
        false => Err(fault(
            span,
            "an anchor's name holds only letters, digits, `_` and `-`",
            None,
        )),
    }
}

/// Refuses what YAML 1.2 added to scalars. `written` starts at byte `start` of the document.
pub(crate) fn check_scalar(
    written: &str,
    style: Style,
    in_flow: bool,
    start: usize,
) -> Result<(), Fault> {
    match style {
        Style::Plain if in_flow && (written.contains('?') || written.starts_with(':')) => {
            let message = "inside `[]` or `{}`, a bare value cannot hold `?` or start with `:`";
            Err(fault(start..start + written.len(), message, QUOTE_IT))
        }
        Style::DoubleQuoted => escapes(written).try_for_each(|(offset, escape)| {
            let (message, hint) = if escape.starts_with('/') {
                (
                    "found unknown escape character",
                    "write `/` without the backslash",
                )
            } else if code_unit(escape).is_some_and(|unit| (0xD800..0xE000).contains(&unit)) {
                (
                    "found invalid Unicode character escape code",
                    r"write it as `\U0001F600` is",
                )
            } else {
                return Ok(());
            };
            Err(fault(start + offset..start + offset + 2, message, hint))
        }),
        _ => Ok(()),
    }
}

/// The offset of each escape in double-quoted text, and the text after its backslash.
pub(crate) fn escapes(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut escaped = None;
    text.match_indices('\\').filter_map(move |(at, _)| {
        if escaped == Some(at) {
            return None;
        }
        escaped = Some(at + 1);
        Some((at, &text[at + 1..]))
    })
}

/// The number in an escape such as `u00e9`.
pub(crate) fn code_unit(escape: &str) -> Option<u16> {
    u16::from_str_radix(escape.strip_prefix('u')?.get(..4)?, 16).ok()
}

/// Refuses a tab in the indentation of the lines within `gap`, even blank ones and comments.
///
/// Straight after a plain scalar, tabs pass to the right of `scalar_parent`, its parent's column.
pub(crate) fn check_tabs(text: &str, gap: Span, scalar_parent: Option<usize>) -> Result<(), Fault> {
    let mut scalar_parent = scalar_parent;
    let mut start = gap.start;
    for line in text.get(gap).unwrap_or_default().split_inclusive('\n') {
        let starts_line = start == 0 || text.as_bytes()[start - 1] == b'\n';
        let column = line.bytes().take_while(|byte| b" -".contains(byte)).count();
        if line[..column].contains('-') {
            scalar_parent = None;
        }
        let is_indentation = starts_line || line[..column].contains('-');
        let passes = scalar_parent.is_some_and(|parent| column > parent);
        if is_indentation && line[column..].starts_with('\t') && !passes {
            let span = start + column..start + column + 1;
            return Err(fault(span, "found a tab in the indentation", USE_SPACES));
        }
        if !line.trim_ascii().is_empty() {
            scalar_parent = None;
        }
        start += line.len();
    }
    Ok(())
}

/// YAML 1.1 breaks lines at NEL, LS and PS too, so a flow scalar loses the blanks around them.
pub(crate) fn fold_unicode_breaks<'a>(
    text: Cow<'a, str>,
    written: &str,
    style: Style,
) -> Cow<'a, str> {
    const BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];
    if written.is_ascii() || style == Style::Block || !written.contains(BREAKS) {
        return text;
    }
    let mut folded = String::new();
    for line in text.split_inclusive(BREAKS) {
        let line = if folded.is_empty() {
            line
        } else {
            line.trim_start_matches([' ', '\t'])
        };
        let content = line.trim_end_matches(BREAKS);
        match &line[content.len()..] {
            "" => folded.push_str(content),
            end => {
                folded.push_str(content.trim_end_matches([' ', '\t']));
                folded.push_str(if end == "\u{85}" { " " } else { end });
            }
        }
    }
    folded.into()
}
