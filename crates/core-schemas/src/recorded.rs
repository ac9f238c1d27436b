//! The types of `schemas.json`, each parsed on first use.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::de::DeserializeOwned;

use crate::{History, Release, Snapshot};

/// Kubernetes' own types in each recorded release.
#[derive(Debug)]
pub struct Recorded {
    releases: Vec<Release>,
    types: BTreeMap<&'static str, Entry>,
}

#[derive(Debug)]
struct Entry {
    /// The API group, if the type is a kind.
    group: Option<&'static str>,
    json: &'static str,
    history: OnceLock<History>,
}

impl Recorded {
    /// Finds the types in the file's `text`. Only a line that starts a type starts with a quote.
    pub(crate) fn index(text: &'static str) -> Self {
        let text = text.trim_end().trim_end_matches('}');
        let mut parts = text.split("\n\"");
        let head = parts.next().unwrap_or_default();
        let releases = between(head, "\"releases\":", ",\"types\"");
        let types = parts.filter_map(|part| part.split_once("\":"));
        Self {
            releases: parse(releases.unwrap_or_default()),
            types: types.map(|(name, json)| (name, Entry::new(json))).collect(),
        }
    }

    /// The recorded releases, oldest first.
    pub fn releases(&self) -> &[Release] {
        &self.releases
    }

    /// The type called `name` in every release that has it.
    pub fn history(&self, name: &str) -> Option<&History> {
        self.types.get(name).map(Entry::history)
    }

    /// Every type that some release has, by name.
    pub fn histories(&self) -> impl Iterator<Item = (&str, &History)> {
        let types = self.types.iter();
        types.map(|(&name, entry)| (name, entry.history()))
    }

    /// The API group and the type's name of each kind that some release has. This parses no type.
    pub fn kinds(&self) -> impl Iterator<Item = (&str, &str)> {
        let types = self.types.iter();
        types.filter_map(|(&name, entry)| Some((entry.group?, name)))
    }

    /// The types of one release.
    pub fn snapshot(&self, release: Release) -> Snapshot {
        self.histories()
            .filter_map(|(name, history)| Some((name.to_owned(), history.in_release(release)?)))
            .collect()
    }
}

impl Entry {
    fn new(json: &'static str) -> Self {
        let facts = json.lines().next().unwrap_or_default();
        Self {
            group: between(facts, "\"group\":\"", "\""),
            json: json.trim_end().trim_end_matches(','),
            history: OnceLock::new(),
        }
    }

    fn history(&self) -> &History {
        self.history.get_or_init(|| parse(self.json))
    }
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(start)?;
    Some(rest.split_once(end)?.0)
}

fn parse<T: DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).expect("a test reads all of this file, which is part of the program")
}
