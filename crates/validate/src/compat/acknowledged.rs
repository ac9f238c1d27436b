//! The checked-in list of breaking changes that are meant.

use kindsmith::diagnostic::{Code, Diagnostic, Path};
use kindsmith::{Schema, schema_of};
use kindsmith_yaml::Document;
use kindsmith_yaml::Lists;
use serde::Deserialize;

use super::change::{Change, Grade};
use super::entry::Entry;
use crate::{Refusal, ValueValidator};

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

fn acknowledges(entry: &Entry, change: &Change) -> bool {
    entry.kind == change.kind
        && entry.version == change.version
        && entry.field == change.field
        && entry.change == change.signature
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

    /// Marks those `changes` that are acknowledged. Returns a warning for each entry that matches
    /// none.
    pub fn apply<'a>(&self, changes: impl IntoIterator<Item = &'a mut Change>) -> Vec<Diagnostic> {
        let mut is_used = vec![false; self.entries.len()];
        for change in changes {
            if change.grade != Grade::Safe
                && let Some(position) = self.position_of(change)
            {
                change.acknowledged = Some(self.entries[position].reason.clone());
                is_used[position] = true;
            }
        }

        let unused = (0..self.entries.len()).filter(|&position| !is_used[position]);
        unused
            .filter_map(|position| self.stale_warning(position))
            .collect()
    }

    fn position_of(&self, change: &Change) -> Option<usize> {
        self.entries
            .iter()
            .position(|entry| acknowledges(entry, change))
    }

    fn stale_warning(&self, position: usize) -> Option<Diagnostic> {
        let Entry { change, kind, .. } = &self.entries[position];
        let message =
            format!("this acknowledges `{change}` in {kind}, but there is no such change");
        let warning = Diagnostic::new(Code::StaleAcknowledgement, message)
            .hint("remove the entry".to_owned())
            .at(Path::from(["acknowledged"]).join(position));
        Some(self.document.as_ref()?.locate(warning))
    }
}
