//! The `configSchema` of a service, which defaults and validates a cluster's `config` for it.

use kindsmith::diagnostic::{Diagnostic, Path, Reason, Step};
use kindsmith::model::{Definition, Node};
use kindsmith_validate::{Refusal, ValueValidator, definition};
use serde_json::{Value, json};

/// The keywords that can demand that a setting is present.
const DEMANDING_KEYWORDS: [&str; 6] = [
    "required",
    "minProperties",
    "allOf",
    "anyOf",
    "oneOf",
    "x-kubernetes-validations",
];

#[derive(Debug)]
pub(super) struct ConfigSchema {
    /// The config of a cluster that gives none.
    pub(super) default: Value,
    pub(super) when_enabled: ValueValidator,
    /// Demands no setting, since a disabled service need not be configured.
    pub(super) when_disabled: ValueValidator,
}

impl ConfigSchema {
    pub(super) fn new(mut schema: Value) -> Result<Self, Refusal> {
        let strict = parse(&schema)?;
        make_optional(&mut schema);
        let relaxed = parse(&schema)?;
        Ok(Self {
            default: strict.default.clone().unwrap_or(json!({})),
            when_enabled: ValueValidator::new(&strict),
            when_disabled: ValueValidator::new(&relaxed),
        })
    }
}

/// Reads `schema` as the server reads a CRD's, so that a misspelt keyword is found. The other
/// demands on a CRD, such as its cost, do not apply.
fn parse(schema: &Value) -> Result<Node, Refusal> {
    let crd = json!({
        "apiVersion": Definition::API_VERSION,
        "kind": Definition::KIND,
        "spec": { "versions": [{ "name": "v1", "schema": { "openAPIV3Schema": schema } }] },
    });
    let definition = definition::parse(&crd)
        .map_err(|refusal| Vec::from_iter(refusal.into_iter().map(in_service_definition)))?;

    let mut errors = Vec::new();
    for found in definition::lint(&crd) {
        if found.reason == Reason::UnknownField {
            let error = Diagnostic::error(found.reason, "unknown keyword")
                .hint(found.hint)
                .at(found.path)
                .focus(found.focus);
            errors.push(in_service_definition(error));
        }
    }
    if !errors.is_empty() {
        return Err(errors.into());
    }

    let version = definition.spec.versions.into_iter().next();
    Ok(version
        .and_then(|version| version.schema)
        .unwrap_or_default())
}

/// Moves a diagnostic from the CRD that [`parse`] builds to the service's `spec.configSchema`.
fn in_service_definition(found: Diagnostic) -> Diagnostic {
    let root = Step::from("openAPIV3Schema");
    let steps = found.path.steps().iter();
    let inside = steps.skip_while(|&step| *step != root).skip(1).cloned();
    let start = ["spec", "configSchema"].map(Step::from);
    let path: Path = start.into_iter().chain(inside).collect();
    found.at(path)
}

/// Removes the [`DEMANDING_KEYWORDS`] from `schema` and from the objects among its properties.
fn make_optional(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else {
        return;
    };
    if !keywords.contains_key("properties") {
        return;
    }
    keywords.retain(|keyword, _| !DEMANDING_KEYWORDS.contains(&keyword.as_str()));
    if let Some(Value::Object(properties)) = keywords.get_mut("properties") {
        for property in properties.values_mut() {
            make_optional(property);
        }
    }
}
