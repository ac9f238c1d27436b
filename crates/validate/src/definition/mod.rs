//! Judges a CustomResourceDefinition as the API server judges a new one, and a Crossplane XRD by the
//! CRD that Crossplane derives from it.
//!
//! Errors are the server's causes. Warnings with [`Reason::Declaration`] are mistakes that it lets
//! through. Each diagnostic's `path` leads to the keyword at fault in the CRD document.
//!
//! ```
//! use kindsmith_validate::definition;
//!
//! let crd = serde_json::json!({
//!     "apiVersion": "apiextensions.k8s.io/v1",
//!     "kind": "CustomResourceDefinition",
//!     "metadata": {"name": "kilns.example.com"},
//!     "spec": {
//!         "group": "example.com",
//!         "names": {"kind": "Kiln", "plural": "kilns"},
//!         "scope": "Cluster",
//!         "versions": [{"name": "v1", "storage": true, "schema": {"openAPIV3Schema": {}}}],
//!     },
//! });
//! let faults = definition::lint(&crd);
//! assert_eq!(faults[0].message, "Required value: must not be empty at the root");
//! assert_eq!(faults[0].path.to_string(), "spec.versions[0].schema.openAPIV3Schema.type");
//! ```

mod advice;
mod columns;
mod composite;
mod conversion;
mod cost;
mod decode;
mod defaults;
mod junctors;
mod keywords;
mod lists;
mod names;
mod place;
mod rules;
mod schema;
mod selectable;
mod size;
mod structure;
mod subresources;
#[cfg(test)]
mod tests;
mod versions;

use kindsmith::diagnostic::{Code, Diagnostic, Reason, Severity};
use kindsmith::model::{Definition, Xrd};
use serde_json::{Value, json};

pub use self::cost::Cost;
use crate::Refusal;
pub use crate::by_kind::in_force;

const GROUP: &str = "apiextensions.k8s.io";
const API_VERSION: &str = Definition::API_VERSION;
const KIND: &str = Definition::KIND;

/// Whether `document` is meant as a definition: it has the kind of a CRD or an XRD, or a CRD's API group.
pub fn is_definition(document: &Value) -> bool {
    let group = document["apiVersion"]
        .as_str()
        .and_then(|version| version.split_once('/'));
    document["kind"] == KIND
        || document["kind"] == Xrd::KIND
        || group.is_some_and(|(group, _)| group == GROUP)
}

/// Reads a CRD or XRD document without judging it. As on the server, `null` is an unset field.
///
/// # Errors
///
/// If it is no v1 CRD or v2 XRD, or if a field has the wrong type.
pub fn parse(document: &Value) -> Result<Definition, Refusal> {
    match read_with_warnings(document) {
        Ok((definition, _)) => Ok(definition),
        Err(error) => Err(Refusal::from(error)),
    }
}

/// [`parse`], with another type of error.
///
/// # Errors
///
/// As [`parse`].
pub fn read(document: &Value) -> Result<Definition, Box<Diagnostic>> {
    read_with_warnings(document).map(|(definition, _)| definition)
}

/// Everything that there is to say about a CRD document: [`parse`] and [`check`] in one.
pub fn lint(document: &Value) -> Vec<Diagnostic> {
    match read_with_warnings(document) {
        Ok((definition, unknown)) => [judge(&definition, document).diagnostics, unknown].concat(),
        Err(fault) => vec![*fault],
    }
}

/// The server's objections to `definition`, and our warnings.
pub fn check(definition: &Definition) -> Vec<Diagnostic> {
    judge(definition, &document_of(definition)).diagnostics
}

/// The estimated cost of each expression that the server gets as far as compiling.
///
/// A schema that all versions share is listed once, under the first.
pub fn costs(definition: &Definition) -> Vec<Cost> {
    let mut findings = Findings::default();
    versions::check(&definition.clone().installed().spec, &mut findings);
    findings.costs
}

#[derive(Default)]
struct Findings {
    diagnostics: Vec<Diagnostic>,
    costs: Vec<Cost>,
}

fn judge(definition: &Definition, document: &Value) -> Findings {
    if definition.notes.composite.is_none() {
        return judge_crd(definition, document);
    }
    let mut findings = judge_crd(&definition.clone().installed(), document);
    let of_the_crd = findings.diagnostics.into_iter().map(composite::explained);
    findings.diagnostics = of_the_crd.chain(composite::check(definition)).collect();
    findings
}

fn judge_crd(definition: &Definition, document: &Value) -> Findings {
    let mut findings = Findings::default();
    findings
        .diagnostics
        .extend(
            crate::object::metadata_faults(document)
                .into_iter()
                .map(|fault| match fault.reason {
                    Reason::UnknownField => Diagnostic::new(Code::UnknownKeyword, fault.message)
                        .at(fault.path)
                        .focus(fault.focus)
                        .hint(fault.hint),
                    _ => fault,
                }),
        );
    names::check(
        definition,
        document["metadata"]["generateName"].as_str(),
        &mut findings.diagnostics,
    );
    versions::check(&definition.spec, &mut findings);
    conversion::check(&definition.spec, &mut findings.diagnostics);
    findings.diagnostics.extend(size::check(document));
    findings
        .diagnostics
        .sort_by_key(|found| found.severity != Severity::Error);
    findings
}

fn read_with_warnings(document: &Value) -> Result<(Definition, Vec<Diagnostic>), Box<Diagnostic>> {
    let is_xrd = document["kind"] == Xrd::KIND;
    let (api_version, kind) = if is_xrd {
        (Xrd::API_VERSION, Xrd::KIND)
    } else {
        (API_VERSION, KIND)
    };
    for (key, expected) in [("apiVersion", api_version), ("kind", kind)] {
        if document[key] != expected {
            let message = format!("only `{key}: {expected}` can be read here");
            return Err(Diagnostic::error(Reason::UnknownKind, message)
                .at([key].into())
                .into());
        }
    }
    if is_xrd {
        composite::read(document)
    } else {
        decode::decode(document)
    }
}

fn document_of(definition: &Definition) -> Value {
    json!({
        "apiVersion": API_VERSION,
        "kind": KIND,
        "metadata": definition.metadata,
        "spec": definition.spec,
    })
}

/// A mistake that the server lets through.
fn mistake(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Diagnostic {
    Diagnostic::new(code, message).hint(hint.into())
}
