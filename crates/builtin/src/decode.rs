//! Reads an object into its Go type, as the server does with strict field validation.

use kindsmith::diagnostic::{Diagnostic, Reason, Step, did_you_mean};
use kindsmith_core_schemas::{History, Release, Shape, schemas, short_name};
use kindsmith_go::time::parse_rfc3339;
use kindsmith_validate::internal::{Collector, Trail, cause, quoting};
use serde_json::{Map, Value};

use crate::{amount, bytes, go_types};

/// Removes the unknown and the null fields of `object`, and reports all that does not fit.
pub(crate) fn decode(
    object: &mut Value,
    type_name: &'static str,
    release: Release,
    collector: &mut Collector,
) {
    let mut decoder = Decoder {
        release,
        collector,
        within: Vec::new(),
    };
    decoder.read_named(type_name, object, &Trail::Root);
}

struct Decoder<'a> {
    release: Release,
    collector: &'a mut Collector,
    /// The fields that are being read, outermost first.
    within: Vec<go_types::StructField>,
}

impl Decoder<'_> {
    fn read(&mut self, shape: &'static Shape, value: &mut Value, trail: &Trail<'_>) {
        match (shape, &mut *value) {
            (Shape::Ref(name), _) => self.read_named(name, value, trail),
            (Shape::String | Shape::Bytes, Value::Null) => *value = "".into(),
            (Shape::Int32 | Shape::Int64 | Shape::Quantity, Value::Null) => *value = 0.into(),
            (_, Value::Null)
            | (Shape::Object | Shape::Any, _)
            | (Shape::Boolean, Value::Bool(_))
            | (Shape::Double, Value::Number(_))
            | (Shape::String | Shape::IntOrString, Value::String(_))
            | (Shape::Bytes, Value::Array(_)) => {}
            (Shape::Int32 | Shape::Int64 | Shape::IntOrString, Value::Number(_)) => {
                match integer(value, shape) {
                    Some(whole) => *value = whole.into(),
                    None => self.mismatch(shape, value, trail),
                }
            }
            (Shape::Quantity, _) => {
                if let Err(error) = amount::quantity(value) {
                    self.malformed(error, amount::hint(value), trail);
                }
            }
            (Shape::Time, Value::String(text)) => {
                if let Err(error) = parse_rfc3339(text) {
                    self.malformed(error, None, trail);
                }
            }
            (Shape::Bytes, Value::String(text)) => {
                if let Err(error) = bytes::from_base64(text) {
                    self.malformed(error, self.base64_hint(), trail);
                }
            }
            (Shape::List(item), Value::Array(items)) => {
                for (index, value) in items.iter_mut().enumerate() {
                    self.read(item, value, &trail.item(index));
                }
            }
            (Shape::Map(entry), Value::Object(entries)) => {
                for (key, value) in entries {
                    self.read(entry, value, &Trail::Entry(trail, key));
                }
            }
            _ => self.mismatch(shape, value, trail),
        }
    }

    fn read_named(&mut self, name: &'static str, value: &mut Value, trail: &Trail<'_>) {
        let Some(history) = schemas().history(name) else {
            return;
        };
        let facts = history.facts_in(self.release);
        if let Some(shape) = facts.and_then(|facts| facts.shape.as_ref()) {
            return self.read(shape, value, trail);
        }
        match value {
            Value::Null => *value = Map::new().into(),
            Value::Object(entries) => entries
                .retain(|key, value| self.read_field(name, history, key, value, &trail.field(key))),
            _ => self.mismatch(&Shape::Ref(name.to_owned()), value, trail),
        }
    }

    /// Reads one field of a struct, and tells whether it stays.
    fn read_field(
        &mut self,
        owner: &'static str,
        history: &'static History,
        key: &str,
        value: &mut Value,
        trail: &Trail<'_>,
    ) -> bool {
        let Some(field) = history.field_in(self.release, key) else {
            let parent = self.within.last().map(|field| field.owner);
            self.collector.error_with_hint(
                || trail.unknown_field(trail.path().to_string()),
                || unknown_field_hint(history, parent, key, self.release),
            );
            return false;
        };
        if value.is_null() {
            return false;
        }
        let name = field.name.as_str();
        self.within.push(go_types::StructField { owner, name });
        self.read(&field.shape, value, trail);
        self.within.pop();
        true
    }

    fn mismatch(&mut self, shape: &Shape, value: &Value, trail: &Trail<'_>) {
        self.collector.error(|| {
            let message = go_types::mismatch(shape, value, &self.within, self.release);
            let error = Diagnostic::error(Reason::FieldValueTypeInvalid, message).at(trail.path());
            match shape {
                Shape::String => quoting::advise_quotes(error, value),
                _ => error.hint(mismatch_hint(shape, value, trail)),
            }
        });
    }

    fn malformed(&mut self, error: impl ToString, hint: Option<String>, trail: &Trail<'_>) {
        self.collector.error(|| {
            let message = cause::abridged(&error.to_string()).into_owned();
            Diagnostic::error(Reason::FieldValueTypeInvalid, message)
                .at(trail.path())
                .hint(hint)
        });
    }

    fn base64_hint(&self) -> Option<String> {
        let plain_field = match short_name(self.within.last()?.owner) {
            "Secret" => "stringData",
            "ConfigMap" => "data",
            _ => return None,
        };
        Some(format!(
            "encode it as base64, or put the plain text under `{plain_field}`"
        ))
    }
}

