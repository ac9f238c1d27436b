//! The keywords that check a value, which are the same on a node and in a combinator's branch.

use std::mem::take;

use kindsmith::model::{Items, Node, Type};
use serde_json::Value;

use crate::attribute::{Meta, SharedText};
use crate::{literal, words};

/// Takes the checks of `node` that the derive has keys for.
pub(super) fn take_checks(node: &mut Node) -> Vec<Meta> {
    let mut combinators = Node::default();
    swap_combinators(node, &mut combinators);
    let keys = take_combinators(&mut combinators, node);
    swap_combinators(node, &mut combinators);
    [take_plain(node, Holds::of(node)), keys].concat()
}

/// `[name, "odd-name"]`
pub(super) fn field_names(names: &[String]) -> Meta {
    let is_identifier = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.chars().all(|c| c.is_ascii_alphanumeric())
            && !words::is_keyword(name)
    };
    Meta::Array(
        names
            .iter()
            .map(|name| {
                if is_identifier(name) {
                    Meta::code(name)
                } else {
                    Meta::text(name)
                }
            })
            .collect(),
    )
}

/// The type of the value that is checked.
#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Integer,
    Number,
    String,
    IntegerOrString,
    List,
    Object,
    Other,
}

impl Holds {
    fn of(node: &Node) -> Self {
        match node.ty {
            _ if node.int_or_string => Self::IntegerOrString,
            Some(Type::Integer) => Self::Integer,
            Some(Type::Number) => Self::Number,
            Some(Type::String) => Self::String,
            Some(Type::Array) if node.item().is_some() => Self::List,
            Some(Type::Object) => Self::Object,
            _ => Self::Other,
        }
    }

    fn strings(self) -> bool {
        matches!(self, Self::String | Self::IntegerOrString)
    }

    /// Whether the derive takes `bound` for such a value.
    fn can_be_bounded_by(self, bound: f64) -> bool {
        matches!(self, Self::Number | Self::IntegerOrString)
            || self == Self::Integer && bound.fract() == 0.0
    }

    fn can_be(self, value: &Value) -> bool {
        match value {
            Value::String(_) => self.strings(),
            Value::Number(number) if number.is_i64() => self.can_be_bounded_by(0.0),
            Value::Number(_) => self == Self::Number,
            _ => false,
        }
    }
}

fn take_plain(node: &mut Node, holds: Holds) -> Vec<Meta> {
    let mut keys = take_range(node, holds);
    let factor = node
        .multiple_of
        .take_if(|factor| *factor > 0.0 && holds.can_be_bounded_by(*factor));
    keys.extend(factor.map(|factor| Meta::Code(literal::bound(factor)).under("multiple_of")));
    keys.extend(take_length(node, holds));
    let pattern = node.pattern.take_if(|_| holds.strings());
    keys.extend(pattern.map(|text| Meta::Shared(SharedText { text, name: None }).under("pattern")));
    let format = node
        .format
        .take_if(|format| holds.strings() || holds == Holds::Integer && format == "int32");
    keys.extend(Meta::stated("format", format.as_deref()));
    keys.extend(take_values(node, holds));
    keys
}

fn take_range(node: &mut Node, holds: Holds) -> Vec<Meta> {
    let [least, most] = [&mut node.minimum, &mut node.maximum].map(|bound| {
        bound
            .take_if(|bound| holds.can_be_bounded_by(*bound))
            .map(literal::bound)
    });
    let (above, least) = match least {
        Some(least) if take(&mut node.exclusive_minimum) => (Some(least), None),
        least => (None, least),
    };
    let is_exclusive = most.is_some() && take(&mut node.exclusive_maximum);
    let above = above.map(|least| Meta::Code(least).under("exclusive_minimum"));
    above
        .into_iter()
        .chain(range(least, most, is_exclusive).map(|it| it.under("range")))
        .collect()
}

