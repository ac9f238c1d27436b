//! One entry of the acknowledgement file.

use kindsmith::Schema;
use serde::{Deserialize, Serialize};

use super::change::Change;

/// The usual name of the file, at the top of a project.
pub const ACKNOWLEDGEMENTS_FILE: &str = "acknowledged-changes.yaml";

#[derive(Debug, Serialize, Deserialize, Schema)]
pub(super) struct Entry {
    /// `<Kind>.<group>`.
    pub(super) kind: String,
    /// Left out for a change to the whole kind.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(super) version: String,
    /// Left out for a change to a whole kind or version.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(super) field: String,
    /// The change, exactly as reported.
    pub(super) change: String,
    /// Set for a change that several places have: the most that it covers. Then `*` in the kind,
    /// version or field stands for any, and `*.name` for any that ends with that name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(range = 1..)]
    pub(super) places: Option<u32>,
    /// Why it is acceptable.
    #[rule("self.trim() != ''", message = "say why the change is acceptable")]
    pub(super) reason: String,
}

impl Entry {
    /// The entry that would acknowledge `change`, still without a reason.
    pub(super) fn of(change: &Change) -> Self {
        Self {
            kind: change.kind.clone(),
            version: change.version.clone(),
            field: change.field.clone(),
            change: change.signature.clone(),
            places: None,
            reason: String::new(),
        }
    }

    /// As an item of a list.
    pub(super) fn to_yaml(&self) -> String {
        kindsmith_yaml::to_string(&[self]).unwrap_or_default()
    }

    /// Widens it just enough to name the place of `change` too.
    pub(super) fn include(&mut self, change: &Change) {
        widen(&mut self.kind, &change.kind);
        widen(&mut self.version, &change.version);
        widen(&mut self.field, &change.field);
    }

    /// Whether it names `change` and its place.
    pub(super) fn names(&self, change: &Change) -> bool {
        let fits = |pattern: &str, text: &str| match self.places {
            Some(_) => fits(pattern, text),
            None => pattern == text,
        };
        self.names_signature(&change.signature)
            && fits(&self.kind, &change.kind)
            && fits(&self.version, &change.version)
            && fits(&self.field, &change.field)
    }

    /// A release that pairs fewer rules reports an edited one as added.
    fn names_signature(&self, signature: &str) -> bool {
        let is_edit_into = |rule| {
            let rest = signature.strip_suffix(rule).unwrap_or_default();
            rest.starts_with("rule: ") && rest.ends_with(" -> ")
        };
        let added = self.change.strip_prefix("rule added: ");
        self.change == signature || added.is_some_and(is_edit_into)
    }
}

fn fits(pattern: &str, text: &str) -> bool {
    let ends_with = |ending| {
        let rest = text.strip_suffix(ending);
        rest.is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    pattern == text || pattern == "*" || pattern.strip_prefix("*.").is_some_and(ends_with)
}

/// Cuts `pattern` down to the names at its end that `text` has too.
fn widen(pattern: &mut String, text: &str) {
    if fits(pattern, text) {
        return;
    }
    let names = pattern.rsplit('.').zip(text.rsplit('.'));
    let shared = names.take_while(|(ours, theirs)| ours == theirs);
    let mut names: Vec<_> = shared.map(|(name, _)| name).chain(["*"]).collect();
    names.reverse();
    *pattern = names.join(".");
}

/// How to acknowledge a change, with its `entry` to paste.
pub(super) fn instructions(entry: Entry) -> String {
    let yaml = entry.to_yaml();
    let place = format!("under `acknowledged:` in {ACKNOWLEDGEMENTS_FILE}");
    format!(
        "if it is meant, add this with its reason {place}:\n{}",
        yaml.trim_end()
    )
}
