//! The answers of `explain` as text, laid out as `kubectl explain` does it.

use kindsmith_contract::words::{
    deprecation, first_paragraph, kubectl_path, literal, one_line, wrap,
};
use kindsmith_contract::{
    Condition, Contract, Deletion, Field, Hit, Meaning, Outputs, Rule, Subject,
};

use super::lookup::Topic;

const WIDTH: usize = 96;

/// The longest name of a kind that the server allows.
const MAX_KIND_LENGTH: usize = 63;

/// A use case is shown with its manifests only if it is among this many best hits.
const TOP_HITS: usize = 3;

/// Which fields of a topic are listed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    Direct,
    All,
}

/// Every kind with its summary, by group.
pub(super) fn kinds(contract: &Contract) -> String {
    let lengths = contract.kinds.iter().map(|kind| kind.kind.len());
    let width = lengths.max().unwrap_or(0).min(MAX_KIND_LENGTH);

    let mut page = Page::default();
    for kinds in contract.kinds.chunk_by(|a, b| a.group == b.group) {
        let rows = kinds
            .iter()
            .map(|kind| format!("{:width$}  {}", kind.kind, kind.summary));
        let group = Some(&*kinds[0].group).filter(|group| !group.is_empty());
        page.section(group.unwrap_or("core"), rows);
    }
    let environments = contract.environments.iter();
    let names = environments.map(|environment| environment.name.clone());
    page.section("Environments", names);
    page.text + "\nSee `kindsmith explain KIND[.field]`, or `kindsmith explain --search WORDS`.\n"
}

/// All that the contract says about a kind or a field.
pub(super) fn topic(contract: &Contract, topic: &Topic, depth: Depth) -> String {
    let Topic { kind, version, .. } = topic;
    let mut page = Page::default();
    page.line(&format!("KIND:     {}", kind.kind));
    page.line(&format!("VERSION:  {}", version.api_version));
    if let Some(note) = &version.deprecated {
        page.line(&format!("          {}", deprecation(note)));
    }

    match topic.field {
        Some(field) => {
            page.line(&format!("\nFIELD:    {}", heading(&field.path, field)));
            page.section("DESCRIPTION", description(field, &field.description));
            page.section("BOUNDS", field.bounds.iter().cloned());
            page.section("VALUES", meanings(&field.values));
        }
        None => page.section("DESCRIPTION", paragraphs(&kind.description)),
    }
    page.section("FIELDS", fields(topic, depth));
    page.section("RULES", topic.rules().flat_map(rule));
    let immutable = topic.immutable_fields();
    page.section("IMMUTABLE", immutable.into_iter().map(str::to_owned));

    if topic.field.is_none() {
        page.section("OUTPUTS", kind.outputs.iter().flat_map(outputs));
        page.section("HEALTH", kind.condition.iter().flat_map(health));
        page.section("DELETION", kind.deletion.iter().flat_map(deletion));
        let tasks = topic.use_cases(contract).map(|case| case.task.clone());
        page.section("USE CASES (see --search)", tasks);
    }
    page.text
}

/// The results of a search. The best use case is shown whole, since its manifests are the answer.
pub(super) fn hits(hits: &[Hit]) -> String {
    let mut top_hits = hits.iter().take(TOP_HITS);
    let best_use_case = top_hits.position(|hit| hit.subject == Subject::UseCase);

    let mut blocks = Vec::new();
    for (position, hit) in hits.iter().enumerate() {
        let body = if hit.subject != Subject::UseCase {
            paragraphs(&hit.text)
        } else if Some(position) == best_use_case {
            hit.text.lines().map(str::to_owned).collect()
        } else {
            Vec::new()
        };
        blocks.push(format!("{}\n{}", hit_title(hit), indented_block(body)));
    }
    blocks.join("\n")
}

fn hit_title(hit: &Hit) -> String {
    let Hit { explain, name, .. } = hit;
    match hit.subject {
        Subject::UseCase => format!("use case: {name}"),
        Subject::Kind | Subject::Field => explain.clone(),
        Subject::Value => format!("{explain}: {name}"),
        Subject::Output => format!("{explain} output: {name}"),
        _ => format!("{explain} {name}"),
    }
}

