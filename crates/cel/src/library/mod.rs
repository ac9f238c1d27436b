//! Every function and operator that a rule can use, each with its signatures, price and behaviour.

mod authorizer;
mod convert;
pub(crate) mod format;
mod lists;
pub(crate) mod named;
mod net;
mod operators;
mod optional;
pub(crate) mod price;
mod quantity;
pub(crate) mod semver;
mod signature;
mod strings;
pub(crate) mod time;
pub(crate) mod url;

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use kindsmith_go::regex::Regex;

use self::price::Price;
pub(crate) use self::signature::Overload;
use crate::value::{Eval, Heap, Val};

const TABLES: [&[Row]; 14] = [
    operators::ROWS,
    convert::ROWS,
    time::ROWS,
    strings::ROWS,
    format::ROWS,
    lists::ROWS,
    optional::ROWS,
    url::ROWS,
    net::ROWS,
    quantity::ROWS,
    semver::ROWS,
    named::ROWS,
    named::CONSTRUCTORS,
    authorizer::ROWS,
];

/// The rows of one name. Their signatures are read when a rule first uses it.
#[derive(Default)]
struct Entry {
    rows: Vec<&'static Row>,
    overloads: OnceLock<Vec<Overload>>,
}

static BY_NAME: LazyLock<BTreeMap<&str, Entry>> = LazyLock::new(|| {
    let mut entries = BTreeMap::<_, Entry>::new();
    for row in TABLES.into_iter().flatten() {
        entries.entry(row.name).or_default().rows.push(row);
    }
    entries
});

/// The overloads of `name`, in the order in which the server tries them.
pub(crate) fn overloads(name: &str) -> &'static [Overload] {
    let read = |entry: &'static Entry| {
        entry
            .overloads
            .get_or_init(|| entry.rows.iter().flat_map(|row| row.overloads()).collect())
    };
    BY_NAME.get(name).map_or(&[], |entry| read(entry))
}

/// The names that a rule can write.
pub(crate) fn names<'a>() -> impl Iterator<Item = &'a str> {
    let is_usable = |name: &&str| {
        name.starts_with(char::is_alphabetic)
            && !name.contains('@')
            && authorizer::ROWS.iter().all(|row| row.name != *name)
    };
    BY_NAME.keys().copied().filter(is_usable)
}

/// Takes a receiver and arguments, and gives [`Fault::Arguments`](crate::value::Fault) for others' types.
pub(crate) type Function = for<'a> fn(&'a Heap, &[Val<'a>]) -> Eval<'a>;

/// Takes a compiled pattern, the text, and the arguments after the pattern.
pub(crate) type Matcher = for<'a> fn(&'a Heap, &Regex, &'a str, &[Val<'a>]) -> Eval<'a>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    Call(Function),
    /// A conversion, which is made at compile time if its argument is constant.
    Convert(Function),
    Match(Matcher),
    Not,
    Equal {
        negated: bool,
    },
    Conditional,
    Index {
        optional: bool,
    },
    Fallback {
        unwraps: bool,
    },
    /// It type-checks, but no value can reach it.
    Declared,
}

/// The overloads of one name that share a price and a behaviour.
struct Row {
    name: &'static str,
    /// See [`signature`] for the notation.
    signatures: &'static str,
    price: Price,
    action: Action,
}

const fn row(name: &'static str, signatures: &'static str, price: Price, action: Action) -> Row {
    Row {
        name,
        signatures,
        price,
        action,
    }
}

/// A function whose body is a match on its arguments; all others are refused.
macro_rules! function {
    ($name:expr, $signatures:expr, $price:expr, |$heap:pat_param| $($args:pat $(if $guard:expr)? => $result:expr),+ $(,)?) => {
        $crate::library::row($name, $signatures, $price, $crate::library::Action::Call(|$heap, args| match *args {
            $($args $(if $guard)? => $result,)+
            #[allow(unreachable_patterns, reason = "some functions take any value")]
            _ => Err($crate::value::Fault::Arguments),
        }))
    };
}
use function;
