//! Fills in defaults, from the top down, so that a default gets the defaults inside it.

use kindsmith_cel::lookup::field;
use serde_json::Value;

use crate::schema::Schema;

pub(super) fn fill(schema: &Schema, value: &mut Value) {
    match (value, schema.item()) {
        (Value::Object(entries), _) => {
            for (name, property) in schema.properties() {
                if let Some(default) = &property.default
                    && field(entries, name).is_none()
                {
                    entries.insert(name.to_owned(), default.clone());
                }
            }
            for (key, entry) in entries {
                let is_final =
                    matches!(entry, Value::Bool(_) | Value::Number(_) | Value::String(_));
                if !is_final && let Some(inner) = schema.entry(key) {
                    fill_inner(inner, entry);
                }
            }
        }
        (Value::Array(items), Some(inner)) => {
            for item in items {
                fill_inner(inner, item);
            }
        }
        _ => {}
    }
}

/// Also replaces a null that the schema does not allow with the default.
fn fill_inner(schema: &Schema, value: &mut Value) {
    if !schema.contains.defaults {
        return;
    }
    if let Some(default) = &schema.default
        && value.is_null()
        && !schema.nullable
    {
        value.clone_from(default);
    }
    fill(schema, value);
}
