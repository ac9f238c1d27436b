//! Reads `metadata` into Go's `ObjectMeta` and writes it back, as the server does.

use kindsmith::diagnostic::{Diagnostic, Reason, did_you_mean};
use serde_json::{Map, Value};

use crate::cause::abridged;
use crate::object::findings::Findings;
use crate::object::place::Place;
use crate::object::prune::unknown_field_spelled;
use crate::quoting;

/// The Go type of a field.
#[derive(Clone, Copy)]
enum Field {
    Text,
    /// A string that is written even when it is empty.
    KeptText,
    Integer,
    OptionalInteger,
    OptionalBool,
    Time,
    TextMap,
    TextList,
    List(&'static Struct),
    Struct(&'static Struct),
    Any,
}

struct Struct {
    name: &'static str,
    fields: &'static [(&'static str, Field)],
}

static OBJECT_META: Struct = Struct {
    name: "ObjectMeta",
    fields: &[
        ("name", Field::Text),
        ("namespace", Field::Text),
        ("labels", Field::TextMap),
        ("annotations", Field::TextMap),
        ("generateName", Field::Text),
        ("selfLink", Field::Text),
        ("uid", Field::Text),
        ("resourceVersion", Field::Text),
        ("generation", Field::Integer),
        ("creationTimestamp", Field::Time),
        ("deletionTimestamp", Field::Time),
        ("deletionGracePeriodSeconds", Field::OptionalInteger),
        ("ownerReferences", Field::List(&OWNER_REFERENCE)),
        ("finalizers", Field::TextList),
        ("managedFields", Field::List(&MANAGED_FIELDS_ENTRY)),
    ],
};

static OWNER_REFERENCE: Struct = Struct {
    name: "OwnerReference",
    fields: &[
        ("apiVersion", Field::KeptText),
        ("kind", Field::KeptText),
        ("name", Field::KeptText),
        ("uid", Field::KeptText),
        ("controller", Field::OptionalBool),
        ("blockOwnerDeletion", Field::OptionalBool),
    ],
};

static MANAGED_FIELDS_ENTRY: Struct = Struct {
    name: "ManagedFieldsEntry",
    fields: &[
        ("manager", Field::Text),
        ("operation", Field::Text),
        ("apiVersion", Field::Text),
        ("time", Field::Time),
        ("fieldsType", Field::Text),
        ("fieldsV1", Field::Any),
        ("subresource", Field::Text),
    ],
};

/// Leaves `value` well-typed and without empty fields, and tells whether it can be kept.
pub(in crate::object) fn decode(
    value: &mut Value,
    place: &Place<'_>,
    findings: &mut Findings,
) -> bool {
    Decoder {
        findings,
        within: None,
    }
    .read(Field::Struct(&OBJECT_META), value, place)
}

/// The fields of an owner reference in Go's order, which its messages show.
pub(super) fn owner_fields() -> impl Iterator<Item = &'static str> {
    OWNER_REFERENCE.fields.iter().map(|&(name, _)| name)
}

struct Decoder<'a> {
    findings: &'a mut Findings,
    /// The struct and field being read.
    within: Option<(&'static str, &'static str)>,
}

