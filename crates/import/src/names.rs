//! Names types and constants after the fields that use them, as briefly as stays clear.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;

use crate::layout::{Item, Module, Uses};
use crate::lower::OF_KINDSMITH;
use crate::shape::{Api, Body, Ty};
use crate::words::{Scope, pascal_case, singular, snake_case, words};

/// What the modules import, and what Rust's prelude has.
const TAKEN: &str = "AsMut AsRef BTreeMap Box Clone Copy Debug Default Deserialize Drop Eq Err Extend Fn From Future \
    Into Iterator Map None Object Ok Option Ord Resource Result Schema Self Send Serialize Sized Some String Sync Value Vec";

/// Says too little without the name of what it belongs to.
const VAGUE: &str =
    "Config Data Entry Item Items Kind Mode Options Settings Spec State Status To Type";

/// A name takes in at most this many of the names above it.
const MOST_ANCESTORS: usize = 4;

fn is_among(list: &str, name: &str) -> bool {
    list.split(' ').any(|it| it == name)
}

/// The names on the way from a kind down to a value.
#[derive(Clone)]
pub(crate) struct Trail {
    kind: String,
    /// Nearest last.
    above: Vec<String>,
    own: String,
}

impl Trail {
    pub(crate) fn of_kind(kind: &str) -> Self {
        Self {
            kind: pascal_case(kind),
            above: Vec::new(),
            own: pascal_case(kind),
        }
    }

    pub(crate) fn status(&self) -> Self {
        Self {
            own: format!("{}Status", self.kind),
            ..self.clone()
        }
    }

    pub(crate) fn field(&self, name: &str) -> Self {
        let kept = &self.above[self.above.len().saturating_sub(MOST_ANCESTORS - 1)..];
        let own = match pascal_case(name) {
            name if name.starts_with(|c: char| c.is_ascii_uppercase()) => name,
            name => format!("Field{name}"),
        };
        Self {
            kind: self.kind.clone(),
            above: kept.iter().chain([&self.own]).cloned().collect(),
            own,
        }
    }

    /// An item of a list or a value of a map, which has the description `doc`.
    pub(crate) fn element(&self, is_item: bool, doc: Option<&str>) -> Self {
        let own = doc
            .and_then(go_type)
            .or_else(|| singular(&self.own).filter(|_| is_item));
        let own = own.unwrap_or_else(|| {
            singular(&self.own).unwrap_or(self.own.clone()) + if is_item { "Item" } else { "Value" }
        });
        Self {
            own,
            ..self.clone()
        }
    }

    /// `name` after ever more of the names above.
    fn qualified(&self, name: &str) -> Vec<String> {
        let longer =
            self.above
                .iter()
                .rev()
                .chain([&self.kind])
                .scan(name.to_owned(), |name, above| {
                    *name = joined(above, name);
                    Some(name.clone())
                });
        longer.filter(|longer| longer != name).collect()
    }
}

/// Go's doc comments open with the name of their type: "HTTPRouteRule defines ...".
fn go_type(doc: &str) -> Option<String> {
    let mut opening = doc.split_whitespace();
    let (name, verb) = (opening.next()?, opening.next()?);
    let is_name = name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric());
    (is_name && words(name).len() > 1 && verb.ends_with('s')).then(|| pascal_case(name))
}

/// `first` and then `second`, without saying twice the words where they meet.
fn joined(first: &str, second: &str) -> String {
    let (first, second) = (words(first), words(second));
    let overlap = (0..=first.len().min(second.len()))
        .rev()
        .find(|&count| first.ends_with(&second[..count]));
    pascal_case(&[&first, &second[overlap.unwrap_or(0)..]].concat().join(" "))
}

/// The name of a whole object of `kind`.
pub(crate) fn alias(kind: &str) -> String {
    match pascal_case(kind) {
        name if is_taken(&name) || OF_KINDSMITH.contains(&name.as_str()) => name + "Object",
        name => name,
    }
}

fn is_taken(name: &str) -> bool {
    is_among(TAKEN, name)
}

