//! The answers of `explain` as text, laid out as `kubectl explain` does it.

use kindsmith_contract::words::{deprecation, first_paragraph, literal, one_line};
use kindsmith_contract::{Contract, Field, Hit, Kind, Meaning, Subject};

use super::lookup::{Topic, typed};

const WIDTH: usize = 96;

/// The server allows no more.
const LONGEST_KIND: usize = 63;

pub(super) fn kinds(contract: &Contract) -> String {
    let width = contract
        .kinds
        .iter()
        .map(|it| it.kind.len().min(LONGEST_KIND))
        .max()
        .unwrap_or(0);
    let mut page = Page::default();
    for group in contract.kinds.chunk_by(|a, b| a.group == b.group) {
        page.section(
            &group[0].group,
            group
                .iter()
                .map(|it| format!("{:width$}  {}", it.kind, it.summary)),
        );
    }
    page.section(
        "Environments",
        contract.environments.iter().map(|it| it.name.clone()),
    );
    page.0 + "\nSee `kindsmith explain KIND[.field]`, or `kindsmith explain --search WORDS`.\n"
}

pub(super) fn topic(contract: &Contract, topic: &Topic, recursive: bool) -> String {
    let Topic {
        kind,
        version,
        field,
    } = topic;
    let mut page = Page(format!(
        "KIND:     {}\nVERSION:  {}\n",
        kind.kind, version.api_version
    ));
    page.0.extend(
        version
            .deprecated
            .as_deref()
            .map(|note| format!("          {}\n", deprecation(note))),
    );
    match field {
        Some(field) => {
            page.0 += &format!("\nFIELD:    {}\n", heading(&field.path, field));
            page.section("DESCRIPTION", description(field, &field.description));
            page.section("BOUNDS", field.bounds.iter().cloned());
            page.section("VALUES", meanings(&field.values));
        }
        None => page.section("DESCRIPTION", paragraphs(&kind.description)),
    }
    page.section("FIELDS", fields(topic, recursive));
    page.section(
        "RULES",
        topic.rules().flat_map(|rule| {
            let on = if rule.on.is_empty() {
                "the object"
            } else {
                &rule.on
            };
            [
                format!("{on}: {}", rule.message),
                format!("  {}", one_line(&rule.cel)),
            ]
        }),
    );
    page.section(
        "IMMUTABLE",
        topic.immutable_fields().into_iter().map(str::to_owned),
    );
    if field.is_none() {
        add_promises(&mut page, kind);
        page.section(
            "USE CASES (see --search)",
            topic.use_cases(contract).map(|it| it.task.clone()),
        );
    }
    page.0
}

/// The best use case is shown whole, since its manifests are the answer.
pub(super) fn hits(hits: &[Hit]) -> String {
    let best_use_case = hits
        .iter()
        .take(3)
        .position(|hit| hit.subject == Subject::UseCase);
    let shown = hits.iter().enumerate().map(
        |(
            position,
            Hit {
                subject,
                explain,
                name,
                text,
                ..
            },
        )| {
            let (title, body) = match subject {
                Subject::UseCase if Some(position) == best_use_case => (
                    format!("use case: {name}"),
                    text.lines().map(str::to_owned).collect(),
                ),
                Subject::UseCase => (format!("use case: {name}"), Vec::new()),
                Subject::Kind | Subject::Field => (explain.clone(), paragraphs(text)),
                Subject::Value => (format!("{explain}: {name}"), paragraphs(text)),
                Subject::Output => (format!("{explain} output: {name}"), paragraphs(text)),
                _ => (format!("{explain} {name}"), paragraphs(text)),
            };
            format!(
                "{title}\n{}",
                indented(body).map(|line| line + "\n").collect::<String>()
            )
        },
    );
    shown.collect::<Vec<_>>().join("\n")
}

