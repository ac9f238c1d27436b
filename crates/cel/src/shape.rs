//! What CEL sees of a schema: each node's type, and the sizes that cost is estimated from.

use std::collections::BTreeMap;
use std::sync::Arc;

use kindsmith::model::{ListType, Node, Type};
use kindsmith_cel_syntax::{escape, unescape};

/// The largest request, less a pair of quotes or brackets.
const LARGEST_CONTENT: u64 = 3 * 1024 * 1024 - 2;
const BYTES_PER_CHARACTER: u64 = 4;

/// What CEL sees of a schema node and of everything inside it. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Shape(Arc<Facts>);

#[derive(Debug)]
struct Facts {
    form: Form,
    /// Whether a rule can see it: an untyped node is hidden, and so is a list or a map of such.
    typed: bool,
    nullable: bool,
    min_size: u64,
    /// Its `maxLength`, `maxItems` or `maxProperties`.
    bound: Option<u64>,
    /// The size of its longest enum value.
    longest: Option<u64>,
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
        let (typed, min_size, bound) = match &form {
            Form::Untyped => (false, 0, None),
            Form::Bool => (true, 4, None),
            Form::Int | Form::Double => (true, 1, None),
            Form::IntOrString => (true, 1, node.max_length),
            Form::String | Form::Bytes => (true, 2, node.max_length),
            Form::Duration => (true, 3, None),
            Form::Date => (true, 12, None),
            Form::DateTime => (true, 21, None),
            Form::List(item, _) => (item.is_typed(), 2, node.max_items),
            Form::Map(value) => (value.is_typed(), 2, node.max_properties),
            Form::Object(properties) => (true, 2 + required_size(node, properties), None),
        };
        let bound = bound.map(|bound| u64::try_from(bound).unwrap_or(0));
        let lengths = node
            .allowed
            .iter()
            .map(|value| value.as_str().map_or(0, str::len) as u64);
        let longest = lengths.max().filter(|_| matches!(form, Form::String));
        Self(Arc::new(Facts {
            form,
            typed,
            nullable: node.nullable,
            min_size,
            bound,
            longest,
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

    /// The keyword that bounds its size, if one does, and the bound that it has.
    pub(crate) fn bound(&self) -> Option<(&'static str, Option<u64>)> {
        let keyword = match self.form() {
            Form::String | Form::Bytes | Form::IntOrString => "maxLength",
            Form::List(..) => "maxItems",
            Form::Map(_) => "maxProperties",
            _ => return None,
        };
        Some((keyword, self.0.bound.or(self.0.longest)))
    }

    /// The greatest size that the estimator assumes.
    pub(crate) fn max_size(&self) -> u64 {
        if let Some(bound) = self.0.bound {
            return self.size_within(bound);
        }
        match self.form() {
            Form::String | Form::Bytes | Form::IntOrString => {
                self.0.longest.unwrap_or(LARGEST_CONTENT)
            }
            Form::Duration | Form::DateTime => 32,
            Form::Date => 12,
            Form::List(item, _) => LARGEST_CONTENT / (item.min_size() + 1),
            Form::Map(value) => LARGEST_CONTENT / (value.min_size() + 6),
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
    let inner = |node| Shape::build(node, Role::of(node));
    match (&node.ty, node.format.as_deref()) {
        _ if node.int_or_string => Form::IntOrString,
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

fn properties(object: &Node, role: Role) -> BTreeMap<Box<str>, Shape> {
    let entry = |(name, node): (&str, &Node)| (name.into(), Shape::build(node, Role::of(node)));
    let mut properties: BTreeMap<_, _> = object
        .properties
        .iter()
        .map(|(name, node)| entry((name, node)))
        .collect();
    if role == Role::Resource && !declares_resource_fields(object) {
        let text = Node::of(Type::String);
        let mut metadata = Node::of(Type::Object);
        metadata
            .properties
            .extend(["name", "generateName"].map(|name| (name.to_owned(), text.clone())));
        properties.extend(
            [
                ("apiVersion", &text),
                ("kind", &text),
                ("metadata", &metadata),
            ]
            .map(entry),
        );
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
    let has_default = |name: &str| {
        object
            .properties
            .get(name)
            .and_then(|node| node.default.as_ref())
            .is_some_and(|value| !value.is_null())
    };
    let sizes: BTreeMap<_, _> = (object.required.iter())
        .filter(|name| !has_default(name))
        .filter_map(|name| properties.get_key_value(name.as_str()))
        .filter(|(_, shape)| shape.is_typed())
        .map(|(name, shape)| (name, name.len() as u64 + shape.min_size() + 4))
        .collect();
    sizes.values().sum()
}
