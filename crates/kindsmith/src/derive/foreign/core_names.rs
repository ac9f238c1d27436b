//! Finds Kubernetes' own types in an inlined JSON Schema, which has lost their names.

use serde_json::{Map, Value};

/// The keyword that holds the name of a core type, such as `io.k8s.api.core.v1.PodSpec`.
pub(super) const CORE_TYPE: &str = "x-kindsmith-core-type";

/// Sets [`CORE_TYPE`] in `inlined`. `with_references` is the same schema with a `$ref` to one of
/// `definitions` for each named type.
pub(super) fn mark(inlined: &mut Value, with_references: &Value, definitions: &Map<String, Value>) {
    match inlined {
        Value::Object(keywords) => mark_object(keywords, with_references, definitions),
        Value::Array(branches) => {
            for (index, branch) in branches.iter_mut().enumerate() {
                mark(branch, &with_references[index], definitions);
            }
        }
        _ => {}
    }
}

fn mark_object(
    inlined: &mut Map<String, Value>,
    with_references: &Value,
    definitions: &Map<String, Value>,
) {
    let optional = optional_reference(with_references).filter(|_| !is_optional_union(inlined));
    let mut expanded = with_references;
    if let Some((name, definition)) = resolve(optional.unwrap_or(with_references), definitions) {
        expanded = definition;
        if name.starts_with("io.k8s.") {
            inlined.insert(CORE_TYPE.to_owned(), name.into());
            // Schemars cannot add `null` to a schema without a `type`, such as that of `Quantity`.
            if optional.is_some() {
                inlined.insert("nullable".to_owned(), true.into());
            }
            // A scalar's own description is about its Go implementation, and pages long.
            let is_scalar = definition.get("properties").is_none();
            if is_scalar && with_references.get("description").is_none() {
                inlined.remove("description");
            }
        }
    }
    for (keyword, inner) in inlined {
        mark(inner, &expanded[keyword], definitions);
    }
}

/// The first branch of `anyOf: [{$ref: ...}, {type: null}]`.
fn optional_reference(schema: &Value) -> Option<&Value> {
    match &schema["anyOf"].as_array()?[..] {
        [reference, null] if null["type"] == "null" && reference["$ref"].is_string() => {
            Some(reference)
        }
        _ => None,
    }
}

/// Whether inlining has kept the `anyOf` of an `Option`, as it does around a union.
fn is_optional_union(inlined: &Map<String, Value>) -> bool {
    inlined
        .get("anyOf")
        .is_some_and(|branches| branches[1]["type"] == "null")
}

fn resolve<'a>(
    schema: &'a Value,
    definitions: &'a Map<String, Value>,
) -> Option<(&'a str, &'a Value)> {
    let name = schema["$ref"].as_str()?.strip_prefix("#/definitions/")?;
    Some((name, definitions.get(name)?))
}
