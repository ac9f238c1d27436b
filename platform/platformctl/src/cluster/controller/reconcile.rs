//! Brings the objects of one Workload in line with it.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use kindsmith::diagnostic::Diagnostic;
use kindsmith_kube::{Readiness, Stored, Unreadable};
use kube::api::{DynamicObject, ObjectMeta};
use kube::runtime::controller::Action;
use kube::{Api, Resource, ResourceExt};
use platform::workload::{Kind, Manifest, Workload};
use platform_schema::workload::v1beta1::WorkloadSpec;
use serde_json::Value;

use super::context::Context;
use super::handover;
use super::known::StoredWorkload;
use super::objects::{Failure, Live, Mode, Objects};
use super::status::{self, Rendered};
use crate::cluster::admission::check_schema;
use crate::output::log;

/// Watches report every change, so this only catches what a failed watch might have missed.
const RESYNC: Duration = Duration::from_secs(600);

pub(super) async fn reconcile(
    cached: Arc<StoredWorkload>,
    context: Arc<Context>,
) -> Result<Action, Failure> {
    let namespace = cached.namespace().unwrap_or_default();
    let name = cached.name_any();
    let workloads = Api::<StoredWorkload>::namespaced(context.client.clone(), &namespace);
    // The cache may not show the last status yet, which would then be written twice.
    let stored = workloads.get_opt(&name).await?;
    let object = match stored.filter(|stored| stored.meta().deletion_timestamp.is_none()) {
        Some(Stored(Ok(object))) => object,
        Some(Stored(Err(unreadable))) => return report_unreadable(&unreadable, &context).await,
        None => return Ok(Action::await_change()),
    };

    let workload = Workload::from(object.clone());
    let objects = Objects {
        client: &context.client,
        workload: &workload,
    };
    let mut pass = Pass {
        live: objects.owned().await?,
        was_settled: context.known.settled(&namespace, &name),
        settled: HashSet::new(),
        objects: &objects,
    };
    let rendered = match render(&workload, &namespace, &pass.live, &context) {
        Err(errors) => Rendered::Invalid(errors),
        Ok(manifests) => match pass.run(&manifests).await {
            Ok(()) => Rendered::Applied(manifests.len()),
            Err(failure) => Rendered::Failed(failure),
        },
    };
    context.known.settle(&namespace, &name, pass.settled);

    let deployment = pass.live.get(&(Kind::Deployment, name.clone()));
    if let Some(summary) = status::report(&context.status, &object, &rendered, deployment).await? {
        objects.log(summary);
    }
    if let Rendered::Failed(failure) = rendered {
        return Err(failure);
    }
    context.known.forget_failures(&namespace, &name);
    Ok(Action::requeue(RESYNC))
}

/// Leaves the Workload's objects as they are, until it is changed.
async fn report_unreadable(workload: &Unreadable, context: &Context) -> Result<Action, Failure> {
    log(workload);
    let readiness = Readiness::not_ready("Unreadable", workload);
    let writer = &context.status;
    writer
        .report_unreadable::<WorkloadSpec>(workload, readiness)
        .await?;
    Ok(Action::await_change())
}

fn render(
    workload: &Workload,
    namespace: &str,
    live: &Live,
    context: &Context,
) -> Result<Vec<Manifest>, Vec<Diagnostic>> {
    check_schema(workload)?;
    let neighbours = context.known.neighbours(namespace);
    let neighbours = neighbours.iter().map(Arc::as_ref);
    let holds = |name: &str| live.keys().any(|(_, held)| held == name);
    context
        .translator
        .render_holding(workload, neighbours, holds)
}

/// One pass over a Workload's objects.
struct Pass<'a> {
    objects: &'a Objects<'a>,
    live: Live,
    /// The fingerprints of the objects that the last pass left up to date.
    was_settled: HashSet<u64>,
    /// The same, for this pass.
    settled: HashSet<u64>,
}

