//! Both ways between our schemas and schemars': a foreign type as a field, and ours in a foreign type.

use std::cell::RefCell;
use std::marker::PhantomData;

use schemars::generate::SchemaSettings;
use schemars::transform::transform_subschemas;
use schemars::{JsonSchema, json_schema};
use serde_json::json;

use super::from_json_schema::convert;
use crate::context::short_name;
use crate::model::Node;
use crate::{Context, Schema, schema_of};

/// Picks how to describe `T`: the inherent method where it is a [`Schema`], else [`ForeignSchema`]'s.
pub struct Probe<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized> Probe<T> {
    pub const NEW: Self = Self(PhantomData);
}

impl<T: Schema + ?Sized> Probe<T> {
    pub fn node(self, cx: &Context) -> Node {
        T::schema(cx)
    }
}

pub trait ForeignSchema<T: ?Sized>: Sized {
    fn node(self, cx: &Context) -> Node
    where
        T: HasSchema,
    {
        T::foreign_schema(cx)
    }
}

impl<T: ?Sized> ForeignSchema<T> for Probe<T> {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` has no schema",
    note = "add `#[derive(Schema)]` to it, or name a type that looks the same on the wire with `#[schema(with = Type)]`"
)]
pub trait HasSchema {
    fn foreign_schema(cx: &Context) -> Node;
}

#[diagnostic::do_not_recommend]
impl<T: JsonSchema + ?Sized> HasSchema for T {
    fn foreign_schema(cx: &Context) -> Node {
        let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
        let schema = settings.into_generator().subschema_for::<T>();
        convert(
            cx,
            &short_name(std::any::type_name::<T>()),
            schema.as_value(),
        )
    }
}

thread_local! {
    /// Schemars passes no context through a foreign type, so a cycle through one is caught here.
    static UNDER_WAY: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) };
}

/// The schema of `T` for schemars. One with errors allows no value, and says why.
pub fn json_schema<T: Schema + ?Sized>() -> schemars::Schema {
    let refusal = |why: String| json_schema!({ "not": {}, "description": why });
    let name = std::any::type_name::<T>();
    if UNDER_WAY.with_borrow(|names| names.contains(&name)) {
        return refusal(format!("`{}` contains itself", short_name(name)));
    }
    UNDER_WAY.with_borrow_mut(|names| names.push(name));
    let node = schema_of::<T>();
    UNDER_WAY.with_borrow_mut(Vec::pop);
    let node = node.map_err(|errors| {
        errors
            .iter()
            .map(|error| error.message.as_str())
            .collect::<Vec<_>>()
            .join("; ")
    });
    let schema = node.and_then(|node| {
        serde_json::to_value(node)
            .and_then(TryInto::try_into)
            .map_err(|error| error.to_string())
    });
    let mut schema = schema.unwrap_or_else(refusal);
    into_json_schema(&mut schema);
    schema
}

/// Rewrites the keywords in which a CRD differs from JSON Schema. Kubernetes' extensions stay.
fn into_json_schema(schema: &mut schemars::Schema) {
    if schema.remove("nullable").is_some()
        && let Some(ty) = schema.get_mut("type")
    {
        *ty = json!([ty.take(), "null"]);
    }
    for (flag, bound) in [
        ("exclusiveMinimum", "minimum"),
        ("exclusiveMaximum", "maximum"),
    ] {
        if schema.remove(flag).is_some()
            && let Some(limit) = schema.remove(bound)
        {
            schema.insert(flag.to_owned(), limit);
        }
    }
    transform_subschemas(&mut into_json_schema, schema);
}
