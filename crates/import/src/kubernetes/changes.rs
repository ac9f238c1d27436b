//! The list of what changes when k8s-openapi's types stand in for copies.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use kindsmith_core_schemas::{Release, schemas, short_name};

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
    /// Server-side apply replaces the object whole.
    MakesAtomic,
    /// A list gets the list type that it had by default.
    MarksListAtomic,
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
        matches!(
            self,
            Self::AddsRequiredField
                | Self::DropsField
                | Self::DropsUnknownFields
                | Self::ChangesType
                | Self::DropsKeyword(_)
        )
    }

    /// Says that a type has this effect on `fields`, or on itself if there are none.
    fn clause(&self, fields: &BTreeSet<String>) -> String {
        let listed = Vec::from_iter(fields.iter().map(String::as_str)).join(", ");
        let on_fields = |preposition| match listed.as_str() {
            "" => String::new(),
            _ => format!(" {preposition} {listed}"),
        };
        match self {
            Self::AddsField => format!("gains {listed}"),
            Self::RequiresField => format!("now requires {listed}"),
            Self::AddsKeyword(keyword) => format!("gains `{keyword}`{}", on_fields("on")),
            Self::MakesAtomic | Self::MarksListAtomic => {
                format!("becomes atomic{}", on_fields("in"))
            }
            Self::AddsRequiredField => format!("would gain the required {listed}"),
            Self::DropsField => format!("would lose {listed}"),
            Self::DropsUnknownFields => format!("would lose unknown fields{}", on_fields("in")),
            Self::ChangesType => format!("would have another type{}", on_fields("for")),
            Self::DropsKeyword(keyword) => format!("would lose `{keyword}`{}", on_fields("on")),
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
    /// Apart from the other changes, since it is true of most types and has no effect.
    marks_lists_atomic: bool,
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
            marks_lists_atomic: false,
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
            match difference.effect {
                Effect::MarksListAtomic => self.marks_lists_atomic = true,
                _ => add(&mut self.changes, difference),
            }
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
    let fields = of_type.entry(difference.effect).or_default();
    fields.extend(difference.field);
}

impl fmt::Display for CoreTypeChanges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_used {
            self.write_changes(f)?;
        } else {
            writeln!(f, "No type of k8s-openapi is used.")?;
        }
        self.write_copies(f)
    }
}

impl CoreTypeChanges {
    fn write_changes(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "The types of k8s-openapi for {} change ", self.release)?;
        if self.changes.is_empty() && !self.marks_lists_atomic {
            writeln!(f, "nothing but descriptions.")?;
        } else {
            writeln!(f, "descriptions, and also this:")?;
        }
        write_effects(f, &self.changes)?;
        if self.marks_lists_atomic {
            writeln!(f, "  Some lists are marked atomic, as they were by default")?;
        }

        if let Some(&newest) = schemas().releases().last()
            && self.release > newest
        {
            writeln!(
                f,
                "What changed after {newest} is not known here; `compat` will show it."
            )?;
        }
        Ok(())
    }

    fn write_copies(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.losses.is_empty() {
            return Ok(());
        }
        writeln!(f, "These stay copies, so that nothing is lost:")?;
        write_effects(f, &self.losses)?;

        let mut holders: Vec<_> = self.copies.iter().map(String::as_str).collect();
        holders.retain(|&name| !self.losses.contains_key(name));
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
            clauses.push(effect.clause(fields));
        }
        writeln!(f, "  {name} {}", clauses.join("; "))?;
    }
    Ok(())
}
