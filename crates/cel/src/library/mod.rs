//! Every function and operator that a rule can use, each with its signatures, price and behaviour.

mod authorizer;
mod convert;
mod declaration;
pub(crate) mod format;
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

use self::declaration::Declaration;
pub(crate) use self::declaration::{Action, Equality, Fallback, Matcher};
pub(crate) use self::signature::Overload;

const LIBRARIES: &[&[Declaration]] = &[
    operators::DECLARATIONS,
    convert::DECLARATIONS,
    time::DECLARATIONS,
    strings::DECLARATIONS,
    format::DECLARATIONS,
    lists::DECLARATIONS,
    optional::DECLARATIONS,
    url::DECLARATIONS,
    net::DECLARATIONS,
    quantity::DECLARATIONS,
    semver::DECLARATIONS,
    named_formats::DECLARATIONS,
    authorizer::DECLARATIONS,
];

/// The declarations of one name. Their signatures are parsed when a rule first uses the name.
#[derive(Default)]
struct Entry {
    declarations: Vec<&'static Declaration>,
    overloads: OnceLock<Vec<Overload>>,
}

static BY_NAME: LazyLock<BTreeMap<&str, Entry>> = LazyLock::new(|| {
    let mut entries = BTreeMap::<_, Entry>::new();
    for declaration in LIBRARIES.iter().copied().flatten() {
        let entry = entries.entry(declaration.name).or_default();
        entry.declarations.push(declaration);
    }
    entries
});

/// The overloads of `name`, in the order in which the server tries them.
pub(crate) fn overloads(name: &str) -> &'static [Overload] {
    let Some(entry) = BY_NAME.get(name) else {
        return &[];
    };
    entry.overloads.get_or_init(|| {
        let declarations = entry.declarations.iter().copied();
        declarations.flat_map(signature::overloads).collect()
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
