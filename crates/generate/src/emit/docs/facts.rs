//! The parts of the reference that come from the contract: outputs, health, deletion, use cases and
//! environments.

use kindsmith_contract::words::{code, literal};
use kindsmith_contract::{Contract, Kind, Meaning, NarrowedField, Setting};

use super::USE_CASES_PAGE;
use super::markdown::Page;
use crate::File;

/// Adds what `kind` promises beyond its schema.
pub(super) fn add_promises(page: &mut Page, kind: &Kind) {
    if let Some(outputs) = &kind.outputs {
        let naming = match (&outputs.secret_name, &outputs.secret_name_field) {
            (Some(name), Some(field)) => {
                format!(", called {} unless {} is set", code(name), code(field))
            }
            _ => String::new(),
        };
        page.heading(2, "Outputs");
        page.text(&format!("A Secret in the same namespace{naming}."));
        page.table(["Key", "Meaning"], outputs.keys.iter().map(meaning_row));
    }

    if let Some(condition) = &kind.condition {
        page.heading(2, "Health");
        page.text(&format!(
            "The condition {} is `True` only with the reason {}.",
            code(&condition.ty),
            code(&condition.ready)
        ));
        let rows = condition.reasons.iter().map(meaning_row);
        page.table(["Reason", "Meaning"], rows);
    }

    if let Some(deletion) = &kind.deletion {
        let mut text = deletion.effect.clone();
        if let (Some(field), Some(default)) = (&deletion.field, &deletion.default) {
            let (field, default) = (code(field), code(&literal(default)));
            text += &format!(" {field} chooses; its default is {default}.");
        }
        page.heading(2, "Deletion");
        page.text(text.trim());
    }
}

/// The page that leads from each task to the fields that do it, if there are any tasks.
pub(super) fn use_cases(contract: &Contract) -> Option<File> {
    if contract.use_cases.is_empty() {
        return None;
    }
    let mut page = Page::new("Use cases");
    for use_case in &contract.use_cases {
        page.heading(2, &use_case.task);
        let rows = use_case.settings.iter().map(setting_row);
        page.table(["Kind", "Field", "Value"], rows);
        page.yaml(&use_case.manifests);
    }
    Some(page.into_file(USE_CASES_PAGE.to_owned()))
}

pub(super) fn add_environments(page: &mut Page, contract: &Contract) {
    for environment in &contract.environments {
        page.heading(2, &format!("Environment {}", code(&environment.name)));
        if environment.narrowed.is_empty() {
            page.text("Everything is allowed.");
        } else {
            let rows = environment.narrowed.iter().map(narrowed_row);
            page.table(["Kind", "Field", "Allowed there"], rows);
        }
    }
}

fn meaning_row(entry: &Meaning) -> [String; 2] {
    [code(&literal(&entry.value)), entry.meaning.clone()]
}

fn setting_row(setting: &Setting) -> [String; 3] {
    let value = code(&literal(&setting.value));
    [setting.kind.clone(), code(&setting.field), value]
}

fn narrowed_row(NarrowedField { kind, field, .. }: &NarrowedField) -> [String; 3] {
    let values: Vec<_> = (field.values.iter())
        .map(|allowed| code(&literal(&allowed.value)))
        .collect();
    let allowed = if values.is_empty() {
        field.bounds.join("\n")
    } else {
        values.join(", ")
    };
    [kind.clone(), code(&field.path), allowed]
}