/// For a kind, `spec` is opened, since that is what one writes.
fn fields(topic: &Topic, recursive: bool) -> Vec<String> {
    let prefix = topic
        .field
        .map(|field| typed(&field.path) + ".")
        .unwrap_or_default();
    let has_spec_fields = topic
        .fields_below()
        .any(|field| field.path.starts_with("spec."));
    let mut lines = Vec::new();
    for field in topic
        .fields_below()
        .filter(|field| field.path != "spec" || !has_spec_fields)
    {
        let path = typed(&field.path);
        let name = path.strip_prefix(&prefix).unwrap_or(&path);
        let inner = if topic.field.is_none() {
            name.strip_prefix("spec.").unwrap_or(name)
        } else {
            name
        };
        if recursive || !inner.contains('.') {
            let about = [
                description(field, &first_paragraph(&field.description)),
                wrapped(&field.bounds.join("; ")),
                meanings(&field.values),
            ];
            lines.extend((!lines.is_empty()).then(String::new));
            lines.push(heading(name, field));
            lines.extend(indented(about.concat()));
        }
    }
    lines
}

fn heading(name: &str, field: &Field) -> String {
    let marks = [
        field.required.then(|| " -required-".to_owned()),
        field.immutable.then(|| " -immutable-".to_owned()),
        field
            .default
            .as_ref()
            .map(|default| format!(" (default: {})", literal(default))),
    ];
    format!(
        "{name} <{}>{}",
        field.ty,
        marks.into_iter().flatten().collect::<String>()
    )
}

fn description(field: &Field, text: &str) -> Vec<String> {
    let deprecated = field.deprecated.as_deref().map(deprecation);
    let example = field
        .example
        .as_ref()
        .map(|example| format!("Example: {}", literal(example)));
    deprecated
        .into_iter()
        .chain(paragraphs(text))
        .chain(example)
        .collect()
}

fn add_promises(page: &mut Page, kind: &Kind) {
    if let Some(outputs) = &kind.outputs {
        let name = outputs.secret_name.iter().zip(&outputs.secret_name_field);
        let name: String = name
            .map(|(name, field)| format!(" {name} (or as {field} says)"))
            .collect();
        let lead = format!("The keys of the Secret{name}, in the same namespace:");
        page.section("OUTPUTS", [lead].into_iter().chain(meanings(&outputs.keys)));
    }
    if let Some(condition) = &kind.condition {
        let lead = format!(
            "The condition {} is True only with the reason {}. Its reasons:",
            condition.ty, condition.ready
        );
        page.section(
            "HEALTH",
            [lead].into_iter().chain(meanings(&condition.reasons)),
        );
    }
    if let Some(deletion) = &kind.deletion {
        let choice = deletion.field.iter().zip(&deletion.default);
        let choice = choice.map(|(field, default)| {
            format!("{field} chooses; its default is {}.", literal(default))
        });
        page.section(
            "DELETION",
            paragraphs(&deletion.effect).into_iter().chain(choice),
        );
    }
}

fn meanings(meanings: &[Meaning]) -> Vec<String> {
    let line = |it: &Meaning| {
        format!(
            "- {}{}{}",
            literal(&it.value),
            if it.meaning.is_empty() { "" } else { ": " },
            it.meaning
        )
    };
    meanings.iter().map(line).collect()
}

/// Prose is filled anew; a paragraph that holds a list keeps its lines.
fn paragraphs(text: &str) -> Vec<String> {
    let is_list = |paragraph: &str| {
        paragraph
            .lines()
            .any(|line| line.trim_start().starts_with(['-', '*']))
    };
    let each = text.split("\n\n").map(|it| {
        if is_list(it) {
            it.lines().map(str::to_owned).collect()
        } else {
            wrapped(it)
        }
    });
    each.collect::<Vec<Vec<_>>>().join(&String::new())
}

fn wrapped(text: &str) -> Vec<String> {
    kindsmith_contract::words::wrap(text, WIDTH)
}

fn indented(lines: impl IntoIterator<Item = String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| {
        if line.is_empty() {
            line
        } else {
            format!("  {line}")
        }
    })
}

#[derive(Default)]
struct Page(String);

impl Page {
    /// Adds `lines` under `title`, unless there are none.
    fn section(&mut self, title: &str, lines: impl IntoIterator<Item = String>) {
        let body: String = indented(lines).map(|line| line + "\n").collect();
        let gap = if self.0.is_empty() { "" } else { "\n" };
        self.0
            .extend((!body.is_empty()).then(|| format!("{gap}{title}:\n{body}")));
    }
}
