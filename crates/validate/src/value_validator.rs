//! Validates values that are no resource, such as a service's configuration.

use std::fmt;

use kindsmith::model::Node;
use kindsmith_core_schemas::Feature;
use kindsmith_yaml::Lists;
use serde_json::Value;

use crate::object::Ratcheting;
use crate::schema::Schema;
use crate::{Release, Verdict, object};

/// Judges a bare value as the API server would judge a field with the same schema.
pub struct ValueValidator(Schema);

impl ValueValidator {
    /// A validator for `schema`. It can be shared between threads.
    pub fn new(schema: &Node) -> Self {
        Self::on(schema, Release::DEFAULT)
    }

    /// A validator that judges as `release` does, and not as 1.34.
    pub fn on(schema: &Node, release: Release) -> Self {
        Self(Schema::compile(schema, release))
    }

    /// Refuses unknown fields, fills in defaults, and checks every keyword and rule.
    pub fn validate(&self, value: Value) -> Verdict {
        self.admit(value, None, Ratcheting::Off)
    }

    /// Like [`validate`](Self::validate), and also runs the transition rules against the `earlier`
    /// value. A fault is an error even if that had it too.
    pub fn validate_change(&self, value: Value, earlier: Value) -> Verdict {
        self.admit(value, Some(earlier), Ratcheting::Off)
    }

    /// Judges `value` as an update of the stored `old`.
    pub(crate) fn update(&self, value: Value, old: Value) -> Verdict {
        let ratcheting = Ratcheting::with(Feature::Ratcheting, self.0.release);
        self.admit(value, Some(old), ratcheting)
    }

    fn admit(&self, mut value: Value, old: Option<Value>, ratcheting: Ratcheting) -> Verdict {
        let diagnostics = object::admit_value(&self.0, &mut value, old, ratcheting);
        Verdict {
            object: value,
            diagnostics,
        }
    }

    /// Judges the one document in `content`, which is YAML or JSON. Locations name `file`.
    pub fn read(&self, file: &str, content: impl AsRef<[u8]>) -> Verdict {
        Verdict::of_text(file, content.as_ref(), Lists::Keep, |value| {
            self.validate(value)
        })
    }
}

impl fmt::Debug for ValueValidator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ValueValidator").finish_non_exhaustive()
    }
}
