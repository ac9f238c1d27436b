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
    // Turn kubectl's `\'` into `'`, and let the parser decode the other escapes.
    let parts: Vec<_> = written
        .split(r"\\")
        .map(|part| part.replace(r"\'", "'"))
        .collect();
    let standard = parts.join(r"\\");
    let mut events = Parser::new_from_str(&standard).map_while(Result::ok);
    let text = events.find_map(|(event, _)| Some(event.scalar()?.0.to_owned()));
    text.unwrap_or_default().into()
}

/// In `{a:, b}` and `[a:]`, kubectl reads the colon as part of the plain scalar before `end`.
pub(crate) fn check_colon(text: &str, end: usize) -> Result<(), Fault> {
    let Some([b':', b',' | b']' | b'}', ..]) = text.as_bytes().get(end..) else {
        return Ok(());
    };
    let mut fault = fault(end..end + 1, "a colon needs a space after it", None);
    fault.stand_in = Some("_".into());
    Err(fault)
}

/// A block scalar's `content` can begin with a tab only if its header has a digit. It is written at
/// byte `start` of `text`.
pub(crate) fn check_block(content: &str, text: &str, start: usize) -> Result<(), Fault> {
    if !content.trim_start_matches('\n').starts_with('\t') {
        return Ok(());
    }
    let before = text.get(..start).unwrap_or_default();
    let after_marker = before.rsplit(['|', '>']).next().unwrap_or_default();
    let header = after_marker.split_whitespace().next().unwrap_or_default();
    if header.contains(|c: char| c.is_ascii_digit()) {
        return Ok(());
    }
    Err(tab_in_indentation(start..start))
}

fn tab_in_indentation(span: Span) -> Fault {
    fault(span, "found a tab in the indentation", USE_SPACES)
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
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    if name.chars().all(is_allowed) {
        return Ok(());
    }
    let message = "an anchor's name holds only letters, digits, `_` and `-`";
    Err(fault(span, message, None))
}

/// Refuses the plain scalars that only YAML 1.2 allows inside `[]` or `{}`. `written` starts at
/// byte `start` of the document.
pub(crate) fn check_plain_in_flow(written: &str, start: usize) -> Result<(), Fault> {
    if written.contains('?') || written.starts_with(':') {
        let message = "inside `[]` or `{}`, a bare value cannot hold `?` or start with `:`";
        return Err(fault(start..start + written.len(), message, QUOTE_IT));
    }
    Ok(())
}

/// Refuses the escapes that YAML 1.2 added. `written` is a double-quoted scalar at byte `start`.
pub(crate) fn check_escapes(written: &str, start: usize) -> Result<(), Fault> {
    for (offset, escape) in escapes(written) {
        let span = start + offset..start + offset + 2;
        if escape.starts_with('/') {
            let hint = "write `/` without the backslash";
            return Err(fault(span, "found unknown escape character", hint));
        }
        let is_surrogate = matches!(code_unit(escape), Some(0xD800..0xE000));
        if is_surrogate {
            let hint = r"write the whole character in one escape, such as `\U0001F600`";
            return Err(fault(
                span,
                "found invalid Unicode character escape code",
                hint,
            ));
        }
    }
    Ok(())
}

/// The offset of each escape in double-quoted text, and the text after its backslash.
pub(crate) fn escapes(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let at = position + text[position..].find('\\')?;
        let escape = &text[at + 1..];
        // The second backslash of a pair starts no escape.
        position = at + if escape.starts_with('\\') { 2 } else { 1 };
        Some((at, escape))
    })
}

/// The number in an escape such as `u00e9`.
pub(crate) fn code_unit(escape: &str) -> Option<u16> {
    u16::from_str_radix(escape.strip_prefix('u')?.get(..4)?, 16).ok()
}

/// Refuses a tab in the indentation of the lines within `gap`, even blank ones and comments.
///
/// Straight after a plain scalar, a tab is allowed to the right of `scalar_parent`, which is the
/// column of that scalar's parent.
pub(crate) fn check_tabs(
    text: &str,
    gap: Span,
    mut scalar_parent: Option<usize>,
) -> Result<(), Fault> {
    let mut start = gap.start;
    for line in text.get(gap).unwrap_or_default().split_inclusive('\n') {
        let starts_line = start == 0 || text.as_bytes()[start - 1] == b'\n';
        let column = line.bytes().take_while(|byte| b" -".contains(byte)).count();
        let has_dash = line[..column].contains('-');
        if has_dash {
            scalar_parent = None;
        }

        let is_indentation = starts_line || has_dash;
        let is_allowed = scalar_parent.is_some_and(|parent| column > parent);
        if is_indentation && line[column..].starts_with('\t') && !is_allowed {
            return Err(tab_in_indentation(start + column..start + column + 1));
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
