//! Which Workloads to reconcile, as the cluster changes.

use std::sync::Arc;

use futures_util::{Stream, StreamExt, stream};
use kindsmith::Resource;
use kindsmith_kube::api_resource;
use kube::ResourceExt;
use kube::api::{DynamicObject, PartialObjectMeta};
use kube::runtime::reflector::store::Writer;
use kube::runtime::reflector::{ObjectRef, Store};
use kube::runtime::watcher::{self, Event};
use kube::runtime::{WatchStreamExt, reflector};
use platform::workload::{Kind, label};
use platform_schema::workload::v1beta1::WorkloadSpec;

use super::Context;
use super::objects::{Failure, api, resource};
use crate::output::log;

pub(super) type Trigger = ObjectRef<DynamicObject>;

/// A trigger for each change to a Workload, to its callers, or to an object that it owns.
pub(super) fn queue(
    context: Arc<Context>,
    namespace: Option<&str>,
    writer: Writer<DynamicObject>,
) -> impl Stream<Item = Trigger> + use<> {
    let owned = Kind::ALL.map(|kind| owners(&context, namespace, kind, writer.as_reader()).boxed());
    let store = writer.as_reader();
    let workloads = api(&context.client, namespace, &api_resource::<WorkloadSpec>());
    let events = watcher::watcher(workloads, watcher::Config::default()).default_backoff();
    let workloads = reflector(writer, events).flat_map(move |event| {
        stream::iter(match event {
            Ok(Event::Apply(object)) => context.known.update(&object, true),
            Ok(Event::Delete(object)) => context.known.update(&object, false),
            Ok(Event::InitDone) => context.known.reset(&store),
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

fn owners(
    context: &Context,
    namespace: Option<&str>,
    kind: Kind,
    workloads: Store<DynamicObject>,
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
                    let owners = owners.filter(|it| it.kind == WorkloadSpec::KIND);
                    owners
                        .map(|it| trigger(&object.namespace().unwrap_or_default(), &it.name))
                        .collect()
                }
                // A deletion may have been missed, and a list does not show whose it was.
                Ok(Event::InitDone) => workloads.state().iter().map(|it| trigger_of(it)).collect(),
                Ok(Event::Init | Event::InitApply(_)) => Vec::new(),
                Err(error) => {
                    // A cluster without the Gateway API would otherwise hear of it for ever.
                    let failure = Failure::from(error).0;
                    if last_failure
                        .replace(failure.clone())
                        .is_none_or(|last| last != failure)
                    {
                        log(format_args!(
                            "cannot watch {kind}, and will keep trying: {failure}"
                        ));
                    }
                    Vec::new()
                }
            })
        })
}

pub(super) fn trigger(namespace: &str, name: &str) -> Trigger {
    ObjectRef::new_with(name, api_resource::<WorkloadSpec>()).within(namespace)
}

pub(super) fn trigger_of(workload: &DynamicObject) -> Trigger {
    trigger(
        &workload.namespace().unwrap_or_default(),
        &workload.name_any(),
    )
}
