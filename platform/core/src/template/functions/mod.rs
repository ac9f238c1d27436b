//! The allow-list of functions: Go's own, and those of Sprig and Helm that depend on their
//! arguments alone. Each gives Go's result, or fails.

mod arguments;
mod case;
mod dicts;
mod encodings;
mod lists;
mod logic;
mod numbers;
mod paths;
mod printf;
mod regex;
mod strings;
mod to_yaml;
pub(super) mod value;
mod versions;

use gotmpl::Value;
use kindsmith::diagnostic::did_you_mean;

use super::dialect::Dialect;
use super::maps::Maps;

/// What a function returns: a value, or the text of an error.
pub(super) type Outcome<T = Value> = Result<T, String>;

/// A function, by what it costs and may do.
#[derive(Clone, Copy)]
pub(super) enum Function {
    /// Looks at its arguments, or returns a part of them, without reading them whole.
    Picks(fn(&[Value]) -> Outcome),
    /// Makes a new value.
    Makes(fn(&[Value]) -> Outcome),
    /// Changes a map in place.
    Changes(fn(&mut Maps, &[Value]) -> Outcome),
    /// Makes a new value, which depends on the dialect.
    InDialect(fn(Dialect, &[Value]) -> Outcome),
}

type Table = &'static [(&'static str, Function)];

/// The functions of gotmpl that are used as they are.
const BUILT_IN: [&str; 10] = [
    "and", "or", "not", "len", "eq", "ne", "lt", "le", "gt", "ge",
];

/// What the names of Sprig's and Helm's impure functions start with.
const IMPURE: [&str; 13] = [
    "env",
    "expandenv",
    "now",
    "date",
    "ago",
    "htmlDate",
    "rand",
    "uuid",
    "shuffle",
    "gen",
    "bcrypt",
    "getHostByName",
    "lookup",
];

pub(super) fn all() -> impl Iterator<Item = (&'static str, Function)> {
    let tables = [
        logic::FUNCTIONS,
        strings::FUNCTIONS,
        numbers::FUNCTIONS,
        lists::FUNCTIONS,
        dicts::FUNCTIONS,
        encodings::FUNCTIONS,
        case::FUNCTIONS,
        paths::FUNCTIONS,
        regex::FUNCTIONS,
        versions::FUNCTIONS,
    ];
    tables.into_iter().flatten().copied()
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    BUILT_IN.into_iter().chain(all().map(|(name, _)| name))
}

pub(super) fn advice_for_unknown(name: &str) -> String {
    if IMPURE.iter().any(|start| name.starts_with(start)) {
        return "templates see no environment, clock, network, files or randomness".to_owned();
    }
    did_you_mean(name, names()).unwrap_or_else(|| "only a part of Sprig is available".to_owned())
}
