//! What stands inside an attribute, as a tree that can be compared before it is laid out.

use serde_json::Value;

use crate::literal;

/// A position in [`Api::shapes`](crate::shape::Api::shapes).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ShapeId(pub(crate) usize);

/// A key of an attribute, or the value of one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Meta {
    /// A bare key, or any expression that fits on a line.
    Code(String),
    /// `key = value`
    Pair(&'static str, Box<Meta>),
    /// `key(a, b)`; without a key, a tuple.
    Call(&'static str, Vec<Meta>),
    /// `at("path", keys)`
    At(String, Vec<Meta>),
    /// `[a, b]`
    Array(Vec<Meta>),
    /// A string, which becomes a constant if it is repeated.
    Shared(SharedText),
    /// The variant of an enum, by its position.
    Variant(ShapeId, usize),
    /// A value inside `json!`.
    Json(Value),
}

/// A string that may become a constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SharedText {
    pub(crate) text: String,
    /// What to call the constant. A pattern has no name here, since that depends on all its uses.
    pub(crate) name: Option<String>,
}

impl Meta {
    pub(crate) fn code(code: impl ToString) -> Self {
        Self::Code(code.to_string())
    }

    /// A string literal.
    pub(crate) fn text(text: &str) -> Self {
        Self::Code(literal::string(text))
    }

    /// An array of string literals.
    pub(crate) fn texts(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let literals = texts.into_iter().map(|text| Self::text(text.as_ref()));
        Self::Array(literals.collect())
    }

    /// A literal for a scalar, and `json!` for anything else.
    pub(crate) fn value(value: Value) -> Self {
        match literal::scalar(&value) {
            Some(scalar) => Self::Code(scalar),
            None => Self::Json(value),
        }
    }

    /// `key = self`
    pub(crate) fn under(self, key: &'static str) -> Self {
        Self::Pair(key, Box::new(self))
    }

    /// The key that this sets; empty for a value.
    pub(crate) fn key(&self) -> &str {
        match self {
            Self::Code(key) => key,
            Self::Pair(key, _) | Self::Call(key, _) => key,
            _ => "",
        }
    }

    /// The strings in here that may become constants.
    pub(crate) fn shared_texts(&self) -> Vec<&SharedText> {
        match self {
            Self::Shared(text) => vec![text],
            Self::Pair(_, value) => value.shared_texts(),
            Self::Call(_, parts) | Self::At(_, parts) | Self::Array(parts) => {
                parts.iter().flat_map(Self::shared_texts).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Makes a variant of the enum `old` one of `new`.
    pub(crate) fn replace_shape(&mut self, old: ShapeId, new: ShapeId) {
        match self {
            Self::Pair(_, value) => value.replace_shape(old, new),
            Self::Variant(id, _) if *id == old => *id = new,
            _ => {}
        }
    }
}

/// Ways to add to the keys of an attribute.
pub(crate) trait PushKey {
    /// Adds the bare `key`.
    fn push_flag(&mut self, key: &'static str);

    /// Adds `key = "text"`, if there is a text.
    fn push_text(&mut self, key: &'static str, text: Option<&str>);

    /// Adds `key = "text"`, unless `text` is empty.
    fn push_nonempty(&mut self, key: &'static str, text: &str) {
        self.push_text(key, Some(text).filter(|text| !text.is_empty()));
    }
}

impl PushKey for Vec<Meta> {
    fn push_flag(&mut self, key: &'static str) {
        self.push(Meta::code(key));
    }

    fn push_text(&mut self, key: &'static str, text: Option<&str>) {
        if let Some(text) = text {
            self.push(Meta::text(text).under(key));
        }
    }
}
