//! The constants in a rule, and the values on either side of them.

use std::collections::HashSet;

use kindsmith::model::{Node, Type};
use kindsmith_cel_syntax::{Expr, Kind, Literal};
use serde_json::Value;

use super::parsed_rule::ParsedRule;
use crate::sample::{Sampler, number, sample, texts_of_length};

/// A larger constant is not tried as the size of a string or list.
const MAX_SIZE: u64 = 1024;

/// Beyond this, a half step from an integer is no longer exact as an `f64`.
const MAX_INTEGER: u64 = 1 << 50;

/// Values of `node` on both sides of each constant in `rule`, as candidates for a witness.
pub(super) fn boundary_values(node: &Node, rule: &ParsedRule) -> Vec<Value> {
    let constants: Vec<_> = rule.tree.iter().flat_map(constants_in).collect();
    let near = with_neighbours(&constants, 1.0);

    let mut values = Vec::new();
    let base = sample(node);
    for (name, field) in &node.properties {
        if base.is_object() && rule.rule.rule.contains(name) {
            for value in as_values_of(field, &near) {
                let mut object = base.clone();
                object[name] = value;
                values.push(object);
            }
        }
    }
    values.extend(as_values_of(node, &near));
    values
}

/// `constants` as values of `node`. For a list or string, a number stands for a size.
fn as_values_of(node: &Node, constants: &[Value]) -> Vec<Value> {
    let sizes = constants
        .iter()
        .filter_map(Value::as_u64)
        .filter(|&size| size <= MAX_SIZE)
        .map(|size| size as usize);
    match node.ty {
        Some(Type::Array) => sizes
            .map(|size| Sampler::default().list(node, size))
            .collect(),
        Some(Type::String) => sizes
            .filter_map(|size| texts_of_length("a", size).next())
            .chain(constants.iter().cloned())
            .collect(),
        _ => constants.to_vec(),
    }
}

/// The value of `expr`, if it is a literal that a proof can compare with.
pub(super) fn constant(expr: &Expr) -> Option<Value> {
    match &expr.kind {
        Kind::Literal(Literal::Bool(flag)) => Some((*flag).into()),
        Kind::Literal(Literal::Int(int)) if int.unsigned_abs() < MAX_INTEGER => Some((*int).into()),
        Kind::Literal(Literal::String(text)) => Some(text.as_str().into()),
        _ => None,
    }
}

pub(super) fn constants_in(expr: &Expr) -> Vec<Value> {
    let inner = expr.children().flat_map(constants_in);
    constant(expr).into_iter().chain(inner).collect()
}

/// Each of `constants` once, and for a number its two neighbours at `distance`.
pub(super) fn with_neighbours(constants: &[Value], distance: f64) -> Vec<Value> {
    let mut seen = HashSet::new();
    let mut values = Vec::new();
    let mut add = |value: Value| {
        if seen.insert(value.clone()) {
            values.push(value);
        }
    };
    for constant in constants {
        match constant.as_f64() {
            Some(middle) => {
                add(number(middle));
                add(number(middle + distance));
                add(number(middle - distance));
            }
            None => add(constant.clone()),
        }
    }
    values
}

/// An integer of `node` from each interval that the whole `constants` cut its range into.
pub(super) fn integers_between(node: &Node, constants: &[Value]) -> Vec<Value> {
    let min = node.minimum.map(f64::trunc);
    let max = node.maximum.map(f64::trunc);
    let mut edges = constants.to_vec();
    edges.retain(Value::is_i64);
    edges.extend(min.map(number));
    edges.extend(max.map(number));

    let is_in_range =
        |value: f64| min.is_none_or(|min| value >= min) && max.is_none_or(|max| value <= max);
    let mut integers = with_neighbours(&edges, 1.0);
    integers.retain(|value| value.as_f64().is_some_and(is_in_range));
    integers
}
