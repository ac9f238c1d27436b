//! Enums in serde's three tagged forms: a string, or an object whose rules tie fields to variants.

use super::claim::Claim;
use super::flatten::remove_default;
use super::hoist::{Hoisted, Use, hoist, same_schema};
use super::property::{Presence, add_property};
use super::rules::{self, OneOf, check_visible, claimed, guarded};
use super::{Site, listed};
use crate::Context;
use crate::context::placeholder;
use crate::model::{Node, Rule, RuleReason, Type, ValueNote};

pub struct Variant {
    pub(super) name: String,
    pub(super) has_data: bool,
    /// Its data; an empty object where it has none.
    pub(super) node: Node,
}

impl Variant {
    pub fn new(
        cx: &Context,
        site: Site,
        name: &str,
        has_data: bool,
        describe: &dyn Fn(Site) -> Node,
    ) -> Self {
        Self {
            name: name.to_owned(),
            has_data,
            node: cx.in_member(name, site.into(), &|| describe(site)),
        }
    }
}

/// The variants whose gates are open.
pub fn open_variants(cx: &Context, mut variants: Vec<Variant>) -> Vec<Variant> {
    if variants
        .iter()
        .all(|variant| variant.node.notes.gate.is_some())
    {
        let message = "every variant has a gate, so without them the enum allows no value";
        cx.error(message, "put the gate on the field that holds the enum");
        return variants;
    }
    variants.retain(|Variant { node, .. }| {
        let notes = &node.notes;
        cx.gates.admit(notes.gate.as_deref(), notes.origins.site())
    });
    variants
}

/// `"Unit"`, or `{"Variant": data}`.
pub fn externally_tagged(cx: &Context, variants: Vec<Variant>) -> Node {
    if variants.iter().all(|variant| !variant.has_data) {
        return names_of(&variants);
    }
    if let Some(Variant { name, node, .. }) = variants.iter().find(|variant| !variant.has_data) {
        cx.error_at(
            node.notes.origins.site(),
            format!(
                "serde writes `{name}` as a string and the variants with data as objects, \
                 but a field has one type"
            ),
            "add `#[serde(tag = \"type\")]` to the enum, or `{}` after the variant",
        );
        return placeholder();
    }
    let mut object = Node::of(Type::Object);
    let is_only = variants.len() == 1;
    for Variant { name, mut node, .. } in variants {
        if !is_only {
            check_visible(cx, &name, &node);
            remove_default(cx, &name, &mut node, "no other variant could be chosen");
        }
        add_property(cx, &mut object, &name, node, Presence::required_if(is_only));
    }
    if !is_only {
        let names: Vec<_> = object.properties.keys().cloned().collect();
        object
            .rules
            .push(rules::one_of(OneOf::Exactly, &names, cx.site()));
    }
    object
}

/// `{"tag": "Variant", ...fields}`.
pub fn internally_tagged(cx: &Context, tag: &str, variants: Vec<Variant>) -> Node {
    let tag = Tag { cx, name: tag };
    let mut object = tag.object(&variants);
    let Hoisted {
        object: fields,
        uses,
        rules,
    } = hoist(cx, variants.into_iter().map(into_data).collect());
    for (name, field) in fields.properties {
        add_property(
            cx,
            &mut object,
            &name,
            field,
            Presence::required_if(fields.required.contains(&name)),
        );
    }
    for (name, used) in uses {
        object
            .rules
            .extend(tag.presence_rules(&[&name], &used, &object));
    }
    for (variant, rules) in rules {
        let is_chosen = tag.is(&[variant]);
        object
            .rules
            .extend(rules.into_iter().map(|rule| guarded(rule, &is_chosen)));
    }
    object
}

/// `{"tag": "Variant", "content": data}`.
pub fn adjacently_tagged(cx: &Context, tag: &str, content: &str, variants: Vec<Variant>) -> Node {
    let tag = Tag { cx, name: tag };
    let mut object = tag.object(&variants);
    let count = variants.len();
    let with_data: Vec<_> = variants
        .into_iter()
        .filter(|variant| variant.has_data)
        .map(into_data)
        .collect();
    let names: Vec<_> = with_data.iter().map(|(name, _)| name.clone()).collect();
    let Some(Hoisted {
        object: mut data,
        uses,
        ..
    }) = one_content(cx, content, with_data)
    else {
        return object;
    };

    data.notes.gate = None;
    data.notes.doc = Some(format!("The data of the chosen `{}`.", tag.name));
    let is_always_set = names.len() == count;
    if !is_always_set {
        check_visible(cx, content, &data);
        remove_default(
            cx,
            content,
            &mut data,
            "the variants without data would be refused",
        );
    }
    add_property(
        cx,
        &mut object,
        content,
        data,
        Presence::required_if(is_always_set),
    );
    if !is_always_set {
        object.rules.extend(tag.presence_rules(
            &[content],
            &Use {
                allowed_in: names.clone(),
                required_in: names,
            },
            &object,
        ));
    }
    for (name, used) in uses {
        object
            .rules
            .extend(tag.presence_rules(&[content, &name], &used, &object));
    }
    object
}

