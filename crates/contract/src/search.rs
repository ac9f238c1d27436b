//! Finds what in a contract answers a few words.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::words::{first_paragraph, literal};
use crate::{Contract, Kind, Meaning};

/// Words that a question has, whatever it is about.
const FILLER: [&str; 30] = [
    "a", "an", "and", "are", "can", "do", "doe", "for", "from", "get", "have", "how", "i", "in",
    "is", "it", "may", "my", "of", "on", "or", "that", "the", "to", "want", "what", "when",
    "where", "which", "with",
];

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
        let tasks = self.use_cases.iter().map(|it| Hit {
            subject: Subject::UseCase,
            explain: String::new(),
            name: it.task.clone(),
            text: it.manifests.clone(),
        });
        let entries: Vec<_> = tasks
            .chain(self.kinds.iter().flat_map(entries_of))
            .map(Entry::new)
            .collect();
        let rarity = |word: &String| {
            let holders = entries
                .iter()
                .filter(|entry| entry.weight(word) > 0.0)
                .count();
            (1.0 + entries.len() as f64 / (1 + holders) as f64).ln()
        };
        let asked: Vec<_> = stems(words)
            .into_iter()
            .map(|word| (rarity(&word), word))
            .collect();
        let score = |entry: &Entry| {
            let found = asked
                .iter()
                .map(|(rarity, word)| rarity * entry.weight(word))
                .sum::<f64>();
            // Of two that hold the same words, the shorter is more about them.
            found / (8.0 + entry.name.len() as f64 + entry.text.len() as f64 / 4.0).ln()
        };
        let mut scored: Vec<_> = entries
            .iter()
            .map(|entry| (score(entry), &entry.hit))
            .filter(|&(score, _)| score > 0.0)
            .collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().map(|(_, hit)| hit.clone()).collect()
    }
}

fn entries_of(kind: &Kind) -> Vec<Hit> {
    let hit = |subject, explain: &str, name: String, text: &str| Hit {
        subject,
        explain: explain.to_owned(),
        name,
        text: first_paragraph(text),
    };
    let meant = |subject, explain: &str, it: &Meaning| {
        hit(
            subject,
            explain,
            it.value
                .as_str()
                .map_or_else(|| literal(&it.value), str::to_owned),
            &it.meaning,
        )
    };
    let mut hits = vec![hit(
        Subject::Kind,
        &kind.kind,
        kind.kind.clone(),
        &kind.summary,
    )];
    for field in kind
        .versions
        .iter()
        .take(1)
        .flat_map(|version| &version.fields)
        .filter(|field| field.path.contains('.'))
    {
        let explain = format!(
            "{}.{}",
            kind.kind,
            field.path.replace("[]", "").replace(".*", "")
        );
        hits.push(hit(
            Subject::Field,
            &explain,
            field.path.rsplit('.').next().unwrap_or_default().to_owned(),
            &field.description,
        ));
        hits.extend(
            field
                .values
                .iter()
                .map(|value| meant(Subject::Value, &explain, value)),
        );
    }
    hits.extend(
        kind.outputs
            .iter()
            .flat_map(|it| &it.keys)
            .map(|key| meant(Subject::Output, &kind.kind, key)),
    );
    hits.extend(
        kind.condition
            .iter()
            .flat_map(|it| &it.reasons)
            .map(|reason| meant(Subject::Reason, &kind.kind, reason)),
    );
    hits.extend(kind.deletion.iter().map(|it| {
        hit(
            Subject::Deletion,
            &kind.kind,
            "deleting".to_owned(),
            &it.effect,
        )
    }));
    hits
}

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
        let prose = hit
            .text
            .lines()
            .filter(is_prose)
            .collect::<Vec<_>>()
            .join(" ");
        Self {
            name: stems(&format!("{kind} {}", hit.name)),
            text: stems(&format!("{} {prose}", hit.explain)),
            hit,
        }
    }

    fn weight(&self, word: &String) -> f64 {
        if self.name.contains(word) {
            NAME_WEIGHT
        } else {
            f64::from(u8::from(self.text.contains(word)))
        }
    }
}

/// The words of `text` without their endings. `objectViewer` gives itself, `object` and `viewer`.
fn stems(text: &str) -> BTreeSet<String> {
    let mut words = Vec::new();
    for word in text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
    {
        let humps = word
            .char_indices()
            .zip(word.chars().skip(1))
            .filter(|((_, a), b)| a.is_lowercase() && b.is_uppercase());
        let cuts: Vec<_> = [0]
            .into_iter()
            .chain(humps.map(|((at, a), _)| at + a.len_utf8()))
            .chain([word.len()])
            .collect();
        words.extend(
            cuts.windows(2)
                .map(|cut| &word[cut[0]..cut[1]])
                .chain([word]),
        );
    }
    let stem = |word: String| {
        let shortened = ["ing", "es", "ed", "s", "e"]
            .iter()
            .find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() > 2));
        shortened
            .filter(|_| !word.ends_with("ss"))
            .map_or(word.clone(), str::to_owned)
    };
    let is_telling = |word: &String| !FILLER.contains(&word.as_str());
    words
        .into_iter()
        .map(str::to_lowercase)
        .filter(is_telling)
        .map(stem)
        .filter(is_telling)
        .collect()
}
