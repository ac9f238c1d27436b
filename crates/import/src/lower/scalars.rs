//! The Rust types of strings, numbers and booleans.

use indexmap::IndexSet;
use kindsmith::model::{Node, Type};
use serde_json::Value;

use super::conventions::Conventions;
use super::slot::Typed;
use crate::attribute::PushKey;
use crate::shape::Ty;

/// A Rust number, and the `format` that it gives its schema.
struct Number {
    name: &'static str,
    format: &'static str,
}

/// The type of `node`, if it is a scalar. Takes what that type says by itself.
pub(super) fn take_scalar(node: &mut Node, conventions: Conventions) -> Option<Typed> {
    if node.int_or_string {
        return Some(take_int_or_string(node));
    }
    match node.ty.as_ref()? {
        Type::Boolean => Some(Typed::new(Ty::Builtin("bool"))),
        Type::String => Some(Typed::new(Ty::Builtin("String"))),
        Type::Integer | Type::Number => Some(take_number(node, conventions)),
        _ => None,
    }
}

/// The values of a string that can be an enum. They are taken if the variants say them all.
pub(super) fn take_variants(node: &mut Node) -> Option<Vec<String>> {
    let texts = node.allowed.iter().filter_map(Value::as_str);
    let variants: IndexSet<_> = texts.map(str::to_owned).collect();
    if !node.is(Type::String) || node.int_or_string || variants.is_empty() {
        return None;
    }
    if variants.len() == node.allowed.len() {
        node.allowed.clear();
    }
    Some(variants.into_iter().collect())
}

fn take_int_or_string(node: &mut Node) -> Typed {
    let mut typed = Typed::new(Ty::Kindsmith("IntOrString"));
    // The type states these branches, and the server's messages show whether they are there.
    if node.any_of == [Node::of(Type::Integer), Node::of(Type::String)] {
        node.any_of.clear();
    } else {
        typed.unwanted.push("anyOf");
    }
    typed
}

fn take_number(node: &mut Node, conventions: Conventions) -> Typed {
    let number = Number::for_node(node);
    let mut typed = Typed::new(Ty::Builtin(number.name));
    if node.format.is_none() {
        typed.keys.push_flag("no_format");
    }
    node.format.take_if(|format| format == number.format);

    if number.name == "i32" && conventions == Conventions::Kindsmith {
        if node.minimum == Some(i32::MIN.into()) && !node.exclusive_minimum {
            node.minimum = None;
        }
        if node.maximum == Some(i32::MAX.into()) && !node.exclusive_maximum {
            node.maximum = None;
        }
    }
    typed
}

impl Number {
    fn for_node(node: &Node) -> Self {
        let (name, format) = match (&node.ty, node.format.as_deref()) {
            (Some(Type::Integer), Some("int32")) if fits_32_bits(node) => ("i32", "int32"),
            (Some(Type::Integer), _) => ("i64", "int64"),
            (_, Some("float")) => ("f32", "float"),
            _ => ("f64", "double"),
        };
        Self { name, format }
    }
}

/// Older servers do not hold an `int32` to 32 bits, so a schema may speak of larger numbers.
fn fits_32_bits(node: &Node) -> bool {
    let values = node
        .allowed
        .iter()
        .chain(&node.default)
        .chain(&node.example);
    let mut numbers = values
        .filter_map(Value::as_f64)
        .chain(node.minimum)
        .chain(node.maximum);
    numbers.all(|number| (i32::MIN.into()..=i32::MAX.into()).contains(&number))
}
