//! What stands inside an attribute, as a tree that can be compared before it is laid out.

use crate::literal;
use crate::shape::ShapeId;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Meta {
    /// A bare key, or any expression that fits on a line.
    Code(String),
    /// `key = value`
    Pair(&'static str, Box<Meta>),
    /// `key(a, b)`; without a key, a tuple.
    Call(&'static str, Vec<Meta>),
    /// `[a, b]`
    Array(Vec<Meta>),
    /// A string, which becomes a constant if it is repeated.
    Shared(SharedText),
    /// The variant of an enum, by its position.
    Variant(ShapeId, usize),
    /// A value inside `json!`.
    Json(serde_json::Value),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SharedText {
    pub(crate) text: String,
    /// What to call the constant; a pattern is called after its fields.
    pub(crate) name: Option<String>,
}

impl Meta {
    pub(crate) fn code(code: impl ToString) -> Self {
        Self::Code(code.to_string())
    }

    pub(crate) fn text(text: &str) -> Self {
        Self::Code(literal::string(text))
    }

    pub(crate) fn texts<'a>(texts: impl IntoIterator<Item = &'a String>) -> Self {
        Self::Array(texts.into_iter().map(|text| Self::text(text)).collect())
    }

    /// `key = self`
    pub(crate) fn under(self, key: &'static str) -> Self {
        Self::Pair(key, Box::new(self))
    }

    /// `key = "text"`, if there is a text.
    pub(crate) fn stated(key: &'static str, text: Option<&str>) -> Option<Self> {
        text.map(|text| Self::text(text).under(key))
    }

    /// `key`, if it `applies`.
    pub(crate) fn flag(key: &'static str, applies: bool) -> Option<Self> {
        applies.then(|| Self::code(key))
    }

    pub(crate) fn key(&self) -> &str {
        match self {
            Self::Code(key) => key,
            Self::Pair(key, _) | Self::Call(key, _) => key,
            _ => "",
        }
    }

    pub(crate) fn shared_texts(&self) -> Vec<&SharedText> {
        match self {
            Self::Shared(text) => vec![text],
            Self::Pair(_, value) => value.shared_texts(),
            Self::Call(_, parts) | Self::Array(parts) => {
                parts.iter().flat_map(Self::shared_texts).collect()
            }
            _ => Vec::new(),
        }
    }
}
