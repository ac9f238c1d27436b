//! Whether each default is a value that its own schema accepts.

use std::mem;

use kindsmith::diagnostic::{Code, Diagnostic, Path, Step};
use kindsmith::model::Node;
use kindsmith_cel::{Budget, Shape};
use serde_json::{Value, json};

use super::crd_path::{CrdPath, Hop, MAP_VALUES, children, is_resource_field};
use super::search::any_node;
use crate::Release;
use crate::cause::{invalid, shown};
use crate::object::{embedded_faults, keyword_faults, rule_faults, unknown_fields};
use crate::schema::{Schema, root_shape, shape_of};

pub(super) fn check(root: &Node, at: &CrdPath<'_>, release: Release) -> Vec<Diagnostic> {
    let mut walk = Walk {
        release,
        out: Vec::new(),
        budget: Budget::default(),
        lint_budget: Budget::default(),
        is_below_map: false,
    };
    // To a default, the root is a resource like any embedded one.
    if root.default.is_some() || has_default_in_meta_field(root) {
        let mut root = root.clone();
        root.embedded_resource = true;
        walk.search(&root, None, at);
    } else if any_node(root, &|node| node.default.is_some()) {
        walk.search_inside(root, root_shape(root).as_ref(), at);
    }
    walk.out
}

fn has_default_in_meta_field(resource: &Node) -> bool {
    let mut fields = resource.properties.iter();
    fields.any(|(name, field)| {
        is_resource_field(name) && any_node(field, &|node| node.default.is_some())
    })
}

/// One node, compiled as it is and as the keyword check sees it.
#[derive(Clone, Copy)]
struct Schemas<'a> {
    whole: &'a Schema,
    keywords: &'a Schema,
}

impl Schemas<'_> {
    fn child(self, hop: Hop<'_>) -> Option<Self> {
        let step = |schema| match hop {
            Hop::Entry(_, name) => Schema::property(schema, name),
            MAP_VALUES => schema.values(),
            _ => schema.item(),
        };
        Some(Self {
            whole: step(self.whole)?,
            keywords: step(self.keywords)?,
        })
    }
}

struct Walk {
    release: Release,
    out: Vec<Diagnostic>,
    /// All defaults of a schema share one object's budget for rules.
    budget: Budget,
    /// The budget for the defaults below a map, which only we check.
    lint_budget: Budget,
    /// The server checks no default there, and still fills it in.
    is_below_map: bool,
}

/// A node in the `apiVersion`, `kind` or `metadata` of a resource, and the way from that resource.
#[derive(Clone)]
struct MetaField<'a> {
    resource: &'a Schema,
    hops: Vec<Hop<'a>>,
}

impl Walk {
    /// Goes down to the outermost defaults, and compiles only what they need.
    fn search(&mut self, node: &Node, inherited: Option<&Shape>, at: &CrdPath<'_>) {
        if node.default.is_some() || (node.embedded_resource && has_default_in_meta_field(node)) {
            let schemas = Schemas {
                whole: &Schema::build(node, inherited, self.release),
                keywords: &Schema::for_defaults(node, self.release),
            };
            self.node(node, schemas, None, at);
        } else {
            self.search_inside(node, shape_of(node, inherited).as_ref(), at);
        }
    }

    fn search_inside(&mut self, node: &Node, shape: Option<&Shape>, at: &CrdPath<'_>) {
        for (hop, child) in children(node) {
            let inherited = shape.and_then(|shape| match hop {
                Hop::Entry(_, name) => shape.property(name),
                _ => shape.element(),
            });
            self.below(hop, |walk| walk.search(child, inherited, &at.then(hop)));
        }
    }

    fn node<'a>(
        &mut self,
        node: &'a Node,
        schemas: Schemas<'a>,
        meta_field: Option<MetaField<'a>>,
        at: &CrdPath<'_>,
    ) {
        let meta_field = if node.embedded_resource {
            None
        } else {
            meta_field
        };
        if let Some(default) = &schemas.whole.default {
            for fault in self.faults(default, schemas, meta_field.as_ref(), &at.key("default")) {
                self.out.push(if self.is_below_map {
                    unchecked(fault)
                } else {
                    fault
                });
            }
        }

        for (hop, child) in children(node) {
            let Some(inner) = schemas.child(hop) else {
                continue;
            };
            if hop == MAP_VALUES && !self.is_below_map {
                self.below(hop, |walk| walk.node(child, inner, None, &at.then(hop)));
                continue;
            }

            let mut meta_field = meta_field.clone();
            if node.embedded_resource
                && matches!(hop, Hop::Entry(_, name) if is_resource_field(name))
            {
                meta_field = Some(MetaField {
                    resource: schemas.whole,
                    hops: Vec::new(),
                });
            }
            if let Some(meta_field) = &mut meta_field {
                meta_field.hops.push(hop);
            }
            self.node(child, inner, meta_field, &at.then(hop));
        }
    }

    /// A map's values get a budget of their own, so that our advice cannot change the server's verdict.
    fn below(&mut self, hop: Hop<'_>, walk: impl FnOnce(&mut Self)) {
        if hop != MAP_VALUES || self.is_below_map {
            return walk(self);
        }
        mem::swap(&mut self.budget, &mut self.lint_budget);
        self.is_below_map = true;
        walk(self);
        self.is_below_map = false;
        mem::swap(&mut self.budget, &mut self.lint_budget);
    }

    /// Unknown fields, and the faults of the first pass that finds any.
    fn faults(
        &mut self,
        default: &Value,
        schemas: Schemas<'_>,
        meta_field: Option<&MetaField<'_>>,
        at: &CrdPath<'_>,
    ) -> Vec<Diagnostic> {
        let Schemas { whole, keywords } = schemas;
        let mut unknown = None;
        let mut faults = Vec::new();
        if let Some(meta_field) = meta_field {
            faults.extend(meta_field.fault(default).map(|fault| at.locate(fault)));
        } else {
            unknown = unknown_fault(default, whole, at);
            faults = moved_to(at, embedded_faults(whole, default), Spelling::Joined);
        }

        if faults.is_empty() {
            let found = keyword_faults(keywords, default)
                .into_iter()
                .map(|fault| with_leading_dot(fault, whole));
            faults = moved_to(at, found, Spelling::Dotted);
        }
        // Rules run as on an update that changes nothing, and then as on a create.
        for old in [Some(default), None] {
            if faults.is_empty() {
                faults = moved_to(
                    at,
                    rule_faults(whole, default, old, &mut self.budget),
                    Spelling::Joined,
                );
            }
        }
        unknown.into_iter().chain(faults).collect()
    }
}