fn take_length(node: &mut Node, holds: Holds) -> Option<Meta> {
    let bounds = match holds {
        _ if holds.strings() => [&mut node.min_length, &mut node.max_length],
        Holds::List => [&mut node.min_items, &mut node.max_items],
        Holds::Object => [&mut node.min_properties, &mut node.max_properties],
        _ => return None,
    };
    let length = match bounds.map(|bound| bound.take_if(|bound| *bound >= 0).map(literal::integer))
    {
        [Some(least), Some(most)] if least == most => Meta::Code(most),
        [least, most] => range(least, most, false)?,
    };
    Some(length.under("length"))
}

fn range(least: Option<String>, most: Option<String>, is_exclusive: bool) -> Option<Meta> {
    least.as_ref().or(most.as_ref())?;
    let dots = if most.is_none() || is_exclusive {
        ".."
    } else {
        "..="
    };
    Some(Meta::Code(
        [least.unwrap_or_default(), most.unwrap_or_default()].join(dots),
    ))
}

fn take_values(node: &mut Node, holds: Holds) -> Option<Meta> {
    let first = node.allowed.first()?;
    let is_like_first =
        |value: &Value| (value.is_string(), value.is_f64()) == (first.is_string(), first.is_f64());
    if !node
        .allowed
        .iter()
        .all(|value| holds.can_be(value) && is_like_first(value))
    {
        return None;
    }
    let values = take(&mut node.allowed);
    Some(
        Meta::Array(
            values
                .iter()
                .filter_map(literal::scalar)
                .map(Meta::Code)
                .collect(),
        )
        .under("values"),
    )
}

/// Takes each combinator of `node` whose branches can all be said. They speak of the value at `host`.
fn take_combinators(node: &mut Node, host: &Node) -> Vec<Meta> {
    let mut keys = Vec::new();
    // An integer-or-string has an `anyOf` of its own, which only `raw` replaces.
    let any_of = Some(("any_of", &mut node.any_of)).filter(|_| !host.int_or_string);
    for (key, branches) in [
        Some(("all_of", &mut node.all_of)),
        any_of,
        Some(("one_of", &mut node.one_of)),
    ]
    .into_iter()
    .flatten()
    {
        let said: Option<Vec<_>> = branches
            .iter()
            .map(|it| Some(Meta::Call("", branch(it, host)?)))
            .collect();
        if let Some(said) = said.filter(|said| !said.is_empty()) {
            branches.clear();
            keys.push(Meta::Call(key, said));
        }
    }
    if let Some(said) = node.not.as_ref().and_then(|it| branch(it, host)) {
        node.not = None;
        keys.push(Meta::Call("not", said));
    }
    keys
}

/// The keys of a branch, if they say all of it.
fn branch(node: &Node, host: &Node) -> Option<Vec<Meta>> {
    let mut node = node.clone();
    let mut keys = take_plain(&mut node, Holds::of(host));
    if !node.required.is_empty()
        && node
            .required
            .iter()
            .all(|name| host.is_struct() && host.properties.contains_key(name))
    {
        keys.push(field_names(&take(&mut node.required)).under("requires"));
    }
    for (name, field) in take(&mut node.properties) {
        let checks = branch(
            &field,
            host.properties.get(&name).filter(|_| host.is_struct())?,
        )?;
        keys.push(Meta::Call(
            "property",
            [vec![Meta::text(&name)], checks].concat(),
        ));
    }
    if let Some(items) = node.items.take() {
        let Items::Each(item) = items else {
            return None;
        };
        keys.push(Meta::Call(
            "items",
            branch(&item, host.item().filter(|_| host.is(Type::Array))?)?,
        ));
    }
    keys.extend(take_combinators(&mut node, host));
    (node == Node::default()).then_some(keys)
}

fn swap_combinators(a: &mut Node, b: &mut Node) {
    std::mem::swap(&mut a.all_of, &mut b.all_of);
    std::mem::swap(&mut a.any_of, &mut b.any_of);
    std::mem::swap(&mut a.one_of, &mut b.one_of);
    std::mem::swap(&mut a.not, &mut b.not);
}
