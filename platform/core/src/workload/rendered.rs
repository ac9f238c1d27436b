//! Holds the objects that a Workload stands for to the API server's checks.

use kindsmith::diagnostic::{Diagnostic, Path, Step};
use kindsmith_builtin::BuiltinValidator;
use kindsmith_validate::Kubernetes;

use super::Workload;
use super::accessors::namespace;
use super::manifest::{Kind, Manifest, label};
use crate::paths::{concat, value_at};

/// What `kubernetes` finds in those of the `manifests` that were rendered for `workload`.
///
/// A finding points into the override that caused it, or else at the Workload's name.
pub fn check_rendered(
    workload: &Workload,
    manifests: &[Manifest],
    kubernetes: Kubernetes,
) -> Vec<Diagnostic> {
    let own = manifests.iter().filter(|manifest| {
        manifest.namespace == namespace(workload)
            && manifest.body["metadata"]["labels"][label::WORKLOAD] == workload.name()
            && BuiltinValidator::covers(&manifest.body)
    });

    let mut findings = Vec::new();
    for manifest in own {
        let verdict = BuiltinValidator::new(kubernetes).create(&manifest.body);
        for found in verdict.diagnostics() {
            let message = format!(
                "in the rendered {manifest}: {}: {}",
                found.field, found.message
            );
            let place = in_override(workload, manifest, found.path.steps())
                .unwrap_or_else(|| Path::from(["metadata", "name"]));
            findings.push(found.clone().with_message(message).at(place));
        }
    }
    findings
}

/// The place in the patches of `manifest` that is nearest to `steps`. Of two, the later one counts.
fn in_override(workload: &Workload, manifest: &Manifest, steps: &[Step]) -> Option<Path> {
    let overrides = workload.spec.overrides.iter().enumerate();
    let applied = overrides.filter(|(_, applied)| {
        Kind::from(applied.kind) == manifest.kind && manifest.name == workload.name()
    });
    let reaches = applied.map(|(index, applied)| {
        let patch = applied.patch.clone().into();
        let depths = 1..=steps.len();
        let depth = depths.take_while(|&depth| value_at(&patch, &steps[..depth]).is_some());
        (depth.count(), index)
    });

    let (depth, index) = reaches.max()?;
    let patch = Path::from(["spec", "overrides"]).join(index).join("patch");
    Some(concat(&patch, &steps[..depth]))
}
