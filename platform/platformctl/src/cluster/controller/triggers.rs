//! Which Workloads to reconcile, as the cluster changes.

use std::sync::Arc;

use futures_util::{Stream, StreamExt, stream};
use kindsmith::Resource;
use kube::api::{DynamicObject, PartialObjectMeta};
use kube::runtime::reflector::store::Writer;
use kube::runtime::reflector::{ObjectRef, Store};
use kube::runtime::watcher::{self, Event};
use kube::runtime::{WatchStreamExt, reflector};
use kube::{Api, ResourceExt};
use platform::workload::{Kind, label};
use platform_schema::workload::v1beta1::WorkloadSpec;

use super::context::Context;
use super::known::StoredWorkload;
use super::objects::{Failure, api, resource};
use crate::output::log;

/// A Workload to reconcile.
pub(super) type Trigger = ObjectRef<StoredWorkload>;

/// The Workloads of one namespace, or of all.
pub(super) fn workloads(client: &kube::Client, namespace: Option<&str>) -> Api<StoredWorkload> {
    match namespace {
        Some(namespace) => Api::namespaced(client.clone(), namespace),
        None => Api::all(client.clone()),
    }
}

/// A trigger for each change to a Workload, to its callers, or to an object that it owns.
pub(super) fn queue(
    context: Arc<Context>,
    namespace: Option<&str>,
    writer: Writer<StoredWorkload>,
) -> impl Stream<Item = Trigger> + use<> {
    let owned = Kind::ALL.map(|kind| owners(&context, namespace, kind, writer.as_reader()).boxed());
    let store = writer.as_reader();
    let workloads = workloads(&context.client, namespace);
    let events = watcher::watcher(workloads, watcher::Config::default()).default_backoff();
    let workloads = reflector(writer, events).flat_map(move |event| {
        stream::iter(match event {
            Ok(Event::Apply(object)) => beside(&object, context.known.update(&object)),
            Ok(Event::Delete(object)) => beside(&object, context.known.remove(&object)),
            Ok(Event::InitDone) => {
                context.known.reset(&store);
                all(&store)
            }
            Ok(Event::Init | Event::InitApply(_)) => Vec::new(),
            Err(error) => {
                log(format_args!(
                    "cannot watch Workloads: {}",
                    Failure::from(error)
                ));
                Vec::new()
            }
        })
    });
    stream::select(workloads, stream::select_all(owned))
}

/// A trigger for the owner of each object of `kind` that changes.
fn owners(
    context: &Context,
    namespace: Option<&str>,
    kind: Kind,
    workloads: Store<StoredWorkload>,
) -> impl Stream<Item = Trigger> + use<> {
    let api = api::<PartialObjectMeta<DynamicObject>>(&context.client, namespace, &resource(kind));
    let config =
        watcher::Config::default().labels(&format!("{}={}", label::MANAGED_BY, label::MANAGER));
    let mut last_failure = None;
    watcher::watcher(api, config)
        .default_backoff()
        .flat_map(move |event| {
            stream::iter(match event {
                Ok(Event::Apply(object) | Event::Delete(object)) => {
                    let owners = object.owner_references().iter();
                    let owners = owners.filter(|owner| owner.kind == WorkloadSpec::KIND);
                    beside(&object, owners.map(|owner| owner.name.clone()).collect())
                }
                // A deletion may have been missed, and a list does not show whose it was.
                Ok(Event::InitDone) => all(&workloads),
                Ok(Event::Init | Event::InitApply(_)) => Vec::new(),
                Err(error) => {
                    // Logged once, since on a cluster without the Gateway API it repeats for ever.
                    let failure = Failure::from(error).0;
                    if last_failure.as_ref() != Some(&failure) {
                        log(format_args!(
                            "cannot watch {kind}, and will keep trying: {failure}"
                        ));
                        last_failure = Some(failure);
                    }
                    Vec::new()
                }
            })
        })
}

/// The triggers for the Workloads called `names` in the namespace of `object`.
fn beside(object: &impl ResourceExt, names: Vec<String>) -> Vec<Trigger> {
    let namespace = object.namespace().unwrap_or_default();
    names.iter().map(|name| trigger(&namespace, name)).collect()
}

fn all(workloads: &Store<StoredWorkload>) -> Vec<Trigger> {
    let mut triggers = Vec::new();
    for workload in workloads.state() {
        let namespace = workload.namespace().unwrap_or_default();
        triggers.push(trigger(&namespace, &workload.name_any()));
    }
    triggers
}

fn trigger(namespace: &str, name: &str) -> Trigger {
    ObjectRef::new(name).within(namespace)
}
