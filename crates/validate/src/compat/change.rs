//! One difference between two definitions, graded.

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
    /// The reason given for it, if it is acknowledged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub acknowledged: Option<String>,
    /// The way to it in the new definition, or as near as that goes.
    #[serde(skip)]
    pub path: Path,
}

/// How much a [`Change`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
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
        let (code, label) = match (&self.acknowledged, self.grade) {
            (Some(_), _) => (Code::AcknowledgedChange, "acknowledged"),
            (None, Grade::Breaking) => (Code::BreakingChange, "breaking"),
            (None, Grade::NeedsReview) => (Code::ChangeNeedsReview, "needs review"),
            (None, Grade::Safe) => (Code::SafeChange, "safe"),
        };
        let mut message = format!("{} [{label}", self.message);
        if !self.affects.is_empty() {
            let audience: Vec<_> = self.affects.iter().map(ToString::to_string).collect();
            message += &format!("; affects {}", audience.join(", "));
        }
        message.push(']');

        Diagnostic::new(code, message)
            .at(self.path.clone())
            .field(self.subject())
            .hint(self.hint())
    }

    /// Such as `Widget v1 spec.replicas`.
    fn subject(&self) -> String {
        let kind = self.kind.split('.').next().unwrap_or_default();
        let mut parts = vec![kind, &self.version, &self.field];
        parts.retain(|part| !part.is_empty());
        parts.join(" ")
    }

    fn hint(&self) -> Option<String> {
        let mut lines = Vec::new();
        if let Some(witness) = &self.witness {
            lines.push(witness.to_string());
        }
        if let Some(reason) = &self.acknowledged {
            lines.push(format!("the reason given: {reason}"));
        }
        if self.blocks() {
            lines.push(instructions(self.as_entry()));
        }
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// The entry that would acknowledge it, still without a reason.
    fn as_entry(&self) -> Entry {
        Entry {
            kind: self.kind.clone(),
            version: self.version.clone(),
            field: self.field.clone(),
            change: self.signature.clone(),
            reason: String::new(),
        }
    }
}

/// A line that counts `changes` by grade.
pub fn summary<'a>(changes: impl IntoIterator<Item = &'a Change>) -> String {
    let [mut breaking, mut acknowledged, mut review, mut safe] = [0_usize; 4];
    for change in changes {
        match (&change.acknowledged, change.grade) {
            (Some(_), _) => acknowledged += 1,
            (None, Grade::Breaking) => breaking += 1,
            (None, Grade::NeedsReview) => review += 1,
            (None, Grade::Safe) => safe += 1,
        }
    }

    if acknowledged > 0 {
        format!("{breaking} breaking, {acknowledged} acknowledged, {review} to review, {safe} safe")
    } else if breaking + review + safe > 0 {
        format!("{breaking} breaking, {review} to review, {safe} safe")
    } else {
        "no changes".to_owned()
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

impl fmt::Display for Witness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let field = if self.field.is_empty() {
            "the object"
        } else {
            &self.field
        };
        write!(
            f,
            "witness: {field} = {} was accepted, and now gets: {}",
            abridged(&self.value),
            self.refusal
        )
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
