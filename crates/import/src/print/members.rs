//! Names fields and variants, and has serde give them their wire names with few renames.

use crate::attribute::Meta;
use crate::words::{Namespace, lower_identifier, variant};

/// The fields of a struct, or the variants of an enum.
pub(super) struct Members {
    /// The key of `#[serde]` on the type.
    pub(super) rename_all: Option<Meta>,
    pub(super) members: Vec<Member>,
    /// The names that they take.
    pub(super) namespace: Namespace,
}

pub(super) struct Member {
    pub(super) name: String,
    /// The key of `#[serde]` on the member.
    pub(super) rename: Option<Meta>,
}

/// A way for serde to make wire names of Rust's.
struct Casing {
    /// The value of `rename_all`, if it takes one.
    name: Option<&'static str>,
    apply: fn(&str) -> String,
}

const UNCHANGED: Casing = Casing {
    name: None,
    apply: str::to_owned,
};

const FIELD_CASINGS: [Casing; 2] = [
    Casing::new("camelCase", camel_case),
    Casing::new("kebab-case", |name| name.replace('_', "-")),
];

const VARIANT_CASINGS: [Casing; 6] = [
    Casing::new("lowercase", str::to_ascii_lowercase),
    Casing::new("UPPERCASE", str::to_ascii_uppercase),
    Casing::new("camelCase", |name| {
        name[..1].to_ascii_lowercase() + &name[1..]
    }),
    Casing::new("kebab-case", |name| separated(name, '-')),
    Casing::new("snake_case", |name| separated(name, '_')),
    Casing::new("SCREAMING_SNAKE_CASE", |name| {
        separated(name, '_').to_ascii_uppercase()
    }),
];

impl Members {
    pub(super) fn fields(wire_names: &[&str]) -> Self {
        let name_of = |wire_name: &str| lower_identifier(wire_name, "field");
        Self::new(wire_names, name_of, &FIELD_CASINGS)
    }

    pub(super) fn variants(values: &[String]) -> Self {
        let values: Vec<_> = values.iter().map(String::as_str).collect();
        Self::new(&values, variant, &VARIANT_CASINGS)
    }

    /// Uses the casing that leaves the fewest members to rename.
    fn new(wire_names: &[&str], name_of: fn(&str) -> String, casings: &[Casing]) -> Self {
        let mut namespace = Namespace::default();
        let mut names = Vec::new();
        for wire_name in wire_names {
            names.push(namespace.claim(&[name_of(wire_name)]));
        }

        let count_renames = |casing: &Casing| {
            let pairs = names.iter().zip(wire_names);
            pairs
                .filter(|(name, wire_name)| !casing.gives(name, wire_name))
                .count()
        };
        let mut best = &UNCHANGED;
        for casing in casings {
            if count_renames(casing) < count_renames(best) {
                best = casing;
            }
        }

        let mut members = Vec::new();
        for (name, wire_name) in names.into_iter().zip(wire_names) {
            let needs_rename = !best.gives(&name, wire_name);
            let rename = needs_rename.then(|| Meta::text(wire_name).under("rename"));
            members.push(Member { name, rename });
        }
        Self {
            rename_all: best.name.map(|name| Meta::text(name).under("rename_all")),
            members,
            namespace,
        }
    }
}

impl Casing {
    const fn new(name: &'static str, apply: fn(&str) -> String) -> Self {
        Self {
            name: Some(name),
            apply,
        }
    }

    fn gives(&self, name: &str, wire_name: &str) -> bool {
        // A keyword's field is always renamed, though `camelCase` happens to drop its underscore.
        !name.ends_with('_') && (self.apply)(name) == wire_name
    }
}

fn camel_case(field: &str) -> String {
    let mut parts = field.split('_').filter(|part| !part.is_empty());
    let mut name = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        name += &part[..1].to_ascii_uppercase();
        name += &part[1..];
    }
    name
}

/// `variant` in lower case, with `separator` before each capital but the first.
fn separated(variant: &str, separator: char) -> String {
    let mut name = String::new();
    for letter in variant.chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push(separator);
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
