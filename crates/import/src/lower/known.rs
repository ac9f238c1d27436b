//! The schemas that have a Rust type already.

use kindsmith::model::{Node, Type};
use kindsmith::{Condition, Conditions, Duration, Quantity, Time, schema_of};
use serde_json::Value;

use super::Keys;
use crate::attribute::Meta;
use crate::shape::Ty;

const INT_OR_STRING: &str = "IntOrString";

/// The types that `kindsmith` exports, each of which has a doc comment.
pub(crate) const OF_KINDSMITH: [&str; 6] = [
    "Condition",
    "Conditions",
    "Duration",
    INT_OR_STRING,
    "Quantity",
    "Time",
];

/// The well-known types that stand for one exact schema.
pub(super) struct KnownTypes(Vec<(&'static str, Node)>);

impl KnownTypes {
    pub(super) fn new() -> Self {
        let schemas = [
            ("Condition", schema_of::<Condition>()),
            ("Conditions", schema_of::<Conditions>()),
            ("Duration", schema_of::<Duration>()),
            ("Quantity", schema_of::<Quantity>()),
            ("Time", schema_of::<Time>()),
        ];
        let undescribed = |(name, schema): (_, Result<Node, _>)| {
            let mut schema = schema.ok()?;
            schema.description = None;
            Some((name, schema))
        };
        Self(schemas.into_iter().filter_map(undescribed).collect())
    }

    pub(super) fn take_whole(&self, node: &mut Node) -> Option<Ty> {
        let (name, _) = self.0.iter().find(|(_, schema)| schema == node)?;
        *node = Node::default();
        Some(Ty::Known(name))
    }
}

pub(super) fn is_documented(ty: &Ty) -> bool {
    matches!(ty, Ty::Known(name) if OF_KINDSMITH.contains(name))
}

/// The type of a scalar that can hold `values`. Takes what that type says by itself.
pub(super) fn take_scalar(
    node: &mut Node,
    values: [&Option<Value>; 2],
    keys: &mut Keys,
) -> Option<Ty> {
    if node.int_or_string {
        // The type states these branches, and the server's messages show whether they are there.
        if node.any_of == [Node::of(Type::Integer), Node::of(Type::String)] {
            node.any_of.clear();
        } else {
            keys.unwanted.push("anyOf");
        }
        return Some(Ty::Known(INT_OR_STRING));
    }
    let (name, format) = match (node.ty.as_ref()?, node.format.as_deref()) {
        (Type::Boolean, _) => return Some(Ty::Known("bool")),
        (Type::String, _) => return Some(Ty::Known("String")),
        (Type::Integer, Some("int32")) if fits_32_bits(node, values) => ("i32", "int32"),
        (Type::Integer, _) => ("i64", "int64"),
        (Type::Number, Some("float")) => ("f32", "float"),
        (Type::Number, _) => ("f64", "double"),
        _ => return None,
    };
    keys.keys
        .extend(Meta::flag("no_format", node.format.is_none()));
    node.format.take_if(|stated| stated == format);
    Some(Ty::Known(name))
}

/// The server does not hold an `int32` to 32 bits, so a schema may speak of larger numbers.
fn fits_32_bits(node: &Node, values: [&Option<Value>; 2]) -> bool {
    let values = values
        .into_iter()
        .flatten()
        .chain(&node.allowed)
        .chain(&node.default)
        .filter_map(Value::as_f64);
    let mut numbers = values.chain(node.minimum).chain(node.maximum);
    numbers.all(|number| (i32::MIN.into()..=i32::MAX.into()).contains(&number))
}
