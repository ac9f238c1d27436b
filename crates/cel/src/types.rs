//! Static types, and how two of them are made to agree.

use std::sync::Arc;

use kindsmith_cel_syntax::escape;

use crate::shape::{Form, Shape};

pub(crate) const IP: &str = "net.IP";
pub(crate) const CIDR: &str = "net.CIDR";
pub(crate) const URL: &str = "kubernetes.URL";
pub(crate) const QUANTITY: &str = "kubernetes.Quantity";
pub(crate) const SEMVER: &str = "kubernetes.Semver";
pub(crate) const FORMAT: &str = "kubernetes.NamedFormat";
pub(crate) const SELF_TYPE: &str = "selfType";
pub(crate) const DURATION: &str = "google.protobuf.Duration";
pub(crate) const TIMESTAMP: &str = "google.protobuf.Timestamp";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Type {
    Dyn,
    /// The type of an expression whose fault has been reported. It agrees with every other.
    Error,
    Null,
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    Duration,
    Timestamp,
    /// A type that a library brings, by its name.
    Library(&'static str),
    Object(Object),
    Generic(Generic, Arc<[Type]>),
    /// A type still to be inferred; in a signature, a type parameter.
    Var(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Generic {
    List,
    Map,
    Optional,
    Type,
}

#[derive(Clone, Debug)]
pub(crate) struct Object(pub(crate) Shape);

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        self.0.is(&other.0)
    }
}

impl Generic {
    pub(crate) fn of<const N: usize>(self, parameters: [Type; N]) -> Type {
        Type::Generic(self, Arc::new(parameters))
    }
}

impl Type {
    pub(crate) fn of(shape: &Shape) -> Self {
        match shape.form() {
            Form::Untyped | Form::IntOrString => Self::Dyn,
            Form::Bool => Self::Bool,
            Form::Int => Self::Int,
            Form::Double => Self::Double,
            Form::String => Self::String,
            Form::Bytes => Self::Bytes,
            Form::Duration => Self::Duration,
            Form::Date | Form::DateTime => Self::Timestamp,
            Form::List(item, _) => Generic::List.of([Self::of(item)]),
            Form::Map(value) => Generic::Map.of([Self::String, Self::of(value)]),
            Form::Object(_) => Self::Object(Object(shape.clone())),
        }
    }

    pub(crate) fn parameters(&self) -> &[Self] {
        match self {
            Self::Generic(_, parameters) => parameters,
            _ => &[],
        }
    }

    /// The last parameter, if this is a `generic`: the type of its items, or of its values.
    pub(crate) fn inside(&self, generic: Generic) -> Option<&Self> {
        match self {
            Self::Generic(kind, parameters) if *kind == generic => parameters.last(),
            _ => None,
        }
    }

    pub(crate) fn is_dynamic(&self) -> bool {
        matches!(self, Self::Dyn | Self::Error)
    }

    /// The same type with each of its variables replaced.
    pub(crate) fn substitute(&self, replace: &impl Fn(usize) -> Self) -> Self {
        match self {
            Self::Var(var) => replace(*var),
            Self::Generic(kind, parameters) if self.has_variables() => Self::Generic(
                *kind,
                parameters.iter().map(|ty| ty.substitute(replace)).collect(),
            ),
            _ => self.clone(),
        }
    }

    fn has_variables(&self) -> bool {
        self.mentions(&|_| true)
    }

    /// Whether it contains a variable that is `wanted`.
    fn mentions(&self, wanted: &impl Fn(usize) -> bool) -> bool {
        match self {
            Self::Var(var) => wanted(*var),
            _ => self.parameters().iter().any(|ty| ty.mentions(wanted)),
        }
    }

    /// How many names it takes to write it.
    pub(crate) fn weight(&self) -> usize {
        1 + self.parameters().iter().map(Self::weight).sum::<usize>()
    }

    /// The less specific of two types that agree: `list(dyn)` rather than `list(int)`.
    pub(crate) fn more_general<'a>(&'a self, other: &'a Self) -> &'a Self {
        if self.covers(other) { self } else { other }
    }

    /// Whether every value of `other` is also one of this type.
    fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Dyn | Self::Var(_), _) => true,
            (Self::Generic(Generic::Type, _), Self::Generic(Generic::Type, _)) => true,
            (Self::Generic(kind, own), Self::Generic(other_kind, others)) => {
                kind == other_kind
                    && own
                        .iter()
                        .zip(others.iter())
                        .all(|(own, other)| own.covers(other))
            }
            _ => self == other,
        }
    }

    fn admits_null(&self) -> bool {
        use Type::*;
        matches!(
            self,
            Null | Duration
                | Timestamp
                | Library(_)
                | Object(_)
                | Generic(self::Generic::Optional, _)
        )
    }

    /// What the server calls it. An object is named by its path from `root`.
    pub(crate) fn name(&self, root: &Shape) -> String {
        let word = match self {
            Self::Dyn => "dyn",
            Self::Error => "!error!",
            Self::Null => "null",
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Double => "double",
            Self::String => "string",
            Self::Bytes => "bytes",
            Self::Duration => "duration",
            Self::Timestamp => "timestamp",
            Self::Library(name) => name,
            Self::Generic(Generic::List, _) => "list",
            Self::Generic(Generic::Map, _) => "map",
            Self::Generic(Generic::Optional, _) => "optional_type",
            Self::Generic(Generic::Type, _) => "type",
            Self::Object(Object(shape)) => {
                return format!("{SELF_TYPE}{}", path(root, shape).unwrap_or_default());
            }
            Self::Var(var) => return format!("_var{var}"),
        };
        match self.parameters() {
            [] => word.to_owned(),
            parameters => format!("{word}({})", names(parameters, root)),
        }
    }
}

