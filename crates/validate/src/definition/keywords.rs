//! The checks that every node gets, whatever its structure, and the walk that compiles rules.

use kindsmith::diagnostic::Diagnostic;
use kindsmith::model::{Additional, Items, MapType, Node, Type};
use serde_json::Value;

use super::cost::Expense;
use super::place::{Hop, MAP_VALUES, Place, branches, children, is_resource_field};
use super::rules::{self, Reach};
use super::structure::type_fault;
use super::{decode, lists};
use crate::cause::{forbidden, invalid, not_supported};

const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";
const TYPES: [&str; 6] = ["array", "boolean", "integer", "number", "object", "string"];

/// Checks every node below `root`. If rules `can_compile`, returns what they cost.
pub(super) fn check(
    root: &Node,
    can_compile: bool,
    at: &Place<'_>,
    out: &mut Vec<Diagnostic>,
) -> Vec<Expense> {
    let mut walk = Walk {
        out,
        expenses: Vec::new(),
    };
    let context = Context {
        is_root: true,
        ..Context::default()
    };
    walk.node(root, at, &context, can_compile.then(Reach::root));
    walk.expenses
}

struct Walk<'a> {
    out: &'a mut Vec<Diagnostic>,
    expenses: Vec<Expense>,
}

/// What a node inherits from those above it.
#[derive(Clone, Copy, Default)]
struct Context<'a> {
    is_root: bool,
    is_in_metadata: bool,
    no_defaults: Option<NoDefaults<'a>>,
}

#[derive(Clone, Copy)]
enum NoDefaults<'a> {
    InTopLevel(&'a str),
    InMetadataMap,
}

impl Walk<'_> {
    /// Returns whether the keywords of `node` and of all below it are sound.
    fn node(
        &mut self,
        node: &Node,
        at: &Place<'_>,
        context: &Context<'_>,
        reach: Option<Reach<'_>>,
    ) -> bool {
        let known = self.out.len();
        check_node(node, at, context, self.out);
        let mut is_sound = self.out.len() == known;
        let reach = reach.map(|reach| reach.enter(node, context.is_root));
        for (hop, child) in children(node) {
            let reach = reach.as_ref().map(|reach| reach.child(node, at, hop));
            is_sound &= self.node(child, &at.then(hop), &context.child(node, hop), reach);
        }
        let inner = Context {
            is_root: false,
            ..*context
        };
        for (hop, branch) in branches(node).chain(tuple(node)) {
            is_sound &= self.node(branch, &at.then(hop), &inner, None);
        }
        for (hop, hidden) in refused_schemas(node) {
            is_sound &= self.node(&hidden, &at.then(hop), &inner, None);
        }
        if let Some(reach) = reach.filter(|_| is_sound) {
            self.expenses
                .extend(rules::compile(node, &reach, at, self.out));
        }
        is_sound
    }
}

impl<'a> Context<'a> {
    fn child(&self, parent: &Node, hop: Hop<'a>) -> Self {
        let mut child = Self {
            is_root: false,
            ..*self
        };
        match hop {
            Hop::Entry(_, name)
                if (self.is_root || parent.embedded_resource) && is_resource_field(name) =>
            {
                child.is_in_metadata = true;
                child.no_defaults = self
                    .is_root
                    .then_some(NoDefaults::InTopLevel(name))
                    .or(self.no_defaults);
            }
            MAP_VALUES if self.is_in_metadata => {
                child.no_defaults = Some(NoDefaults::InMetadataMap)
            }
            _ => {}
        }
        child
    }
}

fn tuple(node: &Node) -> impl Iterator<Item = (Hop<'_>, &Node)> {
    let items = match &node.items {
        Some(Items::Tuple(items)) => &items[..],
        _ => &[],
    };
    items
        .iter()
        .enumerate()
        .map(|(index, item)| (Hop::Nth("items", index), item))
}

/// The server refuses these keywords, and still checks the schemas in them.
fn refused_schemas(node: &Node) -> impl Iterator<Item = (Hop<'_>, Node)> {
    let keywords = [
        ("definitions", &node.definitions),
        ("dependencies", &node.dependencies),
    ];
    keywords.into_iter().flat_map(|(keyword, schemas)| {
        let schemas = schemas.iter().filter_map(Value::as_object).flatten();
        schemas.filter_map(move |(name, schema)| {
            Some((Hop::Entry(keyword, name), decode::decode(schema).ok()?.0))
        })
    })
}

