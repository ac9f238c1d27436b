//! Judges a CustomResourceDefinition as the API server judges a new one, and a Crossplane XRD by
//! the CRD that Crossplane derives from it.
//!
//! Errors are the server's causes. Warnings are mistakes that it accepts.
//! Each diagnostic's `path` leads to the keyword at fault in the CRD document.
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

mod assessment;
mod columns;
mod composite;
mod conversion;
mod cost;
mod crd_path;
mod decode;
mod defaults;
mod dropped;
mod junctors;
mod keywords;
mod lints;
mod lists;
mod names;
mod pattern;
mod rules;
mod schema;
mod search;
mod selectable;
mod size;
mod structure;
mod subresources;
#[cfg(test)]
mod tests;
mod versions;

use indexmap::IndexMap;
use kindsmith::diagnostic::{Code, Diagnostic, Reason};
use kindsmith::model::{Definition, Xrd};
use serde_json::{Value, json};

use self::assessment::Assessment;
pub use self::cost::Cost;
use self::crd_path::CrdPath;
use self::decode::Decoded;
#[doc(hidden)]
pub use crate::by_kind::in_force;
use crate::{Kubernetes, Refusal, Release};

const GROUP: &str = "apiextensions.k8s.io";

/// Whether `document` is meant as a definition: it has the kind of a CRD or an XRD, or a CRD's API
/// group.
pub fn is_definition(document: &Value) -> bool {
    let group = document["apiVersion"]
        .as_str()
        .and_then(|version| version.split_once('/'));
    document["kind"] == Definition::KIND
        || document["kind"] == Xrd::KIND
        || group.is_some_and(|(group, _)| group == GROUP)
}

/// Reads a CRD or XRD document without judging it. As on the server, `null` is an unset field.
///
/// # Errors
///
/// If it is no v1 CRD and no XRD, or if a field has the wrong type.
pub fn parse(document: &Value) -> Result<Definition, Refusal> {
    match read_with_warnings(document) {
        Ok(decoded) => Ok(decoded.value),
        Err(error) => Err(Refusal::from(error)),
    }
}

/// [`parse`], with another type of error.
///
/// # Errors
///
/// As [`parse`].
#[deprecated = "use `parse`, whose error is a `Refusal` like every other in this crate"]
pub fn read(document: &Value) -> Result<Definition, Box<Diagnostic>> {
    read_with_warnings(document).map(|decoded| decoded.value)
}

/// Everything that there is to say about a CRD document: [`parse`] and [`check`] in one.
pub fn lint(document: &Value) -> Vec<Diagnostic> {
    lint_on(document, Kubernetes::default())
}

/// [`lint`], as these releases judge.
pub fn lint_on(document: &Value, kubernetes: Kubernetes) -> Vec<Diagnostic> {
    match read_with_warnings(document) {
        Ok(decoded) => {
            let mut diagnostics =
                kubernetes.findings(|release| judge(&decoded.value, document, release).diagnostics);
            diagnostics.extend(decoded.unknown_fields);
            diagnostics
        }
        Err(fault) => vec![*fault],
    }
}

/// The server's objections to `definition`, and our warnings.
pub fn check(definition: &Definition) -> Vec<Diagnostic> {
    check_on(definition, Kubernetes::default())
}

/// [`check`], as these releases judge.
pub fn check_on(definition: &Definition, kubernetes: Kubernetes) -> Vec<Diagnostic> {
    let document = document_of(definition);
    kubernetes.findings(|release| judge(definition, &document, release).diagnostics)
}

/// Where `definition` departs from Kubernetes' API conventions. Nothing inside a node with a
/// `core_type` counts, since its author cannot change that.
///
/// A schema that several versions share is reported under the first.
pub fn conventions(definition: &Definition) -> Vec<Diagnostic> {
    let versions = &definition.spec.versions;
    let mut found = Vec::new();
    for (index, version) in versions.iter().enumerate() {
        let is_repeat = versions[..index].iter().any(|earlier| {
            earlier.schema == version.schema && earlier.subresources == version.subresources
        });
        if !is_repeat {
            lints::check_conventions(version, &CrdPath::SPEC.nth("versions", index), &mut found);
        }
    }
    // Crossplane turns the subresource on by itself.
    if definition.notes.composite.is_some() {
        found.retain(|found| found.code != Code::NoStatusSubresource);
    }
    found
}