/// The one schema that the content of all `variants` shares, if any has content.
fn one_content(cx: &Context, content: &str, variants: Vec<(String, Node)>) -> Option<Hoisted> {
    let (first_name, first) = variants.first()?;
    let alike = |object| {
        Some(Hoisted {
            object,
            uses: Default::default(),
            rules: Vec::new(),
        })
    };
    let Some((other_name, other)) = variants.iter().find(|(_, node)| !same_schema(node, first))
    else {
        return alike(first.clone());
    };
    if variants
        .iter()
        .all(|(_, node)| node.is_struct() && node.rules.is_empty())
    {
        return Some(hoist(cx, variants));
    }
    let (first_type, other_type) = (first.type_in_words(), other.type_in_words());
    let difference = if first_type == other_type {
        format!("has other constraints in `{other_name}` than in `{first_name}`")
    } else {
        format!("is {first_type} in `{first_name}` and {other_type} in `{other_name}`")
    };
    cx.error_at(
        other.notes.origins.site(),
        format!("`{content}` {difference}, but a field has one schema"),
        "remove `content`, and name each variant's data, as in `Text { text: String }`",
    );
    alike(placeholder())
}

/// A variant's deprecation is told with its name, not with its fields.
fn into_data(Variant { name, mut node, .. }: Variant) -> (String, Node) {
    node.notes.deprecated = None;
    (name, node)
}

/// A string that is the name of one of `variants`.
fn names_of(variants: &[Variant]) -> Node {
    let mut node = Node::of(Type::String);
    for variant in variants {
        node.allowed.push(variant.name.as_str().into());
        node.notes.values.push(ValueNote {
            value: variant.name.clone(),
            doc: variant.node.notes.doc.clone(),
            deprecated: variant.node.notes.deprecated.clone(),
            gate: variant.node.notes.gate.clone(),
        });
    }
    node
}

/// The field that names the variant.
struct Tag<'a> {
    cx: &'a Context,
    name: &'a str,
}

impl Tag<'_> {
    /// An object with only the tag.
    fn object(&self, variants: &[Variant]) -> Node {
        let (mut object, mut tag) = (Node::of(Type::Object), names_of(variants));
        tag.notes.doc = Some("Chooses the variant, and with it the other fields.".to_owned());
        check_visible(self.cx, self.name, &tag);
        add_property(self.cx, &mut object, self.name, tag, Presence::Required);
        object
    }

    fn is(&self, variants: &[String]) -> Claim {
        Claim::Is(self.name.to_owned(), variants.to_vec())
    }

    /// The rules that require `object`'s field at `path` in some variants, and forbid it in others.
    fn presence_rules(&self, path: &[&str], used: &Use, object: &Node) -> Vec<Rule> {
        let is_set = Claim::Has(super::strings(path.iter().copied()));
        let rule = |claim, demand, variants: &[String], reason| {
            let message = format!(
                "{} is {demand} when {} is {}",
                path.join("."),
                self.name,
                listed(variants, "or")
            );
            let field_path = path.iter().map(|name| {
                if name.contains('.') {
                    format!("['{name}']")
                } else {
                    format!(".{name}")
                }
            });
            Rule {
                reason: Some(reason),
                field_path: Some(field_path.collect()),
                ..claimed(claim, message, self.cx.site())
            }
        };

        let mut rules = Vec::new();
        if !used.required_in.is_empty() {
            let claim = self.is(&used.required_in).implies(is_set.clone());
            rules.push(rule(
                claim,
                "required",
                &used.required_in,
                RuleReason::Required,
            ));
        }
        let variant_count = object.properties[self.name].allowed.len();
        if used.allowed_in.len() < variant_count {
            let claim = is_set.implies(self.is(&used.allowed_in));
            rules.push(rule(
                claim,
                "only allowed",
                &used.allowed_in,
                RuleReason::Forbidden,
            ));
        }
        rules
    }
}
