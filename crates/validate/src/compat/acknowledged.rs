//! The checked-in list of breaking changes that are meant.

use kindsmith::diagnostic::{Code, Diagnostic, Path};
use kindsmith::{Schema, schema_of};
use kindsmith_yaml::Document;
use kindsmith_yaml::Lists;
use serde::{Deserialize, Serialize};

use super::{Change, Grade};
use crate::{Refusal, ValueValidator};

/// The usual name of the file, at the top of a project.
pub const ACKNOWLEDGEMENTS_FILE: &str = "acknowledged-changes.yaml";

/// The entries of an acknowledgement file. The default has none.
#[derive(Debug, Default)]
pub struct Acknowledgements {
    entries: Vec<Entry>,
    document: Option<Document>,
}

/// An acknowledgement file.
#[derive(Deserialize, Schema)]
struct Contents {
    /// The version of this format.
    #[schema(values = [1], default = 1)]
    #[expect(
        dead_code,
        reason = "there is one format, and the schema refuses any other"
    )]
    format: u8,
    /// The changes that are meant.
    #[serde(default)]
    acknowledged: Vec<Entry>,
}

#[derive(Debug, Serialize, Deserialize, Schema)]
struct Entry {
    /// `<Kind>.<group>`.
    kind: String,
    /// Left out for a change to the whole kind.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    version: String,
    /// Left out for a change to a whole kind or version.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    field: String,
    /// The change, exactly as reported.
    change: String,
    /// Why it is acceptable.
    #[rule("self.trim() != ''", message = "say why the change is acceptable")]
    reason: String,
}

impl Entry {
    fn is_about(&self, change: &Change) -> bool {
        [&self.kind, &self.version, &self.field, &self.change]
            == [
                &change.kind,
                &change.version,
                &change.field,
                &change.signature,
            ]
    }
}

impl Acknowledgements {
    /// Reads the `content` of `file`. An empty file acknowledges nothing.
    ///
    /// # Errors
    ///
    /// With the line of each fault, such as a missing reason.
    pub fn read(file: &str, content: impl AsRef<[u8]>) -> Result<Self, Refusal> {
        let Some(first) = kindsmith_yaml::read_with(file, &content, Lists::Keep)
            .into_iter()
            .next()
        else {
            return Ok(Self::default());
        };
        let validator = ValueValidator::new(&schema_of::<Contents>().map_err(Refusal::from)?);
        let contents: Contents = validator.read(file, content).decode()?;
        Ok(Self {
            entries: contents.acknowledged,
            document: first.ok(),
        })
    }

    /// Marks those `changes` that are acknowledged. Returns a warning for each entry that matches none.
    pub fn apply<'a>(&self, changes: impl IntoIterator<Item = &'a mut Change>) -> Vec<Diagnostic> {
        let mut unused = vec![true; self.entries.len()];
        for change in changes
            .into_iter()
            .filter(|change| change.grade != Grade::Safe)
        {
            if let Some(position) = self.entries.iter().position(|entry| entry.is_about(change)) {
                change.acknowledged = Some(self.entries[position].reason.clone());
                unused[position] = false;
            }
        }
        let stale = self
            .entries
            .iter()
            .enumerate()
            .filter(|&(position, _)| unused[position])
            .map(|(position, entry)| {
                let message = format!(
                    "this acknowledges `{}` in {}, but there is no such change",
                    entry.change, entry.kind
                );
                let warning = Diagnostic::new(Code::StaleAcknowledgement, message)
                    .hint("remove the entry".to_owned());
                warning.at(Path::from(["acknowledged"]).join(position))
            });
        stale
            .filter_map(|warning| Some(self.document.as_ref()?.locate(warning)))
            .collect()
    }
}

/// How to acknowledge `change`, with an entry to paste.
pub(super) fn instructions(change: &Change) -> String {
    let Change {
        kind,
        version,
        field,
        signature,
        ..
    } = change.clone();
    let entry = Entry {
        kind,
        version,
        field,
        change: signature,
        reason: String::new(),
    };
    let yaml = kindsmith_yaml::to_string(&[entry]).unwrap_or_default();
    format!(
        "if it is meant, add this with its reason under `acknowledged:` in {ACKNOWLEDGEMENTS_FILE}:\n{}",
        yaml.trim_end()
    )
}
