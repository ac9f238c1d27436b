//! Measures how much a schema looks like one of Kubernetes' types.

use kindsmith::model::{MapType, Node, Type};
use kindsmith_core_schemas::{Shape, schemas};

use super::outline::{FieldOutline, Outline, outlines};

/// What an atomic map type counts for, in fields. Hardly any struct but Kubernetes' has one.
const ATOMIC_EVIDENCE: usize = 4;
/// What a quantity counts for besides being a field.
const QUANTITY_EVIDENCE: usize = 2;

/// How an object's schema compares with an outline.
#[derive(Default)]
pub(super) struct Resemblance {
    /// Of its own fields.
    pub(super) own: FieldCounts,
    /// Of its fields at any depth.
    pub(super) all: FieldCounts,
    /// Its own fields that only one of the two requires.
    pub(super) otherwise_required: usize,
    /// Other signs, such as equal defaults, each counted as some number of fields.
    pub(super) signs: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct FieldCounts {
    /// Those that both have, with the same kind of value.
    pub(super) shared: usize,
    /// Those that no release has, or not with that kind of value.
    unknown: usize,
    /// Those that every release has, and the schema lacks.
    missing: usize,
}

impl FieldCounts {
    pub(super) fn differences(self) -> usize {
        self.unknown + self.missing
    }

    fn add(&mut self, other: Self) {
        self.shared += other.shared;
        self.unknown += other.unknown;
        self.missing += other.missing;
    }
}

impl Resemblance {
    pub(super) fn of(object: &Node, outline: &Outline) -> Self {
        let mut total = Self::default();
        if outline.is_atomic && object.map_type == Some(MapType::Atomic) {
            total.signs += ATOMIC_EVIDENCE;
        }

        for (name, field) in &object.properties {
            match outline.fields.get(name) {
                Some(known) => total.add_field(object, field, known),
                None => total.own.unknown += 1,
            }
        }
        // Generators keep only a few fields of a template's metadata, or none.
        if outline.short_name() != "ObjectMeta" {
            for (name, known) in &outline.fields {
                if known.is_always_present && !object.properties.contains_key(name) {
                    total.own.missing += 1;
                }
            }
        }
        total.all.add(total.own);
        total
    }

    /// Whether this is enough where the enclosing type is known and calls for the type.
    pub(super) fn is_plausible(&self) -> bool {
        self.own.shared >= self.own.differences()
    }

    fn add_field(&mut self, object: &Node, field: &Node, known: &FieldOutline) {
        let Some(inside) = Self::of_value(field, &known.newest.shape) else {
            self.own.unknown += 1;
            return;
        };
        self.own.shared += 1;
        self.all.add(inside.all);
        self.signs += inside.signs;

        if field.default.is_some() && field.default == known.newest.default {
            self.signs += 1;
        }
        let agrees_on_presence = if object.requires(&known.newest.name) {
            known.is_ever_required
        } else {
            !known.is_always_required
        };
        if !agrees_on_presence {
            self.otherwise_required += 1;
        }
    }

    /// `None` if `node` describes another kind of value than `shape`.
    fn of_value(node: &Node, shape: &Shape) -> Option<Self> {
        let is_same_kind = match shape {
            Shape::List(item) if !node.is_anything() => return Self::of_value(node.item()?, item),
            Shape::Map(values) if let Some(inner) = node.map_values() => {
                return Self::of_value(inner, values);
            }
            Shape::Ref(name) => return Self::of_named(node, name),
            Shape::Quantity if node.int_or_string => {
                return Some(Self {
                    signs: QUANTITY_EVIDENCE,
                    ..Self::default()
                });
            }
            Shape::Boolean => node.is(Type::Boolean),
            Shape::Int32 | Shape::Int64 => node.is(Type::Integer),
            Shape::Double => node.is(Type::Number),
            Shape::String | Shape::Bytes | Shape::Time => node.is(Type::String),
            Shape::IntOrString | Shape::Quantity => node.int_or_string || node.is(Type::String),
            Shape::Map(_) | Shape::Object => node.is(Type::Object),
            Shape::List(_) => false,
            Shape::Any => true,
        };
        // Large definitions leave out the schemas of some fields, to stay small.
        (is_same_kind || node.is_anything()).then(Self::default)
    }

    fn of_named(node: &Node, name: &str) -> Option<Self> {
        let Some(outline) = outlines().get(name) else {
            let facts = schemas().history(name)?.newest_facts()?;
            return Self::of_value(node, facts.shape.as_ref()?);
        };
        let is_free_form = node.properties.is_empty() && node.preserves_unknown_fields();
        if is_free_form {
            return Some(Self::default());
        }
        let inside = Self::of(node, outline);
        (node.is_struct() && inside.is_plausible()).then_some(inside)
    }
}
