//! The tables of a schema's fields and of its rules.

use kindsmith_contract::words::{code, deprecation, literal, one_line};
use kindsmith_contract::{Field, Meaning, Rule, Version};

use super::markdown::Page;

pub(super) fn add(page: &mut Page, level: usize, Version { fields, rules, .. }: &Version) {
    let rows: Vec<_> = fields
        .iter()
        .filter(|field| field.path != "spec")
        .map(field_row)
        .collect();
    if !rows.is_empty() {
        page.heading(level, "Fields");
        page.table(
            [
                "Field",
                "Type",
                "Required",
                "Default",
                "Bounds",
                "Description",
            ],
            &rows,
        );
    }
    if !rules.is_empty() {
        page.heading(level, "Rules");
        page.table(
            ["On", "Rule", "CEL"],
            &rules.iter().map(rule_row).collect::<Vec<_>>(),
        );
    }
}

/// Such as "`small`: Enough for most."
pub(super) fn explained(Meaning { value, meaning, .. }: &Meaning) -> String {
    let separator = if meaning.is_empty() { "" } else { ": " };
    format!("{}{separator}{meaning}", code(&literal(value)))
}

fn field_row(field: &Field) -> [String; 6] {
    let required = if field.required { "yes" } else { "" };
    let default = field
        .default
        .as_ref()
        .map(|default| code(&literal(default)));
    let bounds: Vec<_> = field
        .bounds
        .iter()
        .map(String::as_str)
        .chain(field.immutable.then_some("immutable"))
        .collect();
    [
        code(&field.path),
        field.ty.clone(),
        required.into(),
        default.unwrap_or_default(),
        bounds.join("\n"),
        description(field),
    ]
}

fn description(field: &Field) -> String {
    let deprecated = field
        .deprecated
        .as_deref()
        .map(|note| format!("**{}**", one_line(&deprecation(note))));
    let lines = deprecated
        .into_iter()
        .chain(field.title.as_ref().map(|title| format!("*{title}*")))
        .chain(
            field
                .description
                .split("\n\n")
                .map(one_line)
                .filter(|paragraph| !paragraph.is_empty()),
        )
        .chain(field.values.iter().map(explained))
        .chain(
            field
                .example
                .as_ref()
                .map(|example| format!("Example: {}", code(&literal(example)))),
        )
        .chain(field.link.as_ref().map(|url| format!("[More]({url})")));
    lines.collect::<Vec<_>>().join("\n")
}

fn rule_row(
    Rule {
        on, message, cel, ..
    }: &Rule,
) -> [String; 3] {
    [
        if on.is_empty() {
            "the whole object".to_owned()
        } else {
            code(on)
        },
        message.clone(),
        code(cel),
    ]
}
