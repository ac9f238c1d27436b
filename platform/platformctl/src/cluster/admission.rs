//! Refuses at `kubectl apply` what the controller would later report as `Invalid`.

use kindsmith::diagnostic::Diagnostic;
use kindsmith_kube::KubeObject;
use kindsmith_kube::webhook::{Findings, Request};
use platform::workload::{self, Translator, Workload};
use platform_schema::workload::v1beta1::WorkloadSpec;
use serde_json::json;

/// The faults that a Workload has on its own. A clash with another is left to the controller.
pub(super) fn validate(
    translator: &Translator,
    object: &KubeObject<WorkloadSpec>,
    request: &Request<WorkloadSpec>,
) -> Findings {
    // A Workload that is stored already can still be labelled and deleted, valid or not.
    if request
        .old
        .as_ref()
        .is_some_and(|old| old.spec == object.spec)
    {
        return Findings::new();
    }

    let workload = Workload::from(object.clone());
    if let Err(errors) = check_schema(&workload) {
        return Findings::from_iter(errors);
    }
    let errors = translator.render_among(&workload, []).err();
    let written = json!({ "apiVersion": request.written_as });
    let as_written = |error| workload::as_written(error, &workload, &written);
    errors.into_iter().flatten().map(as_written).collect()
}

/// The translator takes valid Workloads only, and the server has not validated the fields that an
/// old client's annotation restored.
pub(super) fn check_schema(workload: &Workload) -> Result<(), Vec<Diagnostic>> {
    let verdict = workload::admit(json!(Workload::new(workload.name(), workload.spec.clone())));
    if verdict.is_valid() {
        Ok(())
    } else {
        Err(verdict.errors().cloned().collect())
    }
}
