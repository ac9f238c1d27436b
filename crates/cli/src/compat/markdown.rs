//! The report as Markdown, for a pull request's comment or release notes.
//!
//! Only plain words stand outside code spans. So no text from a definition can become markup, a
//! link, or a mention of someone.

use kindsmith::diagnostic::{Code, Diagnostic, Levels};
use kindsmith_console::inert;
use kindsmith_validate::compat::{ACKNOWLEDGEMENTS_FILE, Group, Places};

use super::report::{Detail, Findings};

const SECTIONS: [(Code, &str); 4] = [
    (Code::BreakingChange, "Breaking"),
    (Code::ChangeNeedsReview, "To review"),
    (Code::AcknowledgedChange, "Acknowledged"),
    (Code::SafeChange, "Safe"),
];

/// How many more places of a change are named, unless all are wanted.
const MAX_PLACES: usize = 8;

pub(super) fn page(findings: &Findings, detail: Detail, levels: &Levels) -> String {
    let listed = findings.listed();
    let groups = listed.iter().map(|listed| &listed.group);
    let groups = groups.filter(|group| levels.reports(group.first().code()));

    let mut page = format!("## API changes\n\n{}\n", findings.summary);
    for (code, heading) in SECTIONS {
        let chosen = groups.clone().filter(|group| group.first().code() == code);
        page += &section(heading, chosen.map(|group| change(group, detail)));
    }
    let others = findings.others.iter().flat_map(|it| it.diagnostics());
    let others = others.filter(|other| levels.reports(other.code));
    page += &section("Other findings", others.map(finding));

    let entries: String = groups.filter_map(Group::acknowledgement).collect();
    if !entries.is_empty() {
        let fence = "`".repeat(longest_backtick_run(&entries).max(2) + 1);
        page += &format!(
            "\n<details><summary>If these breaks are meant</summary>\n\n\
             Add them with their reasons under `acknowledged:` in `{ACKNOWLEDGEMENTS_FILE}`.\n\n\
             {fence}yaml\n{entries}{fence}\n\n</details>\n"
        );
    }
    inert(&page)
}

fn section(heading: &str, items: impl Iterator<Item = String>) -> String {
    let items: String = items.collect();
    if items.is_empty() {
        return items;
    }
    format!("\n### {heading}\n\n{items}")
}

fn change(group: &Group, detail: Detail) -> String {
    let change = group.first();
    // The message's own backticks cannot be told from those of the text that it quotes.
    let message = if change.signature.contains('`') {
        code(&change.message)
    } else {
        prose(&change.message)
    };
    let mut item = format!("- {}: {message}", code(&change.subject()));
    if !change.affects.is_empty() {
        let audience: Vec<_> = change.affects.iter().map(ToString::to_string).collect();
        item += &format!(" (affects {})", audience.join(", "));
    }

    let mut details = Vec::new();
    let others = &group.changes()[1..];
    if !others.is_empty() {
        let limit = match detail {
            Detail::Grouped(Places::Few) => MAX_PLACES.min(others.len()),
            _ => others.len(),
        };
        let mut places: Vec<_> = others[..limit]
            .iter()
            .map(|it| code(&it.subject()))
            .collect();
        if limit < others.len() {
            places.push(format!("and {} more", others.len() - limit));
        }
        details.push(format!("Also in {}", places.join(", ")));
    }
    if let Some(witness) = &change.witness {
        let (write, refusal) = (code(&witness.write()), code(&witness.refusal));
        details.push(format!(
            "Witness: {write} was accepted, and now gets {refusal}"
        ));
    }
    details.extend(
        change
            .advice
            .as_deref()
            .map(|it| format!("Advice: {}", prose(it))),
    );
    details.extend(
        change
            .acknowledged
            .as_deref()
            .map(|it| format!("Reason: {}", prose(it))),
    );
    for detail in details {
        item += &format!("\n  - {detail}");
    }
    item + "\n"
}

fn finding(finding: &Diagnostic) -> String {
    let location = finding.location.as_ref().map(ToString::to_string);
    let subjects = [
        Some(finding.code.to_string()),
        location,
        Some(finding.field.clone()),
    ];
    let subjects = subjects.iter().flatten().filter(|text| !text.is_empty());
    let subjects: Vec<_> = subjects.map(|text| code(text)).collect();
    format!("- {}: {}\n", subjects.join(" "), prose(&finding.message))
}

/// `text` with its code spans kept, and with each word that is not plain put in one.
fn prose(text: &str) -> String {
    if text.matches('`').count() % 2 == 1 || text.contains("``") {
        return code(text);
    }
    let mut markdown = String::new();
    let mut push = |piece: String| {
        // Two code spans that touch would be read as one.
        if markdown.ends_with('`') && piece.starts_with('`') {
            markdown.push(' ');
        }
        markdown += &piece;
    };
    for (position, part) in text.split('`').enumerate() {
        if position % 2 == 1 {
            push(code(part));
        } else {
            let words: Vec<_> = part.split(char::is_whitespace).map(word).collect();
            push(words.join(" "));
        }
    }
    markdown
}

fn word(word: &str) -> String {
    let core = word.trim_end_matches([',', ';', ':', '.']);
    let is_plain = |c: char| c.is_alphanumeric() || c == '\'';
    if core.chars().all(is_plain) {
        word.to_owned()
    } else {
        code(core) + &word[core.len()..]
    }
}

/// `text` as a code span, on one line.
fn code(text: &str) -> String {
    let text = text.replace(['\r', '\n'], " ");
    let fence = "`".repeat(longest_backtick_run(&text) + 1);
    let needs_padding = text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']);
    let padding = if needs_padding { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

fn longest_backtick_run(text: &str) -> usize {
    let runs = text.split(|c| c != '`');
    runs.map(str::len).max().unwrap_or(0)
}
