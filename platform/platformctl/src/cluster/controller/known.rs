//! What the controller remembers between reconciles. All of it can be lost in a restart.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use kube::ResourceExt;
use kube::api::DynamicObject;
use kube::runtime::reflector::Store;
use platform::workload::{Workload, calls};

use super::triggers::{Trigger, trigger, trigger_of};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// The Workloads, by namespace and name.
#[derive(Default)]
pub(super) struct Known(Mutex<HashMap<String, BTreeMap<String, Entry>>>);

#[derive(Default)]
struct Entry {
    /// Nothing if the cluster holds what the type cannot.
    workload: Option<Arc<Workload>>,
    failures: u32,
    settled: HashSet<u64>,
}

impl Known {
    /// The Workloads of `namespace`.
    pub(super) fn neighbours(&self, namespace: &str) -> Vec<Arc<Workload>> {
        let known = self.lock();
        let entries = known.get(namespace).into_iter().flat_map(BTreeMap::values);
        entries.filter_map(|it| it.workload.clone()).collect()
    }

    /// The fingerprints of the objects that the last reconcile found or left as they should be.
    pub(super) fn settled(&self, namespace: &str, name: &str) -> HashSet<u64> {
        self.with(namespace, name, |entry| entry.settled.clone())
    }

    pub(super) fn settle(&self, namespace: &str, name: &str, settled: HashSet<u64>) {
        self.with(namespace, name, |entry| entry.settled = settled);
    }

    /// Counts a failure, and says how long to wait.
    pub(super) fn back_off(&self, namespace: &str, name: &str) -> Duration {
        let failures = self.with(namespace, name, |entry| {
            entry.failures = entry.failures.saturating_add(1);
            entry.failures - 1
        });
        LONGEST_PAUSE.min(FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(failures)))
    }

    pub(super) fn forget_failures(&self, namespace: &str, name: &str) {
        self.with(namespace, name, |entry| entry.failures = 0);
    }

    /// Records a change, and returns whom it concerns.
    pub(super) fn update(&self, object: &DynamicObject, exists: bool) -> Vec<Trigger> {
        let (namespace, name) = (object.namespace().unwrap_or_default(), object.name_any());
        let new = exists.then(|| decode(object)).flatten();
        let mut known = self.lock();
        let entries = known.entry(namespace.clone()).or_default();
        let old = match exists {
            true => std::mem::replace(
                &mut entries.entry(name.clone()).or_default().workload,
                new.clone(),
            ),
            false => entries.remove(&name).and_then(|entry| entry.workload),
        };
        let mut concerned = vec![name.as_str()];
        let [before, after] =
            [&old, &new].map(|side| side.as_ref().map(|it| &it.spec.dependencies));
        if before != after {
            concerned.extend(old.iter().chain(&new).flat_map(|it| calls(it)));
            // One of these may have been waiting for a name that is free now.
            let rivals = entries
                .keys()
                .filter(|it| it.starts_with(&name) || name.starts_with(*it));
            concerned.extend(rivals.map(String::as_str));
        }
        let triggers = concerned
            .into_iter()
            .map(|name| trigger(&namespace, name))
            .collect();
        if entries.is_empty() {
            known.remove(&namespace);
        }
        triggers
    }

    /// Starts over from a full list.
    pub(super) fn reset(&self, store: &Store<DynamicObject>) -> Vec<Trigger> {
        let mut known = self.lock();
        known.clear();
        let mut record = |object: &DynamicObject| {
            let entries = known
                .entry(object.namespace().unwrap_or_default())
                .or_default();
            entries.insert(
                object.name_any(),
                Entry {
                    workload: decode(object),
                    ..Entry::default()
                },
            );
            trigger_of(object)
        };
        store.state().iter().map(|it| record(it)).collect()
    }

    fn with<T: Default>(
        &self,
        namespace: &str,
        name: &str,
        action: impl FnOnce(&mut Entry) -> T,
    ) -> T {
        let mut known = self.lock();
        let entry = known.get_mut(namespace).and_then(|it| it.get_mut(name));
        entry.map(action).unwrap_or_default()
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, BTreeMap<String, Entry>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The reconcile of an object that does not fit says why.
fn decode(object: &DynamicObject) -> Option<Arc<Workload>> {
    let mut object = object.clone();
    object.metadata.managed_fields = None;
    serde_json::to_value(object)
        .and_then(serde_json::from_value)
        .ok()
        .map(Arc::new)
}
