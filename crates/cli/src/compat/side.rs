//! Finds and reads the definitions of either side.

use std::env;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use kindsmith::diagnostic::{Focus, Location, Path as FieldPath};
use kindsmith::model::Definition;
use kindsmith_console::{
    Error, Excludes, Input, Outcome, Source, documents, find, find_at, repository_root,
};
use kindsmith_validate::definition;
use kindsmith_yaml::Document;

/// A longer line is not kept for an excerpt.
const MAX_LINE: usize = 2000;

/// Where the old and the new definitions are.
pub(super) struct Sides<'a> {
    old: &'a [PathBuf],
    new: &'a [PathBuf],
    pub(super) revision: Option<&'a str>,
    excludes: &'a Excludes,
}

impl<'a> Sides<'a> {
    pub(super) fn new(
        paths: &'a [PathBuf],
        revision: Option<&'a str>,
        excludes: &'a Excludes,
    ) -> Result<Self, Error> {
        let (old, new) = match revision {
            Some(_) => (paths, paths),
            None if paths.len() == 2 => paths.split_at(1),
            None => {
                return Err(Error::new(
                    "give two paths, OLD and NEW, or --against GIT_REF",
                ));
            }
        };
        Ok(Self {
            old,
            new,
            revision,
            excludes,
        })
    }

    /// The old side as the user named it.
    pub(super) fn old_name(&self) -> String {
        let path = || self.old[0].display().to_string();
        self.revision.map_or_else(path, str::to_owned)
    }

    pub(super) fn read_old(&self) -> Result<impl Iterator<Item = Read>, Error> {
        let inputs = match self.revision {
            Some(revision) => find_at(revision, self.old, self.excludes)?,
            None => find(self.old, self.excludes),
        };
        Ok(self.read(inputs, self.old))
    }

    pub(super) fn read_new(&self) -> impl Iterator<Item = Read> {
        self.read(find(self.new, self.excludes), self.new)
    }

    /// Every definition that the repository had at the revision; none without a revision.
    pub(super) fn read_old_repository(&self) -> Result<impl Iterator<Item = Read>, Error> {
        let inputs = match self.revision {
            Some(revision) => find_at(revision, &self.repositories()?, self.excludes)?,
            None => Vec::new(),
        };
        Ok(self.read(inputs, &[]))
    }

    /// Every definition that the repository has now.
    pub(super) fn read_new_repository(&self) -> Result<impl Iterator<Item = Read>, Error> {
        Ok(self.read(find(&self.repositories()?, self.excludes), &[]))
    }

    /// Whether the new side still has a file at `place`.
    pub(super) fn still_has(&self, place: &Path) -> bool {
        match self.revision {
            Some(_) => place.exists(),
            None => self.new[0].join(place).exists(),
        }
    }

    /// The top of each repository that a path is in, from the current directory if that is below.
    fn repositories(&self) -> Result<Vec<PathBuf>, Error> {
        let current = env::current_dir().map_err(Error::new)?;
        let mut roots = Vec::new();
        for path in self.new {
            let root = repository_root(path)?;
            let root = match current.strip_prefix(&root) {
                Ok(below) => Path::new(".").join(PathBuf::from_iter(below.iter().map(|_| ".."))),
                Err(_) => root,
            };
            if !roots.contains(&root) {
                roots.push(root);
            }
        }
        Ok(roots)
    }

    fn read(&self, inputs: Vec<Input>, named: &'a [PathBuf]) -> impl Iterator<Item = Read> {
        inputs.into_iter().flat_map(move |input| {
            let prefix = self.revision.map(|revision| format!("{revision}:"));
            let name = prefix.and_then(|prefix| input.name().strip_prefix(&prefix));
            let path = without_dots(Path::new(name.unwrap_or(input.name())));
            let is_named = named.iter().any(|named| without_dots(named) == path);
            let place = match (self.revision, named) {
                (None, _) if is_named => path.file_name().unwrap_or_default().into(),
                (None, [root]) => path
                    .strip_prefix(without_dots(root))
                    .unwrap_or(&path)
                    .into(),
                _ => path,
            };
            let file = File { place, is_named };
            documents(vec![input]).filter_map(move |document| file.read(document))
        })
    }
}

