//! Converts schemas from and to schemars: for a foreign type as a field, and for ours inside one.

mod core_names;
mod from_json_schema;
mod probe;
mod to_json_schema;
mod unions;

use schemars::generate::SchemaSettings;
use schemars::{Schema, SchemaGenerator};

pub use self::probe::{Borrowing, ForeignSchema, NoReader, Probe, ReadableForeignSchema};
pub use self::to_json_schema::json_schema;
use crate::Context;
use crate::context::short_name;
use crate::model::Node;

/// The node of the foreign type `type_name`, whose JSON Schema `subschema` makes.
fn describe(cx: &Context, type_name: &str, subschema: fn(&mut SchemaGenerator) -> Schema) -> Node {
    let schema = to_json_schema::with_marked_strings(|| {
        let inlining = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
        let mut schema = subschema(&mut inlining.into_generator()).to_value();

        // Only references have names, but schemars drops a field's constraints beside a reference.
        let mut referring = SchemaSettings::draft07().into_generator();
        let with_references = subschema(&mut referring).to_value();
        core_names::mark(&mut schema, &with_references, referring.definitions());
        schema
    });
    from_json_schema::convert(cx, &short_name(type_name), &schema)
}
