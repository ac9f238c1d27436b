//! What Crossplane demands of an XRD itself, before it derives a CRD.

use kindsmith::diagnostic::{Code, Diagnostic, Focus, Path};
use kindsmith::model::{Definition, Xrd};
use serde_json::Value;

use super::decode::{Decoded, decode};
use crate::cause::{forbidden, invalid, not_supported};

const UPDATE_POLICIES: [&str; 2] = ["Automatic", "Manual"];

pub(super) fn read(document: &Value) -> Result<Decoded<Definition>, Box<Diagnostic>> {
    let Decoded {
        value,
        unknown_fields,
    } = decode::<Xrd>(document)?;
    Ok(Decoded {
        value: value.into(),
        unknown_fields: unknown_fields.into_iter().map(refuse_v1_field).collect(),
    })
}

/// Turns the warning about an unknown field into an error, if only v1 XRDs have that field.
fn refuse_v1_field(unknown: Diagnostic) -> Diagnostic {
    let (subject, hint) = match unknown.field.as_str() {
        "spec.claimNames" => ("Claims", "use a namespaced kind in their place"),
        "spec.connectionSecretKeys" => (
            "XR connection secrets",
            "compose a Secret as one more resource",
        ),
        _ => return unknown,
    };
    let detail = format!("{subject} aren't supported in {}", Xrd::API_VERSION);
    invalid("object", detail)
        .at(unknown.path)
        .field("spec")
        .focus(Focus::Key)
        .hint(hint.to_owned())
}

pub(super) fn check(xrd: &Definition) -> Vec<Diagnostic> {
    let mut found = xrd.dropped_by_crossplane();
    if let Some(composite) = &xrd.notes.composite
        && let Some(policy) = &composite.update_policy
        && !UPDATE_POLICIES.contains(&policy.as_str())
    {
        let path = Path::from(["spec", "defaultCompositionUpdatePolicy"]);
        found.push(not_supported(policy, UPDATE_POLICIES).at(path));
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

/// Words the hint of an error in the derived CRD for whoever wrote the XRD.
pub(super) fn explained(fault: Diagnostic) -> Diagnostic {
    if fault.code != Code::StorageVersion {
        return fault;
    }
    fault.hint("in an XRD, exactly one version is `referenceable`".to_owned())
}
