//! Defaults and examples: Rust values, written as the server will hold them.

use serde::Serialize;
use serde_json::Value;

use super::Annotated;
use crate::derive::Site;
use crate::model::Node;
use crate::wire;

/// A value that came from `Default::default()`.
pub struct TypeDefault<T>(pub T);

pub trait DefaultValue {
    const FROM_TYPE: bool = false;

    fn to_json(&self) -> serde_json::Result<Value>;
}

impl<T: Serialize> DefaultValue for T {
    fn to_json(&self) -> serde_json::Result<Value> {
        serde_json::to_value(self)
    }
}

impl<T: Serialize> DefaultValue for TypeDefault<T> {
    const FROM_TYPE: bool = true;

    fn to_json(&self) -> serde_json::Result<Value> {
        serde_json::to_value(&self.0)
    }
}

/// A default that waits for the other attributes, since they decide how it is written.
pub(super) struct PendingDefault {
    value: serde_json::Result<Value>,
    from_type: bool,
    /// Where `default` is written; `None` for serde's.
    site: Option<Site>,
}

impl Annotated<'_> {
    pub fn default<V: DefaultValue>(mut self, site: Site, value: V) -> Self {
        self.default = Some(PendingDefault {
            value: value.to_json(),
            from_type: V::FROM_TYPE,
            site: Some(site),
        });
        self.written("default", site)
    }

    /// Serde's default; `None` where serde would not write that value, so the schema leaves it out too.
    pub fn serde_default<V: DefaultValue>(mut self, value: Option<V>) -> Self {
        self.node.notes.rust.has_fallback = true;
        let pending = value.map(|value| PendingDefault {
            value: value.to_json(),
            from_type: V::FROM_TYPE,
            site: None,
        });
        self.default = self.default.or(pending);
        self
    }

    /// The field has `skip_serializing_if`, and serde has no default for it.
    pub fn sometimes_skipped(self) -> Self {
        Self {
            sometimes_skipped: true,
            ..self
        }
    }

    pub fn example(mut self, site: Site, value: impl Serialize) -> Self {
        match self.wire_value(&value) {
            Ok(value) => self.node.example = Some(value),
            Err(error) => {
                return self.refuse(
                    site,
                    format!("the example cannot be written: {error}"),
                    "use a plain value",
                );
            }
        }
        self.written("example", site)
    }

    pub(super) fn wire_value(&self, value: &impl Serialize) -> serde_json::Result<Value> {
        wire::written(&serde_json::to_value(value)?, &self.node)
    }

    pub(super) fn settle_default(&mut self) {
        if let Some(pending) = self.default.take() {
            self.set_default(pending);
        }
        if self.sometimes_skipped && !self.node.notes.rust.optional && self.node.default.is_none() {
            let message =
                "`skip_serializing_if` can leave out this field, which the server requires";
            self.cx
                .error(message, "add `#[serde(default)]`, or make it an `Option`");
        }
    }

    fn set_default(
        &mut self,
        PendingDefault {
            value,
            from_type,
            site,
        }: PendingDefault,
    ) {
        let place = site.map(Into::into);
        match value.and_then(|value| self.wire_value(&value)) {
            Ok(Value::Null) if site.is_none() => {}
            Ok(Value::Null) => self.cx.error_at(
                place.as_ref(),
                "a default of `null` is no default",
                "give a value, or remove it",
            ),
            // A derived `Default` knows nothing of the default that the type's schema declares.
            Ok(value) if from_type && self.node.default.is_some() && is_zero(&value) => {}
            Ok(mut value) => {
                if from_type {
                    yield_to_declared_defaults(&mut value, &self.node);
                }
                // In full, because the server checks a default without filling it in.
                wire::prepare(&mut value, &self.node);
                value.sort_all_objects();
                self.node.default = Some(value);
                self.node.notes.rust.default_is_fallback = site.is_none();
            }
            Err(error) => {
                self.cx.error_at(
                    place.as_ref(),
                    format!("the default cannot be written: {error}"),
                    "use a plain value",
                );
            }
        }
    }
}

/// Drops the zeros that a derived `Default` gave to fields with a default of their own.
fn yield_to_declared_defaults(value: &mut Value, node: &Node) {
    let Value::Object(fields) = value else { return };
    fields.retain(|name, value| {
        let Some(field) = node.properties.get(name) else {
            return true;
        };
        let yields = field.default.is_some() && is_zero(value);
        yield_to_declared_defaults(value, field);
        !yields
    });
}

fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.values().all(is_zero),
    }
}
