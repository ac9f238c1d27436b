//! Untagged enums, where one structural schema can take exactly what serde reads.

use super::annotated::apply_raw;
use super::claim::Claim;
use super::hoist::{Hoisted, hoist};
use super::rules::{claimed, guarded, lowered};
use super::{Variant, listed};
use crate::Context;
use crate::context::placeholder;
use crate::model::{Node, Type};

const ADD_A_TAG: &str = "add `#[serde(tag = \"type\")]`, and give each variant named fields";

pub fn untagged(cx: &Context, mut variants: Vec<Variant>) -> Node {
    if let Some(Variant { name, node, .. }) = variants.iter().find(|variant| !variant.has_data) {
        let message =
            format!("serde writes the untagged `{name}` as `null`, which the server removes");
        cx.error_at(
            node.notes.origins.site(),
            message,
            "remove the variant, and wrap the enum in an `Option`",
        );
        return placeholder();
    }
    // A variant with an error stands for the whole enum, which then gets no further errors.
    let is_broken = |variant: &Variant| variant.node.notes.rust.broken;
    if let Some(broken) = variants.iter().position(is_broken) {
        return variants.swap_remove(broken).node;
    }
    if variants.len() == 1 {
        return variants.swap_remove(0).node;
    }

    let all = |test: fn(&Node) -> bool| variants.iter().all(|variant| test(&variant.node));
    if all(Node::is_struct) {
        structs(cx, variants)
    } else if all(|node| node.is(Type::Integer) || node.is(Type::Number)) {
        let ty = if all(|node| node.is(Type::Integer)) {
            Type::Integer
        } else {
            Type::Number
        };
        scalars(cx, ty, variants)
    } else if all(|node| node.is(Type::String) || node.is(Type::Integer)) {
        integers_or_strings(cx, variants)
    } else {
        let shapes: Vec<_> = variants
            .iter()
            .map(|Variant { name, node, .. }| format!("`{name}` is {}", node.type_in_words()))
            .collect();
        cx.error(
            format!(
                "this enum has no structural form: {}",
                listed(&shapes, "and")
            ),
            ADD_A_TAG,
        );
        placeholder()
    }
}

/// Variants of one scalar type, of which a value must fit any.
fn scalars(cx: &Context, ty: Type, variants: Vec<Variant>) -> Node {
    let mut merged = Node::of(ty);
    for Variant { name, mut node, .. } in variants {
        apply_raw(cx, &mut node);
        if !node.rules.is_empty() || node.default.is_some() || node.nullable || node.notes.immutable
        {
            let message =
                format!("a rule, default or null cannot hold for the untagged `{name}` alone");
            cx.error_at(node.notes.origins.site(), message, "move it to the enum");
        }
        merged.notes.values.append(&mut node.notes.values);
        let format = node.format.take().filter(|_| node.is(Type::String));
        merged.any_of.push(Node {
            ty: None,
            title: None,
            example: None,
            format,
            ..node
        });
    }
    let only_lists_values = |branch: &Node| {
        *branch
            == Node {
                allowed: branch.allowed.clone(),
                ..Node::default()
            }
    };
    if merged.any_of.contains(&Node::default()) {
        merged.any_of.clear();
    } else if merged.any_of.iter().all(only_lists_values) {
        merged.allowed = merged
            .any_of
            .drain(..)
            .flat_map(|branch| branch.allowed)
            .collect();
    } else if merged.any_of.len() == 1 {
        let only = merged.any_of.remove(0);
        return Node {
            ty: merged.ty,
            notes: merged.notes,
            ..only
        };
    }
    merged
}

/// A keyword for one type ignores the other, so the constraints of both can stand side by side.
fn integers_or_strings(cx: &Context, variants: Vec<Variant>) -> Node {
    let (integers, strings): (Vec<_>, Vec<_>) = variants
        .into_iter()
        .partition(|variant| variant.node.is(Type::Integer));
    if integers.is_empty() {
        return scalars(cx, Type::String, strings);
    }
    let (integer, string) = (
        scalars(cx, Type::Integer, integers),
        scalars(cx, Type::String, strings),
    );
    if string.format.is_some() || integer.has_combinator() || string.has_combinator() {
        cx.error(
            "an integer-or-string has no room for a format, or for several constraints of one kind",
            ADD_A_TAG,
        );
    }
    let mut merged = Node {
        minimum: integer.minimum,
        maximum: integer.maximum,
        exclusive_minimum: integer.exclusive_minimum,
        exclusive_maximum: integer.exclusive_maximum,
        multiple_of: integer.multiple_of,
        min_length: string.min_length,
        max_length: string.max_length,
        pattern: string.pattern,
        notes: string.notes,
        ..Node::integer_or_string()
    };
    // But `enum` would apply to both.
    for (ty, what, values) in [
        ("int", "a number", integer.allowed),
        ("string", "a string", string.allowed),
    ] {
        let values: Vec<_> = values.iter().map(ToString::to_string).collect();
        if !values.is_empty() {
            let rule = format!("type(self) != {ty} || self in [{}]", values.join(", "));
            merged.rules.push(lowered(
                rule,
                format!("{what} must be {}", listed(&values, "or")),
                cx.site(),
            ));
        }
    }
    merged
}

/// Variants that their fields tell apart.
fn structs(cx: &Context, variants: Vec<Variant>) -> Node {
    if let Some((earlier, later)) = ambiguity(&variants) {
        cx.error_at(
            later.node.notes.origins.site(),
            format!(
                "this union is ambiguous: serde can read a `{}` as a `{}`, and lose fields",
                later.name, earlier.name
            ),
            &format!(
                "give `{}` a required field that `{}` lacks, or {ADD_A_TAG}",
                earlier.name, later.name
            ),
        );
        return placeholder();
    }
    let shapes: Vec<_> = variants
        .iter()
        .map(|variant| shape_in_words(&variant.node))
        .collect();
    let Hoisted {
        mut object,
        uses,
        rules,
    } = hoist(
        cx,
        variants
            .into_iter()
            .map(|variant| (variant.name, variant.node))
            .collect(),
    );
    let fits = |variant: &String| {
        let mut demands = Vec::new();
        for (field, used) in &uses {
            if used.required_in.contains(variant) {
                demands.push(Claim::has(field));
            } else if !used.allowed_in.contains(variant) {
                demands.push(Claim::has(field).negated());
            }
        }
        Claim::All(demands)
    };
    let fits_any = Claim::Any(rules.iter().map(|(variant, _)| fits(variant)).collect());
    object.rules.push(claimed(
        fits_any,
        format!("the fields must be {}", listed(&shapes, "or")),
        cx.site(),
    ));
    for (variant, rules) in rules {
        object
            .rules
            .extend(rules.into_iter().map(|rule| guarded(rule, &fits(&variant))));
    }
    object
}

/// Serde takes the first variant that has all it needs, and ignores the other fields.
fn ambiguity(variants: &[Variant]) -> Option<(&Variant, &Variant)> {
    for (position, later) in variants.iter().enumerate() {
        for earlier in &variants[..position] {
            let mut needed = earlier.node.required.iter();
            if needed.all(|name| later.node.properties.contains_key(name)) {
                return Some((earlier, later));
            }
        }
    }
    None
}

/// `{path, mode?}`
fn shape_in_words(node: &Node) -> String {
    let fields: Vec<_> = node
        .properties
        .keys()
        .map(|name| format!("{name}{}", if node.requires(name) { "" } else { "?" }))
        .collect();
    format!("{{{}}}", fields.join(", "))
}
