//! Words the parser's errors, with a hint at their usual cause.

use granit_parser::{ErrorKind, ScanError};

use crate::dialect::{QUOTE_IT, RENDER_IT, USE_SPACES, escapes};
use crate::event::{Fault, fault};
use crate::limits;

/// Turns the parser's error into a fault.
///
/// kubectl reads some things that YAML 1.2 forbids: `[-]`, `"a"#comment` and `"it\'s"`. Their
/// faults carry a stand-in of the same length, with which the text is parsed again.
pub(crate) fn to_fault(error: &ScanError, text: &str) -> Fault {
    let at = error.marker().byte_offset().unwrap_or(0).min(text.len());
    let rest = text.get(at..).unwrap_or_default();
    let mut fault = fault(at..at, error.kind().to_string(), hint(error.kind()));
    match error.kind() {
        ErrorKind::RecursionLimitExceeded => return limits::too_deep(at..at),
        ErrorKind::PlainScalarStartsWithDashFlowIndicator => fault.stand_in = Some("_".into()),
        ErrorKind::CommentNotSeparated if rest.starts_with('#') => {
            let comment = rest.find(['\n', '\r']).unwrap_or(rest.len());
            fault.stand_in = Some(" ".repeat(comment));
        }
        ErrorKind::UnknownQuotedScalarEscape => {
            let unknown = escapes(rest).find(|(_, escape)| !escape.starts_with(is_escape));
            if let Some((offset, escape)) = unknown {
                fault.span = at + offset..at + offset + 2;
                fault.stand_in = escape.starts_with('\'').then(|| "__".into());
            }
        }
        _ => fault.hint = hint_for_pasted_text(text, at).or(fault.hint),
    }
    fault
}

fn hint(kind: &ErrorKind) -> Option<&'static str> {
    use ErrorKind::*;
    Some(match kind {
        TabNotAllowed
        | TabInBlockIndentation
        | TabInIndentation
        | TabInPlainScalar
        | TabAtBlockScalarStart => USE_SPACES,
        UnexpectedCharacter { .. }
        | BlockSequenceEntryNotAllowed
        | PlainScalarStartsWithDashFlowIndicator => QUOTE_IT,
        MappingValueNotAllowed => "check the indentation, and quote a value that holds `: `",
        ExpectedBlockMappingKey | ExpectedBlockSequenceEntry => "check the indentation",
        SimpleKeyExpected | InvalidSimpleKey => "a key needs a colon and then a space",
        UnknownAnchor => "define the anchor earlier in this document, or quote the value",
        UnknownQuotedScalarEscape => "double the backslash, or use single quotes",
        DirectiveDisallowed => "remove this line: kubectl reads no directives",
        _ => return None,
    })
}

/// Looks for text that is not YAML, on the line of byte `at` and the two lines above.
fn hint_for_pasted_text(text: &str, at: usize) -> Option<&'static str> {
    let (before, after) = text.split_at_checked(at)?;
    let end = at + after.find('\n').unwrap_or(after.len());
    let start = match before.rmatch_indices('\n').nth(2) {
        Some((newline, _)) => newline + 1,
        None => 0,
    };

    for line in text[start..end].lines().rev().map(str::trim_ascii_start) {
        if line.starts_with("```") {
            return Some("remove the Markdown fence");
        }
        if line.starts_with("//") {
            return Some("JSON has no comments, and YAML's start with `#`");
        }
        if line.contains('\u{A0}') {
            return Some("replace the no-break space (U+00A0) here or just above with a space");
        }
        if line.contains("{{") {
            return Some(RENDER_IT);
        }
    }
    None
}

/// Whether `c` may follow a backslash.
fn is_escape(c: char) -> bool {
    "0abtnvfre \"/\\N_LPxuU\t\n\r".contains(c)
}
