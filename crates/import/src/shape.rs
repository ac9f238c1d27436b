//! The Rust types to declare, before they have names or modules.

use crate::attribute::Meta;

/// Everything that is imported.
pub(crate) struct Api {
    pub(crate) shapes: Vec<Shape>,
    pub(crate) kinds: Vec<Kind>,
}

pub(crate) struct Kind {
    pub(crate) group: String,
    pub(crate) name: String,
    pub(crate) versions: Vec<Version>,
}

pub(crate) struct Version {
    pub(crate) name: String,
    pub(crate) is_storage: bool,
    /// Whether `spec` stands for all of the object's own fields.
    pub(crate) is_flattened: bool,
    /// After hoisting, a shape that no other version derives `Resource` on.
    pub(crate) spec: Slot,
    pub(crate) status: Option<Slot>,
    /// The keys of `#[resource]` but `status`, in groups that each make one attribute.
    pub(crate) keys: Vec<Vec<Meta>>,
}

/// A position in [`Api::shapes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ShapeId(pub(crate) usize);

/// A type to declare.
pub(crate) struct Shape {
    pub(crate) body: Body,
    pub(crate) attributes: Attributes,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Body {
    Struct {
        /// By wire name.
        fields: Vec<(String, Slot)>,
        /// Whether the server keeps other fields too.
        is_open: bool,
    },
    Enum(Vec<String>),
    Newtype(Ty),
}

/// A place that holds a value: a field, the items of a list, the values of a map, `spec` or `status`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Slot {
    pub(crate) ty: Ty,
    pub(crate) is_optional: bool,
    pub(crate) attributes: Attributes,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Ty {
    /// One of Rust's, `serde_json`'s or `kindsmith`'s.
    Known(&'static str),
    Shape(ShapeId),
    List(Box<Slot>),
    Map(Box<Slot>),
}

/// What is written above a type or a field.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Attributes {
    pub(crate) doc: Option<String>,
    /// Those of `#[schema]`.
    pub(crate) keys: Vec<Meta>,
    pub(crate) rules: Vec<Meta>,
}

/// Any value.
pub(crate) const VALUE: &str = "Value";
/// Any object.
pub(crate) const OBJECT: &str = "Map<String, Value>";

impl Ty {
    pub(crate) fn shape(&self) -> Option<ShapeId> {
        match self {
            Self::Shape(id) => Some(*id),
            _ => None,
        }
    }

    pub(crate) fn element(&self) -> Option<&Slot> {
        match self {
            Self::List(element) | Self::Map(element) => Some(element),
            _ => None,
        }
    }
}

impl Body {
    pub(crate) fn fields(&self) -> &[(String, Slot)] {
        match self {
            Self::Struct { fields, .. } => fields,
            _ => &[],
        }
    }
}

impl std::ops::Index<ShapeId> for Api {
    type Output = Shape;

    fn index(&self, ShapeId(position): ShapeId) -> &Shape {
        &self.shapes[position]
    }
}