impl Decoder<'_> {
    /// Whether the value has the type. A null becomes the type's zero.
    fn read(&mut self, field: Field, value: &mut Value, place: &Place<'_>) -> bool {
        match (field, &mut *value) {
            (Field::Text | Field::KeptText, Value::Null) => *value = "".into(),
            (Field::Struct(_), Value::Null) => {
                *value = Map::new().into();
                return self.read(field, value, place);
            }
            (_, Value::Null)
            | (Field::Any, _)
            | (Field::Text | Field::KeptText, Value::String(_))
            | (Field::OptionalBool, Value::Bool(_)) => {}
            (Field::Integer | Field::OptionalInteger, Value::Number(number)) if number.is_i64() => {
            }
            (Field::Time, Value::String(text)) => return self.read_time(text, place),
            (Field::TextMap, Value::Object(entries)) => {
                entries.retain(|key, entry| self.read(Field::Text, entry, &place.field(key)));
            }
            (Field::TextList, Value::Array(items)) => {
                return self.read_items(Field::Text, items, place);
            }
            (Field::List(item), Value::Array(items)) => {
                return self.read_items(Field::Struct(item), items, place);
            }
            (Field::Struct(shape), Value::Object(entries)) => {
                self.read_struct(shape, entries, place)
            }
            _ => {
                let within = self.within;
                self.findings
                    .error(|| mismatch(field, within, value).at(place.path()));
                return false;
            }
        }
        true
    }

    fn read_items(&mut self, item: Field, items: &mut [Value], place: &Place<'_>) -> bool {
        let mut all_fit = true;
        for (index, value) in items.iter_mut().enumerate() {
            all_fit &= self.read(item, value, &place.item(index));
        }
        all_fit
    }

    fn read_struct(
        &mut self,
        shape: &'static Struct,
        entries: &mut Map<String, Value>,
        place: &Place<'_>,
    ) {
        let outer = self.within;
        entries.retain(|key, value| {
            let place = place.field(key);
            let Some(&(name, field)) = shape.fields.iter().find(|(name, _)| name == key) else {
                let names = shape.fields.iter().map(|&(name, _)| name);
                self.findings.error(|| {
                    unknown_field_spelled(&place, place.to_string()).hint(did_you_mean(key, names))
                });
                return false;
            };
            self.within = Some((shape.name, name));
            self.read(field, value, &place) && !is_omitted(field, value)
        });
        self.within = outer;
        for &(name, field) in shape.fields {
            if matches!(field, Field::KeptText) {
                entries.entry(name).or_insert_with(|| "".into());
            }
        }
    }

    /// A time is written back in UTC and in whole seconds.
    fn read_time(&mut self, text: &mut String, place: &Place<'_>) -> bool {
        match kindsmith_go::time::parse_rfc3339(text) {
            Ok(time) => {
                if let Ok(instant) = jiff::Timestamp::from_second(time.seconds) {
                    *text = instant.to_string();
                }
                true
            }
            Err(error) => {
                let message = abridged(&error.to_string()).into_owned();
                self.findings.error(|| {
                    Diagnostic::error(Reason::FieldValueTypeInvalid, message).at(place.path())
                });
                false
            }
        }
    }
}

fn is_omitted(field: Field, value: &Value) -> bool {
    match (field, value) {
        (_, Value::Null) => true,
        (Field::Text, Value::String(text)) => text.is_empty(),
        (Field::Time, _) => *value == "0001-01-01T00:00:00Z",
        (Field::Integer, _) => *value == 0,
        (Field::TextMap, Value::Object(entries)) => entries.is_empty(),
        (Field::TextList | Field::List(_), Value::Array(items)) => items.is_empty(),
        _ => false,
    }
}

fn mismatch(field: Field, within: Option<(&str, &str)>, value: &Value) -> Diagnostic {
    let found = match value {
        Value::Null | Value::Bool(_) => "bool",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    let wanted = match field {
        Field::Text | Field::KeptText | Field::Time | Field::Any => "string".to_owned(),
        Field::Integer | Field::OptionalInteger => "int64".to_owned(),
        Field::OptionalBool => "bool".to_owned(),
        Field::TextMap => "map[string]string".to_owned(),
        Field::TextList => "[]string".to_owned(),
        Field::List(item) => format!("[]v1.{}", item.name),
        Field::Struct(shape) => format!("v1.{}", shape.name),
    };
    let target = within.map_or("value".to_owned(), |(shape, name)| {
        format!("struct field {shape}.{name}")
    });
    let message = format!("json: cannot unmarshal {found} into Go {target} of type {wanted}");
    let error = Diagnostic::error(Reason::FieldValueTypeInvalid, message);
    if wanted == "string" {
        quoting::advise_quotes(error, value)
    } else {
        error
    }
}