/// The number in `value`, if it is whole and fits. kubectl sends `1.0` as `1`.
fn integer(value: &Value, shape: &Shape) -> Option<i64> {
    let float = value.as_f64()?;
    let is_whole = float.fract() == 0.0 && float.abs() < i64::MAX as f64;
    let whole = value.as_i64().or(is_whole.then_some(float as i64))?;
    (*shape == Shape::Int64 || i32::try_from(whole).is_ok()).then_some(whole)
}

fn mismatch_hint(shape: &Shape, value: &Value, trail: &Trail<'_>) -> Option<String> {
    match (shape, value) {
        (Shape::Boolean | Shape::Int32 | Shape::Int64 | Shape::Double, _) => {
            quoting::from_text(value)
        }
        (Shape::List(_), _) => Some("write a list, with `- ` before each item".to_owned()),
        (Shape::Map(_) | Shape::Ref(_), Value::Array(_)) => {
            let is_item = matches!(trail.path().steps().last(), Some(Step::Index(_)));
            (!is_item).then(|| "write a map, without `- ` before its keys".to_owned())
        }
        _ => None,
    }
}

/// Names the release that has `key`, or the field that it misspells, or the level that it is for.
fn unknown_field_hint(
    history: &History,
    parent: Option<&str>,
    key: &str,
    release: Release,
) -> Option<String> {
    let mut releases = schemas().releases().iter().copied();
    let has_key = |release: &Release| history.field_in(*release, key).is_some();
    if let Some(first) = releases.clone().find(has_key)
        && first > release
    {
        return Some(format!("`{key}` needs {first}"));
    }
    if let Some(last) = releases.rfind(has_key) {
        return Some(format!("`{key}` was removed after {last}"));
    }

    let is_field_of = |type_name: &str| {
        let history = schemas().history(type_name);
        history.is_some_and(|history| history.field_in(release, key).is_some())
    };
    let holder = history
        .fields_in(release)
        .filter(|field| field.name != "status")
        .filter(|field| matches!(field.shape.innermost(), Shape::Ref(name) if is_field_of(name)))
        .min_by_key(|field| !field.required);
    let names = history.fields_in(release).map(|field| field.name.as_str());
    did_you_mean(key, names)
        .or_else(|| Some(format!("`{key}` belongs under `{}`", holder?.name)))
        .or_else(|| is_field_of(parent?).then(|| format!("`{key}` belongs one level further out")))
}
