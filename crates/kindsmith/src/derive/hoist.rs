//! Merges the objects of an enum's variants into one, since a structural schema has no unions.

use std::mem::take;

use indexmap::IndexMap;

use super::flatten::{hand_down_to_fields, remove_default};
use super::rules::check_visible;
use crate::Context;
use crate::model::{Node, Rule, Type};

/// The fields of all variants in one object, and what is left to say in rules.
pub(super) struct Hoisted {
    pub(super) object: Node,
    /// The fields that are not the same to every variant.
    pub(super) uses: IndexMap<String, Use>,
    /// The rules of each variant.
    pub(super) rules: Vec<(String, Vec<Rule>)>,
}

/// The variants that have a field, and those that need it.
#[derive(Default)]
pub(super) struct Use {
    pub(super) allowed_in: Vec<String>,
    pub(super) required_in: Vec<String>,
}

pub(super) fn hoist(cx: &Context, variants: Vec<(String, Node)>) -> Hoisted {
    let count = variants.len();
    let mut hoisted = Hoisted {
        object: Node::of(Type::Object),
        uses: IndexMap::new(),
        rules: Vec::new(),
    };
    for (name, node) in variants {
        hoisted.add(cx, name, node);
    }

    for (name, used) in take(&mut hoisted.uses) {
        let is_in_every_variant = used.allowed_in.len() == count;
        if is_in_every_variant && used.required_in.len() == count {
            hoisted.object.required.push(name);
            continue;
        }
        if is_in_every_variant && used.required_in.is_empty() {
            continue;
        }

        let field = &mut hoisted.object.properties[&name];
        if !is_in_every_variant {
            remove_default(cx, &name, field, "the variants without it would be refused");
        }
        if check_visible(cx, &name, field) {
            hoisted.uses.insert(name, used);
        }
    }
    hoisted
}

impl Hoisted {
    fn add(&mut self, cx: &Context, variant: String, mut node: Node) {
        let site = node.notes.origins.site().cloned();
        let refuse = |message: String, hint| cx.error_at(site.as_ref(), message, hint);
        if node.notes.rust.broken {
            return;
        }
        if !node.is_struct() || node.preserves_unknown_fields() {
            let message = format!(
                "`{variant}` must hold a struct with known fields, but holds {}",
                node.type_in_words()
            );
            return refuse(
                message,
                "give the value a name, as in `Variant { value: T }`",
            );
        }
        if let Some(keyword) =
            hand_down_to_fields(cx, &mut node).or(node.has_combinator().then_some("a combinator"))
        {
            refuse(
                format!("`{keyword}` cannot hold for `{variant}` alone"),
                "put it on the fields, or say it in a `#[rule]`",
            );
        }
        for (name, field) in node.properties {
            let used = self.uses.entry(name.clone()).or_default();
            match self.object.properties.get(&name) {
                Some(earlier) if !same_schema(earlier, &field) => cx.error_at(
                    field.notes.origins.site(),
                    format!(
                        "`{name}` differs between `{}` and `{variant}`, and a field has one schema",
                        used.allowed_in[0]
                    ),
                    "rename one, or give both the same type and constraints",
                ),
                Some(_) => {}
                None => {
                    self.object.properties.insert(name.clone(), field);
                }
            }
            used.allowed_in.push(variant.clone());
            if node.required.contains(&name) {
                used.required_in.push(variant.clone());
            }
        }
        self.rules.push((variant, node.rules));
    }
}

/// Whether the server would treat both alike. Immutability becomes rules only later.
pub(super) fn same_schema(a: &Node, b: &Node) -> bool {
    fn immutability(node: &Node) -> Vec<bool> {
        let inner = node
            .properties
            .values()
            .chain(node.element())
            .flat_map(immutability);
        inner.chain([node.notes.immutable]).collect()
    }
    a == b && immutability(a) == immutability(b)
}