/// The topic's fields. For a kind, those of `spec` count as its own, since that is what one writes.
fn fields(topic: &Topic, depth: Depth) -> Vec<String> {
    let prefix = match topic.field {
        Some(field) => kubectl_path(&field.path) + ".",
        None => String::new(),
    };
    let has_spec_fields = topic
        .fields_below()
        .any(|field| field.path.starts_with("spec."));

    let mut lines = Vec::new();
    for field in topic.fields_below() {
        if field.path == "spec" && has_spec_fields {
            continue;
        }
        let path = kubectl_path(&field.path);
        let name = path.strip_prefix(&prefix).unwrap_or(&path);
        let own_name = match topic.field {
            Some(_) => name,
            None => name.strip_prefix("spec.").unwrap_or(name),
        };
        if depth == Depth::Direct && own_name.contains('.') {
            continue;
        }

        if !lines.is_empty() {
            lines.push(String::new());
        }
        lines.push(heading(name, field));
        let mut about = description(field, &first_paragraph(&field.description));
        about.extend(wrap(&field.bounds.join("; "), WIDTH));
        about.extend(meanings(&field.values));
        lines.extend(about.into_iter().map(indented));
    }
    lines
}

/// Such as `port <integer> -required-`.
fn heading(name: &str, field: &Field) -> String {
    let mut heading = format!("{name} <{}>", field.ty);
    if field.required {
        heading += " -required-";
    }
    if field.immutable {
        heading += " -immutable-";
    }
    if let Some(default) = &field.default {
        heading += &format!(" (default: {})", literal(default));
    }
    heading
}

/// `text`, between the field's deprecation and its example.
fn description(field: &Field, text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(note) = &field.deprecated {
        lines.push(deprecation(note));
    }
    lines.extend(paragraphs(text));
    if let Some(example) = &field.example {
        lines.push(format!("Example: {}", literal(example)));
    }
    lines
}

fn rule(rule: &Rule) -> [String; 2] {
    let on = if rule.on.is_empty() {
        "the object"
    } else {
        &rule.on
    };
    [
        format!("{on}: {}", rule.message),
        format!("  {}", one_line(&rule.cel)),
    ]
}

fn outputs(outputs: &Outputs) -> Vec<String> {
    let name = match (&outputs.secret_name, &outputs.secret_name_field) {
        (Some(name), Some(field)) => format!(" {name} (or as {field} says)"),
        _ => String::new(),
    };
    let mut lines = vec![format!(
        "The keys of the Secret{name}, in the same namespace:"
    )];
    lines.extend(meanings(&outputs.keys));
    lines
}

fn health(condition: &Condition) -> Vec<String> {
    let mut lines = vec![format!(
        "The condition {} is True only with the reason {}. Its reasons:",
        condition.ty, condition.ready
    )];
    lines.extend(meanings(&condition.reasons));
    lines
}

fn deletion(deletion: &Deletion) -> Vec<String> {
    let mut lines = paragraphs(&deletion.effect);
    if let (Some(field), Some(default)) = (&deletion.field, &deletion.default) {
        lines.push(format!(
            "{field} chooses; its default is {}.",
            literal(default)
        ));
    }
    lines
}

fn meanings(meanings: &[Meaning]) -> Vec<String> {
    let line = |Meaning { value, meaning, .. }: &Meaning| {
        let separator = if meaning.is_empty() { "" } else { ": " };
        format!("- {}{separator}{meaning}", literal(value))
    };
    meanings.iter().map(line).collect()
}

/// The lines of `text`. Prose is wrapped again, but a paragraph that holds a list keeps its lines.
fn paragraphs(text: &str) -> Vec<String> {
    let is_list_item = |line: &str| line.trim_start().starts_with(['-', '*']);
    let mut lines = Vec::new();
    for (index, paragraph) in text.split("\n\n").enumerate() {
        if index > 0 {
            lines.push(String::new());
        }
        if paragraph.lines().any(is_list_item) {
            lines.extend(paragraph.lines().map(str::to_owned));
        } else {
            lines.extend(wrap(paragraph, WIDTH));
        }
    }
    lines
}

fn indented(line: String) -> String {
    if line.is_empty() {
        line
    } else {
        format!("  {line}")
    }
}

fn indented_block(lines: impl IntoIterator<Item = String>) -> String {
    lines
        .into_iter()
        .map(|line| indented(line) + "\n")
        .collect()
}

#[derive(Default)]
struct Page {
    text: String,
}

impl Page {
    fn line(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
    }

    /// Adds `lines` under `title`, unless there are none.
    fn section(&mut self, title: &str, lines: impl IntoIterator<Item = String>) {
        let body = indented_block(lines);
        if body.is_empty() {
            return;
        }
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text += &format!("{title}:\n{body}");
    }
}
