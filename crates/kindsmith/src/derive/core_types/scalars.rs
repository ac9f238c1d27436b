//! The schemas of Kubernetes' scalars, each narrowed to what k8s-openapi can read.

use kindsmith_core_schemas::Shape;

use crate::model::{Node, Type};
use crate::std_types::formatted;
use crate::{Context, Schema};

/// The pattern of a quantity in every CRD that controller-gen writes.
pub(crate) const QUANTITY_PATTERN: &str = concat!(
    r"^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))",
    r"(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$",
);

/// The format `date-time` also takes trailing text, any offset, and years that jiff lacks.
const TIME_PATTERN: &str = concat!(
    r"^[0-8][-0-9]{9}[Tt][0-9:]{8}(\.[0-9]{1,9})?",
    r"([Zz]|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$",
);

/// The format `byte` also takes set bits in the padding.
const BYTES_PATTERN: &str = "(^|[^=]|[AQgw]==|[AEIMQUYcgkosw048]=)$";

/// `None` for a list, a map or a named type.
pub(super) fn node(cx: &Context, shape: &Shape) -> Option<Node> {
    Some(match shape {
        Shape::Boolean => bool::schema(cx),
        Shape::Int32 => i32::schema(cx),
        Shape::Int64 => i64::schema(cx),
        Shape::Double => f64::schema(cx),
        Shape::String => String::schema(cx),
        Shape::Bytes => Node {
            pattern: bytes_pattern(cx),
            ..formatted(Type::String, "byte")
        },
        Shape::Time => Node {
            pattern: rust_limit(cx, TIME_PATTERN),
            ..formatted(Type::String, "date-time")
        },
        Shape::IntOrString => {
            let integer = i32::schema(cx);
            Node {
                minimum: integer.minimum,
                maximum: integer.maximum,
                ..Node::integer_or_string()
            }
        }
        Shape::Quantity => Node {
            pattern: Some(QUANTITY_PATTERN.to_owned()),
            ..Node::integer_or_string()
        },
        Shape::Object => serde_json::Map::schema(cx),
        Shape::Any => Node::anything(),
        Shape::List(_) | Shape::Map(_) | Shape::Ref(_) => return None,
    })
}

pub(super) fn bytes_pattern(cx: &Context) -> Option<String> {
    rust_limit(cx, BYTES_PATTERN)
}

/// A pattern that is there only so that the Rust type can read every value.
fn rust_limit(cx: &Context, pattern: &str) -> Option<String> {
    (!cx.conventions.like_controller_gen).then(|| pattern.to_owned())
}
