//! Migrates kubara's `config.yaml`, from any version before it was a custom resource.

mod draft;
mod origins;
mod steps;

use kindsmith::diagnostic::{Diagnostic, Path, Reason};
use kindsmith_yaml::Document;
use serde_json::{Value, json};

use self::draft::Draft;
pub(super) use self::origins::Origins;
use self::steps::STEPS;

/// A PlatformSetup that has not been validated.
pub(super) struct Migrated {
    pub(super) object: Value,
    pub(super) origins: Origins,
    /// Errors, and a warning for each setting that was dropped. Their paths are those of the file.
    pub(super) notes: Vec<Diagnostic>,
}

/// `document` holds a map. Whatever has an unexpected shape is left for validation to report.
pub(super) fn migrate(document: &Document) -> Migrated {
    let (mut origins, mut notes) = (Origins::default(), Vec::new());
    let mut spec = document.value.clone();
    let version = spec.as_object_mut().and_then(|it| it.remove("version"));
    let first = first_step(&version.unwrap_or_default());
    notes.extend(first.is_none().then(unknown_version));

    let clusters = spec.get_mut("clusters").and_then(Value::as_array_mut);
    for (index, cluster) in clusters.into_iter().flatten().enumerate() {
        let mut draft = Draft {
            cluster,
            path: Path::from(["clusters"]).join(index),
            document,
            origins: &mut origins,
            notes: &mut notes,
        };
        for (_, step) in &STEPS[first.unwrap_or(STEPS.len())..] {
            step(&mut draft);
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

fn first_step(version: &Value) -> Option<usize> {
    let version = if version.is_null() {
        ""
    } else {
        version.as_str()?
    };
    STEPS.iter().position(|&(from, _)| from == version)
}

fn unknown_version() -> Diagnostic {
    let known: Vec<_> = STEPS[1..].iter().map(|&(version, _)| version).collect();
    Diagnostic::error(Reason::FieldValueNotSupported, "unknown version")
        .at(["version"].into())
        .hint(format!("the versions are {}", known.join(", ")))
}
