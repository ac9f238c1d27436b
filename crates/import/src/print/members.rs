//! Names fields and variants, and has serde give them their wire names with few renames.

use crate::attribute::Meta;
use crate::words::{Scope, lower_identifier, variant};

pub(super) struct Members {
    pub(super) rename_all: Option<Meta>,
    pub(super) members: Vec<Member>,
    pub(super) scope: Scope,
}

pub(super) struct Member {
    pub(super) name: String,
    pub(super) rename: Option<Meta>,
}

/// A value of `rename_all`, and what serde then makes of a name.
type Rule = (&'static str, fn(&str) -> String);

const FOR_FIELDS: [Rule; 3] = [
    ("", str::to_owned),
    ("camelCase", camel_case),
    ("kebab-case", |name| name.replace('_', "-")),
];

const FOR_VARIANTS: [Rule; 7] = [
    ("", str::to_owned),
    ("lowercase", str::to_ascii_lowercase),
    ("UPPERCASE", str::to_ascii_uppercase),
    ("camelCase", |name| {
        name[..1].to_ascii_lowercase() + &name[1..]
    }),
    ("kebab-case", |name| separated(name, '-')),
    ("snake_case", |name| separated(name, '_')),
    ("SCREAMING_SNAKE_CASE", |name| {
        separated(name, '_').to_ascii_uppercase()
    }),
];

pub(super) fn fields<'a>(wire_names: impl IntoIterator<Item = &'a String>) -> Members {
    members(
        wire_names,
        |name| lower_identifier(name, "field"),
        &FOR_FIELDS,
    )
}

pub(super) fn variants(values: &[String]) -> Members {
    members(values, variant, &FOR_VARIANTS)
}

fn members<'a>(
    wire_names: impl IntoIterator<Item = &'a String>,
    name_of: fn(&str) -> String,
    rules: &[Rule],
) -> Members {
    let mut scope = Scope::default();
    let names: Vec<_> = wire_names
        .into_iter()
        .map(|wire| (scope.claim(&[name_of(wire)]), wire))
        .collect();
    // A keyword's field is always renamed, though `camelCase` happens to drop its underscore.
    let needs_rename =
        |(_, apply): &Rule, name: &str, wire: &str| name.ends_with('_') || apply(name) != wire;
    let renames = |rule: &&Rule| {
        names
            .iter()
            .filter(|(name, wire)| needs_rename(rule, name, wire))
            .count()
    };
    let rule = rules.iter().min_by_key(renames).unwrap_or(&rules[0]);
    let member = |(name, wire): (String, &String)| Member {
        rename: needs_rename(rule, &name, wire).then(|| Meta::text(wire).under("rename")),
        name,
    };
    Members {
        rename_all: Meta::stated("rename_all", Some(rule.0).filter(|it| !it.is_empty())),
        members: names.into_iter().map(member).collect(),
        scope,
    }
}

fn camel_case(field: &str) -> String {
    let mut parts = field.split('_').filter(|part| !part.is_empty());
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |name, part| {
        name + &part[..1].to_ascii_uppercase() + &part[1..]
    })
}

fn separated(variant: &str, separator: char) -> String {
    let letters = variant.char_indices().flat_map(|(at, letter)| {
        (at > 0 && letter.is_ascii_uppercase())
            .then_some(separator)
            .into_iter()
            .chain([letter.to_ascii_lowercase()])
    });
    letters.collect()
}
