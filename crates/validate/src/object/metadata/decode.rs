//! Reads `metadata` into Go's `ObjectMeta` and writes it back, as the server does.

use kindsmith::diagnostic::{Diagnostic, Reason, did_you_mean};
use serde_json::{Map, Value};

use crate::cause::abridged;
use crate::object::collector::Collector;
use crate::object::trail::Trail;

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
    trail: &Trail<'_>,
    collector: &mut Collector,
) -> bool {
    Decoder {
        collector,
        within: None,
    }
    .read(Field::Struct(&OBJECT_META), value, trail)
}

/// The fields of an owner reference in Go's order, which its messages show.
pub(super) fn owner_fields() -> impl Iterator<Item = &'static str> {
    OWNER_REFERENCE.fields.iter().map(|&(name, _)| name)
}

struct Decoder<'a> {
    collector: &'a mut Collector,
    /// The struct and field being read.
    within: Option<StructField>,
}

#[derive(Clone, Copy)]
struct StructField {
    owner: &'static str,
    name: &'static str,
}

impl Decoder<'_> {
    /// Decodes `value` in place, and tells whether it has the type. A null becomes the zero value.
    fn read(&mut self, field: Field, value: &mut Value, trail: &Trail<'_>) -> bool {
        match (field, &mut *value) {
            (Field::Text | Field::KeptText, Value::Null) => *value = "".into(),
            (Field::Struct(_), Value::Null) => {
                *value = Map::new().into();
                return self.read(field, value, trail);
            }
            (_, Value::Null)
            | (Field::Any, _)
            | (Field::Text | Field::KeptText, Value::String(_))
            | (Field::OptionalBool, Value::Bool(_)) => {}
            (Field::Integer | Field::OptionalInteger, Value::Number(number)) if number.is_i64() => {
            }
            (Field::Time, Value::String(text)) => return self.read_time(text, trail),
            (Field::TextMap, Value::Object(entries)) => {
                entries.retain(|key, entry| self.read(Field::Text, entry, &trail.field(key)));
            }
            (Field::TextList, Value::Array(items)) => {
                return self.read_items(Field::Text, items, trail);
            }
            (Field::List(item), Value::Array(items)) => {
                return self.read_items(Field::Struct(item), items, trail);
            }
            (Field::Struct(shape), Value::Object(entries)) => {
                self.read_struct(shape, entries, trail)
            }
            _ => {
                let within = self.within;
                self.collector
                    .error(|| mismatch(field, within, value).at(trail.path()));
                return false;
            }
        }
        true
    }

    fn read_items(&mut self, item: Field, items: &mut [Value], trail: &Trail<'_>) -> bool {
        let mut all_fit = true;
        for (index, value) in items.iter_mut().enumerate() {
            all_fit &= self.read(item, value, &trail.item(index));
        }
        all_fit
    }

    fn read_struct(
        &mut self,
        shape: &'static Struct,
        entries: &mut Map<String, Value>,
        trail: &Trail<'_>,
    ) {
        let outer = self.within;
        entries.retain(|key, value| self.read_field(shape, key, value, &trail.field(key)));
        self.within = outer;

        for &(name, field) in shape.fields {
            if matches!(field, Field::KeptText) {
                entries.entry(name).or_insert_with(|| "".into());
            }
        }
    }

    /// Decodes one field of a struct, and tells whether it is written back.
    fn read_field(
        &mut self,
        owner: &'static Struct,
        key: &str,
        value: &mut Value,
        trail: &Trail<'_>,
    ) -> bool {
        let Some(&(name, field)) = owner.fields.iter().find(|(name, _)| *name == key) else {
            let names = owner.fields.iter().map(|&(name, _)| name);
            self.collector.error(|| {
                trail
                    .unknown_field(trail.to_string())
                    .hint(did_you_mean(key, names))
            });
            return false;
        };
        self.within = Some(StructField {
            owner: owner.name,
            name,
        });
        self.read(field, value, trail) && !is_omitted(field, value)
    }

    /// A time is written back in UTC and in whole seconds.
    fn read_time(&mut self, text: &mut String, trail: &Trail<'_>) -> bool {
        match kindsmith_go::time::parse_rfc3339(text) {
            Ok(time) => {
                if let Ok(instant) = jiff::Timestamp::from_second(time.seconds) {
                    *text = instant.to_string();
                }
                true
            }
            Err(error) => {
                let message = abridged(&error.to_string()).into_owned();
                self.collector.error(|| {
                    Diagnostic::error(Reason::FieldValueTypeInvalid, message).at(trail.path())
                });
                false
            }
        }
    }
}

/// Whether Go's `omitempty` leaves the value out.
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

/// Go's error for a value that does not have the type of `field`.
fn mismatch(field: Field, within: Option<StructField>, value: &Value) -> Diagnostic {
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
    let target = within.map_or("value".to_owned(), |StructField { owner, name }| {
        format!("struct field {owner}.{name}")
    });
    let message = format!("json: cannot unmarshal {found} into Go {target} of type {wanted}");
    let error = Diagnostic::error(Reason::FieldValueTypeInvalid, message);
    if wanted == "string" {
        quoting::advise_quotes(error, value)
    } else {
        error
    }
}
