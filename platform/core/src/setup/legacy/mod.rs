//! Migrates kubara's `config.yaml`, from any version before it was a custom resource.

mod draft;
mod origins;
mod steps;

use kindsmith::diagnostic::{Diagnostic, Path, Reason};
use kindsmith_yaml::Document;
use serde_json::{Value, json};

use self::draft::Draft;
pub(super) use self::origins::Origins;
pub(super) use self::steps::current_name;
use self::steps::{STEPS, Step};

/// A PlatformSetup that has not been validated.
pub(super) struct Migrated {
    pub(super) object: Value,
    pub(super) origins: Origins,
    /// Errors, and a warning for each setting that was dropped. Their paths are those of the file.
    pub(super) notes: Vec<Diagnostic>,
}

/// `document` holds a map. Whatever has an unexpected shape is left for validation to report.
pub(super) fn migrate(document: &Document) -> Migrated {
    let mut origins = Origins::default();
    let mut notes = Vec::new();
    let mut spec = document.value.clone();
    let version = spec
        .as_object_mut()
        .and_then(|fields| fields.remove("version"));
    let steps = steps_from(&version.unwrap_or_default());
    if steps.is_none() {
        notes.push(unknown_version());
    }

    let clusters = spec.get_mut("clusters").and_then(Value::as_array_mut);
    for (index, cluster) in clusters.into_iter().flatten().enumerate() {
        let mut draft = Draft {
            cluster,
            path: Path::from(["clusters"]).join(index),
            document,
            origins: &mut origins,
            notes: &mut notes,
        };
        for step in steps.unwrap_or_default() {
            (step.apply)(&mut draft);
        }
    }

    if let Some(top) = spec.as_object_mut() {
        top.retain(|_, value| !draft::is_blank(value));
    }
    origins.record(&Path::default(), &["spec"].into());
    let object = json!({
        "apiVersion": "kubara.io/v1alpha5",
        "kind": "PlatformSetup",
        "metadata": { "name": "platform" },
        "spec": spec,
    });
    Migrated {
        object,
        origins,
        notes,
    }
}

/// The steps that a file of `version` needs, unless that version is unknown.
fn steps_from(version: &Value) -> Option<&'static [Step]> {
    let version = match version {
        Value::Null => "",
        other => other.as_str()?,
    };
    let first = STEPS.iter().position(|step| step.from == version)?;
    Some(&STEPS[first..])
}

fn unknown_version() -> Diagnostic {
    let known: Vec<_> = STEPS[1..].iter().map(|step| step.from).collect();
    Diagnostic::error(Reason::FieldValueNotSupported, "unknown version")
        .at(["version"].into())
        .hint(format!("the versions are {}", known.join(", ")))
}