impl Pass<'_> {
    /// Applies as much as the server takes, and prunes only if that was everything.
    async fn run(&mut self, manifests: &[Manifest]) -> Result<(), Failure> {
        self.refuse_foreign_objects(manifests).await?;
        let mut failures = Vec::new();
        let mut is_deployed = true;
        for manifest in manifests {
            let is_own = manifest.name == self.objects.workload.name();
            let applied = match manifest.kind {
                Kind::Deployment if is_own => {
                    let deployed = self.deploy(manifest).await;
                    is_deployed = deployed.is_ok();
                    deployed
                }
                // It would conflict over a replica count that was not handed to it.
                Kind::HorizontalPodAutoscaler if !is_deployed => continue,
                _ => self.apply(manifest).await,
            };
            if let Err(Failure(message)) = applied {
                failures.push(message);
            }
        }
        if !failures.is_empty() {
            return Err(Failure(failures.join("; ")));
        }
        self.prune(manifests).await
    }

    /// Deletes the objects that are no longer rendered, in the reverse order of applying.
    async fn prune(&mut self, manifests: &[Manifest]) -> Result<(), Failure> {
        let rendered: HashSet<_> = manifests.iter().map(key).collect();
        let mut stale: Vec<_> = self.live.keys().cloned().collect();
        stale.retain(|key| !rendered.contains(key));
        for key in stale.iter().rev() {
            self.delete(key).await?;
        }
        Ok(())
    }

    /// Fails if a name belongs to someone else's object, whose pods the rest would select.
    async fn refuse_foreign_objects(&mut self, manifests: &[Manifest]) -> Result<(), Failure> {
        for manifest in manifests {
            if !self.live.contains_key(&key(manifest))
                && let Some(object) = self.objects.get(manifest).await?
            {
                if !self.objects.owns(&object) && !self.objects.may_adopt(&object) {
                    return Err(Failure(format!(
                        "{manifest} exists, and does not belong to this Workload"
                    )));
                }
                self.live.insert(key(manifest), object);
            }
        }
        Ok(())
    }

    /// Applies the Workload's own Deployment, and hands its replicas to or from the autoscaler.
    async fn deploy(&mut self, manifest: &Manifest) -> Result<(), Failure> {
        let min = self
            .objects
            .workload
            .spec
            .scaling
            .and_then(|scaling| scaling.min);
        if self.needs_applying(manifest).await? {
            match (min, self.live.get(&key(manifest))) {
                (Some(_), Some(live)) => handover::keep_count(self.objects, live).await?,
                (Some(_), None) => {}
                (None, _) => {
                    self.delete(&(Kind::HorizontalPodAutoscaler, manifest.name.clone()))
                        .await?
                }
            }
            self.write(manifest).await?;
        }
        if let (Some(min), Some(live)) = (min, self.live.get_mut(&key(manifest)))
            && let Some(lifted) = handover::start_at(self.objects, live, min.into()).await?
        {
            *live = lifted;
        }
        Ok(())
    }

    async fn apply(&mut self, manifest: &Manifest) -> Result<(), Failure> {
        if self.needs_applying(manifest).await? {
            self.write(manifest).await?;
        }
        Ok(())
    }

    /// Only the server knows its defaults and who owns what, so a dry run decides. Its answer holds
    /// until the manifest or the object changes.
    async fn needs_applying(&mut self, manifest: &Manifest) -> Result<bool, Failure> {
        let Some(live) = self.live.get(&key(manifest)) else {
            return Ok(true);
        };
        let fingerprint = fingerprint(manifest, live);
        if !self.was_settled.contains(&fingerprint) {
            let applied = self
                .objects
                .apply(manifest, Some(live), Mode::DryRun)
                .await?;
            if comparable(&applied) != comparable(live) {
                return Ok(true);
            }
        }
        self.settled.insert(fingerprint);
        Ok(false)
    }

    async fn write(&mut self, manifest: &Manifest) -> Result<(), Failure> {
        let applied = self
            .objects
            .apply(manifest, self.live.get(&key(manifest)), Mode::Write)
            .await?;
        self.objects.log(format_args!("applied {manifest}"));
        self.settled.insert(fingerprint(manifest, &applied));
        self.live.insert(key(manifest), applied);
        Ok(())
    }

    async fn delete(&mut self, key: &(Kind, String)) -> Result<(), Failure> {
        match self.live.remove(key) {
            Some(object) if object.metadata.deletion_timestamp.is_none() => {
                self.objects.delete(key.0, &object).await
            }
            _ => Ok(()),
        }
    }
}

fn key(manifest: &Manifest) -> (Kind, String) {
    (manifest.kind, manifest.name.clone())
}

/// `object` without its generation and timestamps. The server changes those even for an apply that
/// only sends an empty list, which it then drops.
fn comparable(object: &DynamicObject) -> (ObjectMeta, &Value) {
    let mut metadata = ObjectMeta {
        generation: None,
        ..object.metadata.clone()
    };
    if let Some(entries) = &mut metadata.managed_fields {
        for entry in entries.iter_mut() {
            entry.time = None;
        }
        entries.sort_by(|a, b| a.manager.cmp(&b.manager));
    }
    (metadata, &object.data)
}

fn fingerprint(manifest: &Manifest, live: &DynamicObject) -> u64 {
    let mut hasher = DefaultHasher::new();
    (&manifest.body, live.uid(), live.resource_version()).hash(&mut hasher);
    hasher.finish()
}
