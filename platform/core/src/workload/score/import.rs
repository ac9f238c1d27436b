//! Reads a Score document into a Workload.
//!
//! Each step takes from the document what it understands. Whatever is left at the end is refused,
//! so nothing is dropped silently. The Workload's own rules then validate the result.

use kindsmith::diagnostic::{Diagnostic, Path, Reason};
use kindsmith::score::{API_VERSION, Mapping, mapped_fields};
use platform_schema::platform_config::PlatformConfig;
use serde_json::Value;

use super::draft::{Draft, below, key};
use super::placeholders::{self, Scope};
use super::{container, mapping, resources};
use crate::workload::{Translator, Workload, admit, to_hub};

/// The result of importing a Score document.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// A Workload that is valid and renders, unless a finding is an error.
    pub workload: Option<Workload>,
    /// Errors and warnings, with paths in the Score document.
    pub findings: Vec<Diagnostic>,
}

/// The Workload for `score`. Score has no owner; without one, the Workload's name stands in.
pub fn import(score: &Value, owner: Option<&str>, config: &PlatformConfig) -> Imported {
    if score["apiVersion"] != API_VERSION {
        let message = format!("this is no Score file: its apiVersion must be {API_VERSION}");
        let error = Diagnostic::error(Reason::UnknownKind, message).at(["apiVersion"].into());
        return Imported {
            workload: None,
            findings: vec![error],
        };
    }

    let mut draft = Draft::new(score, config);
    draft.take(&["apiVersion"].into());
    metadata(&mut draft, owner);

    let main = draft.only_entry(&["containers"].into(), "container");
    let main = main.unwrap_or_else(|| ["containers", "main"].into());
    let port_references = container::port(&mut draft, &main);
    copied_fields(&mut draft, &main);
    container::size(&mut draft, &main);

    let scope = Scope::new(score, resources::dependencies(&mut draft));
    resources::route(&mut draft, &scope, &port_references);
    container::env(&mut draft, &main, &scope);

    draft.refuse_leftovers(score, &Path::default());
    finish(draft)
}

fn finish(mut draft: Draft<'_>) -> Imported {
    let mut workload = None;
    match validate(draft.workload.take(), draft.config) {
        Ok(valid) => workload = Some(valid),
        Err(errors) => {
            for error in errors {
                draft.findings.push(draft.in_score(error));
            }
        }
    }

    let has_errors = draft.findings.iter().any(Diagnostic::is_error);
    Imported {
        workload: if has_errors { None } else { workload },
        findings: draft.findings,
    }
}

/// The Workload, if the API server would admit `object` and the translator would render it.
fn validate(object: Value, config: &PlatformConfig) -> Result<Workload, Vec<Diagnostic>> {
    let verdict = admit(object.clone());
    if !verdict.is_valid() {
        return Err(verdict.errors().cloned().collect());
    }
    let workload = to_hub(object)?;
    let translator = Translator {
        config: config.clone(),
        ..Translator::default()
    };
    translator.render_among(&workload, [])?;
    Ok(workload)
}

/// Imports the name and the annotations, and sets the owner.
fn metadata(draft: &mut Draft<'_>, owner: Option<&str>) {
    let name = Path::from(["metadata", "name"]);
    for path in draft.entries(&["metadata"].into()) {
        let Some(value) = draft.take(&path) else {
            continue;
        };
        if matches!(key(&path), "name" | "annotations") {
            draft.put(path.clone(), value.clone(), path);
        } else {
            draft.warn(&path, "left out: a Workload's metadata has no such field");
        }
    }

    if let Some(owner) = owner {
        draft.workload["spec"]["owner"] = owner.into();
    } else if let Some(own_name) = draft.score["metadata"]["name"].as_str() {
        draft.put(["spec", "owner"].into(), own_name.into(), name.clone());
        let message = "Score has no owner, so this name stands in; give the team with --owner";
        draft.warn(&name, message);
    }
}

/// Imports each field that the declared mapping copies to Score unchanged.
fn copied_fields(draft: &mut Draft<'_>, main: &Path) {
    for field in mapping::schema().map(mapped_fields).unwrap_or_default() {
        let Some(Mapping::Copied { targets, .. }) = &field.node.notes.score else {
            continue;
        };
        let path: Path = field.path.into_iter().collect();
        let sources: Vec<_> = targets
            .iter()
            .map(|target| in_container(target, main))
            .collect();

        if let Some(given) = draft.take_agreeing(&sources, &path.to_string()) {
            placeholders::refuse_in(draft, given.value, &given.path);
            draft.put(path, given.value.clone(), given.path);
        } else if let Some(source) = sources.first() {
            // If the field is required, the error points at where it should have been.
            draft.origins.insert(path, source.clone());
        }
    }
}

/// The mapping calls the container `main`, but a file may call it anything.
fn in_container(target: &str, main: &Path) -> Path {
    match target.strip_prefix("containers.main.") {
        Some(rest) => below(main, rest),
        None => target.split('.').collect(),
    }
}
