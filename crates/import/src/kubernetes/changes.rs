//! The list of what changes when k8s-openapi's types stand in for copies.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use kindsmith_core_schemas::{Release, short_name};

/// One way in which a library's type differs from a schema.
pub(crate) struct Difference {
    /// The schema name of the struct that differs.
    pub(crate) owner: String,
    /// The field that differs; `None` for the struct as a whole.
    pub(crate) field: Option<String>,
    pub(crate) effect: Effect,
}

/// What using the library's type would do.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    AddsField,
    RequiresField,
    AddsKeyword(String),
    /// No stored object has such a field, so all would be refused.
    AddsRequiredField,
    DropsField,
    DropsUnknownFields,
    ChangesType,
    DropsKeyword(String),
}

impl Effect {
    /// Whether it rules the type out: users' data, or one of the definition's constraints, is lost.
    pub(crate) fn is_loss(&self) -> bool {
        !matches!(
            self,
            Self::AddsField | Self::RequiresField | Self::AddsKeyword(_)
        )
    }
}

/// The words that go before the names of the fields.
impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AddsField => f.write_str("gains"),
            Self::RequiresField => f.write_str("now requires"),
            Self::AddsKeyword(keyword) => write!(f, "gains `{keyword}` on"),
            Self::AddsRequiredField => f.write_str("would gain the required"),
            Self::DropsField => f.write_str("would lose"),
            Self::DropsUnknownFields => f.write_str("would lose the unknown fields of"),
            Self::ChangesType => f.write_str("would change the type of"),
            Self::DropsKeyword(keyword) => write!(f, "would lose `{keyword}` on"),
        }
    }
}

/// For each type by its short name, the fields that each effect is on.
type EffectsByType = BTreeMap<String, BTreeMap<Effect, BTreeSet<String>>>;

/// What using k8s-openapi's types changes in the definitions. It prints as a list, by type.
#[derive(Clone, Debug)]
pub struct CoreTypeChanges {
    release: Release,
    is_used: bool,
    changes: EffectsByType,
    /// Why copies were kept.
    losses: EffectsByType,
    copies: BTreeSet<String>,
}

impl CoreTypeChanges {
    pub(crate) fn new(release: Release) -> Self {
        Self {
            release,
            is_used: false,
            changes: EffectsByType::new(),
            losses: EffectsByType::new(),
            copies: BTreeSet::new(),
        }
    }

    /// The release that the types are of.
    pub fn release(&self) -> Release {
        self.release
    }

    /// Whether any of them is used, so that the schema crate needs k8s-openapi.
    pub fn is_used(&self) -> bool {
        self.is_used
    }

    /// Notes that a type of k8s-openapi is used, which has `differences`.
    pub(crate) fn record_use(&mut self, differences: Vec<Difference>) {
        self.is_used = true;
        for difference in differences {
            add(&mut self.changes, difference);
        }
    }

    /// Notes that the type `name` stays a copy, because of the losses among `differences`.
    pub(crate) fn record_copy(&mut self, name: &str, differences: Vec<Difference>) {
        self.copies.insert(short_name(name).to_owned());
        for difference in differences {
            if difference.effect.is_loss() {
                add(&mut self.losses, difference);
            }
        }
    }
}

fn add(effects: &mut EffectsByType, difference: Difference) {
    let of_type = effects
        .entry(short_name(&difference.owner).to_owned())
        .or_default();
    let field = difference.field.unwrap_or_else(|| "itself".to_owned());
    of_type.entry(difference.effect).or_default().insert(field);
}

impl fmt::Display for CoreTypeChanges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let release = self.release;
        if !self.is_used {
            writeln!(f, "No type of k8s-openapi is used.")?;
        } else if self.changes.is_empty() {
            let what = "change nothing but descriptions";
            writeln!(f, "The types of k8s-openapi for {release} {what}.")?;
        } else {
            let what = "change descriptions, and also this";
            writeln!(f, "The types of k8s-openapi for {release} {what}:")?;
            write_effects(f, &self.changes)?;
        }

        if !self.losses.is_empty() {
            writeln!(f, "These stay copies, so that nothing is lost:")?;
            write_effects(f, &self.losses)?;
        }
        let copies = self.copies.iter().map(String::as_str);
        let holders: Vec<_> = copies
            .filter(|&name| !self.losses.contains_key(name))
            .collect();
        if !holders.is_empty() {
            writeln!(f, "  and what holds them: {}", holders.join(", "))?;
        }
        Ok(())
    }
}

fn write_effects(f: &mut fmt::Formatter<'_>, by_type: &EffectsByType) -> fmt::Result {
    for (name, effects) in by_type {
        let mut clauses = Vec::new();
        for (effect, fields) in effects {
            let fields: Vec<_> = fields.iter().map(String::as_str).collect();
            clauses.push(format!("{effect} {}", fields.join(", ")));
        }
        writeln!(f, "  {name} {}", clauses.join("; "))?;
    }
    Ok(())
}
