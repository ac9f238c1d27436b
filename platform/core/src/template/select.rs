//! Decides which file of which source each output path comes from.

use std::collections::BTreeMap;
use std::fmt;

use super::{File, Finding, SUFFIX, Source};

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

type Chosen<'a> = BTreeMap<String, Candidate<'a>>;

pub(super) fn select<'a>(
    sources: &[&'a Source],
    place: impl Fn(&str) -> Option<Placement>,
    collisions: Collisions<'_>,
) -> (Chosen<'a>, Vec<Finding>) {
    let (mut chosen, mut errors) = (Chosen::new(), Vec::new());
    for (index, source) in sources.iter().enumerate() {
        if sources[..index].iter().any(|it| it.name == source.name) {
            continue;
        }
        for (path, later) in within(source, &place, &mut errors) {
            let earlier = chosen.get(&path).copied();
            match earlier.map(|earlier| (earlier, collisions.settle(&path, earlier, later))) {
                None | Some((_, Some(Choice::Later))) => drop(chosen.insert(path, later)),
                Some((_, Some(Choice::Earlier))) => {}
                Some((earlier, None)) => errors.push(collision(
                    &path,
                    [earlier, later],
                    "remove one, or let the later source overwrite the earlier",
                )),
            }
        }
    }
    errors.extend(files_in_place_of_folders(&chosen));
    (chosen, errors)
}

fn within<'a>(
    source: &'a Source,
    place: impl Fn(&str) -> Option<Placement>,
    errors: &mut Vec<Finding>,
) -> Chosen<'a> {
    let mut rivals = BTreeMap::<_, Vec<_>>::new();
    for file in &source.files {
        let candidate = Candidate { source, file };
        let Some(placement) = place(file.path.strip_suffix(SUFFIX).unwrap_or(&file.path)) else {
            continue;
        };
        match contained(&placement.path) {
            Some(path) => rivals
                .entry(path)
                .or_default()
                .push((placement.is_specific, candidate)),
            None => errors.push(Finding::error(
                format!(
                    "{candidate} would go to {:?}, which is no file inside the output",
                    placement.path
                ),
                "rename it",
            )),
        }
    }
    let mut chosen = Chosen::new();
    for (path, mut rivals) in rivals {
        rivals.sort_by_key(|&(is_specific, it)| (!is_specific, &it.file.path));
        match rivals[..] {
            [(rank, first), (same, second), ..] if rank == same => {
                errors.push(collision(&path, [first, second], "remove one"));
            }
            _ => drop(chosen.insert(path, rivals[0].1)),
        }
    }
    chosen
}

/// `path` without `.` and `..`, unless it is absolute, climbs out, or names no file.
fn contained(path: &str) -> Option<String> {
    if path.starts_with('/') || path.ends_with('/') || path.contains(['\\', '\0', '\n', '\r']) {
        return None;
    }
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    (!parts.is_empty()).then(|| parts.join("/"))
}

fn files_in_place_of_folders(chosen: &Chosen<'_>) -> impl Iterator<Item = Finding> {
    chosen.iter().filter_map(|(path, file)| {
        let folder = format!("{path}/");
        let (below, other) = chosen.range(folder.clone()..).next()?;
        below.starts_with(&folder).then(|| {
            let message = format!("{path} is a file for {file}, and a folder for {other}");
            Finding::error(message, "rename one")
        })
    })
}

fn collision(path: &str, [first, second]: [Candidate<'_>; 2], hint: &str) -> Finding {
    Finding::error(format!("{path} comes from both {first} and {second}"), hint)
}

impl Collisions<'_> {
    fn settle(self, path: &str, earlier: Candidate<'_>, later: Candidate<'_>) -> Option<Choice> {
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
