//! One difference between two definitions, graded.

use std::collections::BTreeSet;
use std::fmt;

use kindsmith::diagnostic::{Code, Diagnostic, Path};
use serde::Serialize;
use serde_json::Value;

use super::entry::{Entry, instructions};

/// One difference between two definitions of a kind.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// `<Kind>.<group>`.
    pub kind: String,
    /// The version; empty for a change to the whole kind.
    pub version: String,
    /// Such as `spec.env[].name`, with `*` for any key of a map; empty for a whole kind or version.
    pub field: String,
    /// Names the change exactly, such as `maxLength: 63 -> 40`. Acknowledgements are matched by it,
    /// so its form never changes.
    #[serde(rename = "change")]
    pub signature: String,
    /// The change in plain words.
    pub message: String,
    /// How much it matters.
    pub grade: Grade,
    /// Whom it affects.
    pub affects: &'static [Audience],
    /// Proof that it breaks something.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witness: Option<Witness>,
    /// What to do about it, where its message does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
    /// The reason given for it, if it is acknowledged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub acknowledged: Option<String>,
    /// The way to it in the new definition, or as near as that goes.
    #[serde(skip)]
    pub path: Path,
}

/// How much a [`Change`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Grade {
    /// Whatever worked still works.
    Safe,
    /// It may break something; that depends on what cannot be seen from the definitions.
    NeedsReview,
    /// Something that worked no longer does.
    Breaking,
}

/// Those whom a [`Change`] can affect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Audience {
    /// What is in a cluster already: it loses data, reads differently, or can no longer be edited.
    StoredObjects,
    /// What is applied from now on.
    NewManifests,
    /// Programs that read or watch the objects.
    Clients,
}

/// The sets of audiences that changes have.
pub(super) mod affects {
    use super::Audience::{self, Clients, NewManifests, StoredObjects};

    pub(in crate::compat) const NOBODY: &[Audience] = &[];
    pub(in crate::compat) const CLIENTS: &[Audience] = &[Clients];
    pub(in crate::compat) const STORED: &[Audience] = &[StoredObjects];
    pub(in crate::compat) const MANIFESTS: &[Audience] = &[NewManifests];
    pub(in crate::compat) const WRITERS: &[Audience] = &[StoredObjects, NewManifests];
    pub(in crate::compat) const EVERYONE: &[Audience] = &[StoredObjects, NewManifests, Clients];
}

/// A value that the old schema of a field accepts and the new one refuses, as the validator
/// confirmed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Witness {
    /// The field that it is a value of; for a missing or unknown field, the struct around that.
    pub field: String,
    /// The value.
    pub value: Value,
    /// The stored value that it replaces, if only such an update is refused.
    #[serde(rename = "oldValue", skip_serializing_if = "Option::is_none")]
    pub old_value: Option<Value>,
    /// What the server would say about it now.
    pub refusal: String,
}

impl Change {
    /// Whether it should stop a pull request.
    pub fn blocks(&self) -> bool {
        self.grade == Grade::Breaking && self.acknowledged.is_none()
    }

    /// The change as an error, a warning or a note, with the path into the new definition.
    pub fn diagnostic(&self) -> Diagnostic {
        let entry = self.blocks().then(|| Entry::of(self));
        self.diagnostic_with(None, entry)
    }

    /// The code of its [diagnostic](Self::diagnostic).
    pub fn code(&self) -> Code {
        match (&self.acknowledged, self.grade) {
            (Some(_), _) => Code::AcknowledgedChange,
            (None, Grade::Breaking) => Code::BreakingChange,
            (None, Grade::NeedsReview) => Code::ChangeNeedsReview,
            (None, Grade::Safe) => Code::SafeChange,
        }
    }

    /// Its place, such as `Widget v1 spec.replicas`.
    pub fn subject(&self) -> String {
        let kind = self.kind.split('.').next().unwrap_or_default();
        let mut parts = vec![kind, &self.version, &self.field];
        parts.retain(|part| !part.is_empty());
        parts.join(" ")
    }

    /// The last name of its field.
    pub(super) fn field_name(&self) -> &str {
        let named = self.field.trim_end_matches(['.', '*', '[', ']']);
        &self.field[named.rfind('.').map_or(0, |dot| dot + 1)..]
    }

