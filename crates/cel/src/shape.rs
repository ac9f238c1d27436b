//! What CEL sees of a schema: each node's type, and the sizes that cost is estimated from.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use kindsmith::model::{ListType, Node, Type};
use kindsmith_cel_syntax::{escape, unescape};
use kindsmith_core_schemas::Feature;

use crate::dialect::Dialect;

/// The largest request, less a pair of quotes or brackets.
const MAX_CONTENT_BYTES: u64 = 3 * 1024 * 1024 - 2;
const MAX_NAME_LENGTH: u64 = 253;
const BYTES_PER_CHARACTER: u64 = 4;

/// What CEL sees of a schema node and of everything inside it. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Shape(Arc<ShapeData>);

#[derive(Debug)]
struct ShapeData {
    form: Form,
    /// Whether a rule can see it: an untyped node is hidden, and so is a list or a map of such.
    typed: bool,
    nullable: bool,
    min_size: u64,
    /// Its `maxLength`, `maxItems` or `maxProperties`.
    bound: Option<u64>,
    /// The size of its longest enum value.
    longest: Option<u64>,
    /// The greatest length of a name that the schema does not declare in full.
    name_bound: Option<u64>,
}

#[derive(Debug)]
pub(crate) enum Form {
    Untyped,
    Bool,
    Int,
    Double,
    String,
    Bytes,
    Duration,
    Date,
    DateTime,
    IntOrString,
    List(Shape, Identity),
    Map(Shape),
    Object(BTreeMap<Box<str>, Shape>),
}

#[derive(Clone, Copy)]
pub(crate) struct SizeBound {
    /// `maxLength`, `maxItems` or `maxProperties`.
    pub(crate) keyword: &'static str,
    /// The keyword's value, or else the length of the longest enum value.
    pub(crate) limit: Option<u64>,
}

/// What tells a list's items apart when it is compared or joined.
#[derive(Debug)]
pub(crate) enum Identity {
    Position,
    Value,
    Keys(Vec<String>),
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A whole or an embedded object: rules see its `apiVersion`, `kind` and name.
    Resource,
    /// The `name` or `generateName` that the server adds to a resource, with its greatest length.
    Name(u64),
    Value,
}

impl Role {
    fn of(node: &Node) -> Self {
        if node.embedded_resource {
            Self::Resource
        } else {
            Self::Value
        }
    }
}

impl Shape {
    /// The shape of `node`, or `None` if it has no CEL type.
    ///
    /// The server takes a rule's types from the outermost node that has rules: start there, and
    /// step down with [`property`](Self::property) and [`element`](Self::element).
    pub fn of(node: &Node) -> Option<Self> {
        Some(Self::build(node, Role::of(node))).filter(Self::is_typed)
    }

    /// As [`of`](Self::of), for the schema of a whole object.
    pub fn of_root(node: &Node) -> Option<Self> {
        Some(Self::build(node, Role::Resource)).filter(Self::is_typed)
    }

    /// The shape of an object's property, by its name in the document.
    pub fn property(&self, name: &str) -> Option<&Self> {
        self.properties()?
            .get(name)
            .filter(|shape| shape.is_typed())
    }

    /// The shape of a list's items or of a map's values.
    pub fn element(&self) -> Option<&Self> {
        match self.form() {
            Form::List(element, _) | Form::Map(element) => Some(element),
            _ => None,
        }
    }

    /// The fewest bytes of JSON that the server assumes for such a value.
    pub fn min_size(&self) -> u64 {
        self.0.min_size
    }

