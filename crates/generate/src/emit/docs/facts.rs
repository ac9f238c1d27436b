//! The parts of the reference that tell contract facts: a kind's promises, use cases and environments.

use kindsmith_contract::words::{code, literal};
use kindsmith_contract::{Contract, Kind, Meaning, Setting};

use super::USE_CASES_PAGE;
use super::markdown::Page;
use crate::File;

pub(super) fn add_promises(page: &mut Page, kind: &Kind) {
    let rows = |meanings: &[Meaning]| {
        meanings
            .iter()
            .map(|it| [code(&literal(&it.value)), it.meaning.clone()])
            .collect::<Vec<_>>()
    };
    if let Some(outputs) = &kind.outputs {
        page.heading(2, "Outputs");
        let name = outputs.secret_name.iter().zip(&outputs.secret_name_field);
        let name: String = name
            .map(|(name, field)| format!(", called {} unless {} is set", code(name), code(field)))
            .collect();
        page.text(&format!("A Secret in the same namespace{name}."));
        page.table(["Key", "Meaning"], &rows(&outputs.keys));
    }
    if let Some(condition) = &kind.condition {
        page.heading(2, "Health");
        page.text(&format!(
            "The condition {} is `True` only with the reason {}.",
            code(&condition.ty),
            code(&condition.ready)
        ));
        page.table(["Reason", "Meaning"], &rows(&condition.reasons));
    }
    if let Some(deletion) = &kind.deletion {
        page.heading(2, "Deletion");
        let choice = deletion.field.iter().zip(&deletion.default);
        let choice: String = choice
            .map(|(field, default)| {
                format!(
                    " {} chooses; its default is {}.",
                    code(field),
                    code(&literal(default))
                )
            })
            .collect();
        page.text(format!("{}{choice}", deletion.effect).trim());
    }
}

/// From each task to the fields that do it.
pub(super) fn use_cases(contract: &Contract) -> Option<File> {
    let mut page = Page::new("Use cases");
    for use_case in &contract.use_cases {
        let row =
            |Setting {
                 kind, field, value, ..
             }: &Setting| { [kind.clone(), code(field), code(&literal(value))] };
        page.heading(2, &use_case.task);
        page.table(
            ["Kind", "Field", "Value"],
            &use_case.settings.iter().map(row).collect::<Vec<_>>(),
        );
        page.yaml(&use_case.manifests);
    }
    (!contract.use_cases.is_empty()).then(|| page.into_file(USE_CASES_PAGE.to_owned()))
}

pub(super) fn add_environments(page: &mut Page, contract: &Contract) {
    for environment in &contract.environments {
        page.heading(2, &format!("Environment {}", code(&environment.name)));
        let rows = environment.narrowed.iter().map(|it| {
            let values = it
                .field
                .values
                .iter()
                .map(|it| code(&literal(&it.value)))
                .collect::<Vec<_>>()
                .join(", ");
            [
                it.kind.clone(),
                code(&it.field.path),
                if values.is_empty() {
                    it.field.bounds.join("\n")
                } else {
                    values
                },
            ]
        });
        match &rows.collect::<Vec<_>>()[..] {
            [] => page.text("Everything is allowed."),
            rows => page.table(["Kind", "Field", "Allowed there"], rows),
        }
    }
}
