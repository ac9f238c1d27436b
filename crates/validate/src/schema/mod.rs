//! A schema in the form that objects are checked against.
//!
//! Building one is a cheap copy. Each pattern and rule is compiled when a value first meets it.

mod for_defaults;
mod formats;
mod rules;

use std::cmp::Ordering;
use std::collections::HashSet;
use std::sync::OnceLock;

use kindsmith::model::{Additional, ListType, Node, Type};
use kindsmith_cel::Shape;
use kindsmith_cel::lookup::same_text;
use kindsmith_core_schemas::Release;
use kindsmith_go::regex::Regex;
use serde_json::Value;

pub(crate) use self::formats::{CheckedFormat, NumberRange, string_format};
pub(crate) use self::rules::{CompiledRule, Rules};

/// A longer `enum` is searched as a hash set.
const MAX_SCANNED_ENUM: usize = 32;

/// Among more properties, one is found by bisection.
const MAX_SCANNED_PROPERTIES: usize = 16;

const DEPRECATED: &str = "Deprecated:";

/// The counterpart of a [`Node`], whose fields have the same meaning.
pub(crate) struct Schema {
    /// The server that checks against it.
    pub(crate) release: Release,
    pub(crate) ty: Option<Type>,
    pub(crate) int_or_string: bool,
    pub(crate) nullable: bool,
    pub(crate) format: Option<CheckedFormat>,
    pub(crate) number_range: Option<NumberRange>,
    pub(crate) default: Option<Value>,
    pub(crate) allowed: Vec<Value>,
    /// `allowed` again, if it is too long to go through for each value.
    pub(crate) long_enum: Option<HashSet<Value>>,
    pub(crate) minimum: Option<Bound>,
    pub(crate) maximum: Option<Bound>,
    pub(crate) multiple_of: Option<f64>,
    pub(crate) length: Size,
    pub(crate) item_count: Size,
    pub(crate) entry_count: Size,
    pub(crate) pattern: Option<Pattern>,
    pub(crate) required: Vec<String>,
    /// Sorted by length, then by name. The schemas are boxed so that a search touches little memory.
    properties: Vec<(String, Box<Schema>)>,
    pub(crate) other_keys: OtherKeys,
    item: Option<Box<Schema>>,
    pub(crate) identity: Identity,
    pub(crate) combinators: Option<Box<Combinators>>,
    pub(crate) rules: Option<Rules>,
    pub(crate) preserves_unknown_fields: bool,
    pub(crate) embedded_resource: bool,
    /// Whether this is the schema of a whole object.
    pub(crate) is_root: bool,
    pub(crate) deprecation: Option<String>,
    pub(crate) contains: Contains,
}

#[derive(Clone, Copy)]
pub(crate) struct Bound {
    pub(crate) limit: f64,
    pub(crate) exclusive: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Size {
    pub(crate) min: Option<i64>,
    pub(crate) max: Option<i64>,
}

pub(crate) struct Pattern {
    pub(crate) source: String,
    regex: OnceLock<Result<Regex, kindsmith_go::Error>>,
}

/// What becomes of a key that is no property.
pub(crate) enum OtherKeys {
    Unknown,
    Allowed,
    Forbidden,
    Values(Box<Schema>),
}

/// What tells a list's items apart.
pub(crate) enum Identity {
    Position,
    Value,
    Keys(Vec<String>),
}

pub(crate) struct Combinators {
    pub(crate) any_of: Vec<Schema>,
    pub(crate) one_of: Vec<Schema>,
    pub(crate) all_of: Vec<Schema>,
    pub(crate) not: Option<Schema>,
}

/// What a schema or anything inside it declares, so that a pass can skip the others.
#[derive(Clone, Copy, Default)]
pub(crate) struct Contains {
    pub(crate) defaults: bool,
    pub(crate) rules: bool,
    pub(crate) unique_lists: bool,
    pub(crate) embedded_resources: bool,
}

impl Schema {
    /// The schema of a value that is not a whole object.
    pub(crate) fn compile(node: &Node, release: Release) -> Self {
        Self::build(node, None, release)
    }

    /// The schema of a whole object, which has `apiVersion`, `kind` and `metadata`.
    pub(crate) fn compile_root(node: &Node, release: Release) -> Self {
        Self {
            is_root: true,
            ..Self::build(node, root_shape(node).as_ref(), release)
        }
    }

    /// `inherited` is the node's CEL type as seen from the outermost ancestor that has rules.
    pub(crate) fn build(node: &Node, inherited: Option<&Shape>, release: Release) -> Self {
        let shape = shape_of(node, inherited);
        let element = |inner| {
            let shape = shape.as_ref().and_then(Shape::element);
            Box::new(Self::build(inner, shape, release))
        };
        let bound = |limit: Option<f64>, exclusive| limit.map(|limit| Bound { limit, exclusive });
        let size = |min, max| Size { min, max };
        let mut schema = Self {
            release,
            ty: node.ty.clone(),
            int_or_string: node.int_or_string,
            nullable: node.nullable,
            format: CheckedFormat::of(node, release),
            number_range: NumberRange::of(node, release),
            default: node.default.clone().filter(|default| !default.is_null()),
            allowed: node.allowed.clone(),
            long_enum: (node.allowed.len() > MAX_SCANNED_ENUM)
                .then(|| node.allowed.iter().cloned().collect()),
            minimum: bound(node.minimum, node.exclusive_minimum),
            maximum: bound(node.maximum, node.exclusive_maximum),
            multiple_of: node.multiple_of,
            length: size(node.min_length, node.max_length),
            item_count: size(node.min_items, node.max_items),
            entry_count: size(node.min_properties, node.max_properties),
            pattern: node.pattern.clone().map(Pattern::new),
            required: node.required.clone(),
            properties: Self::build_properties(node, shape.as_ref(), release),
            other_keys: match &node.additional_properties {
                None => OtherKeys::Unknown,
                Some(Additional::Allowed(true)) => OtherKeys::Allowed,
                Some(Additional::Allowed(false)) => OtherKeys::Forbidden,
                Some(Additional::Schema(values)) => OtherKeys::Values(element(values)),
            },
            item: node.item().map(element),
            identity: match node.list_type {
                Some(ListType::Set) => Identity::Value,
                Some(ListType::Map) => Identity::Keys(node.list_map_keys.clone()),
                _ => Identity::Position,
            },
            combinators: node
                .has_combinator()
                .then(|| Combinators::of(node, release).into()),
            rules: Rules::of(node, shape, release),
            preserves_unknown_fields: node.preserves_unknown_fields(),
            embedded_resource: node.embedded_resource,
            is_root: false,
            deprecation: deprecation(node),
            contains: Contains::default(),
        };
        schema.contains = schema.summarize();
        schema
    }

