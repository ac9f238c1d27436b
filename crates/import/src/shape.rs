//! The Rust types to declare, before they have names or modules.

use crate::attribute::Meta;
pub(crate) use crate::attribute::ShapeId;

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
    /// After hoisting, a shape that no other version derives `Resource` on. Under
    /// `#[resource(flatten)]` it holds all of the object's own fields.
    pub(crate) spec: Slot,
    pub(crate) status: Option<Slot>,
    /// The keys of `#[resource]` but `status`, in groups that each make one attribute.
    pub(crate) keys: Vec<Vec<Meta>>,
}

/// A type to declare. Places whose shapes are equal share one type.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub(crate) identity: Identity,
    pub(crate) body: Body,
    pub(crate) attributes: Attributes,
}

/// What a shape is a shape of. It keeps apart places that merely look alike, so that each type can
/// get a name that is true of all its uses.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    /// A copy of the Kubernetes type with this short name.
    Kubernetes(String),
    /// The `spec` of this kind, given with its group.
    SpecOf(String),
    /// Something whose name ends in these words, wherever it is used.
    Noun(String),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Body {
    Struct(Struct),
    /// The values on the wire.
    Enum(Vec<String>),
    /// Its slot has no attributes.
    Newtype(Slot),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Struct {
    pub(crate) fields: Vec<Field>,
    /// Whether the server keeps other fields too.
    pub(crate) is_open: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Field {
    pub(crate) wire_name: String,
    pub(crate) slot: Slot,
}

/// A place that holds a value: a field, a list's items, a map's values, `spec` or `status`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Slot {
    /// What its type would be called if it were used only here.
    pub(crate) type_name: String,
    pub(crate) ty: Ty,
    pub(crate) is_optional: bool,
    pub(crate) attributes: Attributes,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Ty {
    /// One that needs no import, such as `i32` or `String`.
    Builtin(&'static str),
    /// One that `kindsmith` exports, such as `Quantity`.
    Kindsmith(&'static str),
    /// One of k8s-openapi's, by its schema name.
    K8sOpenapi(String),
    /// `serde_json::Value`
    AnyValue,
    /// `serde_json::Map`
    AnyObject,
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

impl Api {
    pub(crate) fn versions(&self) -> impl Iterator<Item = &Version> {
        self.kinds.iter().flat_map(|kind| &kind.versions)
    }

    /// Gives `parents` a copy of the shape `id` for themselves.
    pub(crate) fn copy_for(&mut self, id: ShapeId, parents: &[ShapeId]) {
        let copy = ShapeId(self.shapes.len());
        self.shapes.push(self[id].clone());
        self[copy].replace_shape(id, copy);
        for &parent in parents {
            self[parent].replace_shape(id, copy);
        }

        // A status counts as a child of the type that derives `Resource`.
        for version in self.kinds.iter_mut().flat_map(|kind| &mut kind.versions) {
            if let Some(spec) = version.spec.ty.shape()
                && parents.contains(&spec)
                && let Some(status) = &mut version.status
            {
                status.replace_shape(id, copy);
            }
        }
    }
}

impl std::ops::Index<ShapeId> for Api {
    type Output = Shape;

    fn index(&self, ShapeId(position): ShapeId) -> &Shape {
        &self.shapes[position]
    }
}

impl std::ops::IndexMut<ShapeId> for Api {
    fn index_mut(&mut self, ShapeId(position): ShapeId) -> &mut Shape {
        &mut self.shapes[position]
    }
}

impl Shape {
    /// Its fields, if it is a struct.
    pub(crate) fn fields(&self) -> &[Field] {
        match &self.body {
            Body::Struct(structure) => &structure.fields,
            _ => &[],
        }
    }

    /// The slots of its fields, or the one that it wraps.
    pub(crate) fn slots(&self) -> Vec<&Slot> {
        match &self.body {
            Body::Newtype(inner) => vec![inner],
            _ => self.fields().iter().map(|field| &field.slot).collect(),
        }
    }

    fn replace_shape(&mut self, old: ShapeId, new: ShapeId) {
        self.attributes.replace_shape(old, new);
        match &mut self.body {
            Body::Struct(structure) => {
                for field in &mut structure.fields {
                    field.slot.replace_shape(old, new);
                }
            }
            Body::Newtype(inner) => inner.replace_shape(old, new),
            Body::Enum(_) => {}
        }
    }
}

impl Slot {
    /// A slot that says nothing but its type.
    pub(crate) fn bare(type_name: String, ty: Ty) -> Self {
        Self {
            type_name,
            ty,
            is_optional: false,
            attributes: Attributes::default(),
        }
    }

    /// The slot inside all lists and maps.
    pub(crate) fn innermost(&self) -> &Self {
        self.ty.element().map_or(self, Self::innermost)
    }

    fn replace_shape(&mut self, old: ShapeId, new: ShapeId) {
        self.attributes.replace_shape(old, new);
        match &mut self.ty {
            Ty::Shape(id) if *id == old => *id = new,
            Ty::List(element) | Ty::Map(element) => element.replace_shape(old, new),
            _ => {}
        }
    }
}

impl Ty {
    pub(crate) fn shape(&self) -> Option<ShapeId> {
        match self {
            Self::Shape(id) => Some(*id),
            _ => None,
        }
    }

    /// The items of a list, or the values of a map.
    pub(crate) fn element(&self) -> Option<&Slot> {
        match self {
            Self::List(element) | Self::Map(element) => Some(element),
            _ => None,
        }
    }
}

impl Attributes {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    fn replace_shape(&mut self, old: ShapeId, new: ShapeId) {
        for key in &mut self.keys {
            key.replace_shape(old, new);
        }
    }
}
