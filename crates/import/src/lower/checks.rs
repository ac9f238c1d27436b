//! The keywords that check a value, which are the same on a node and in a combinator's branch.

use std::mem::{swap, take};

use kindsmith::model::{Items, Node, Type};
use serde_json::Value;

use crate::attribute::{Meta, PushKey, SharedText};
use crate::{literal, words};

/// Takes the checks of `node` that the derive has keys for.
pub(super) fn take_checks(node: &mut Node) -> Vec<Meta> {
    let mut keys = take_plain_checks(node, ValueType::of(node));

    // The branches speak of `node`, so they are taken out of it while it is read.
    let mut combinators = Node::default();
    swap_combinators(node, &mut combinators);
    keys.extend(take_combinators(&mut combinators, node));
    swap_combinators(node, &mut combinators);
    keys
}

/// `[name, "odd-name"]`
pub(super) fn field_names(names: &[String]) -> Meta {
    Meta::Array(names.iter().map(|name| field_name(name)).collect())
}

fn field_name(name: &str) -> Meta {
    let is_identifier = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric())
        && !words::is_keyword(name);
    if is_identifier {
        Meta::code(name)
    } else {
        Meta::text(name)
    }
}

/// The type of the value that is checked.
#[derive(Clone, Copy, PartialEq)]
enum ValueType {
    Integer,
    Number,
    String,
    IntegerOrString,
    List,
    Object,
    Other,
}

impl ValueType {
    fn of(node: &Node) -> Self {
        if node.int_or_string {
            return Self::IntegerOrString;
        }
        match node.ty {
            Some(Type::Integer) => Self::Integer,
            Some(Type::Number) => Self::Number,
            Some(Type::String) => Self::String,
            Some(Type::Array) if node.item().is_some() => Self::List,
            Some(Type::Object) => Self::Object,
            _ => Self::Other,
        }
    }

    fn has_strings(self) -> bool {
        matches!(self, Self::String | Self::IntegerOrString)
    }

    fn has_integers(self) -> bool {
        matches!(self, Self::Integer | Self::Number | Self::IntegerOrString)
    }

    /// Whether the derive takes `bound` for such a value.
    fn takes_bound(self, bound: f64) -> bool {
        match self {
            Self::Number | Self::IntegerOrString => true,
            Self::Integer => bound.fract() == 0.0,
            _ => false,
        }
    }

    /// Whether `value` is a string or a number of this type.
    fn has(self, value: &Value) -> bool {
        match value {
            Value::String(_) => self.has_strings(),
            Value::Number(number) if number.is_i64() => self.has_integers(),
            Value::Number(_) => self == Self::Number,
            _ => false,
        }
    }
}

fn take_plain_checks(node: &mut Node, ty: ValueType) -> Vec<Meta> {
    let mut keys = take_range(node, ty);
    let is_factor = |factor: &mut f64| *factor > 0.0 && ty.takes_bound(*factor);
    if let Some(factor) = node.multiple_of.take_if(is_factor) {
        keys.push(Meta::Code(literal::bound(factor)).under("multiple_of"));
    }
    keys.extend(take_length(node, ty));

    if let Some(text) = node.pattern.take_if(|_| ty.has_strings()) {
        keys.push(Meta::Shared(SharedText { text, name: None }).under("pattern"));
    }
    let is_int32 = ty == ValueType::Integer && node.format.as_deref() == Some("int32");
    if ty.has_strings() || is_int32 {
        keys.push_text("format", node.format.take().as_deref());
    }
    keys.extend(take_values(node, ty));
    keys
}

fn take_range(node: &mut Node, ty: ValueType) -> Vec<Meta> {
    let take_bound = |bound: &mut Option<f64>| {
        let taken = bound.take_if(|bound| ty.takes_bound(*bound));
        taken.map(literal::bound)
    };
    let mut least = take_bound(&mut node.minimum);
    let most = take_bound(&mut node.maximum);

    let mut keys = Vec::new();
    // A Rust range cannot leave out its start.
    if let Some(below) = least.take_if(|_| node.exclusive_minimum) {
        node.exclusive_minimum = false;
        keys.push(Meta::Code(below).under("exclusive_minimum"));
    }
    let range = match most {
        Some(above) if node.exclusive_maximum => {
            node.exclusive_maximum = false;
            Some(format!("{}..{above}", least.unwrap_or_default()))
        }
        most => inclusive_range(least, most),
    };
    keys.extend(range.map(|range| Meta::Code(range).under("range")));
    keys
}