    fn build_properties(
        node: &Node,
        shape: Option<&Shape>,
        release: Release,
    ) -> Vec<(String, Box<Self>)> {
        let mut properties: Vec<_> = node.properties.iter().collect();
        properties.sort_unstable_by(|(a, _), (b, _)| by_length_then_text(a, b));
        let built = properties.into_iter().map(|(name, property)| {
            let shape = shape.and_then(|shape| shape.property(name));
            (name.clone(), Self::build(property, shape, release).into())
        });
        built.collect()
    }

    /// What this schema or anything inside it declares.
    fn summarize(&self) -> Contains {
        let mut all = Contains {
            defaults: self.default.is_some(),
            rules: self.rules.is_some(),
            unique_lists: !matches!(self.identity, Identity::Position),
            embedded_resources: self.embedded_resource,
        };
        let properties = self.properties().map(|(_, property)| property);
        for inner in properties.chain(self.values()).chain(self.item()) {
            all.defaults |= inner.contains.defaults;
            all.rules |= inner.contains.rules;
            all.unique_lists |= inner.contains.unique_lists;
            all.embedded_resources |= inner.contains.embedded_resources;
        }
        all
    }

    /// Whether its values have `apiVersion`, `kind` and `metadata`.
    pub(crate) fn is_resource(&self) -> bool {
        self.is_root || self.embedded_resource
    }

    pub(crate) fn properties(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.properties
            .iter()
            .map(|(name, schema)| (name.as_str(), &**schema))
    }

    pub(crate) fn property(&self, name: &str) -> Option<&Self> {
        let found = if self.properties.len() <= MAX_SCANNED_PROPERTIES {
            self.properties
                .iter()
                .position(|(known, _)| same_text(known, name))?
        } else {
            let order = |(known, _): &(String, _)| by_length_then_text(known, name);
            self.properties.binary_search_by(order).ok()?
        };
        Some(&self.properties[found].1)
    }

    /// The schema of a map's values.
    pub(crate) fn values(&self) -> Option<&Self> {
        match &self.other_keys {
            OtherKeys::Values(values) => Some(values),
            _ => None,
        }
    }

    /// The schema of the value under `key`: a property's, or else that of a map's values.
    pub(crate) fn entry(&self, key: &str) -> Option<&Self> {
        self.property(key).or_else(|| self.values())
    }

    pub(crate) fn item(&self) -> Option<&Self> {
        self.item.as_deref()
    }
}

impl Pattern {
    fn new(source: String) -> Self {
        let regex = OnceLock::new();
        Self { source, regex }
    }

    pub(crate) fn regex(&self) -> &Result<Regex, kindsmith_go::Error> {
        self.regex.get_or_init(|| Regex::shared(&self.source))
    }
}

impl Combinators {
    fn of(node: &Node, release: Release) -> Self {
        let compile = |branch| Schema::compile(branch, release);
        Self {
            any_of: node.any_of.iter().map(compile).collect(),
            one_of: node.one_of.iter().map(compile).collect(),
            all_of: node.all_of.iter().map(compile).collect(),
            not: node.not.as_deref().map(compile),
        }
    }
}

/// The CEL type of a whole object, if it has rules of its own.
pub(crate) fn root_shape(root: &Node) -> Option<Shape> {
    (!root.rules.is_empty()).then(|| Shape::of_root(root))?
}

/// The CEL type of `node`, if it or an ancestor has rules. That ancestor has `inherited` for it.
pub(crate) fn shape_of(node: &Node, inherited: Option<&Shape>) -> Option<Shape> {
    match inherited {
        None if !node.rules.is_empty() => Shape::of(node),
        _ => inherited.cloned(),
    }
}

/// The order of properties. Most names differ in length, which is quicker to compare than text.
#[inline]
fn by_length_then_text(left: &str, right: &str) -> Ordering {
    left.len().cmp(&right.len()).then_with(|| left.cmp(right))
}

/// Why a field is deprecated: what Rust declared, or the paragraph that starts `Deprecated:`.
fn deprecation(node: &Node) -> Option<String> {
    node.notes.deprecated.clone().or_else(|| {
        let description = node.description.as_deref();
        // Searching is much faster than splitting, and few fields are deprecated.
        let mut paragraphs = description
            .filter(|text| text.contains(DEPRECATED))?
            .split("\n\n");
        let reason = paragraphs.find_map(|text| text.trim_start().strip_prefix(DEPRECATED))?;
        Some(reason.split_whitespace().collect::<Vec<_>>().join(" "))
    })
}