    /// The diagnostic, with the `other_places` that have the change and the `entry` to paste.
    pub(super) fn diagnostic_with(
        &self,
        other_places: Option<String>,
        entry: Option<Entry>,
    ) -> Diagnostic {
        let label = match (&self.acknowledged, self.grade) {
            (Some(_), _) => "acknowledged",
            (None, Grade::Breaking) => "breaking",
            (None, Grade::NeedsReview) => "needs review",
            (None, Grade::Safe) => "safe",
        };
        let mut message = format!("{} [{label}", self.message);
        if !self.affects.is_empty() {
            let audience: Vec<_> = self.affects.iter().map(ToString::to_string).collect();
            message += &format!("; affects {}", audience.join(", "));
        }
        message.push(']');

        let reason = self.acknowledged.as_ref();
        let hints = [
            self.witness.as_ref().map(ToString::to_string),
            self.advice.clone(),
            other_places,
            reason.map(|reason| format!("the reason given: {reason}")),
            entry.map(instructions),
        ];
        let hints: Vec<_> = hints.into_iter().flatten().collect();
        Diagnostic::new(self.code(), message)
            .at(self.path.clone())
            .field(self.subject())
            .hint((!hints.is_empty()).then(|| hints.join("\n")))
    }
}

impl fmt::Display for Audience {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::StoredObjects => "stored objects",
            Self::NewManifests => "new manifests",
            Self::Clients => "clients",
        })
    }
}

impl Witness {
    /// What is written, in short: `spec.size = 5`, or `changing spec.size from 4 to 5`.
    pub fn write(&self) -> String {
        let field = if self.field.is_empty() {
            "the object"
        } else {
            &self.field
        };
        match &self.old_value {
            Some(old) => format!("changing {field} {}", difference(old, &self.value)),
            None => format!("{field} = {}", abridged(&self.value)),
        }
    }
}

impl fmt::Display for Witness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (write, refusal) = (self.write(), &self.refusal);
        write!(f, "witness: {write} was accepted, and now gets: {refusal}")
    }
}

/// Such as `from 1 to 2`, or `at a.b from 1 to unset` where two objects differ only there.
fn difference(mut old: &Value, mut new: &Value) -> String {
    let mut path = Vec::new();
    while let (Value::Object(before), Value::Object(after)) = (old, new) {
        let keys: BTreeSet<_> = before.keys().chain(after.keys()).collect();
        let mut differing = keys.into_iter().filter(|&key| old[key] != new[key]);
        let (Some(key), None) = (differing.next(), differing.next()) else {
            break;
        };
        path.push(key.as_str());
        (old, new) = (&old[key], &new[key]);
    }

    let [old, new] = [old, new].map(|value| match value {
        Value::Null => "unset".to_owned(),
        value => abridged(value),
    });
    match path.as_slice() {
        [] => format!("from {old} to {new}"),
        _ => format!("at {} from {old} to {new}", path.join(".")),
    }
}

/// `value` as JSON, cut short if it is long.
pub(super) fn abridged(value: &Value) -> String {
    const SHOWN: usize = 100;
    let text = kindsmith_go::fmt::json(value)
        .replace("\\u003c", "<")
        .replace("\\u003e", ">")
        .replace("\\u0026", "&");
    let Some((end, _)) = text.char_indices().nth(SHOWN) else {
        return text;
    };
    match value {
        Value::String(whole) => format!("{}… ({} characters)", &text[..end], whole.chars().count()),
        Value::Array(items) => format!("{}… ({} items)", &text[..end], items.len()),
        _ => format!("{}…", &text[..end]),
    }
}

/// `name: old -> new`, the usual form of a signature.
pub(super) fn transition(name: &str, old: impl Serialize, new: impl Serialize) -> String {
    format!("{name}: {} -> {}", exact(old), exact(new))
}

/// A value in a signature: compact JSON with sorted keys, or `none`.
pub(super) fn exact(value: impl Serialize) -> String {
    match serde_json::to_value(value).unwrap_or_default() {
        Value::Null => "none".to_owned(),
        // Rust prints a whole `f64` without `.0`.
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        mut value => {
            value.sort_all_objects();
            value.to_string()
        }
    }
}
