//! Finds what in a contract answers a few words.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::words::{first_paragraph, kubectl_path, literal};
use crate::{Contract, Kind, Meaning, UseCase};

/// Words that any question has. `doe` is what stemming leaves of `does`.
const STOP_WORDS: [&str; 32] = [
    "a", "an", "and", "are", "can", "do", "doe", "for", "from", "get", "have", "how", "i", "in",
    "is", "it", "may", "my", "not", "of", "on", "or", "that", "the", "to", "want", "what", "when",
    "where", "which", "why", "with",
];

/// A stem of this length also finds the names that begin with it, as `postgres` does `PostgreSQL`.
const SHORTEST_PREFIX: usize = 5;

/// How much more a word counts in a name than in the text about it.
const NAME_WEIGHT: f64 = 2.0;

/// One answer of [`Contract::search`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// What sort of thing it is.
    pub subject: Subject,
    /// What to give `explain` for more, such as `Bucket.spec.location`; empty for a use case.
    pub explain: String,
    /// The kind, field, value, key, reason or task.
    pub name: String,
    /// What is said about it; for a use case, its manifests.
    pub text: String,
}

/// The sorts of thing that are searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Subject {
    /// A task, with its manifests.
    UseCase,
    /// A kind.
    Kind,
    /// A field.
    Field,
    /// An enum value.
    Value,
    /// A key of a connection Secret.
    Output,
    /// A reason of a kind's condition.
    Reason,
    /// What deleting an object does.
    Deletion,
}

impl Contract {
    /// Whatever has any of `words`, best first. A word counts for more the rarer it is.
    pub fn search(&self, words: &str) -> Vec<Hit> {
        let use_cases = self.use_cases.iter().map(Hit::of_use_case);
        let hits = use_cases.chain(self.kinds.iter().flat_map(hits_in));
        let entries: Vec<_> = hits.map(Entry::new).collect();
        let terms: Vec<_> = stems(words)
            .into_iter()
            .map(|stem| Term::new(stem, &entries))
            .collect();

        let mut scored = Vec::new();
        for entry in entries {
            let score = entry.score(&terms);
            if score > 0.0 {
                scored.push((score, entry.hit));
            }
        }
        scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        scored.into_iter().map(|(_, hit)| hit).collect()
    }
}

impl Hit {
    fn new(subject: Subject, explain: &str, name: &str, text: &str) -> Self {
        Self {
            subject,
            explain: explain.to_owned(),
            name: name.to_owned(),
            text: first_paragraph(text),
        }
    }

    fn of_meaning(subject: Subject, explain: &str, meaning: &Meaning) -> Self {
        let name = match meaning.value.as_str() {
            Some(text) => text.to_owned(),
            None => literal(&meaning.value),
        };
        Self::new(subject, explain, &name, &meaning.meaning)
    }

    fn of_use_case(use_case: &UseCase) -> Self {
        Self {
            subject: Subject::UseCase,
            explain: String::new(),
            name: use_case.task.clone(),
            text: use_case.manifests.clone(),
        }
    }
}

/// Everything in `kind` that a search can find. Only its first version's fields are searched.
fn hits_in(kind: &Kind) -> Vec<Hit> {
    let name = &kind.kind;
    let mut hits = vec![Hit::new(Subject::Kind, name, name, &kind.summary)];

    let fields = kind.versions.first().map(|version| &version.fields);
    for field in fields.into_iter().flatten() {
        // `spec` and `status` themselves answer nothing.
        let Some((_, field_name)) = field.path.rsplit_once('.') else {
            continue;
        };
        let explain = format!("{name}.{}", kubectl_path(&field.path));
        hits.push(Hit::new(
            Subject::Field,
            &explain,
            field_name,
            &field.description,
        ));
        for value in &field.values {
            hits.push(Hit::of_meaning(Subject::Value, &explain, value));
        }
    }

    if let Some(outputs) = &kind.outputs {
        for key in &outputs.keys {
            hits.push(Hit::of_meaning(Subject::Output, name, key));
        }
    }
    if let Some(condition) = &kind.condition {
        for reason in &condition.reasons {
            hits.push(Hit::of_meaning(Subject::Reason, name, reason));
        }
    }
    if let Some(deletion) = &kind.deletion {
        hits.push(Hit::new(
            Subject::Deletion,
            name,
            "deleting",
            &deletion.effect,
        ));
    }
    hits
}

/// A word that is searched for.
struct Term {
    stem: String,
    /// Higher the fewer entries have it.
    rarity: f64,
}

impl Term {
    fn new(stem: String, entries: &[Entry]) -> Self {
        let matches = entries.iter().filter(|entry| entry.weight(&stem) > 0.0);
        let rarity = (1.0 + entries.len() as f64 / (1 + matches.count()) as f64).ln();
        Self { stem, rarity }
    }
}

/// A possible hit, with the stems of its name and of its text.
struct Entry {
    name: BTreeSet<String>,
    text: BTreeSet<String>,
    hit: Hit,
}

impl Entry {
    fn new(hit: Hit) -> Self {
        let kind = hit.explain.split('.').next().unwrap_or_default();
        // Of manifests, only the comments are prose.
        let is_prose = |line: &&str| hit.subject != Subject::UseCase || line.starts_with('#');
        let prose: Vec<_> = hit.text.lines().filter(is_prose).collect();
        // Every reason answers the question whether something is ready.
        let topic = match hit.subject {
            Subject::Reason => "ready",
            _ => "",
        };
        Self {
            name: stems(&format!("{kind} {} {topic}", hit.name)),
            text: stems(&format!("{} {}", hit.explain, prose.join(" "))),
            hit,
        }
    }

    fn score(&self, terms: &[Term]) -> f64 {
        let weights = terms
            .iter()
            .map(|term| term.rarity * self.weight(&term.stem));
        // Of two entries with the same words, the shorter is more about them.
        let length = 8.0 + self.name.len() as f64 + self.text.len() as f64 / 4.0;
        weights.sum::<f64>() / length.ln()
    }

    fn weight(&self, stem: &str) -> f64 {
        let begins = |name: &String| stem.len() >= SHORTEST_PREFIX && name.starts_with(stem);
        if self.name.contains(stem) || self.name.iter().any(begins) {
            NAME_WEIGHT
        } else if self.text.contains(stem) {
            1.0
        } else {
            0.0
        }
    }
}

/// The words of `text` without their endings. `objectViewer` gives itself, `object` and `viewer`.
fn stems(text: &str) -> BTreeSet<String> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    let mut stems = BTreeSet::new();
    for word in words.filter(|word| !word.is_empty()) {
        for part in camel_case_parts(word).into_iter().chain([word]) {
            let part = part.to_lowercase();
            let stem = without_ending(&part);
            if !STOP_WORDS.contains(&part.as_str()) && !STOP_WORDS.contains(&stem) {
                stems.insert(stem.to_owned());
            }
        }
    }
    stems
}

/// `word`, cut wherever an upper-case letter follows a lower-case one.
fn camel_case_parts(word: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut follows_lowercase = false;
    for (at, letter) in word.char_indices() {
        if follows_lowercase && letter.is_uppercase() {
            parts.push(&word[start..at]);
            start = at;
        }
        follows_lowercase = letter.is_lowercase();
    }
    parts.push(&word[start..]);
    parts
}

fn without_ending(word: &str) -> &str {
    if word.ends_with("ss") {
        return word;
    }
    for ending in ["ing", "es", "ed", "s", "e"] {
        if let Some(stem) = word.strip_suffix(ending)
            && stem.len() > 2
        {
            return stem;
        }
    }
    word
}
