//! Holds the objects that a Workload stands for to the API server's checks.

use std::collections::HashMap;

use kindsmith::diagnostic::{Diagnostic, Path, Step};
use kindsmith_builtin::BuiltinValidator;
use kindsmith_validate::Kubernetes;

use super::Workload;
use super::accessors::namespace;
use super::manifest::{Kind, Manifest, label};
use crate::paths::{concat, value_at};

/// For each of `workloads`, what `kubernetes` finds in the `manifests` that were rendered for it.
///
/// A finding points into the override that caused it, or else at the Workload's name.
pub fn check_rendered(
    workloads: &[&Workload],
    manifests: &[Manifest],
    kubernetes: Kubernetes,
) -> Vec<Vec<Diagnostic>> {
    let mut by_owner = HashMap::<_, Vec<_>>::new();
    for manifest in manifests
        .iter()
        .filter(|it| BuiltinValidator::covers(&it.body))
    {
        let name = manifest.body["metadata"]["labels"][label::WORKLOAD].as_str();
        let owner = (manifest.namespace.as_str(), name.unwrap_or_default());
        by_owner.entry(owner).or_default().push(manifest);
    }
    let findings = workloads.iter().map(|workload| {
        let own = by_owner.get(&(namespace(workload), workload.name()));
        check_own(workload, own.map_or(&[], Vec::as_slice), kubernetes)
    });
    findings.collect()
}

fn check_own(workload: &Workload, own: &[&Manifest], kubernetes: Kubernetes) -> Vec<Diagnostic> {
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
