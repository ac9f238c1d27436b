//! One entry of the acknowledgement file.

use kindsmith::Schema;
use serde::{Deserialize, Serialize};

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
    /// Why it is acceptable.
    #[rule("self.trim() != ''", message = "say why the change is acceptable")]
    pub(super) reason: String,
}

/// How to acknowledge a change, with its `entry` to paste.
pub(super) fn instructions(entry: Entry) -> String {
    let yaml = kindsmith_yaml::to_string(&[entry]).unwrap_or_default();
    let place = format!("under `acknowledged:` in {ACKNOWLEDGEMENTS_FILE}");
    format!(
        "if it is meant, add this with its reason {place}:\n{}",
        yaml.trim_end()
    )
}
