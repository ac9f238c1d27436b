//! Decides which file of which source each output path comes from.

use std::collections::BTreeMap;
use std::fmt;

use super::finding::Finding;
use super::source::{File, SUFFIX, Source};

/// Where a file goes.
#[derive(Clone, Debug)]
pub struct Placement {
    /// Its path in the output.
    pub path: String,
    /// Whether it beats a generic file of the same source that goes there too.
    pub is_specific: bool,
}

/// What happens when two sources have a file for one path.
#[derive(Clone, Copy, Default)]
pub enum Collisions<'a> {
    /// It is an error.
    #[default]
    Error,
    /// The earlier source wins.
    First,
    /// The later source wins.
    Last,
    /// Decides from the output path, the earlier file and the later one. `None` is an error.
    Custom(&'a dyn Fn(&str, Candidate<'_>, Candidate<'_>) -> Option<Choice>),
}

/// The winner of a collision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// The file of the earlier source.
    Earlier,
    /// The file of the later source.
    Later,
}

/// A file in its source. It prints as `source/path`.
#[derive(Clone, Copy, Debug)]
pub struct Candidate<'a> {
    /// The source.
    pub source: &'a Source,
    /// The file.
    pub file: &'a File,
}

/// The file for each output path.
type Chosen<'a> = BTreeMap<String, Candidate<'a>>;

/// The files of one source that go to the same output path.
#[derive(Default)]
struct Group<'a> {
    specific: Vec<Candidate<'a>>,
    generic: Vec<Candidate<'a>>,
}

/// Chooses a file for each output path. A source that is given twice counts once.
pub(super) fn select<'a>(
    sources: &[&'a Source],
    place: impl Fn(&str) -> Option<Placement>,
    collisions: Collisions<'_>,
    errors: &mut Vec<Finding>,
) -> Chosen<'a> {
    let mut chosen = Chosen::new();
    for (index, source) in sources.iter().enumerate() {
        if sources[..index]
            .iter()
            .any(|earlier| earlier.name == source.name)
        {
            continue;
        }
        for (path, later) in select_within(source, &place, errors) {
            let Some(&earlier) = chosen.get(&path) else {
                chosen.insert(path, later);
                continue;
            };
            match collisions.resolve(&path, earlier, later) {
                Some(Choice::Earlier) => {}
                Some(Choice::Later) => {
                    chosen.insert(path, later);
                }
                None => {
                    let hint = "remove one, or let the later source overwrite the earlier";
                    errors.push(collision(&path, earlier, later, hint));
                }
            }
        }
    }
    errors.extend(files_in_place_of_folders(&chosen));
    chosen
}

/// Chooses among the files of one source: a specific file wins over a generic one.
fn select_within<'a>(
    source: &'a Source,
    place: impl Fn(&str) -> Option<Placement>,
    errors: &mut Vec<Finding>,
) -> Chosen<'a> {
    let mut groups = BTreeMap::<String, Group<'a>>::new();
    for file in &source.files {
        let candidate = Candidate { source, file };
        let Some(placement) = place(file.path.strip_suffix(SUFFIX).unwrap_or(&file.path)) else {
            continue;
        };
        let Some(path) = normalize(&placement.path) else {
            let message = format!(
                "{candidate} would go to {:?}, which is no file inside the output",
                placement.path
            );
            errors.push(Finding::error(message, "rename it"));
            continue;
        };
        let group = groups.entry(path).or_default();
        if placement.is_specific {
            group.specific.push(candidate);
        } else {
            group.generic.push(candidate);
        }
    }

    let mut chosen = Chosen::new();
    for (path, Group { specific, generic }) in groups {
        let mut best = if specific.is_empty() {
            generic
        } else {
            specific
        };
        best.sort_by_key(|candidate| &candidate.file.path);
        if let [first, second, ..] = best[..] {
            errors.push(collision(&path, first, second, "remove one"));
        } else {
            chosen.insert(path, best[0]);
        }
    }
    chosen
}

/// `path` without `.` and `..`, unless it is absolute, climbs out, or names no file.
fn normalize(path: &str) -> Option<String> {
    if path.starts_with('/') || path.ends_with('/') || path.contains(['\\', '\0', '\n', '\r']) {
        return None;
    }
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            name => parts.push(name),
        }
    }
    (!parts.is_empty()).then(|| parts.join("/"))
}

/// An error for each output path that is both a file and a folder.
fn files_in_place_of_folders(chosen: &Chosen<'_>) -> Vec<Finding> {
    let mut errors = Vec::new();
    for (path, file) in chosen {
        let folder = format!("{path}/");
        // If any path is inside the folder, the next one in order is.
        if let Some((next, other)) = chosen.range(folder.clone()..).next()
            && next.starts_with(&folder)
        {
            let message = format!("{path} is a file for {file}, and a folder for {other}");
            errors.push(Finding::error(message, "rename one"));
        }
    }
    errors
}

fn collision(path: &str, first: Candidate<'_>, second: Candidate<'_>, hint: &str) -> Finding {
    Finding::error(format!("{path} comes from both {first} and {second}"), hint)
}

impl Collisions<'_> {
    fn resolve(self, path: &str, earlier: Candidate<'_>, later: Candidate<'_>) -> Option<Choice> {
        match self {
            Self::Error => None,
            Self::First => Some(Choice::Earlier),
            Self::Last => Some(Choice::Later),
            Self::Custom(choose) => choose(path, earlier, later),
        }
    }
}

impl fmt::Display for Candidate<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}/{}",
            self.source.name.trim_end_matches('/'),
            self.file.path
        )
    }
}
