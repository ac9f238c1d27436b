//! Builds a tree from events, applying aliases and merge keys.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use kindsmith_diagnostic::Step;
use serde_json::map::Entry;
use serde_json::{Map, Value};

use crate::dialect;
use crate::event::{Anchor, Event, Fault, Scalar, Scanner, Span, fault};
use crate::json::JsonScanner;
use crate::limits::{self, MAX_DEPTH, MAX_DOCUMENT_BYTES, MAX_UNMEASURED_BYTES};
use crate::yaml::YamlScanner;

/// How many duplicate keys are reported for one document.
const MAX_REPEATS: usize = 100;

/// What can be built from events: the value, or the outline of where its parts are.
pub(crate) trait Tree: Clone {
    type Entries: Default;

    fn scalar(scalar: Scalar<'_>, span: Span) -> Result<Self, Fault>;
    fn list(items: Vec<Self>, span: Span) -> Self;
    fn map(entries: Self::Entries, span: Span) -> Self;
    /// Sets an entry, and returns its key if it was already set.
    fn insert(entries: &mut Self::Entries, key: String, span: Span, value: Self) -> Option<String>;
    /// The items of a list, or else the tree alone.
    fn into_items(self) -> Vec<Self>;
    /// The entries of a map; `None` for anything else.
    fn into_entries(self) -> Option<Vec<MapEntry<Self>>>;
}

pub(crate) struct MapEntry<T> {
    pub(crate) key: String,
    pub(crate) key_span: Span,
    pub(crate) value: T,
}

/// Which document of a text to read, and by which rules.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Syntax {
    Yaml,
    Json { start: usize },
}

pub(crate) struct Composed<T> {
    /// Absent from a text with only comments.
    pub(crate) root: Option<T>,
    pub(crate) repeats: Vec<Repeat>,
    /// Where text starts after the document's end marker.
    pub(crate) dropped: Option<usize>,
}

/// A key that its map already had.
pub(crate) struct Repeat {
    /// The path of the key, in reverse.
    pub(crate) steps: Vec<Step>,
    pub(crate) span: Span,
}

/// Builds the tree of one document.
///
/// Where kubectl accepts what our parser refuses, the fault carries a stand-in. That is put into a
/// copy of the text, which is then parsed again.
pub(crate) fn compose<T: Tree>(text: &str, syntax: Syntax) -> Result<Composed<T>, Fault> {
    if let Syntax::Json { start } = syntax {
        if text.len() > MAX_UNMEASURED_BYTES {
            limits::measure(JsonScanner::new(text, start))?;
        }
        return Composer::new(&mut JsonScanner::new(text, start), HashSet::new()).document();
    }

    dialect::check_characters(text)?;
    let mut parsed = Cow::Borrowed(text);
    // Each stand-in costs another pass, so all passes together get the budget of one document.
    let mut passes = MAX_DOCUMENT_BYTES / text.len().max(1);
    loop {
        let fault = match compose_yaml(text, &parsed) {
            Ok(composed) => return Ok(composed),
            Err(fault) => fault,
        };
        let Some(stand_in) = fault.stand_in.as_deref().filter(|_| passes > 0) else {
            return Err(fault);
        };
        passes -= 1;
        let start = fault.span.start;
        parsed
            .to_mut()
            .replace_range(start..start + stand_in.len(), stand_in);
    }
}

/// One pass. `parsed` is the `written` text with the stand-ins so far.
fn compose_yaml<T: Tree>(written: &str, parsed: &str) -> Result<Composed<T>, Fault> {
    let may_have_aliases = written.contains('&') && written.contains('*');
    let aliased = if may_have_aliases || written.len() > MAX_UNMEASURED_BYTES {
        limits::measure(YamlScanner::new(written, parsed))?
    } else {
        HashSet::new()
    };
    let mut scanner = YamlScanner::new(written, parsed);
    let composed = Composer::new(&mut scanner, aliased).document()?;
    Ok(Composed {
        dropped: scanner.finish()?,
        ..composed
    })
}

struct Composer<'s, 'a, S, T> {
    scanner: &'s mut S,
    /// The anchors that some alias names. Only these are worth a copy.
    aliased: HashSet<Anchor>,
    anchored: HashMap<Anchor, Anchored<'a, T>>,
    repeats: Vec<Repeat>,
}

/// A scalar is kept unresolved, because an alias may use it as a key.
#[derive(Clone)]
enum Anchored<'a, T> {
    Scalar(Scalar<'a>, Span),
    Collection(T),
}