impl MetaField<'_> {
    /// Judges the smallest resource that holds `default`.
    fn fault(&self, default: &Value) -> Option<Diagnostic> {
        let mut object = self
            .hops
            .iter()
            .rfold(default.clone(), |inner, hop| match *hop {
                Hop::Entry(_, name) => json!({name: inner}),
                _ => json!([inner]),
            });
        for (key, value) in [("apiVersion", "validation/v1"), ("kind", "Validation")] {
            object.as_object_mut()?.entry(key).or_insert(value.into());
        }
        let faults = embedded_faults(self.resource, &object);
        let causes: Vec<_> = faults
            .iter()
            .map(|fault| format!("{}: {}", fault.field, fault.message))
            .collect();
        let causes = match &causes[..] {
            [] => return None,
            [only] => only.clone(),
            several => format!("[{}]", several.join(", ")),
        };
        Some(invalid(
            shown(default, self.resource.release),
            format!("must result in valid metadata: {causes}"),
        ))
    }
}

/// The error for the first unknown field of `default`, outside of any metadata.
fn unknown_fault(default: &Value, schema: &Schema, at: &CrdPath<'_>) -> Option<Diagnostic> {
    let first = unknown_fields(schema, default)
        .into_iter()
        .find(|found| !is_in_metadata(&found.path, schema));
    let first = moved_to(at, first, Spelling::Joined).pop()?;
    let fault = invalid(
        shown(default, schema.release),
        "must not have unknown fields",
    )
    .hint(first.message)
    .hint(first.hint);
    Some(fault.at(first.path).focus(first.focus).field(at.field()))
}

/// Whether `path` leads from `schema` into the metadata of an embedded resource.
fn is_in_metadata(path: &Path, mut schema: &Schema) -> bool {
    for step in path.steps() {
        let inner = match step {
            Step::Key(key) if key == "metadata" && schema.embedded_resource => return true,
            Step::Key(key) => schema.entry(key),
            Step::Index(_) => schema.item(),
        };
        let Some(inner) = inner else { return false };
        schema = inner;
    }
    false
}

/// The server spells a key of a map as `<map>.<key>`, and a default's own name is empty.
fn with_leading_dot(mut fault: Diagnostic, schema: &Schema) -> Diagnostic {
    let is_below_map_key =
        schema.values().is_some() && matches!(fault.path.steps(), [Step::Key(_), ..]);
    if is_below_map_key
        && let Some(failure) = &mut fault.keyword_failure
        && failure.subject == fault.field
    {
        failure.subject.insert(0, '.');
        fault.message = failure.to_string();
    }
    fault
}

/// How the server appends a field that starts with an index.
#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    /// `default[0]`
    Joined,
    /// `default.[0]`
    Dotted,
}

/// Moves errors from within a default to within the definition.
fn moved_to(
    at: &CrdPath<'_>,
    found: impl IntoIterator<Item = Diagnostic>,
    spelling: Spelling,
) -> Vec<Diagnostic> {
    let moved = found.into_iter().filter(Diagnostic::is_error).map(|fault| {
        let inner = fault.field.strip_prefix('.').unwrap_or(&fault.field);
        let is_joined = inner.is_empty() || spelling == Spelling::Joined && inner.starts_with('[');
        let field = format!("{}{}{inner}", at.field(), if is_joined { "" } else { "." });
        let path = at
            .path()
            .steps()
            .iter()
            .chain(fault.path.steps())
            .cloned()
            .collect();
        fault.at(path).field(field)
    });
    moved.collect()
}

/// Turns the error of a default that the server does not check into our warning.
fn unchecked(fault: Diagnostic) -> Diagnostic {
    let message = format!(
        "an object that gets this default is refused: {}",
        fault.message
    );
    Diagnostic::new(Code::InvalidMapDefault, message)
        .at(fault.path)
        .focus(fault.focus)
        .hint(fault.hint)
}