    fn build(node: &Node, role: Role) -> Self {
        let form = form_of(node, role);
        let typed = match &form {
            Form::Untyped => false,
            Form::List(element, _) | Form::Map(element) => element.is_typed(),
            _ => true,
        };
        let min_size = match &form {
            Form::Untyped => 0,
            Form::Int | Form::Double | Form::IntOrString => 1,
            Form::String | Form::Bytes | Form::List(..) | Form::Map(_) => 2,
            Form::Duration => 3,
            Form::Bool => 4,
            Form::Date => 12,
            Form::DateTime => 21,
            Form::Object(properties) => 2 + required_size(node, properties),
        };
        let bound = match &form {
            Form::String | Form::Bytes | Form::IntOrString => node.max_length,
            Form::List(..) => node.max_items,
            Form::Map(_) => node.max_properties,
            _ => None,
        };
        let bound = bound.map(|bound| u64::try_from(bound).unwrap_or(0));
        let lengths = node
            .allowed
            .iter()
            .map(|value| value.as_str().map_or(0, str::len) as u64);
        let longest = lengths.max().filter(|_| matches!(form, Form::String));
        Self(Arc::new(ShapeData {
            form,
            typed,
            nullable: node.nullable,
            min_size,
            bound,
            longest,
            name_bound: match role {
                Role::Name(bound) => Some(bound),
                _ => None,
            },
        }))
    }

    /// The `metadata` that rules see of a `resource` whose schema does not declare it in full.
    fn implied_metadata(resource: &Node) -> Self {
        let declared = resource.properties.get("metadata");
        let name = |key: &str, longest: u64| {
            let own = declared.and_then(|metadata| metadata.properties.get(key)?.max_length);
            let bound = own.map_or(longest, |own| longest.min(own.max(0).unsigned_abs()));
            (
                key.into(),
                Self::build(&Node::of(Type::String), Role::Name(bound)),
            )
        };
        let names = [
            name("name", MAX_NAME_LENGTH),
            name("generateName", MAX_NAME_LENGTH - 1),
        ];
        Self(Arc::new(ShapeData {
            form: Form::Object(names.into()),
            typed: true,
            nullable: false,
            min_size: 2,
            bound: None,
            longest: None,
            name_bound: None,
        }))
    }

    pub(crate) fn form(&self) -> &Form {
        &self.0.form
    }

    pub(crate) fn is_typed(&self) -> bool {
        self.0.typed
    }

    pub(crate) fn is_nullable(&self) -> bool {
        self.0.nullable
    }

    /// Whether both are the very same node: no two objects have the same type.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn properties(&self) -> Option<&BTreeMap<Box<str>, Self>> {
        match self.form() {
            Form::Object(properties) => Some(properties),
            _ => None,
        }
    }

    /// The property that a rule selects as `name`, if that is how the server escapes it.
    pub(crate) fn field(&self, name: &str) -> Option<&Self> {
        let property = unescape(name)?;
        self.property(&property)
            .filter(|_| escape(&property).is_some_and(|escaped| escaped == name))
    }

    /// What bounds its size, if it is a string, a list or a map.
    pub(crate) fn bound(&self, dialect: Dialect) -> Option<SizeBound> {
        let keyword = match self.form() {
            Form::IntOrString if !dialect.has(Feature::IntOrStringSizes) => return None,
            Form::String | Form::Bytes | Form::IntOrString => "maxLength",
            Form::List(..) => "maxItems",
            Form::Map(_) => "maxProperties",
            _ => return None,
        };
        let limit = self.counted_bound(dialect).or(self.0.longest);
        Some(SizeBound { keyword, limit })
    }

    /// The bound that the estimator of `dialect` goes by.
    fn counted_bound(&self, dialect: Dialect) -> Option<u64> {
        if matches!(self.form(), Form::IntOrString) && !dialect.has(Feature::IntOrStringSizes) {
            return None;
        }
        let name_bound = self
            .0
            .name_bound
            .filter(|_| dialect.has(Feature::NameSizes));
        self.0.bound.or(name_bound)
    }

    /// The greatest size that the estimator assumes.
    pub(crate) fn max_size(&self, dialect: Dialect) -> u64 {
        if let Some(bound) = self.counted_bound(dialect) {
            return self.size_within(bound);
        }
        match self.form() {
            Form::String | Form::Bytes | Form::IntOrString => {
                self.0.longest.unwrap_or(MAX_CONTENT_BYTES)
            }
            Form::Duration | Form::DateTime => 32,
            Form::Date => 12,
            Form::List(item, _) => MAX_CONTENT_BYTES / (item.min_size() + 1),
            Form::Map(value) => MAX_CONTENT_BYTES / (value.min_size() + 6),
            _ => 0,
        }
    }

    /// The greatest size that the estimator would assume under `bound`.
    pub(crate) fn size_within(&self, bound: u64) -> u64 {
        match self.form() {
            // The server multiplies signed numbers, and lets them wrap.
            Form::String | Form::IntOrString => bound.wrapping_mul(BYTES_PER_CHARACTER),
            _ => bound,
        }
    }
}