fn check_node(node: &Node, at: &Place<'_>, context: &Context<'_>, out: &mut Vec<Diagnostic>) {
    out.extend(unsupported(node).map(|keyword| at.key(keyword).blame(refusal(keyword))));
    check_type(node, at, out);
    check_context(node, context, at, out);
    if node.unique_items {
        let fault = forbidden(
            "uniqueItems cannot be set to true since the runtime complexity becomes quadratic",
        );
        out.push(
            at.key("uniqueItems")
                .blame(fault.hint("use `x-kubernetes-list-type: set`".to_owned())),
        );
    }
    if !node.properties.is_empty()
        && !matches!(
            node.additional_properties,
            None | Some(Additional::Allowed(true))
        )
    {
        let fault = forbidden("additionalProperties and properties are mutual exclusive");
        let hint = "unknown fields are pruned anyway; to keep them, use `x-kubernetes-preserve-unknown-fields`";
        out.push(at.then(MAP_VALUES).blame(fault.hint(hint.to_owned())));
    }
    lists::check(node, at, out);
    rules::check(node, at, out);
}

fn check_type(node: &Node, at: &Place<'_>, out: &mut Vec<Diagnostic>) {
    if let Some(Type::Other(word)) = &node.ty {
        out.push(at.key("type").blame(not_supported(word, TYPES)));
        if word == "null" {
            out.push(at.key("type").blame(forbidden(
                "type cannot be set to null, use nullable as an alternative",
            )));
        }
    }
    if node.map_type.is_some() && !node.is(Type::Object) {
        out.push(type_fault(
            node,
            "must be object if x-kubernetes-map-type is specified",
            at,
        ));
    }
    if let Some(MapType::Other(word)) = &node.map_type {
        out.push(
            at.key("x-kubernetes-map-type")
                .blame(not_supported(word, ["atomic", "granular"])),
        );
    }
}

fn check_context(node: &Node, context: &Context<'_>, at: &Place<'_>, out: &mut Vec<Diagnostic>) {
    if let Some(reason) = context.no_defaults.filter(|_| node.default.is_some()) {
        let place = match reason {
            NoDefaults::InTopLevel(field) => format!("in top-level {field}"),
            NoDefaults::InMetadataMap => {
                "inside additionalProperties applying to object metadata".into()
            }
        };
        out.push(
            at.key("default")
                .blame(forbidden(format!("must not be set {place}"))),
        );
    }
    if context.is_in_metadata && node.embedded_resource {
        let fault = forbidden("must not be used inside of resource meta");
        out.push(at.key("x-kubernetes-embedded-resource").blame(fault));
    }
}

/// The keywords of JSON Schema, or values of them, that `node` uses and the server refuses.
fn unsupported(node: &Node) -> impl Iterator<Item = &'static str> {
    let keywords = [
        ("id", node.id.is_some()),
        ("additionalItems", node.additional_items.is_some()),
        ("patternProperties", has_entries(&node.pattern_properties)),
        ("definitions", has_entries(&node.definitions)),
        ("dependencies", node.dependencies.is_some()),
        ("$ref", node.reference.is_some()),
        ("items", tuple(node).next().is_some()),
        (PRESERVE, node.preserve_unknown_fields == Some(false)),
    ];
    keywords
        .into_iter()
        .filter_map(|(keyword, is_set)| is_set.then_some(keyword))
}

/// Whether `node` has no structural form. An empty `$ref` or `dependencies` is refused, but has one.
pub(super) fn defeats_structure(node: &Node) -> bool {
    node.dialect.is_some()
        || unsupported(node).any(|keyword| match keyword {
            "$ref" => node.reference.as_deref() != Some(""),
            "dependencies" => has_entries(&node.dependencies),
            _ => true,
        })
}

fn has_entries(value: &Option<Value>) -> bool {
    value
        .as_ref()
        .is_some_and(|value| value.as_object().is_none_or(|map| !map.is_empty()))
}

fn refusal(keyword: &str) -> Diagnostic {
    let refused = forbidden(format!("{keyword} is not supported"));
    match keyword {
        "items" => forbidden("items must be a schema object and not an array"),
        PRESERVE => invalid(false, "must be true or undefined"),
        "$ref" | "definitions" => refused.hint("write each schema out where it is used".to_owned()),
        "patternProperties" => {
            refused.hint("use `additionalProperties` and a rule on the keys".to_owned())
        }
        _ => refused,
    }
}
