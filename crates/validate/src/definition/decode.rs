//! Decodes a CRD document as Go does, and notes the fields that decoding drops.

use std::cell::RefCell;
use std::fmt;

use kindsmith::diagnostic::{Code, Diagnostic, Focus, Path, Reason, Step, did_you_mean};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Unexpected, Visitor};
use serde_json::Value;

/// The optional fields that Go holds in a plain string, where empty means unset.
const UNSET_WHEN_EMPTY: [&str; 12] = [
    "$schema",
    "description",
    "fieldPath",
    "format",
    "id",
    "message",
    "messageExpression",
    "pattern",
    "scope",
    "strategy",
    "title",
    "type",
];

/// The model leaves these out on purpose, as it does most of `metadata`.
const ENVELOPE: [&str; 3] = ["apiVersion", "kind", "status"];

pub(super) struct Decoded<T> {
    pub(super) value: T,
    /// A warning for each field that was dropped.
    pub(super) unknown_fields: Vec<Diagnostic>,
}

pub(super) fn decode<T: DeserializeOwned>(document: &Value) -> Result<Decoded<T>, Box<Diagnostic>> {
    let unknown = RefCell::default();
    let root = Decoder {
        value: document,
        parent: None,
        siblings: &[],
        unknown: &unknown,
    };
    match T::deserialize(root) {
        Ok(value) => Ok(Decoded {
            value,
            unknown_fields: unknown.into_inner(),
        }),
        Err(Mismatch { message, path }) => {
            let fault = Diagnostic::error(Reason::FieldValueTypeInvalid, message);
            Err(Box::new(fault.at(path.unwrap_or_default())))
        }
    }
}

/// A serde deserializer over one value of the document, which knows the way to that value.
#[derive(Clone, Copy)]
struct Decoder<'a> {
    value: &'a Value,
    parent: Option<(&'a Decoder<'a>, Position<'a>)>,
    /// The fields of the nearest struct around the value.
    siblings: &'static [&'static str],
    unknown: &'a RefCell<Vec<Diagnostic>>,
}

#[derive(Clone, Copy)]
enum Position<'a> {
    Key(&'a str),
    Index(usize),
}

impl<'a> Decoder<'a> {
    fn child(&'a self, position: Position<'a>, value: &'a Value) -> Self {
        Self {
            value,
            parent: Some((self, position)),
            ..*self
        }
    }

    fn key(&self) -> Option<&'a str> {
        match self.parent? {
            (_, Position::Key(key)) => Some(key),
            (_, Position::Index(_)) => None,
        }
    }

    fn path(&self) -> Path {
        let chain = std::iter::successors(self.parent, |(parent, _)| parent.parent);
        let steps = chain.map(|(_, position)| match position {
            Position::Key(key) => Step::from(key),
            Position::Index(index) => Step::from(index),
        });
        steps.collect::<Vec<_>>().into_iter().rev().collect()
    }

    /// In Go, `null` leaves a value at its zero.
    fn or_zero<'de, V: Visitor<'de>>(self, zero: Value, visitor: V) -> Result<V::Value, Mismatch> {
        let value = if self.value.is_null() {
            &zero
        } else {
            self.value
        };
        Decoder { value, ..self }.deserialize_any(visitor)
    }

    fn warn_of_unknown_field(&self) {
        let (path, key) = (self.path(), self.key().unwrap_or_default());
        match path.steps() {
            [_] if ENVELOPE.contains(&key) => return,
            [Step::Key(top), _] if top == "metadata" => return,
            _ => {}
        }
        let hint = did_you_mean(key, self.siblings.iter().copied());
        let warning = Diagnostic::new(
            Code::UnknownKeyword,
            "unknown field, which the server drops",
        )
        .hint("remove it: `kubectl apply` refuses most unknown fields".to_owned())
        .hint(hint);
        self.unknown
            .borrow_mut()
            .push(warning.at(path).focus(Focus::Key));
    }
}

/// Defines methods that read `null` as Go's zero value of their type.
macro_rules! null_as_zero {
    ($($method:ident: $zero:expr,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
            self.or_zero($zero.into(), visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Decoder<'_> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let decoded = match self.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Number(number) => match number.as_i64() {
                Some(whole) => visitor.visit_i64(whole),
                None => visitor.visit_f64(number.as_f64().unwrap_or_default()),
            },
            Value::String(text) => visitor.visit_str(text),
            Value::Array(items) => visitor.visit_seq(SeqDeserializer::new(
                items
                    .iter()
                    .enumerate()
                    .map(|(index, item)| self.child(Position::Index(index), item)),
            )),
            Value::Object(entries) => {
                visitor.visit_map(MapDeserializer::new(entries.iter().map(|(key, value)| {
                    (key.as_str(), self.child(Position::Key(key), value))
                })))
            }
        };
        decoded.map_err(|error: Mismatch| Mismatch {
            path: error.path.or_else(|| Some(self.path())),
            ..error
        })
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let is_blank = self.value == ""
            && self
                .key()
                .is_some_and(|key| UNSET_WHEN_EMPTY.contains(&key));
        if is_blank || self.value.is_null() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        siblings: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        // serde would also fill a struct from a list.
        if self.value.is_array() {
            let error: Mismatch = de::Error::invalid_type(Unexpected::Seq, &visitor);
            return Err(Mismatch {
                path: Some(self.path()),
                ..error
            });
        }
        Self { siblings, ..self }.deserialize_map(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.warn_of_unknown_field();
        visitor.visit_unit()
    }

    null_as_zero! {
        deserialize_bool: false,
        deserialize_i32: 0,
        deserialize_string: "",
        deserialize_seq: Vec::<Value>::new(),
        deserialize_map: serde_json::Map::new(),
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i64 u8 u16 u32 u64 f32 f64 char str bytes byte_buf unit unit_struct newtype_struct
        tuple tuple_struct enum identifier
    }
}

impl IntoDeserializer<'_, Mismatch> for Decoder<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// A value of the wrong type, and its path, which the innermost decoder fills in.
#[derive(Debug)]
struct Mismatch {
    message: String,
    path: Option<Path>,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Mismatch {}

impl de::Error for Mismatch {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self {
            message: message.to_string(),
            path: None,
        }
    }

    /// In the words of JSON rather than Rust, and without the value, which may be huge.
    fn invalid_type(found: Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        let found = match found {
            Unexpected::Bool(_) => "a boolean",
            Unexpected::Signed(_) => "an integer",
            Unexpected::Float(_) => "a fraction or a number beyond int64",
            Unexpected::Str(_) => "a string",
            Unexpected::Seq => "a list",
            _ => "an object",
        };
        let expected = expected.to_string();
        let expected = match expected.as_str() {
            "i32" | "i64" => "an integer",
            "f64" => "a number",
            "a sequence" => "a list",
            name if name == "a map" || name.starts_with("struct ") => "an object",
            other => other,
        };
        Self::custom(format!("must be {expected}, not {found}"))
    }
}
