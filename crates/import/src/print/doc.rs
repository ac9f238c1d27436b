//! Descriptions as doc comments that the derive reads back exactly, and rustdoc never runs.

use kindsmith::__derive::description_of;

use crate::literal::is_visible;

/// What can open a code block in Markdown, which rustdoc would compile as a test.
const CODE_OPENERS: [&str; 4] = ["    ", "\t", "```", "~~~"];

/// The comment for `description`; `None` if a comment would lose some of it.
pub(super) fn comment(description: &str) -> Option<String> {
    if !description.split('\n').all(survives_in_comment) {
        return None;
    }
    let text = if can_be_markdown(description) {
        description.to_owned()
    } else {
        fenced(description)
    };

    let mut comment = String::new();
    for line in text.split('\n') {
        comment += format!("/// {line}").trim_end();
        comment.push('\n');
    }
    Some(comment)
}

fn survives_in_comment(line: &str) -> bool {
    line == line.trim_end() && line.chars().all(|c| c == '\t' || is_visible(c))
}

/// Whether rustdoc finds no test in `description`, and the derive nothing to trim or to unlink.
fn can_be_markdown(description: &str) -> bool {
    let has_code = CODE_OPENERS
        .iter()
        .any(|opener| description.contains(opener));
    !has_code && description == description.trim() && description_of(description) == description
}

/// `text` in a code block, whose fence is longer than any run of backticks inside.
fn fenced(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}text\n{text}\n{fence}")
}

/// The lints that `comment` may set off, as prose that was not written for rustdoc.
pub(super) fn lints(comment: &str) -> Vec<&'static str> {
    let mut lints = Vec::new();
    if comment.contains('\t') {
        lints.push("clippy::tabs_in_doc_comments");
    }
    if comment.starts_with("/// ```") {
        return lints;
    }

    if comment.lines().any(starts_list_item_or_quote) {
        lints.push("clippy::doc_lazy_continuation");
        lints.push("clippy::doc_overindented_list_items");
        if comment.contains("]:") {
            lints.push("clippy::doc_nested_refdefs");
        }
    }
    for (sign, lint) in [
        ("[^", "clippy::doc_suspicious_footnotes"),
        ("://", "rustdoc::bare_urls"),
        ("[", "rustdoc::broken_intra_doc_links"),
        ("<", "rustdoc::invalid_html_tags"),
    ] {
        if comment.contains(sign) {
            lints.push(lint);
        }
    }
    lints
}

fn starts_list_item_or_quote(line: &str) -> bool {
    let text = line.trim_start_matches('/').trim_start();
    let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = after_number.len() < text.len() && after_number.starts_with(['.', ')']);
    is_numbered || text.starts_with(['*', '-', '+', '>'])
}
