//! Whether each default is a value that its own schema accepts.

use std::mem;

use kindsmith::diagnostic::{Code, Diagnostic, Path, Step};
use kindsmith::model::Node;
use kindsmith_cel::Budget;
use serde_json::{Value, json};

use super::place::{Hop, MAP_VALUES, Place, children, is_resource_field};
use super::schema::any_node;
use crate::cause::invalid;
use crate::object::{embedded_faults, keyword_faults, rule_faults, unknown_fields};
use crate::schema::Schema;

pub(super) fn check(root: &Node, at: &Place<'_>) -> Vec<Diagnostic> {
    if !any_node(root, &|node| node.default.is_some()) {
        return Vec::new();
    }
    // To a default, the root is a resource like any embedded one.
    let mut root = root.clone();
    root.embedded_resource = true;
    let schemas = Schemas {
        whole: &Schema::compile(&root),
        keywords: &Schema::for_defaults(&root),
    };
    let mut walk = Walk {
        out: Vec::new(),
        budget: Budget::default(),
        other_budget: Budget::default(),
        is_below_map: false,
    };
    walk.node(&root, schemas, None, at);
    walk.out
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
    out: Vec<Diagnostic>,
    /// All defaults of a schema share one object's budget for rules.
    budget: Budget,
    other_budget: Budget,
    /// The server checks no default there, and still fills it in.
    is_below_map: bool,
}

/// The resource whose `apiVersion`, `kind` or `metadata` a node is in, and the way from there.
#[derive(Clone)]
struct Surroundings<'a> {
    resource: &'a Schema,
    hops: Vec<Hop<'a>>,
}

impl Walk {
    fn node<'a>(
        &mut self,
        node: &'a Node,
        schemas: Schemas<'a>,
        around: Option<Surroundings<'a>>,
        at: &Place<'_>,
    ) {
        let around = around.filter(|_| !node.embedded_resource);
        if let Some(default) = &schemas.whole.default {
            let faults = self.faults(default, schemas, around.as_ref(), &at.key("default"));
            self.out.extend(faults.into_iter().map(|fault| {
                if self.is_below_map {
                    unchecked(fault)
                } else {
                    fault
                }
            }));
        }
        for (hop, child) in children(node) {
            let Some(inner) = schemas.child(hop) else {
                continue;
            };
            let is_meta = node.embedded_resource
                && matches!(hop, Hop::Entry(_, name) if is_resource_field(name));
            let entered = || {
                is_meta.then(|| Surroundings {
                    resource: schemas.whole,
                    hops: Vec::new(),
                })
            };
            let mut around = around.clone().or_else(entered);
            around.iter_mut().for_each(|around| around.hops.push(hop));
            match hop {
                MAP_VALUES if !self.is_below_map => self.map_values(child, inner, &at.then(hop)),
                _ => self.node(child, inner, around, &at.then(hop)),
            }
        }
    }

    /// Walks on a budget of its own, so that our advice cannot change the server's verdict.
    fn map_values(&mut self, node: &Node, schemas: Schemas<'_>, at: &Place<'_>) {
        mem::swap(&mut self.budget, &mut self.other_budget);
        self.is_below_map = true;
        self.node(node, schemas, None, at);
        self.is_below_map = false;
        mem::swap(&mut self.budget, &mut self.other_budget);
    }

    /// Unknown fields, and the faults of the first pass that finds any.
    fn faults(
        &mut self,
        default: &Value,
        schemas: Schemas<'_>,
        around: Option<&Surroundings<'_>>,
        at: &Place<'_>,
    ) -> Vec<Diagnostic> {
        let Schemas { whole, keywords } = schemas;
        let (unknown, mut faults) = match around {
            Some(around) => (
                None,
                Vec::from_iter(around.fault(default).map(|fault| at.blame(fault))),
            ),
            None => (
                unknown_fault(default, whole, at),
                within(at, embedded_faults(whole, default), Spelling::Joined),
            ),
        };
        if faults.is_empty() {
            let found = keyword_faults(keywords, default)
                .into_iter()
                .map(|fault| with_leading_dot(fault, whole));
            faults = within(at, found, Spelling::Dotted);
        }
        for old in [Some(default), None] {
            if faults.is_empty() {
                faults = within(
                    at,
                    rule_faults(whole, default, old, &mut self.budget),
                    Spelling::Joined,
                );
            }
        }
        unknown.into_iter().chain(faults).collect()
    }
}

impl Surroundings<'_> {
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
            default,
            format!("must result in valid metadata: {causes}"),
        ))
    }
}

fn unknown_fault(default: &Value, schema: &Schema, at: &Place<'_>) -> Option<Diagnostic> {
    let first = unknown_fields(schema, default)
        .into_iter()
        .find(|found| !is_in_metadata(&found.path, schema));
    let first = within(at, first, Spelling::Joined).pop()?;
    let fault = invalid(default, "must not have unknown fields")
        .hint(first.message)
        .hint(first.hint);
    Some(fault.at(first.path).focus(first.focus).field(at.field()))
}

fn is_in_metadata(path: &Path, schema: &Schema) -> bool {
    let mut schema = Some(schema);
    path.steps().iter().any(|step| {
        let is_metadata = *step == Step::from("metadata")
            && schema.is_some_and(|schema| schema.embedded_resource);
        schema = schema.and_then(|schema| match step {
            Step::Key(key) => schema.entry(key),
            Step::Index(_) => schema.item(),
        });
        is_metadata
    })
}

/// The server names a key of a map after the map, which as a default has an empty name.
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
fn within(
    at: &Place<'_>,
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
