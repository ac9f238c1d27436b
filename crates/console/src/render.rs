//! Shows one diagnostic as rustc would.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use kindsmith::diagnostic::{Code, Diagnostic, Location, Severity};
use kindsmith_yaml::{Excerpt, Source};

use crate::Color;
use crate::inert::{clipped, without_commands, without_controls};

const EXCERPT_WIDTH: usize = 120;
const MAX_FIELD: usize = 300;
const MAX_MESSAGE: usize = 1000;
const MAX_HINT: usize = 2000;

/// The message, the line of `source` that the diagnostic points at, and the hint.
///
/// Long lines and messages are clipped, and nothing in them can act on a terminal or a CI runner.
/// The text does not end in a line break.
pub fn render(diagnostic: &Diagnostic, source: Option<&Source>, color: Color) -> String {
    render_about(diagnostic, source, None, color)
}

/// Also names the `subject`, the document that the diagnostic is about.
pub(crate) fn render_about(
    diagnostic: &Diagnostic,
    source: Option<&Source>,
    subject: Option<&str>,
    color: Color,
) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let location = diagnostic.location.as_ref();
    let excerpt = location
        .zip(source)
        .and_then(|(at, source)| source.excerpt(at, EXCERPT_WIDTH));
    let title = level
        .primary_title(title(diagnostic, excerpt.as_ref()))
        .id(diagnostic.code.name());

    // A change's hint lists its places, and ends with an entry to paste. Both must be whole.
    let limit = match diagnostic.code {
        Code::BreakingChange | Code::ChangeNeedsReview | Code::SafeChange => usize::MAX,
        _ => MAX_HINT,
    };
    let footer = |level: Level<'static>, text: &str| {
        Element::from(level.message(without_controls(&clipped(text, limit))))
    };
    let elements = [
        location.map(|location| snippet(location, excerpt.as_ref())),
        subject.map(|subject| footer(Level::NOTE, &format!("in {subject}"))),
        diagnostic
            .kubernetes
            .as_deref()
            .map(|releases| footer(Level::NOTE, &format!("on Kubernetes {releases}"))),
        diagnostic
            .hint
            .as_deref()
            .map(|hint| footer(Level::HELP, hint)),
    ];

    let renderer = match color {
        Color::On => Renderer::styled(),
        Color::Off => Renderer::plain(),
    };
    // The excerpt is already clipped; even a line of wide characters fits this.
    let renderer = renderer.term_width(5 * EXCERPT_WIDTH);
    let text = renderer.render(&[title.elements(elements.into_iter().flatten())]);
    without_commands(&with_true_column(text, location, excerpt.as_ref()))
}

/// The field and the message, or its summary if an `excerpt` shows what the message would quote.
fn title(diagnostic: &Diagnostic, excerpt: Option<&Excerpt<'_>>) -> String {
    let message = match (&diagnostic.summary, excerpt) {
        (Some(summary), Some(_)) => summary,
        _ => &diagnostic.message,
    };
    let message = clipped(message, MAX_MESSAGE);
    let field = clipped(&diagnostic.field, MAX_FIELD);
    let separator = if field.is_empty() { "" } else { ": " };
    without_controls(&format!("{field}{separator}{message}"))
}

/// The excerpt with its underline, or else only the file, line and column.
fn snippet(location: &Location, excerpt: Option<&Excerpt<'_>>) -> Element<'static> {
    let (file, line) = (file_name(location), location.line as usize);
    let Some(excerpt) = excerpt else {
        return Origin::path(file)
            .line(line)
            .char_column(location.column as usize)
            .into();
    };
    let (text, focus) = shown_line(excerpt);
    let snippet = Snippet::source(text).path(file).line_start(line);
    snippet
        .annotation(AnnotationKind::Primary.span(focus))
        .into()
}

fn file_name(location: &Location) -> String {
    without_controls(&location.file).replace('\n', "␊")
}

/// The text of `excerpt` as it is printed, and the bytes of that to underline.
fn shown_line(excerpt: &Excerpt<'_>) -> (String, Range<usize>) {
    let Excerpt { text, focus, .. } = excerpt;
    let ellipsis = |is_clipped| if is_clipped { "…" } else { "" };
    let mut line =
        ellipsis(excerpt.clipped_start).to_owned() + &without_controls(&text[..focus.start]);
    let start = line.len();
    line += &without_controls(&text[focus.clone()]);
    let focus = start..line.len();
    line += &without_controls(&text[excerpt.focus.end..]);
    (line + ellipsis(excerpt.clipped_end), focus)
}

/// Corrects the column of a clipped line, which annotate-snippets counts from the clipped start.
fn with_true_column(
    text: String,
    location: Option<&Location>,
    excerpt: Option<&Excerpt<'_>>,
) -> String {
    let Some((location, excerpt)) = location
        .zip(excerpt)
        .filter(|(_, shown)| shown.clipped_start)
    else {
        return text;
    };
    let origin = |column| format!("{}:{}:{column}\n", file_name(location), location.line);
    let shown = excerpt.text[..excerpt.focus.start].chars().count() + 2;
    text.replacen(&origin(shown), &origin(location.column as usize), 1)
}

#[cfg(test)]
mod tests {
    use kindsmith::diagnostic::Reason;

    use super::*;

    fn fault(message: &str, column: u32) -> Diagnostic {
        let location = Location::new("a.rs", 2, column).spanning(4);
        Diagnostic::error(Reason::FieldValueInvalid, message).located(location)
    }

    #[test]
    fn looks_like_rustc() {
        let source = Source::new("a.rs", "\n#[rule(\"self.typo\")]\n");
        let fault = fault("no such field\n | self.typo\n | ....^", 14)
            .with_summary("no such field")
            .field("spec")
            .hint("use `type`".to_owned());
        let expected = "\
error[invalid-value]: spec: no such field
 --> a.rs:2:14
  |
2 | #[rule(\"self.typo\")]
  |              ^^^^
  |
  = help: use `type`";
        assert_eq!(render(&fault, Some(&source), Color::Off), expected);
        assert!(render(&fault, Some(&source), Color::On).contains('\x1b'));
        assert!(render(&fault, None, Color::Off).contains("--> a.rs:2:14"));
    }

    #[test]
    fn long_text_is_clipped_and_keeps_its_column() {
        let long = "x".repeat(100_000);
        let source = Source::new("a.rs", format!("\n{long}here{long}"));
        let text = render(&fault(&long, 100_001), Some(&source), Color::Off);
        assert!(
            text.len() < 1400 && text.contains("a.rs:2:100001\n") && text.contains("xherex"),
            "{text}"
        );
    }

    #[test]
    fn any_column_of_any_line_can_be_shown() {
        for line in ["", "\t\té\x1b😀", "a\r"] {
            let source = Source::new("a.rs", format!("\n{line}"));
            for column in 0..8 {
                assert!(!render(&fault("m", column), Some(&source), Color::Off).contains('\x1b'));
            }
        }
    }
}
