//! Defaults and examples: Rust values, written as the server will hold them.

use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde_json::Value;

use super::Annotated;
use crate::derive::Site;
use crate::model::Node;
use crate::{Time, wire};

/// A default that is this near to the present was read from the clock.
const JUST_NOW: Duration = Duration::from_secs(3);

/// One evaluation of a default.
pub struct DefaultValue {
    json: serde_json::Result<Value>,
    /// Whether it is a type's `Default`, which ignores the defaults that attributes declare.
    is_type_default: bool,
}

impl DefaultValue {
    pub fn given(value: impl Serialize) -> Self {
        Self {
            json: serde_json::to_value(value),
            is_type_default: false,
        }
    }

    pub fn of_type(value: impl Serialize) -> Self {
        Self {
            is_type_default: true,
            ..Self::given(value)
        }
    }
}

/// A default that waits for the other attributes, since they decide how it is written.
pub(super) struct PendingDefault {
    value: DefaultValue,
    /// The same once more, which shows whether it is constant.
    again: Option<DefaultValue>,
    /// Where `default` is written; `None` for serde's.
    site: Option<Site>,
}

impl Annotated<'_> {
    pub fn default(mut self, site: Site, evaluate: &dyn Fn() -> DefaultValue) -> Self {
        self.default = Some(PendingDefault {
            value: evaluate(),
            again: Some(evaluate()),
            site: Some(site),
        });
        self.written("default", site)
    }

    /// Serde's default. `evaluate` gives `None` where serde would not write that value, so the
    /// schema leaves it out too.
    pub fn serde_default(mut self, evaluate: &dyn Fn() -> Option<DefaultValue>) -> Self {
        self.node.notes.rust.has_fallback = true;
        if self.default.is_none() {
            self.default = evaluate().map(|value| PendingDefault {
                value,
                again: evaluate(),
                site: None,
            });
        }
        self
    }

    /// The field has `skip_serializing_if`.
    pub fn sometimes_skipped(mut self) -> Self {
        self.node.notes.rust.sometimes_skipped = true;
        self
    }

    pub fn example(mut self, site: Site, value: impl Serialize) -> Self {
        match self.wire_value(&value) {
            Ok(value) => {
                self.node.example = Some(value);
                self.written("example", site)
            }
            Err(error) => {
                let message = format!("the example cannot be written: {error}");
                self.refuse(site, message, "use a plain value")
            }
        }
    }

    pub(super) fn wire_value(&self, value: &impl Serialize) -> serde_json::Result<Value> {
        wire::written(&serde_json::to_value(value)?, &self.node)
    }

    /// Puts the pending default into the node, now that all other attributes are applied.
    pub(super) fn apply_default(&mut self) {
        if let Some(pending) = self.default.take() {
            self.set_default(pending);
        }
        let rust = &self.node.notes.rust;
        let can_be_left_out = rust.optional || rust.has_fallback || self.node.default.is_some();
        if rust.sometimes_skipped && !can_be_left_out {
            self.cx.error(
                "`skip_serializing_if` can leave out this field, which the server requires",
                "add `#[serde(default)]`, or make it an `Option`",
            );
        }
    }

    fn set_default(&mut self, pending: PendingDefault) {
        let cx = self.cx;
        let location = pending.site.map(Into::into);
        let refuse = |message: &str, hint| cx.error_at(location.as_ref(), message, hint);
        let is_serde_default = pending.site.is_none();
        let is_type_default = pending.value.is_type_default;
        let written = |value: DefaultValue| wire::written(&value.json?, &self.node);

        let mut value = match written(pending.value) {
            Ok(Value::Null) if is_serde_default => return,
            Ok(Value::Null) => {
                let message = "a default of `null` is no default";
                return refuse(message, "give a value, or remove it");
            }
            Ok(value) => value,
            Err(error) => {
                let message = format!("the default cannot be written: {error}");
                return refuse(&message, "use a plain value");
            }
        };
        let again = pending.again.and_then(|again| written(again).ok());
        if again.as_ref() != Some(&value) || tells_the_time(&value) {
            return refuse(
                "this default differs from one call to the next, but a CRD holds one fixed value",
                "make the field an `Option` without a default, and fill it in in the controller",
            );
        }

        if is_type_default {
            if self.node.default.is_some() && is_zero(&value) {
                return;
            }
            drop_zeros_with_declared_defaults(&mut value, &self.node);
        }
        // In full, because the server checks a default without filling it in. controller-gen
        // writes a default as it is given, and `{}` must stay `{}` for its CRD to be the same.
        if is_type_default || !cx.conventions.like_controller_gen {
            wire::prepare(&mut value, &self.node);
        }
        value.sort_all_objects();
        self.node.default = Some(value);
        self.node.notes.rust.default_is_fallback = is_serde_default;
    }
}

/// Whether `value` holds the present time, as a date-time or in seconds or milliseconds since 1970.
/// Two calls within one tick of the clock agree, so comparing them does not show this.
fn tells_the_time(value: &Value) -> bool {
    match value {
        Value::String(text) => text
            .parse::<Time>()
            .is_ok_and(|time| is_just_now(time.to_system_time())),
        Value::Number(number) => number.as_u64().is_some_and(|count| {
            let readings = [Duration::from_secs(count), Duration::from_millis(count)];
            let moments = readings.map(|elapsed| SystemTime::UNIX_EPOCH.checked_add(elapsed));
            count > 1 << 30 && moments.into_iter().flatten().any(is_just_now)
        }),
        Value::Array(items) => items.iter().any(tells_the_time),
        Value::Object(fields) => fields.values().any(tells_the_time),
        Value::Null | Value::Bool(_) => false,
    }
}

fn is_just_now(moment: SystemTime) -> bool {
    moment.elapsed().is_ok_and(|elapsed| elapsed < JUST_NOW)
}

/// Drops the zeros that a derived `Default` gave to fields with a default of their own.
fn drop_zeros_with_declared_defaults(value: &mut Value, node: &Node) {
    let Value::Object(fields) = value else { return };
    for (name, field) in &node.properties {
        let Some(value) = fields.get_mut(name) else {
            continue;
        };
        if field.default.is_some() && is_zero(value) {
            fields.remove(name);
        } else {
            drop_zeros_with_declared_defaults(value, field);
        }
    }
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
