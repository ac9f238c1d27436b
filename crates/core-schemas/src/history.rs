//! One type across releases.

use serde::{Deserialize, Serialize};

use crate::facts::{CoreType, Field, TypeFacts};
use crate::release::{Release, Releases};

/// One type in every release that has it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct History {
    facts: Vec<Row<TypeFacts>>,
    /// By name. A field that has changed has several rows, oldest first.
    fields: Vec<Row<Field>>,
}

/// A fact, and the consecutive releases in which it holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Row<T>(Releases, T);

impl History {
    /// The type as `release` has it. A release newer than any recorded counts as the newest.
    pub fn in_release(&self, release: Release) -> Option<CoreType> {
        Some(CoreType {
            facts: self.facts_in(release)?.clone(),
            fields: self.fields_in(release).cloned().collect(),
        })
    }

    /// What holds for the type in `release`, if that has it.
    pub fn facts_in(&self, release: Release) -> Option<&TypeFacts> {
        holding_in(&self.facts, release).next()
    }

    /// The fields that `release` has, by name.
    pub fn fields_in(&self, release: Release) -> impl Iterator<Item = &Field> {
        holding_in(&self.fields, release)
    }

    /// The field `name`, if `release` has it.
    pub fn field_in(&self, release: Release, name: &str) -> Option<&Field> {
        let mut rows = self.fields.iter();
        rows.find(|Row(releases, field)| field.name == name && releases.contains(release))
            .map(|Row(_, field)| field)
    }

    /// The last release that has the type, if it has been removed since.
    pub fn last_release(&self) -> Option<Release> {
        let Row(releases, _) = self.facts.last()?;
        releases.last
    }

    /// What holds for the type in the newest release that has it.
    pub fn newest_facts(&self) -> Option<&TypeFacts> {
        self.facts.last().map(|Row(_, facts)| facts)
    }

    /// Each form that the field `name` has had, oldest first.
    pub fn forms_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Field> {
        let fields = self.fields.iter().map(|Row(_, field)| field);
        fields.filter(move |field| field.name == name)
    }

    /// Adds the type as `release` has it. `previous` is the release that was added before.
    pub(crate) fn add(
        &mut self,
        core_type: &CoreType,
        release: Release,
        previous: Option<Release>,
    ) {
        extend_or_add(&mut self.facts, &core_type.facts, release, previous);
        for field in &core_type.fields {
            extend_or_add(&mut self.fields, field, release, previous);
        }
    }

    /// Sorts the rows, and opens each range that reaches an end of the `recorded` releases. So a
    /// row stays as it is when a release is added in which it still holds.
    pub(crate) fn finish(&mut self, recorded: &[Release]) {
        self.fields
            .sort_by(|Row(_, a), Row(_, b)| a.name.cmp(&b.name));
        let of_facts = self.facts.iter_mut().map(|Row(releases, _)| releases);
        let of_fields = self.fields.iter_mut().map(|Row(releases, _)| releases);
        for releases in of_facts.chain(of_fields) {
            if releases.first.as_ref() == recorded.first() {
                releases.first = None;
            }
            if releases.last.as_ref() == recorded.last() {
                releases.last = None;
            }
        }
    }

    pub(crate) fn to_json(&self) -> serde_json::Result<String> {
        let facts = serde_json::to_string(&self.facts)?;
        let mut fields = Vec::new();
        for row in &self.fields {
            fields.push(format!("\n {}", serde_json::to_string(row)?));
        }
        let fields = fields.join(",");
        Ok(format!("{{\"facts\":{facts},\"fields\":[{fields}]}}"))
    }
}

fn holding_in<T>(rows: &[Row<T>], release: Release) -> impl Iterator<Item = &T> {
    rows.iter()
        .filter(move |Row(releases, _)| releases.contains(release))
        .map(|Row(_, fact)| fact)
}

fn extend_or_add<T: Clone + PartialEq>(
    rows: &mut Vec<Row<T>>,
    fact: &T,
    release: Release,
    previous: Option<Release>,
) {
    let unchanged = rows
        .iter_mut()
        .find(|Row(releases, known)| releases.last == previous && known == fact);
    match unchanged {
        Some(Row(releases, _)) => releases.last = Some(release),
        None => {
            let releases = Releases {
                first: Some(release),
                last: Some(release),
            };
            rows.push(Row(releases, fact.clone()));
        }
    }
}