/// A name for each of `items`, in their order.
pub(crate) fn choose(api: &Api, items: &IndexMap<Item, Uses>) -> Vec<String> {
    let mut names = vec![String::new(); items.len()];
    let mut outermost = Scope::default();
    outermost.reserve(TAKEN.split(' '));
    outermost.reserve(known_types(api));
    for kind in &api.kinds {
        outermost.reserve([alias(&kind.name)]);
        for version in &kind.versions {
            let name = pascal_case(&kind.name)
                + if version.is_flattened {
                    "Fields"
                } else {
                    "Spec"
                };
            outermost.reserve([&name]);
            if let Some(position) = version
                .spec
                .ty
                .shape()
                .and_then(|id| items.get_index_of(&Item::Type(id)))
            {
                names[position] = name;
            }
        }
    }
    let mut by_module: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (position, (item, uses)) in items
        .iter()
        .enumerate()
        .filter(|(at, _)| names[*at].is_empty())
    {
        by_module
            .entry(uses.home)
            .or_default()
            .push((position, Wish::of(item, &uses.trails)));
    }
    // Outer modules come first, and the inner ones avoid their names.
    let mut scopes: HashMap<Module, Scope> = HashMap::new();
    for (module, wishes) in by_module {
        let of_kind = match module {
            Module::Version(kind, _) => scopes.get(&Module::Kind(kind)),
            _ => None,
        };
        let mut scope = of_kind
            .or(scopes.get(&Module::Shared))
            .unwrap_or(&outermost)
            .clone();
        let mut demand: HashMap<_, usize> = HashMap::new();
        wishes
            .iter()
            .for_each(|(_, wish)| *demand.entry((&wish.name, wish.is_constant)).or_default() += 1);
        for (position, wish) in &wishes {
            names[*position] =
                scope.claim(&wish.candidates(demand[&(&wish.name, wish.is_constant)] > 1));
        }
        if !matches!(module, Module::Version(..)) {
            scopes.insert(module, scope);
        }
    }
    names
}

/// The types from elsewhere that are used, so that a `Condition` can be declared where ours is not.
fn known_types(api: &Api) -> impl Iterator<Item = &'static str> {
    let fields = api
        .shapes
        .iter()
        .flat_map(|shape| shape.body.fields())
        .map(|(_, field)| &field.ty);
    let wrapped = api.shapes.iter().filter_map(|shape| match &shape.body {
        Body::Newtype(inner) => Some(inner),
        _ => None,
    });
    let statuses = api
        .kinds
        .iter()
        .flat_map(|kind| &kind.versions)
        .filter_map(|version| Some(&version.status.as_ref()?.ty));
    let all = fields
        .chain(wrapped)
        .chain(statuses)
        .flat_map(|ty| std::iter::successors(Some(ty), |ty| Some(&ty.element()?.ty)));
    all.filter_map(|ty| match ty {
        Ty::Known(name) => Some(*name),
        _ => None,
    })
}

/// What an item would like to be called.
struct Wish<'a> {
    name: String,
    trail: Option<&'a Trail>,
    is_constant: bool,
}

impl<'a> Wish<'a> {
    fn of(item: &Item, trails: &'a [Trail]) -> Self {
        let mut counts: IndexMap<&str, usize> = IndexMap::new();
        trails
            .iter()
            .for_each(|trail| *counts.entry(&trail.own).or_default() += 1);
        let usual = counts
            .iter()
            .rev()
            .max_by_key(|(_, count)| **count)
            .map_or("", |(name, _)| name);
        let trail = trails.iter().find(|trail| trail.own == usual);
        let name = common_ending(counts.keys().copied()).unwrap_or(usual.to_owned());
        match item {
            Item::Type(_) => Self {
                name,
                trail,
                is_constant: false,
            },
            Item::Constant(text) => Self {
                name: text.name.clone().unwrap_or(name + "Pattern"),
                trail,
                is_constant: true,
            },
        }
    }

    /// Where several items want one name, all of them are qualified.
    fn candidates(&self, is_contested: bool) -> Vec<String> {
        let mut candidates = self
            .trail
            .map(|trail| trail.qualified(&self.name))
            .unwrap_or_default();
        let is_clear = !(is_contested || is_among(VAGUE, &self.name) || is_taken(&self.name));
        if is_clear || candidates.is_empty() {
            candidates.insert(0, self.name.clone());
        }
        if self.is_constant {
            candidates
                .iter_mut()
                .for_each(|name| *name = snake_case(name).to_ascii_uppercase());
        }
        candidates
    }
}

/// The words that all `names` end with, such as `RouteStatus`, if those make a clear name.
fn common_ending<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    let ending = names.map(words).reduce(|ending, name| {
        let shared = ending
            .iter()
            .rev()
            .zip(name.iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        ending[ending.len() - shared..].to_vec()
    })?;
    Some(pascal_case(&ending.join(" ")))
        .filter(|name| name.starts_with(|c: char| c.is_ascii_uppercase()) && !is_among(VAGUE, name))
}
