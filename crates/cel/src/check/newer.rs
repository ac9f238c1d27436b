//! Advice for what only a newer server takes: since when, and what to write until then.

use kindsmith_core_schemas::{Feature, Release};

use crate::dialect::{Availability, Dialect};
use crate::library;

const TWO_VARIABLE_MACROS: [&str; 7] = [
    "all",
    "exists",
    "exists_one",
    "existsOne",
    "transformList",
    "transformMap",
    "transformMapEntry",
];

/// For a call with so many `arguments` that `dialect` lacks, if a later release has it.
pub(super) fn for_function(name: &str, arguments: usize, dialect: Dialect) -> Option<String> {
    let library = if TWO_VARIABLE_MACROS.contains(&name) && arguments > 2 {
        Feature::TwoVariableLibrary
    } else if name == "sortBy" {
        Feature::ListLibrary
    } else {
        return Some(needs(name, library::first_release(name)?, substitute(name)));
    };
    if dialect.has_library(library) {
        return None;
    }

    let since = Availability::InLibrary(library).first_release()?;
    Some(match library {
        Feature::ListLibrary => needs(name, since, substitute(name)),
        _ => format!(
            "`{name}` with two variables needs Kubernetes {since}; \
             until then, loop over the keys, as in `m.all(k, m[k] …)`"
        ),
    })
}

/// For a variable that is the namespace of a library which `dialect` lacks, such as `sets`.
pub(super) fn for_namespace(name: &str, dialect: Dialect) -> Option<String> {
    let prefix = format!("{name}.");
    let functions: Vec<_> = library::names()
        .filter(|function| function.starts_with(&prefix))
        .collect();
    let missing = functions
        .into_iter()
        .find(|function| !library::exists(function, dialect))?;
    // Some functions of `optional` are older than others.
    let subject = if name == "optional" { missing } else { name };
    Some(needs(
        subject,
        library::first_release(missing)?,
        substitute(subject),
    ))
}

pub(super) fn for_bare_keyword(name: &str) -> Option<String> {
    let since = Availability::InLibrary(Feature::BareKeywordLibrary).first_release()?;
    Some(format!(
        "a bare `.{name}` needs Kubernetes {since}; until then, write `.__{name}__`"
    ))
}

fn needs(name: &str, since: Release, substitute: Option<&str>) -> String {
    match substitute {
        Some(substitute) => format!("`{name}` needs Kubernetes {since}; until then, {substitute}"),
        None => format!("`{name}` needs Kubernetes {since}"),
    }
}

/// What older servers take in place of a function or a namespace.
fn substitute(name: &str) -> Option<&'static str> {
    Some(match name {
        "isIP" | "ip" => "give the field `format: ipv4` or `ipv6`, or use `matches`",
        "isCIDR" | "cidr" => "give the field `format: cidr`, or use `matches`",
        "isSemver" | "semver" => "use `matches`",
        "format" => "join texts with `+`, or check a name with a pattern",
        "strings" => "add the quotes with `+`",
        "sets" => "write `a.all(x, x in b)` or `a.exists(x, x in b)`",
        "first" => "write `list[?0]`",
        "last" => "write `list[?list.size() - 1]`",
        "optional.unwrap" | "unwrapOpt" => "write `list.map(x, x.hasValue(), x.value())`",
        "distinct" => "make the list a set, or write `l.all(a, l.exists_one(b, a == b))`",
        "sort" | "sortBy" => "test with `isSorted()`",
        "flatten" => "nest the loops, as in `l.all(inner, inner.all(x, …))`",
        _ => return None,
    })
}
