//! What Crossplane demands of an XRD itself, before it derives a CRD.

use kindsmith::diagnostic::{Code, Diagnostic, Focus, Path};
use kindsmith::model::{Definition, Xrd};
use serde_json::Value;

use super::decode::decode;
use crate::cause::{forbidden, invalid, not_supported};

/// The XRD, with a warning for each unknown field and an error for each that only older XRDs have.
pub(super) fn read(document: &Value) -> Result<(Definition, Vec<Diagnostic>), Box<Diagnostic>> {
    let (xrd, unknown) = decode::<Xrd>(document)?;
    let retired = |found: Diagnostic| {
        let (why, hint) = match found.field.as_str() {
            "spec.claimNames" => ("Claims aren't", "use a namespaced kind in their place"),
            "spec.connectionSecretKeys" => (
                "XR connection secrets aren't",
                "compose a Secret as one more resource",
            ),
            _ => return found,
        };
        let refusal = invalid(
            "object",
            format_args!("{why} supported in {}", Xrd::API_VERSION),
        );
        refusal
            .at(found.path)
            .field("spec")
            .focus(Focus::Key)
            .hint(hint.to_owned())
    };
    Ok((xrd.into(), unknown.into_iter().map(retired).collect()))
}

pub(super) fn check(xrd: &Definition) -> Vec<Diagnostic> {
    let mut found = xrd.dropped_by_crossplane();
    let policy = xrd
        .notes
        .composite
        .as_ref()
        .and_then(|it| it.update_policy.as_deref());
    if let Some(policy) = policy.filter(|policy| !["Automatic", "Manual"].contains(policy)) {
        found.push(
            not_supported(policy, ["Automatic", "Manual"]).at([
                "spec",
                "defaultCompositionUpdatePolicy",
            ]
            .into()),
        );
    }
    for (index, version) in xrd
        .spec
        .versions
        .iter()
        .enumerate()
        .filter(|(_, it)| it.storage && !it.served)
    {
        let refusal = forbidden(format_args!(
            "the referenceable version {} must be served",
            version.name
        ));
        found.push(refusal.at(Path::from(["spec", "versions"]).join(index).join("served")));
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