fn take_length(node: &mut Node, ty: ValueType) -> Option<Meta> {
    let (minimum, maximum) = match ty {
        ValueType::String | ValueType::IntegerOrString => {
            (&mut node.min_length, &mut node.max_length)
        }
        ValueType::List => (&mut node.min_items, &mut node.max_items),
        ValueType::Object => (&mut node.min_properties, &mut node.max_properties),
        _ => return None,
    };
    let least = minimum.take_if(|bound| *bound >= 0).map(literal::integer);
    let most = maximum.take_if(|bound| *bound >= 0).map(literal::integer);

    let length = if least == most {
        most?
    } else {
        inclusive_range(least, most)?
    };
    Some(Meta::Code(length).under("length"))
}

fn inclusive_range(least: Option<String>, most: Option<String>) -> Option<String> {
    match (least, most) {
        (None, None) => None,
        (Some(least), None) => Some(format!("{least}..")),
        (least, Some(most)) => Some(format!("{}..={most}", least.unwrap_or_default())),
    }
}

/// Takes the allowed values, if they can be the items of one Rust array.
fn take_values(node: &mut Node, ty: ValueType) -> Option<Meta> {
    let first = node.allowed.first()?;
    let is_like_first =
        |value: &Value| value.is_string() == first.is_string() && value.is_f64() == first.is_f64();
    let mut values = node.allowed.iter();
    if !values.all(|value| ty.has(value) && is_like_first(value)) {
        return None;
    }
    let values = take(&mut node.allowed).into_iter().map(Meta::value);
    Some(Meta::Array(values.collect()).under("values"))
}

/// Takes each combinator of `node` whose branches can all be said. They speak of the value `host`.
fn take_combinators(node: &mut Node, host: &Node) -> Vec<Meta> {
    let mut keys = Vec::new();
    keys.extend(take_branches("all_of", &mut node.all_of, host));
    // An integer-or-string has an `anyOf` of its own, which only `raw` replaces.
    if !host.int_or_string {
        keys.extend(take_branches("any_of", &mut node.any_of, host));
    }
    keys.extend(take_branches("one_of", &mut node.one_of, host));
    if let Some(negated) = node.not.as_ref().and_then(|not| branch_keys(not, host)) {
        node.not = None;
        keys.push(Meta::Call("not", negated));
    }
    keys
}

fn take_branches(key: &'static str, branches: &mut Vec<Node>, host: &Node) -> Option<Meta> {
    if branches.is_empty() {
        return None;
    }
    let mut tuples = Vec::new();
    for branch in branches.iter() {
        tuples.push(Meta::Call("", branch_keys(branch, host)?));
    }
    branches.clear();
    Some(Meta::Call(key, tuples))
}

/// The keys of a branch, if they say all of it.
fn branch_keys(branch: &Node, host: &Node) -> Option<Vec<Meta>> {
    let field_of_host = |name: &str| host.properties.get(name).filter(|_| host.is_struct());
    let mut branch = branch.clone();
    let mut keys = take_plain_checks(&mut branch, ValueType::of(host));

    let required = take(&mut branch.required);
    if required.iter().any(|name| field_of_host(name).is_none()) {
        return None;
    }
    if !required.is_empty() {
        keys.push(field_names(&required).under("requires"));
    }

    for (name, field) in take(&mut branch.properties) {
        let mut parts = vec![Meta::text(&name)];
        parts.extend(branch_keys(&field, field_of_host(&name)?)?);
        keys.push(Meta::Call("property", parts));
    }
    match branch.items.take() {
        Some(Items::Each(item)) if host.is(Type::Array) => {
            keys.push(Meta::Call("items", branch_keys(&item, host.item()?)?));
        }
        Some(_) => return None,
        None => {}
    }

    keys.extend(take_combinators(&mut branch, host));
    (branch == Node::default()).then_some(keys)
}

fn swap_combinators(a: &mut Node, b: &mut Node) {
    swap(&mut a.all_of, &mut b.all_of);
    swap(&mut a.any_of, &mut b.any_of);
    swap(&mut a.one_of, &mut b.one_of);
    swap(&mut a.not, &mut b.not);
}
