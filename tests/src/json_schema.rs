//! An independent JSON Schema validator.

use boon::{Compiler, SchemaIndex, Schemas};
use serde_json::Value;

/// A compiled JSON Schema. Compiling checks it against its draft.
pub struct JsonSchema(Schemas, SchemaIndex);

impl JsonSchema {
    /// Compiles `schema`, which refers to no other.
    pub fn new(schema: Value) -> Self {
        let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
        compiler.add_resource("urn:test", schema).unwrap();
        let index = compiler
            .compile("urn:test", &mut schemas)
            .unwrap_or_else(|error| panic!("{error:#}"));
        Self(schemas, index)
    }

    /// Why `value` is invalid, if it is.
    pub fn refusal(&self, value: &Value) -> Option<String> {
        self.0
            .validate(value, self.1)
            .err()
            .map(|error| format!("{error:#}"))
    }
}
