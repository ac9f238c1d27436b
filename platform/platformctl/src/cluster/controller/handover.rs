//! Hands a Deployment's replica count to its autoscaler, without letting it fall.
//!
//! A field that loses its last manager goes back to its default, which here is 1. So a second
//! manager holds the count until the autoscaler changes it. Each step is decided from the
//! Deployment's `managedFields`, so it does not matter where a restart comes.

use kube::ResourceExt;
use kube::api::{DynamicObject, Patch, PatchParams};
use platform::workload::{Kind, label};
use serde_json::json;

use super::objects::{Failure, Objects};

const MANAGER: &str = "kindsmith-handover";

/// Comes before the apply that leaves the count out. If the count has changed since `deployment`
/// was read, this conflicts, and the reconcile starts again.
pub(super) async fn keep_count(
    objects: &Objects<'_>,
    deployment: &DynamicObject,
) -> Result<(), Failure> {
    let is_held_by = |manager| managers(deployment).any(|holder| holder == manager);
    if is_held_by(label::MANAGER) && !is_held_by(MANAGER) {
        hold(objects, deployment, count(deployment)).await?;
    }
    Ok(())
}

/// Lifts a new Deployment from the default count to `min`, and returns it if that changed it.
pub(super) async fn start_at(
    objects: &Objects<'_>,
    deployment: &DynamicObject,
    min: u64,
) -> Result<Option<DynamicObject>, Failure> {
    if managers(deployment).next().is_some() || !(1..min).contains(&count(deployment)) {
        return Ok(None);
    }
    hold(objects, deployment, min).await.map(Some)
}

/// Applies `count` as the second manager.
async fn hold(
    objects: &Objects<'_>,
    deployment: &DynamicObject,
    count: u64,
) -> Result<DynamicObject, Failure> {
    let kind = Kind::Deployment;
    let name = deployment.name_any();
    let patch = Patch::Apply(json!({
        "apiVersion": kind.api_version(),
        "kind": kind.to_string(),
        "metadata": { "name": name, "uid": deployment.uid() },
        "spec": { "replicas": count },
    }));
    let held = objects
        .api(kind)
        .patch(&name, &PatchParams::apply(MANAGER), &patch)
        .await;
    let held = held.map_err(|error| Failure::from(error).about("cannot hand the replicas over"))?;
    objects.log(format_args!("handed {count} replicas to the autoscaler"));
    Ok(held)
}

fn count(deployment: &DynamicObject) -> u64 {
    deployment.data["spec"]["replicas"].as_u64().unwrap_or(1)
}

/// The managers of `spec.replicas`.
fn managers(deployment: &DynamicObject) -> impl Iterator<Item = &str> {
    deployment.managed_fields().iter().filter_map(|entry| {
        entry.fields_v1.as_ref()?.0["f:spec"].get("f:replicas")?;
        entry.manager.as_deref()
    })
}