impl<'s, 'a, S: Scanner<'a>, T: Tree> Composer<'s, 'a, S, T> {
    fn new(scanner: &'s mut S, aliased: HashSet<Anchor>) -> Self {
        Self {
            scanner,
            aliased,
            anchored: HashMap::new(),
            repeats: Vec::new(),
        }
    }

    fn document(mut self) -> Result<Composed<T>, Fault> {
        let root = self.node(0)?;
        Ok(Composed {
            root,
            repeats: self.repeats,
            dropped: None,
        })
    }

    /// The next node, or nothing at the end of a collection.
    fn node(&mut self, depth: usize) -> Result<Option<T>, Fault> {
        let (event, span) = self.scanner.next_event()?;
        let (collection, anchor) = match event {
            Event::End => return Ok(None),
            Event::Scalar(scalar, anchor) => {
                self.remember(anchor, || Anchored::Scalar(scalar.clone(), span.clone()));
                return T::scalar(scalar, span).map(Some);
            }
            Event::Alias(anchor) => match self.recall(anchor, &span)? {
                Anchored::Scalar(scalar, span) => return T::scalar(scalar, span).map(Some),
                Anchored::Collection(collection) => (collection, None),
            },
            Event::List(_) | Event::Map(_) if depth == MAX_DEPTH => {
                return Err(limits::too_deep(span));
            }
            Event::List(anchor) => (T::list(self.items(depth + 1)?, span), anchor),
            Event::Map(anchor) => (T::map(self.entries(depth + 1)?, span), anchor),
        };
        self.remember(anchor, || Anchored::Collection(collection.clone()));
        Ok(Some(collection))
    }

    /// The next node, which is at `step` in its parent. Duplicate keys inside it get that step.
    fn child(&mut self, depth: usize, step: impl Fn() -> Step) -> Result<Option<T>, Fault> {
        let known = self.repeats.len();
        let child = self.node(depth);
        for repeat in &mut self.repeats[known..] {
            repeat.steps.push(step());
        }
        child
    }

    fn items(&mut self, depth: usize) -> Result<Vec<T>, Fault> {
        let mut items = Vec::new();
        while let Some(item) = self.child(depth, || items.len().into())? {
            items.push(item);
        }
        Ok(items)
    }

    fn entries(&mut self, depth: usize) -> Result<T::Entries, Fault> {
        let mut entries = T::Entries::default();
        // A merged key may be set once more.
        let mut merged = HashSet::new();
        while let Some((key, span)) = self.key()? {
            if key.is_merge_key() {
                let sources = self.node(depth)?.map(T::into_items).unwrap_or_default();
                merge(sources, &mut entries, &mut merged, &span)?;
                continue;
            }
            let key = key.into_key(&span)?;
            let Some(value) = self.child(depth, || key.as_str().into())? else {
                break;
            };
            let Some(key) = T::insert(&mut entries, key, span.clone(), value) else {
                continue;
            };
            let overrides_merged_key = merged.remove(&key);
            if !overrides_merged_key && self.repeats.len() < MAX_REPEATS {
                self.repeats.push(Repeat {
                    steps: vec![Step::Key(key)],
                    span,
                });
            }
        }
        Ok(entries)
    }

    /// The next key of a map, or nothing at its end.
    fn key(&mut self) -> Result<Option<(Scalar<'a>, Span)>, Fault> {
        let (event, span) = self.scanner.next_event()?;
        let hint = match event {
            Event::End => return Ok(None),
            Event::Scalar(scalar, anchor) => {
                self.remember(anchor, || Anchored::Scalar(scalar.clone(), span.clone()));
                return Ok(Some((scalar, span)));
            }
            Event::Alias(anchor) => match self.recall(anchor, &span)? {
                Anchored::Scalar(scalar, _) => return Ok(Some((scalar, span))),
                Anchored::Collection(_) => None,
            },
            Event::Map(_) => Some(dialect::RENDER_IT),
            Event::List(_) => None,
        };
        Err(fault(span, "a key cannot be a list or a map", hint))
    }

    fn remember(&mut self, anchor: Option<Anchor>, node: impl FnOnce() -> Anchored<'a, T>) {
        if let Some(anchor) = anchor.filter(|anchor| self.aliased.contains(anchor)) {
            self.anchored.insert(anchor, node());
        }
    }

    fn recall(&self, anchor: Anchor, span: &Span) -> Result<Anchored<'a, T>, Fault> {
        let node = self.anchored.get(&anchor).cloned();
        node.ok_or_else(|| fault(span.clone(), "unknown anchor", None))
    }
}

/// Applies a merge key, `<<`, and adds the keys that are new to `merged`.
///
/// The first source wins. Unlike in YAML 1.1, kubectl lets a merge overwrite the keys above it.
fn merge<T: Tree>(
    sources: Vec<T>,
    entries: &mut T::Entries,
    merged: &mut HashSet<String>,
    span: &Span,
) -> Result<(), Fault> {
    for source in sources.into_iter().rev() {
        let message = "map merge requires map or sequence of maps as the value";
        let source = source
            .into_entries()
            .ok_or_else(|| fault(span.clone(), message, None))?;
        for entry in source {
            if T::insert(entries, entry.key.clone(), entry.key_span, entry.value).is_none() {
                merged.insert(entry.key);
            }
        }
    }
    Ok(())
}

impl Tree for Value {
    type Entries = Map<String, Value>;

    fn scalar(scalar: Scalar<'_>, span: Span) -> Result<Self, Fault> {
        scalar.into_value(&span)
    }

    fn list(items: Vec<Self>, _: Span) -> Self {
        Self::Array(items)
    }

    fn map(entries: Self::Entries, _: Span) -> Self {
        Self::Object(entries)
    }

    fn insert(entries: &mut Self::Entries, key: String, _: Span, value: Self) -> Option<String> {
        match entries.entry(key) {
            Entry::Vacant(entry) => {
                entry.insert(value);
                None
            }
            Entry::Occupied(mut entry) => {
                entry.insert(value);
                Some(entry.key().clone())
            }
        }
    }

    fn into_items(self) -> Vec<Self> {
        match self {
            Self::Array(items) => items,
            other => vec![other],
        }
    }

    fn into_entries(self) -> Option<Vec<MapEntry<Self>>> {
        let Self::Object(entries) = self else {
            return None;
        };
        let entries = entries.into_iter().map(|(key, value)| MapEntry {
            key,
            key_span: 0..0,
            value,
        });
        Some(entries.collect())
    }
}
