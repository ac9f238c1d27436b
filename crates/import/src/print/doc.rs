//! Descriptions as doc comments that the derive reads back exactly, and rustdoc never runs.

use crate::literal::is_visible;

/// What can open a code block in Markdown, which rustdoc would compile as a test.
const OPENS_CODE: [&str; 4] = ["    ", "\t", "```", "~~~"];

/// The comment for `description`; `None` if a comment would lose some of it.
pub(super) fn comment(description: &str) -> Option<String> {
    let survives =
        |line: &str| line == line.trim_end() && line.chars().all(|c| c == '\t' || is_visible(c));
    if !description.split('\n').all(survives) {
        return None;
    }
    let is_plain =
        description == description.trim() && !OPENS_CODE.iter().any(|it| description.contains(it));
    let text = if is_plain {
        description.to_owned()
    } else {
        fenced(description)
    };
    Some(
        text.split('\n')
            .map(|line| {
                if line.is_empty() {
                    "///\n".to_owned()
                } else {
                    format!("/// {line}\n")
                }
            })
            .collect(),
    )
}

fn fenced(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}text\n{text}\n{fence}")
}

/// The lints that `comment` may set off, as prose that was not written for rustdoc.
pub(super) fn lints(comment: &str) -> Vec<&'static str> {
    let lines = || {
        comment
            .lines()
            .map(|line| line.trim_start_matches('/').trim_start())
    };
    let has_list = lines().any(|line| {
        let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
        line.starts_with(['*', '-', '+', '>'])
            || after_number.len() < line.len() && after_number.starts_with(['.', ')'])
    });
    let is_prose = !comment.starts_with("/// ```");
    let risks = [
        (comment.contains('\t'), "clippy::tabs_in_doc_comments"),
        (is_prose && has_list, "clippy::doc_lazy_continuation"),
        (is_prose && has_list, "clippy::doc_overindented_list_items"),
        (
            is_prose && has_list && comment.contains("]:"),
            "clippy::doc_nested_refdefs",
        ),
        (
            is_prose && comment.contains("[^"),
            "clippy::doc_suspicious_footnotes",
        ),
        (is_prose && comment.contains("://"), "rustdoc::bare_urls"),
        (
            is_prose && comment.contains('['),
            "rustdoc::broken_intra_doc_links",
        ),
        (
            is_prose && comment.contains('<'),
            "rustdoc::invalid_html_tags",
        ),
    ];
    risks
        .into_iter()
        .filter_map(|(applies, lint)| applies.then_some(lint))
        .collect()
}
