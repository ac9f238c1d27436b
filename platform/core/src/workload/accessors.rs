//! Facts that are read straight off a Workload.

use platform_schema::workload::v1beta1::{DependencyType, Workload};

/// The names of the Workloads that `workload` calls.
pub fn calls(workload: &Workload) -> impl Iterator<Item = &str> {
    let dependencies = workload.spec.dependencies.iter();
    dependencies
        .filter(|dependency| dependency.r#type == DependencyType::Workload)
        .map(|dependency| dependency.name.0.as_str())
}

pub(super) fn namespace(workload: &Workload) -> &str {
    match workload.metadata.namespace.as_deref() {
        None | Some("") => "default",
        Some(namespace) => namespace,
    }
}
