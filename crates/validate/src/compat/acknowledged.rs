//! The checked-in list of breaking changes that are meant.

use kindsmith::diagnostic::{Code, Diagnostic, Path};
use kindsmith::{Schema, schema_of};
use kindsmith_yaml::Document;
use kindsmith_yaml::Lists;
use serde::Deserialize;

use super::change::{Change, Grade};
use super::entry::Entry;
use super::group::count_places;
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

    /// Marks those `changes` that are acknowledged. Returns a warning for each entry that names
    /// none, or more places than it covers.
    pub fn apply<'a>(&self, changes: impl IntoIterator<Item = &'a mut Change>) -> Vec<Diagnostic> {
        let mut changes: Vec<_> = changes.into_iter().collect();
        // What has an entry of its own does not count among the places of another.
        let mut entries: Vec<_> = self.entries.iter().enumerate().collect();
        entries.sort_by_key(|(_, entry)| entry.places);

        let mut warnings = Vec::new();
        for (position, entry) in entries {
            if let Err(warning) = acknowledge(entry, &mut changes) {
                let warning = warning.at(Path::from(["acknowledged"]).join(position));
                warnings.extend(self.document.as_ref().map(|file| file.locate(warning)));
            }
        }
        warnings.sort_by(|a, b| a.location.cmp(&b.location));
        warnings
    }
}

fn acknowledge(entry: &Entry, changes: &mut [&mut Change]) -> Result<(), Box<Diagnostic>> {
    let Entry { change, kind, .. } = entry;
    let warning = |problem: &str, hint: &str| {
        let message = format!("this acknowledges `{change}` in {kind}, but {problem}");
        Box::new(Diagnostic::new(Code::StaleAcknowledgement, message).hint(hint.to_owned()))
    };
    let mut named: Vec<_> = changes.iter_mut().filter(|it| entry.names(it)).collect();
    if named.is_empty() {
        return Err(warning("there is no such change", "remove the entry"));
    }

    named.retain(|change| change.acknowledged.is_none());
    let covered = entry.places.unwrap_or(1) as usize;
    for grade in [Grade::Breaking, Grade::NeedsReview] {
        let graded = named.iter().filter(|change| change.grade == grade);
        let places = count_places(graded.map(|change| &***change));
        if places > covered {
            if grade == Grade::NeedsReview && named.iter().any(|it| it.grade == Grade::Breaking) {
                break;
            }
            let problem = format!("in {covered} places at most, and {places} have it");
            return Err(warning(&problem, "look at them, and then raise `places`"));
        }
        for change in named.iter_mut().filter(|change| change.grade == grade) {
            change.acknowledged = Some(entry.reason.clone());
        }
    }
    Ok(())
}
