//! The checks that every node gets, whatever its structure, and the walk that compiles rules.

use kindsmith::diagnostic::Diagnostic;
use kindsmith::model::{Additional, MapType, Node, Type};
use serde_json::Value;

use super::cost::CostedExpression;
use super::crd_path::{CrdPath, Hop, MAP_VALUES, branches, children, is_resource_field};
use super::rules::{self, RuleScope};
use super::search::{PRESERVE, tuple, unsupported};
use super::structure::type_fault;
use super::{decode, lists};
use crate::Release;
use crate::cause::{forbidden, invalid, not_supported};

const TYPES: [&str; 6] = ["array", "boolean", "integer", "number", "object", "string"];

/// Checks every node below `root`. With a `scope` for them, compiles the rules and returns their
/// costs.
pub(super) fn check(
    root: &Node,
    scope: Option<RuleScope<'_>>,
    at: &CrdPath<'_>,
    release: Release,
    out: &mut Vec<Diagnostic>,
) -> Vec<CostedExpression> {
    let mut walk = Walk {
        release,
        out,
        costed: Vec::new(),
    };
    let context = Context {
        is_root: true,
        ..Context::default()
    };
    walk.node(root, at, &context, scope);
    walk.costed
}

struct Walk<'a> {
    release: Release,
    out: &'a mut Vec<Diagnostic>,
    costed: Vec<CostedExpression>,
}

/// What a node inherits from those above it.
#[derive(Clone, Copy, Default)]
struct Context<'a> {
    is_root: bool,
    is_in_metadata: bool,
    no_defaults: Option<NoDefaults<'a>>,
}

/// Where a node is, if the server allows no default there.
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
        at: &CrdPath<'_>,
        context: &Context<'_>,
        scope: Option<RuleScope<'_>>,
    ) -> bool {
        let found_before = self.out.len();
        check_node(node, at, context, self.out);
        lists::check(node, at, self.release, self.out);
        rules::check(node, at, self.release, self.out);
        let mut is_sound = self.out.len() == found_before;

        let scope = scope.map(|scope| scope.enter(node));
        for (hop, child) in children(node) {
            let scope = scope.as_ref().map(|scope| scope.child(node, at, hop));
            is_sound &= self.node(child, &at.then(hop), &context.child(node, hop), scope);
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

        if is_sound && let Some(scope) = scope {
            self.costed
                .extend(rules::compile(node, &scope, at, self.release, self.out));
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
                if self.is_root {
                    child.no_defaults = Some(NoDefaults::InTopLevel(name));
                }
            }
            MAP_VALUES if self.is_in_metadata => {
                child.no_defaults = Some(NoDefaults::InMetadataMap)
            }
            _ => {}
        }
        child
    }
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
            Some((
                Hop::Entry(keyword, name),
                decode::decode(schema).ok()?.value,
            ))
        })
    })
}

fn check_node(node: &Node, at: &CrdPath<'_>, context: &Context<'_>, out: &mut Vec<Diagnostic>) {
    for keyword in unsupported(node) {
        out.push(at.key(keyword).locate(refusal(keyword)));
    }
    check_type(node, at, out);
    check_context(node, context, at, out);
    if node.unique_items {
        let fault = forbidden(
            "uniqueItems cannot be set to true since the runtime complexity becomes quadratic",
        );
        out.push(
            at.key("uniqueItems")
                .locate(fault.hint("use `x-kubernetes-list-type: set`".to_owned())),
        );
    }
    let restricts_other_keys = !matches!(
        node.additional_properties,
        None | Some(Additional::Allowed(true))
    );
    if restricts_other_keys && !node.properties.is_empty() {
        let fault = forbidden("additionalProperties and properties are mutual exclusive");
        let hint = "unknown fields are pruned anyway; to keep them, use \
            `x-kubernetes-preserve-unknown-fields`";
        out.push(at.then(MAP_VALUES).locate(fault.hint(hint.to_owned())));
    }
}

fn check_type(node: &Node, at: &CrdPath<'_>, out: &mut Vec<Diagnostic>) {
    if let Some(Type::Other(word)) = &node.ty {
        out.push(at.key("type").locate(not_supported(word, TYPES)));
        if word == "null" {
            out.push(at.key("type").locate(forbidden(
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
                .locate(not_supported(word, ["atomic", "granular"])),
        );
    }
}

fn check_context(node: &Node, context: &Context<'_>, at: &CrdPath<'_>, out: &mut Vec<Diagnostic>) {
    if node.default.is_some()
        && let Some(reason) = context.no_defaults
    {
        let place = match reason {
            NoDefaults::InTopLevel(field) => format!("in top-level {field}"),
            NoDefaults::InMetadataMap => {
                "inside additionalProperties applying to object metadata".into()
            }
        };
        out.push(
            at.key("default")
                .locate(forbidden(format!("must not be set {place}"))),
        );
    }
    if context.is_in_metadata && node.embedded_resource {
        let fault = forbidden("must not be used inside of resource meta");
        out.push(at.key("x-kubernetes-embedded-resource").locate(fault));
    }
}

/// The server's error for an unsupported `keyword`.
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
