//! Every function and operator that a rule can use, each with its signatures, price and behaviour.

mod authorizer;
mod convert;
mod declaration;
pub(crate) mod format;
mod list_extensions;
mod lists;
mod named_formats;
mod net;
mod operators;
mod optional;
pub(crate) mod price;
mod quantity;
mod semver;
mod signature;
mod strings;
pub(crate) mod time;
mod url;

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use kindsmith_core_schemas::Feature::{
    AddressLibrary, FormatLibrary, ListLibrary, NamedFormatLibrary, SemverLibrary,
};
use kindsmith_core_schemas::Release;

use self::declaration::Declaration;
pub(crate) use self::declaration::{Action, Equality, Fallback, Matcher};
pub(crate) use self::list_extensions::sorted_by_keys;
pub(crate) use self::signature::Overload;
use crate::dialect::Availability::{self, Always, InLibrary};
use crate::dialect::Dialect;

const TABLES: &[(&[Declaration], Availability)] = &[
    (operators::DECLARATIONS, Always),
    (convert::DECLARATIONS, Always),
    (time::DECLARATIONS, Always),
    (strings::DECLARATIONS, Always),
    (format::DECLARATIONS, InLibrary(FormatLibrary)),
    (lists::DECLARATIONS, Always),
    (list_extensions::DECLARATIONS, InLibrary(ListLibrary)),
    (optional::DECLARATIONS, Always),
    (url::DECLARATIONS, Always),
    (net::DECLARATIONS, InLibrary(AddressLibrary)),
    (quantity::DECLARATIONS, Always),
    (semver::DECLARATIONS, InLibrary(SemverLibrary)),
    (named_formats::DECLARATIONS, InLibrary(NamedFormatLibrary)),
    (authorizer::DECLARATIONS, Always),
];

/// The declarations of one name. Their signatures are parsed when a rule first uses the name.
#[derive(Default)]
struct Entry {
    /// Each with the availability of its table.
    declarations: Vec<(&'static Declaration, Availability)>,
    overloads: OnceLock<Vec<Overload>>,
}

static BY_NAME: LazyLock<BTreeMap<&str, Entry>> = LazyLock::new(|| {
    let mut entries = BTreeMap::<_, Entry>::new();
    for &(declarations, availability) in TABLES {
        for declaration in declarations {
            let entry = entries.entry(declaration.name).or_default();
            entry.declarations.push((declaration, availability));
        }
    }
    entries
});

/// The overloads of `name` in `dialect`, in the order in which the server tries them.
pub(crate) fn overloads(
    name: &str,
    dialect: Dialect,
) -> impl Iterator<Item = &'static Overload> + use<> {
    let is_offered = move |overload: &&Overload| {
        let mut limits = overload.availability.iter();
        limits.all(|availability| availability.includes(dialect))
    };
    in_any_release(name).iter().filter(is_offered)
}

/// Whether `dialect` has a function called `name`.
pub(crate) fn exists(name: &str, dialect: Dialect) -> bool {
    overloads(name, dialect).next().is_some()
}

/// The first release that takes the function `name` in a new rule.
pub(crate) fn first_release(name: &str) -> Option<Release> {
    let first_of = |overload: &Overload| {
        let [table, own] = overload.availability;
        Some(table.first_release()?.max(own.first_release()?))
    };
    in_any_release(name).iter().filter_map(first_of).min()
}

fn in_any_release(name: &str) -> &'static [Overload] {
    let Some(entry) = BY_NAME.get(name) else {
        return &[];
    };
    entry.overloads.get_or_init(|| {
        let declarations = entry.declarations.iter();
        let parsed = |&(declaration, table): &_| signature::overloads(declaration, table);
        declarations.flat_map(parsed).collect()
    })
}

/// The names that a rule can write: no operators, internal functions or authorizer methods.
pub(crate) fn names<'a>() -> impl Iterator<Item = &'a str> {
    let is_usable = |name: &&str| {
        name.starts_with(char::is_alphabetic)
            && !name.contains('@')
            && !authorizer::DECLARATIONS
                .iter()
                .any(|method| method.name == *name)
    };
    BY_NAME.keys().copied().filter(is_usable)
}