fn form_of(node: &Node, role: Role) -> Form {
    if node.int_or_string {
        return Form::IntOrString;
    }
    let inner = |node| Shape::build(node, Role::of(node));
    match (&node.ty, node.format.as_deref()) {
        (Some(Type::Boolean), _) => Form::Bool,
        (Some(Type::Integer), _) => Form::Int,
        (Some(Type::Number), _) => Form::Double,
        (Some(Type::String), Some("byte")) => Form::Bytes,
        (Some(Type::String), Some("duration")) => Form::Duration,
        (Some(Type::String), Some("date")) => Form::Date,
        (Some(Type::String), Some("date-time")) => Form::DateTime,
        (Some(Type::String), _) => Form::String,
        (Some(Type::Array), _) => node.item().map_or(Form::Untyped, |item| {
            Form::List(inner(item), identity(node))
        }),
        (Some(Type::Object), _) => match node.map_values() {
            Some(values) => Form::Map(inner(values)),
            None => Form::Object(properties(node, role)),
        },
        _ => Form::Untyped,
    }
}

fn identity(list: &Node) -> Identity {
    // The server looks keys up by their escaped names, so a key that needs escaping is never found.
    let escaped = |key: &String| escape(key).map_or_else(|| key.clone(), String::from);
    match list.list_type {
        Some(ListType::Set) => Identity::Value,
        Some(ListType::Map) => Identity::Keys(list.list_map_keys.iter().map(escaped).collect()),
        _ => Identity::Position,
    }
}

/// The shapes of an object's properties. A resource has those of every resource too.
fn properties(object: &Node, role: Role) -> BTreeMap<Box<str>, Shape> {
    let mut properties = BTreeMap::new();
    let mut add = |name: &str, node: &Node| {
        properties.insert(name.into(), Shape::build(node, Role::of(node)));
    };
    for (name, node) in &object.properties {
        add(name, node);
    }

    if role == Role::Resource && !declares_resource_fields(object) {
        let text = Node::of(Type::String);
        add("apiVersion", &text);
        add("kind", &text);
        properties.insert("metadata".into(), Shape::implied_metadata(object));
    }
    properties
}

fn declares_resource_fields(resource: &Node) -> bool {
    let are_strings = |object: &Node, names: [&str; 2]| {
        names.iter().all(|&name| {
            object
                .properties
                .get(name)
                .is_some_and(|node| node.is(Type::String))
        })
    };
    let metadata = resource
        .properties
        .get("metadata")
        .filter(|node| node.is(Type::Object));
    are_strings(resource, ["apiVersion", "kind"])
        && metadata.is_some_and(|node| are_strings(node, ["name", "generateName"]))
}

/// The bytes that `"name":value,` takes for each property that a client must send.
fn required_size(object: &Node, properties: &BTreeMap<Box<str>, Shape>) -> u64 {
    let required: BTreeSet<&str> = object.required.iter().map(String::as_str).collect();
    let mut size = 0;
    for name in required {
        let default = object
            .properties
            .get(name)
            .and_then(|node| node.default.as_ref());
        let has_default = default.is_some_and(|value| !value.is_null());
        if let Some(shape) = properties.get(name)
            && shape.is_typed()
            && !has_default
        {
            size += name.len() as u64 + shape.min_size() + 4;
        }
    }
    size
}
