//! One change in all the places that have it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use kindsmith::diagnostic::{Code, Diagnostic};

use super::change::{Change, Grade};
use super::entry::Entry;

/// How many lines list the other places of a change, unless all are wanted.
const MAX_PLACE_LINES: usize = 6;

/// One change, in each place that has it.
#[derive(Clone, Debug)]
pub struct Group<'a> {
    position: usize,
    /// Never empty, and each at a place of its own.
    changes: Vec<&'a Change>,
    /// How many places its acknowledgement must allow for.
    alike: usize,
}

/// How many of a [`Group`]'s places to name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Places {
    /// One for each of the first few names of fields, with a count of the others.
    Few,
    /// Every one.
    All,
}

/// `changes` with their repeats together: first the breaking ones, then those to review, the
/// acknowledged and the safe ones, each in the order given.
pub fn group<'a>(changes: impl IntoIterator<Item = &'a Change>) -> Vec<Group<'a>> {
    let mut groups = IndexMap::new();
    let mut alike = HashMap::<_, usize>::new();
    let mut seen = HashSet::new();
    for (position, change) in changes.into_iter().enumerate() {
        // Two copies of a definition have the same changes.
        if !seen.insert((identity(change), place(change))) {
            continue;
        }
        *alike.entry(identity(change)).or_default() += 1;
        let key = (identity(change), &change.message, &change.advice);
        let group = groups.entry(key).or_insert(Group {
            position,
            changes: Vec::new(),
            alike: 0,
        });
        // The change that stands for the others has a witness, if any of them has.
        let has_witness = |change: &&Change| change.witness.is_some();
        if has_witness(&change) && !group.changes.first().is_some_and(has_witness) {
            group.position = position;
            group.changes.insert(0, change);
        } else {
            group.changes.push(change);
        }
    }

    let mut groups: Vec<_> = groups.into_values().collect();
    for group in &mut groups {
        group.alike = alike[&identity(group.first())];
    }
    groups.sort_by_key(|group| {
        let first = group.first();
        let is_open = first.acknowledged.is_none() && first.grade != Grade::Safe;
        (!is_open, Reverse(first.grade))
    });
    groups
}

/// What one acknowledgement can name. A signature such as `removed` says nothing without its field.
fn identity(change: &Change) -> (&str, &str, Grade, Option<&String>) {
    let says_what_changed = change.signature.contains(':');
    let name = if says_what_changed {
        ""
    } else {
        change.field_name()
    };
    let reason = change.acknowledged.as_ref();
    (&change.signature, name, change.grade, reason)
}

fn place(change: &Change) -> [&String; 3] {
    [&change.kind, &change.version, &change.field]
}

pub(super) fn count_places<'a>(changes: impl Iterator<Item = &'a Change>) -> usize {
    changes.map(place).collect::<HashSet<_>>().len()
}

impl<'a> Group<'a> {
    /// The change that stands for all of them.
    pub fn first(&self) -> &'a Change {
        self.changes[0]
    }

    /// The position of [that change](Self::first) among those that were grouped.
    pub fn position(&self) -> usize {
        self.position
    }

    /// The change at each place.
    pub fn changes(&self) -> &[&'a Change] {
        &self.changes
    }

    /// The diagnostic of the [first](Self::first) change, with the other `places` and one entry
    /// that acknowledges all.
    pub fn diagnostic(&self, places: Places) -> Diagnostic {
        let others = &self.changes[1..];
        let heading = match others.len() {
            0 => None,
            1 => Some("the same change is in 1 more place:".to_owned()),
            count => Some(format!("the same change is in {count} more places:")),
        };
        let other_places = heading.map(|mut text| {
            let (named, unnamed) = sample_of_places(others, places);
            for (subject, alike) in named {
                text += &format!("\n  {subject}");
                if alike > 0 {
                    text += &format!(", and {alike} more of that name");
                }
            }
            if unnamed > 0 {
                text += &format!("\n  and {unnamed} more");
            }
            text
        });
        self.first().diagnostic_with(other_places, self.entry())
    }

    /// If it [blocks](Change::blocks), the entry of the acknowledgement file that covers all its
    /// places, still without a reason.
    pub fn acknowledgement(&self) -> Option<String> {
        self.entry().as_ref().map(Entry::to_yaml)
    }

    fn entry(&self) -> Option<Entry> {
        if !self.first().blocks() {
            return None;
        }
        let mut entry = Entry::of(self.first());
        for change in &self.changes[1..] {
            entry.include(change);
            entry.places = self.alike.try_into().ok();
        }
        Some(entry)
    }
}

/// The places to name, each with how many more it stands for, and how many are left over.
fn sample_of_places(changes: &[&Change], places: Places) -> (Vec<(String, usize)>, usize) {
    if places == Places::All || changes.len() <= MAX_PLACE_LINES {
        return (changes.iter().map(|it| (it.subject(), 0)).collect(), 0);
    }
    let mut by_name = IndexMap::<_, (String, usize)>::new();
    for change in changes {
        by_name
            .entry(change.field_name())
            .and_modify(|(_, alike)| *alike += 1)
            .or_insert_with(|| (change.subject(), 0));
    }
    by_name.truncate(MAX_PLACE_LINES);
    let covered: usize = by_name.values().map(|(_, alike)| 1 + alike).sum();
    (by_name.into_values().collect(), changes.len() - covered)
}

/// A line that counts `changes` by grade, each once however many places have it.
pub fn summary<'a>(changes: impl IntoIterator<Item = &'a Change>) -> String {
    let groups = group(changes);
    if groups.is_empty() {
        return "no changes".to_owned();
    }
    let count = |code: Code, label: &str| {
        let chosen = groups.iter().filter(|group| group.first().code() == code);
        let places: usize = chosen.clone().map(|group| group.changes.len()).sum();
        match chosen.count() {
            count if count == places => format!("{count} {label}"),
            count => format!("{count} {label} (in {places} places)"),
        }
    };

    let mut counts = vec![count(Code::BreakingChange, "breaking")];
    if groups.iter().any(|it| it.first().acknowledged.is_some()) {
        counts.push(count(Code::AcknowledgedChange, "acknowledged"));
    }
    counts.push(count(Code::ChangeNeedsReview, "to review"));
    counts.push(count(Code::SafeChange, "safe"));
    counts.join(", ")
}