pub(crate) fn names(types: &[Type], root: &Shape) -> String {
    types
        .iter()
        .map(|ty| ty.name(root))
        .collect::<Vec<_>>()
        .join(", ")
}

/// The steps from `from` down to `to`, as they stand in the name of an object's type.
fn path(from: &Shape, to: &Shape) -> Option<String> {
    if from.is(to) {
        return Some(String::new());
    }
    let through = |step: &str, child| path(child, to).map(|rest| format!(".{step}{rest}"));
    match from.form() {
        Form::List(item, _) => through("@idx", item),
        Form::Map(value) => through("@elem", value),
        Form::Object(properties) => properties
            .iter()
            .find_map(|(name, child)| through(&escape(name)?, child)),
        _ => None,
    }
}

/// What has been inferred about each type variable.
#[derive(Debug, Default)]
pub(crate) struct Inference {
    bindings: Vec<Option<Type>>,
    /// What the attempt in progress has overwritten.
    undo: Vec<(usize, Option<Type>)>,
}

impl Inference {
    /// Makes `count` new variables, and gives the number of the first.
    pub(crate) fn fresh(&mut self, count: usize) -> usize {
        let first = self.bindings.len();
        self.bindings.resize(first + count, None);
        first
    }

    /// `ty` as far as it is known.
    pub(crate) fn current(&self, ty: &Type) -> Type {
        ty.substitute(&|var| {
            self.bindings[var]
                .as_ref()
                .map_or(Type::Var(var), |bound| self.current(bound))
        })
    }

    /// `ty` with `dyn` for whatever is still unknown.
    pub(crate) fn settled(&self, ty: &Type) -> Type {
        self.current(ty).substitute(&|_| Type::Dyn)
    }

    /// Whether the two can be one type, and if so infers what that takes.
    pub(crate) fn agree(&mut self, found: &Type, wanted: &Type) -> bool {
        self.all_agree([(found, wanted)])
    }

    /// Whether each pair can agree. If not, nothing is inferred from any of them.
    pub(crate) fn all_agree<'a>(
        &mut self,
        pairs: impl IntoIterator<Item = (&'a Type, &'a Type)>,
    ) -> bool {
        self.undo.clear();
        let agreed = pairs
            .into_iter()
            .all(|(found, wanted)| self.unify(found, wanted));
        if !agreed {
            while let Some((var, previous)) = self.undo.pop() {
                self.bindings[var] = previous;
            }
        }
        agreed
    }

    fn unify(&mut self, found: &Type, wanted: &Type) -> bool {
        match (found, wanted) {
            (Type::Var(left), Type::Var(right)) if self.bindings[*right].is_none() => {
                self.assign(*right, found) || self.assign(*left, wanted)
            }
            (other, Type::Var(var)) | (Type::Var(var), other) => self.assign(*var, other),
            _ if found.is_dynamic() || wanted.is_dynamic() => true,
            (Type::Null, other) | (other, Type::Null) => other.admits_null(),
            (Type::Generic(Generic::Type, _), Type::Generic(Generic::Type, _)) => true,
            (Type::Generic(kind, own), Type::Generic(other_kind, others)) => {
                kind == other_kind
                    && own
                        .iter()
                        .zip(others.iter())
                        .all(|(own, other)| self.unify(own, other))
            }
            _ => found == wanted,
        }
    }

    /// Makes `var` agree with `ty`, widening what it is already bound to if need be.
    fn assign(&mut self, var: usize, ty: &Type) -> bool {
        if *ty == Type::Var(var) {
            return true;
        }
        let Some(bound) = self.bindings[var].clone() else {
            return self.bind(var, ty);
        };
        if bound == *ty {
            return true;
        }
        let agreed = self.unify(ty, &bound);
        if agreed {
            self.bind(var, ty.more_general(&bound));
        }
        agreed
    }

    /// Binds `var`, unless that would make it contain itself, and tells whether it did.
    fn bind(&mut self, var: usize, ty: &Type) -> bool {
        if self.reaches(ty, var) {
            return false;
        }
        let previous = self.bindings[var].replace(ty.clone());
        self.undo.push((var, previous));
        true
    }

    /// Whether `ty` contains `var`, directly or through the bindings of other variables.
    fn reaches(&self, ty: &Type, var: usize) -> bool {
        ty.mentions(&|other| {
            other == var
                || self.bindings[other]
                    .as_ref()
                    .is_some_and(|bound| self.reaches(bound, var))
        })
    }
}