fn without_dots(path: &Path) -> PathBuf {
    let parts = path.components();
    parts.filter(|part| *part != Component::CurDir).collect()
}

/// What one document turns out to be.
pub(super) enum Read {
    Definition(Box<Parsed>),
    /// It is meant as a definition, and cannot be read.
    Fault(Box<Outcome>),
    /// It cannot be read, and may be anything.
    Unread(Unread),
}

pub(super) struct Parsed {
    pub(super) definition: Definition,
    pub(super) document: Document,
    /// Its file's path, in a form that both sides share.
    pub(super) place: PathBuf,
}

pub(super) struct Unread {
    pub(super) place: PathBuf,
    pub(super) fault: Box<Outcome>,
    /// Set for the template of a definition: the words in it that may be its name.
    pub(super) template_names: Option<Vec<String>>,
}

struct File {
    place: PathBuf,
    /// Whether the user named it, and no walk found it.
    is_named: bool,
}

impl File {
    fn read(&self, document: Result<Document, Box<Outcome>>) -> Option<Read> {
        let document = match document {
            Ok(document) => document,
            Err(fault) => return Some(self.malformed(fault)),
        };
        let spec = &document.value["spec"];
        // A kustomize patch names a definition, and defines nothing.
        let is_patch = spec["group"].is_null() && spec["names"].is_null();
        if !definition::is_definition(&document.value) || is_patch {
            return None;
        }
        Some(match definition::parse(&document.value) {
            Ok(definition) => Read::Definition(Box::new(Parsed {
                definition,
                document,
                place: self.place.clone(),
            })),
            Err(refusal) => Read::Fault(Box::new(Outcome::of(&document, refusal))),
        })
    }

    fn malformed(&self, fault: Box<Outcome>) -> Read {
        // The text of what is unreadable or too large is not kept.
        let text = fault.source().map_or("", |source| source.text());
        let is_definition = text.contains("openAPIV3Schema");
        let is_template = text.contains("{{");
        if self.is_named || text.is_empty() || (is_definition && !is_template) {
            return Read::Fault(fault);
        }
        let names = text.lines().filter_map(|line| line.strip_prefix("  name:"));
        let names = names.map(|name| name.trim().trim_matches(['"', '\'']).to_owned());
        Read::Unread(Unread {
            place: self.place.clone(),
            template_names: is_definition.then(|| names.collect()),
            fault,
        })
    }
}

/// A place in a document, with just its line of the text.
#[derive(Clone)]
pub(super) struct Site {
    pub(super) location: Location,
    pub(super) line: Option<Arc<Source>>,
}

impl Site {
    pub(super) fn of(document: &Document, path: &FieldPath) -> Self {
        let location = document.location(path, &Focus::Value);
        let excerpt = document.source().excerpt(&location, MAX_LINE);
        let line = excerpt.filter(|it| !it.clipped_start).map(|excerpt| {
            let file = location.file.clone();
            Arc::new(Source::starting_at(
                location.line,
                file,
                excerpt.text.into(),
            ))
        });
        Self { location, line }
    }
}

/// A definition as compact JSON, which takes a small part of the memory of its tree.
#[derive(Clone, PartialEq)]
pub(super) struct Packed(Arc<str>);

impl Packed {
    pub(super) fn new(document: &Document) -> Self {
        Self(document.value.to_string().into())
    }

    pub(super) fn unpack(&self) -> Result<Definition, Error> {
        // Unlike serde_json, this reader takes any depth that the file could have.
        let read = kindsmith_yaml::read("a definition", &*self.0).pop();
        let document = read.ok_or_else(|| Error::new("a definition is empty"))?;
        definition::parse(&document.map_err(Error::new)?.value).map_err(Error::new)
    }
}
