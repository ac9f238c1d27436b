//! The `JsonSchema` of a type that derives `Schema`.

use std::cell::{Cell, RefCell};

use schemars::json_schema;
use schemars::transform::transform_subschemas;
use serde_json::{Value, json};

use crate::context::{Conventions, short_name};
use crate::derive::finish;
use crate::model::{Node, Type};
use crate::schema::unless_refused;
use crate::{Context, Schema};

/// Starts a `pattern` that holds a whole schema as JSON.
const MARK: &str = "kindsmith:";

// Schemars passes no context through a foreign type.
thread_local! {
    /// The types being described, to catch a cycle through a foreign type.
    static UNDER_WAY: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) };
    static MARKS_STRINGS: Cell<bool> = const { Cell::new(false) };
}

/// The schema of `T` for schemars. One with errors allows no value, and says why.
pub fn json_schema<T: Schema + ?Sized>() -> schemars::Schema {
    let refusal = |why: String| json_schema!({ "not": {}, "description": why });
    let name = std::any::type_name::<T>();
    if UNDER_WAY.with_borrow(|names| names.contains(&name)) {
        return refusal(format!("`{}` contains itself", short_name(name)));
    }

    let conventions = Conventions {
        like_kube_rs: true,
        ..Conventions::default()
    };
    UNDER_WAY.with_borrow_mut(|names| names.push(name));
    let cx = Context::new(conventions);
    let node = finish(T::schema(&cx), &cx);
    UNDER_WAY.with_borrow_mut(Vec::pop);

    // The kind's own run cannot close a gate from outside a foreign type.
    if MARKS_STRINGS.get() && !cx.gates.uses.borrow().is_empty() {
        let name = short_name(name);
        return refusal(format!(
            "`{name}` has a gate, so the type around it must derive `Schema`"
        ));
    }
    match unless_refused(node, cx.take_diagnostics()) {
        Ok(node) => translate(node).unwrap_or_else(|error| refusal(error.to_string())),
        Err(errors) => {
            let messages: Vec<_> = errors.into_iter().map(|error| error.message).collect();
            refusal(messages.join("; "))
        }
    }
}

/// Runs `generate` so that each of our string types carries its whole schema in its `pattern`. That
/// is the one constraint which schemars keeps of the type of a map's keys.
pub(super) fn with_marked_strings(generate: impl FnOnce() -> Value) -> Value {
    let marked_before = MARKS_STRINGS.replace(true);
    let schema = generate();
    MARKS_STRINGS.set(marked_before);
    schema
}

/// The schema that `pattern` carries, if [`with_marked_strings`] wrote it.
pub(super) fn marked_string(pattern: &str) -> Option<Node> {
    serde_json::from_str(pattern.strip_prefix(MARK)?).ok()
}

fn translate(mut node: Node) -> serde_json::Result<schemars::Schema> {
    if MARKS_STRINGS.get() && node.is(Type::String) && node.allowed.is_empty() {
        let constraints = Node {
            description: None,
            ..node.clone()
        };
        node.pattern = Some(format!("{MARK}{}", serde_json::to_string(&constraints)?));
    }
    let mut schema = serde_json::to_value(node)?.try_into()?;
    rewrite_keywords(&mut schema);
    Ok(schema)
}

/// Rewrites the keywords in which a CRD differs from JSON Schema. Kubernetes' extensions stay.
fn rewrite_keywords(schema: &mut schemars::Schema) {
    // Without a `type` there is nothing to add `null` to, and kube-rs needs the keyword.
    if schema.get("nullable").is_some()
        && let Some(ty) = schema.get_mut("type")
    {
        *ty = json!([ty.take(), "null"]);
        schema.remove("nullable");
    }
    for (flag, bound) in [
        ("exclusiveMinimum", "minimum"),
        ("exclusiveMaximum", "maximum"),
    ] {
        if schema.remove(flag).is_some()
            && let Some(limit) = schema.remove(bound)
        {
            schema.insert(flag.to_owned(), limit);
        }
    }
    transform_subschemas(&mut rewrite_keywords, schema);
}
