//! Words the parser's errors, with a hint at their usual cause.

use granit_parser::{ErrorKind, ScanError};

use crate::dialect::{QUOTE_IT, RENDER_IT, USE_SPACES, escapes};
use crate::event::{Fault, fault};
use crate::limits;

/// Turns the parser's error into a fault.
///
/// kubectl reads some things that YAML 1.2 forbids: `[-]`, `"a"#comment` and `"it\'s"`. Their
/// faults carry a stand-in of the same length, with which the text is parsed again.
pub(crate) fn explain(error: &ScanError, text: &str) -> Fault {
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
        _ => fault.hint = foreign_text(text, at).or(fault.hint),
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

/// What was pasted in by mistake, on the line of byte `at` or just above, where parsing went astray.
fn foreign_text(text: &str, at: usize) -> Option<&'static str> {
    let (before, after) = text.split_at_checked(at)?;
    let end = at + after.find('\n').unwrap_or(after.len());
    let start = before
        .rmatch_indices('\n')
        .nth(2)
        .map_or(0, |(newline, _)| newline + 1);
    text[start..end]
        .lines()
        .rev()
        .find_map(|line| match line.trim_ascii_start() {
            line if line.starts_with("```") => Some("remove the Markdown fence"),
            line if line.starts_with("//") => {
                Some("JSON has no comments, and YAML's start with `#`")
            }
            line if line.contains('\u{A0}') => {
                Some("replace the no-break space (U+00A0) here or just above with a space")
            }
            line if line.contains("{{") => Some(RENDER_IT),
            _ => None,
        })
}

fn is_escape(c: char) -> bool {
    "0abtnvfre \"/\\N_LPxuU\t\n\r".contains(c)
}