/// The estimated cost of each expression that the server gets as far as compiling.
///
/// A schema that all versions share is listed once, under the first.
pub fn costs(definition: &Definition) -> Vec<Cost> {
    costs_on(definition, Kubernetes::default())
}

/// [`costs`], each as the release that estimates it highest.
pub fn costs_on(definition: &Definition, kubernetes: Kubernetes) -> Vec<Cost> {
    let spec = definition.clone().installed().spec;
    let mut highest = IndexMap::<String, Cost>::new();
    for release in kubernetes.releases() {
        let mut assessment = Assessment::on(release);
        let spec = dropped::kept_by(release, &spec, &mut assessment.diagnostics);
        versions::check(&spec, &mut assessment);
        for cost in assessment.costs {
            let known = highest.entry(cost.path.to_string()).or_insert(cost.clone());
            known.estimate = known.estimate.max(cost.estimate);
        }
    }
    highest.into_values().collect()
}

fn judge(definition: &Definition, document: &Value, release: Release) -> Assessment {
    if definition.notes.composite.is_none() {
        return judge_crd(definition, document, release);
    }
    let mut assessment = judge_crd(&definition.clone().installed(), document, release);
    let of_derived_crd = assessment.diagnostics.into_iter().map(composite::explained);
    assessment.diagnostics = of_derived_crd.chain(composite::check(definition)).collect();
    assessment
}

/// `document` is `definition` as it was written, with all of its metadata.
fn judge_crd(definition: &Definition, document: &Value, release: Release) -> Assessment {
    let mut assessment = Assessment::on(release);
    for fault in crate::object::metadata_faults(document, release) {
        // The server drops an unknown field of a definition, rather than refusing it.
        let is_dropped = fault.code == Code::UnknownField;
        assessment.diagnostics.push(if is_dropped {
            as_dropped_field(fault)
        } else {
            fault
        });
    }

    let generate_name = document["metadata"]["generateName"].as_str();
    names::check(definition, generate_name, &mut assessment.diagnostics);
    let spec = dropped::kept_by(release, &definition.spec, &mut assessment.diagnostics);
    versions::check(&spec, &mut assessment);
    conversion::check(&spec, release, &mut assessment.diagnostics);
    assessment.diagnostics.extend(size::check(document));

    // Errors come first.
    assessment.diagnostics.sort_by_key(|found| found.severity);
    assessment
}

fn as_dropped_field(fault: Diagnostic) -> Diagnostic {
    let path = fault.path.clone();
    fault.with_code(Code::UnknownKeyword).at(path)
}

/// The definition, and a finding for each field that decoding dropped.
fn read_with_warnings(document: &Value) -> Result<Decoded<Definition>, Box<Diagnostic>> {
    let is_xrd = document["kind"] == Xrd::KIND;
    let (api_version, kind) = if is_xrd && document["apiVersion"] == Xrd::LEGACY_API_VERSION {
        (Xrd::LEGACY_API_VERSION, Xrd::KIND)
    } else if is_xrd {
        (Xrd::API_VERSION, Xrd::KIND)
    } else {
        (Definition::API_VERSION, Definition::KIND)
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
        return composite::read(document);
    }
    let mut decoded: Decoded<Definition> = decode::decode(document)?;
    let stored = document["status"]["storedVersions"].as_array();
    let stored = stored.into_iter().flatten().filter_map(Value::as_str);
    decoded.value.notes.stored_versions = stored.map(str::to_owned).collect();
    Ok(decoded)
}

fn document_of(definition: &Definition) -> Value {
    json!({
        "apiVersion": Definition::API_VERSION,
        "kind": Definition::KIND,
        "metadata": definition.metadata,
        "spec": definition.spec,
    })
}
