//! What Crossplane demands of an XRD itself, before it derives a CRD.

use kindsmith::diagnostic::{Code, Diagnostic, Focus, Path, Step};
use kindsmith::model::{Definition, Xrd};
use serde_json::Value;

use super::crd_path::CrdPath;
use super::decode::{Decoded, decode};
use super::names;
use crate::cause::{forbidden, invalid, not_supported, required, type_invalid};

const UPDATE_POLICIES: [&str; 2] = ["Automatic", "Manual"];
const DELETE_POLICIES: [&str; 2] = ["Background", "Foreground"];

pub(super) fn read(document: &Value) -> Result<Decoded<Definition>, Box<Diagnostic>> {
    let Decoded {
        value,
        unknown_fields,
    } = decode::<Xrd>(document)?;
    let definition = Definition::from(value);
    let mut found: Vec<_> = unknown_fields.into_iter().map(strictly).collect();
    found.extend(faults_of_format(document, &definition));
    Ok(Decoded {
        value: definition,
        unknown_fields: found,
    })
}

/// An XRD is a custom resource, so an unknown field is refused anywhere but in its schemas.
fn strictly(unknown: Diagnostic) -> Diagnostic {
    let in_schema = Step::from("openAPIV3Schema");
    let above = unknown.path.steps().split_last().map(|(_, above)| above);
    if above.is_some_and(|above| above.contains(&in_schema)) {
        return unknown;
    }
    let message = format!("unknown field \"{}\"", unknown.path);
    let error = Diagnostic::new(Code::UnknownField, message).hint(unknown.hint);
    error.at(unknown.path).focus(Focus::Key)
}

/// What depends on the XRD's `apiVersion`, or on fields that the model keeps only for claims.
fn faults_of_format(document: &Value, xrd: &Definition) -> Vec<Diagnostic> {
    let spec = &document["spec"];
    let is_v1 = document["apiVersion"] == Xrd::LEGACY_API_VERSION;
    let composite = xrd.notes.composite.as_ref();
    let is_legacy = composite.is_some_and(|composite| composite.legacy.is_some());
    let mut found = Vec::new();

    for field in LEGACY_FIELDS {
        if !is_legacy && !spec[field.key].is_null() {
            let detail = if is_v1 { field.in_v1 } else { field.in_v2 };
            let error = invalid("object", detail).at(["spec", field.key].into());
            found.push(
                error
                    .field("spec")
                    .focus(Focus::Key)
                    .hint(field.hint.to_owned()),
            );
        }
    }
    // This is how `kubectl get` shows a v1 XRD.
    if is_legacy && !is_v1 && document["metadata"]["uid"].is_null() {
        let message = "this scope can be read and updated through v2, but not created";
        let warning = Diagnostic::new(Code::DeprecatedField, message);
        let hint = format!("set `apiVersion: {}`", Xrd::LEGACY_API_VERSION);
        found.push(warning.at(["spec", "scope"].into()).hint(hint));
    }
    let conversion = &spec["conversion"];
    if is_v1 && conversion.is_object() && conversion["strategy"] != "Webhook" {
        let detail = "Webhook configuration is required when conversion strategy is Webhook";
        let hint = "a v1 XRD takes no other strategy: remove `conversion`".to_owned();
        found.push(
            invalid("object", detail)
                .at(["spec", "conversion"].into())
                .hint(hint),
        );
    }
    let key = "defaultCompositeDeletePolicy";
    found.extend(policy_fault(key, spec[key].as_str(), DELETE_POLICIES));
    found
}

/// A field that only an XRD of the legacy scope may have, and the server's words for the others.
struct LegacyField {
    key: &'static str,
    in_v1: &'static str,
    in_v2: &'static str,
    hint: &'static str,
}

const LEGACY_FIELDS: [LegacyField; 2] = [
    LegacyField {
        key: "claimNames",
        in_v1: "Only LegacyCluster composite resources can offer claims",
        in_v2: "Claims aren't supported in apiextensions.crossplane.io/v2",
        hint: "use a namespaced kind in their place",
    },
    LegacyField {
        key: "connectionSecretKeys",
        in_v1: "Only LegacyCluster composite resources support connection secrets",
        in_v2: "XR connection secrets aren't supported in apiextensions.crossplane.io/v2",
        hint: "compose a Secret as one more resource",
    },
];

pub(super) fn check(xrd: &Definition) -> Vec<Diagnostic> {
    let mut found = xrd.dropped_by_crossplane();
    if let Some(composite) = &xrd.notes.composite {
        let policy = composite.update_policy.as_deref();
        found.extend(policy_fault(
            "defaultCompositionUpdatePolicy",
            policy,
            UPDATE_POLICIES,
        ));
        if let Some(selector) = &composite.default_revision_selector {
            check_selector(selector, &mut found);
        }
    }
    if let Some(claim) = xrd.claim() {
        check_claim_names(xrd, &claim, &mut found);
    }
    for (index, version) in xrd.spec.versions.iter().enumerate() {
        if version.storage && !version.served {
            let detail = format!("the referenceable version {} must be served", version.name);
            let path = Path::from(["spec", "versions"]).join(index).join("served");
            found.push(forbidden(detail).at(path));
        }
    }
    found
}

fn policy_fault(key: &str, policy: Option<&str>, known: [&str; 2]) -> Option<Diagnostic> {
    let policy = policy.filter(|policy| !known.contains(policy))?;
    Some(not_supported(policy, known).at(["spec", key].into()))
}

/// Crossplane copies the selector into each object, whose schema requires `matchLabels`.
fn check_selector(selector: &Value, found: &mut Vec<Diagnostic>) {
    let path = Path::from(["spec", "defaultCompositionRevisionSelector"]);
    let labels_path = path.join("matchLabels");
    let Some(labels) = selector["matchLabels"].as_object() else {
        let hint = "put the labels to select by under `matchLabels`".to_owned();
        return found.push(required("").at(labels_path).hint(hint));
    };
    for (key, value) in labels.iter().filter(|(_, value)| !value.is_string()) {
        found.push(type_invalid(value, "must be a string").at(labels_path.join(key.as_str())));
    }
    for key in selector
        .as_object()
        .into_iter()
        .flat_map(|keys| keys.keys())
    {
        if key != "matchLabels" && key != "matchExpressions" {
            let path = path.join(key.as_str());
            let error = Diagnostic::new(Code::UnknownField, format!("unknown field \"{path}\""));
            found.push(error.at(path).focus(Focus::Key));
        }
    }
}

fn check_claim_names(xrd: &Definition, claim: &Definition, found: &mut Vec<Diagnostic>) {
    let (own, claims) = (&xrd.spec.names, &claim.spec.names);
    names::check_names(claims, &CrdPath::SPEC.key("claimNames"), found);
    for (key, name, of_composite) in [
        ("kind", &claims.kind, &own.kind),
        ("plural", &claims.plural, &own.plural),
        ("singular", &claims.singular, &own.singular),
        ("listKind", &claims.list_kind, &own.list_kind),
    ] {
        if !name.is_empty() && name == of_composite {
            let error = invalid(name, "conflicts with composite resource name");
            found.push(error.at(["spec", "claimNames", key].into()));
        }
    }
}

/// Words the hint of an error in the derived CRD for whoever wrote the XRD.
pub(super) fn explained(fault: Diagnostic) -> Diagnostic {
    if fault.code != Code::StorageVersion {
        return fault;
    }
    fault.hint("in an XRD, exactly one version is `referenceable`".to_owned())
}
