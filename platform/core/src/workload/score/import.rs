//! Reads a Score document into a Workload.
//!
//! Each step takes from the document what it understands. Whatever is left at the end is what the
//! platform does not allow, so nothing is dropped unseen. The Workload's own rules then judge the result.

use kindsmith::Resource;
use kindsmith::diagnostic::{Diagnostic, Path, Reason};
use kindsmith::model::Node;
use kindsmith::score::{API_VERSION, Mapping, mapped_fields};
use platform_schema::platform_config::PlatformConfig;
use platform_schema::workload::v1beta1::WorkloadSpec;
use serde_json::Value;

use super::draft::{Draft, below};
use super::placeholders::{self, Scope};
use super::{container, resources};
use crate::workload::{Translator, Workload, admit, definition, to_hub};

/// What came of a Score document.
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
    let main = draft.first_of(&["containers"].into(), "container");
    let main = main.unwrap_or_else(|| ["containers", "main"].into());
    let service = container::port(&mut draft, &main);
    copied_fields(&mut draft, &main);
    container::size(&mut draft, &main);
    let scope = Scope::new(score, resources::dependencies(&mut draft));
    resources::route(&mut draft, &scope, &service);
    container::env(&mut draft, &main, &scope);
    draft.refuse_leftovers(score, &Path::default());
    judge(draft)
}

fn judge(mut draft: Draft<'_>) -> Imported {
    let verdict = admit(draft.workload.clone());
    let translator = Translator {
        config: draft.config.clone(),
        ..Translator::default()
    };
    let workload = match verdict.is_valid() {
        true => to_hub(draft.workload.take()),
        false => Err(verdict.errors().cloned().collect()),
    };
    let workload = workload.and_then(|it| translator.render_among(&it, []).map(|_| it));
    for error in workload.as_ref().err().into_iter().flatten() {
        draft.findings.push(draft.in_score(error.clone()));
    }
    let is_valid = !draft.findings.iter().any(Diagnostic::is_error);
    Imported {
        workload: workload.ok().filter(|_| is_valid),
        findings: draft.findings,
    }
}

/// The schema of the version that is mapped to Score.
pub(super) fn schema() -> Option<&'static Node> {
    definition().version(WorkloadSpec::VERSION)?.schema.as_ref()
}

fn metadata(draft: &mut Draft<'_>, owner: Option<&str>) {
    let name = Path::from(["metadata", "name"]);
    for path in draft.entries(&["metadata"].into()) {
        match draft.take(&path) {
            Some(value) if path == name || path == ["metadata", "annotations"].into() => {
                draft.put(path.clone(), value.clone(), path);
            }
            None => {}
            Some(_) => draft.warn(&path, "left out: a Workload's metadata has no such field"),
        }
    }
    match (owner, draft.score["metadata"]["name"].as_str()) {
        (Some(owner), _) => draft.workload["spec"]["owner"] = owner.into(),
        (None, Some(own_name)) => {
            draft.put(["spec", "owner"].into(), own_name.into(), name.clone());
            draft.warn(
                &name,
                "Score has no owner, so this name stands in; give the team with --owner",
            );
        }
        (None, None) => {}
    }
}

/// Reads each plain path of the declared mapping backwards.
fn copied_fields(draft: &mut Draft<'_>, main: &Path) {
    for field in schema().map(mapped_fields).unwrap_or_default() {
        let Some(Mapping::Copied { targets, .. }) = &field.node.notes.score else {
            continue;
        };
        let path: Path = field.path.into_iter().collect();
        let sources: Vec<_> = targets
            .iter()
            .map(|target| in_container(target, main))
            .collect();
        let given: Vec<_> = sources
            .iter()
            .filter_map(|it| Some((it, draft.take(it)?)))
            .collect();
        let Some(&(first, value)) = given.first() else {
            draft
                .origins
                .extend(sources.first().map(|source| (path, source.clone())));
            continue;
        };
        for (other, _) in given.iter().filter(|(_, other)| *other != value) {
            draft.refuse(
                other,
                format!("must equal {first}, since a Workload has one {path}"),
            );
        }
        placeholders::refuse_in(draft, value, first);
        draft.put(path, value.clone(), first.clone());
    }
}

/// The mapping calls the container `main`, but a file may call it anything.
fn in_container(target: &str, main: &Path) -> Path {
    match target.strip_prefix("containers.main.") {
        Some(rest) => below(main, rest),
        None => target.split('.').collect(),
    }
}
