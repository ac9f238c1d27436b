//! What the controller remembers between reconciles. All of it can be lost in a restart.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use kindsmith_kube::Stored;
use kube::ResourceExt;
use kube::runtime::reflector::Store;
use platform::workload::{Workload, calls};
use platform_schema::workload::v1beta1::WorkloadSpec;

use crate::cluster::MAX_WORKLOAD_VALUES;

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// A Workload in the cluster, which may not fit the Rust type.
pub(super) type StoredWorkload = Stored<WorkloadSpec, MAX_WORKLOAD_VALUES>;

/// The Workloads, by namespace and name.
#[derive(Default)]
pub(super) struct Known(Mutex<HashMap<String, BTreeMap<String, Entry>>>);

#[derive(Default)]
struct Entry {
    /// `None` if the stored object does not fit the Rust type.
    workload: Option<Arc<Workload>>,
    failures: u32,
    settled: HashSet<u64>,
}

impl Known {
    /// The Workloads of `namespace`.
    pub(super) fn neighbours(&self, namespace: &str) -> Vec<Arc<Workload>> {
        let known = self.lock();
        let entries = known.get(namespace).into_iter().flat_map(BTreeMap::values);
        entries.filter_map(|entry| entry.workload.clone()).collect()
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

    /// Records a new or changed Workload, and returns the names of those to reconcile.
    pub(super) fn update(&self, object: &StoredWorkload) -> Vec<String> {
        let name = object.name_any();
        let new = readable(object);
        let mut known = self.lock();
        let entries = known
            .entry(object.namespace().unwrap_or_default())
            .or_default();
        let entry = entries.entry(name.clone()).or_default();
        let old = std::mem::replace(&mut entry.workload, new.clone());
        affected(name, old.as_deref(), new.as_deref(), entries)
    }

    /// Forgets a deleted Workload, and returns the names of those to reconcile.
    pub(super) fn remove(&self, object: &StoredWorkload) -> Vec<String> {
        let namespace = object.namespace().unwrap_or_default();
        let name = object.name_any();
        let mut known = self.lock();
        let entries = known.entry(namespace.clone()).or_default();
        let old = entries.remove(&name).and_then(|entry| entry.workload);
        let affected = affected(name, old.as_deref(), None, entries);
        if entries.is_empty() {
            known.remove(&namespace);
        }
        affected
    }

    /// Starts over from a full list.
    pub(super) fn reset(&self, store: &Store<StoredWorkload>) {
        let mut known = self.lock();
        known.clear();
        for object in store.state() {
            let entry = Entry {
                workload: readable(&object),
                ..Entry::default()
            };
            let namespace = object.namespace().unwrap_or_default();
            let entries = known.entry(namespace).or_default();
            entries.insert(object.name_any(), entry);
        }
    }

    /// Runs `action` on the entry of a Workload. Without an entry, the result is the default.
    fn with<T: Default>(
        &self,
        namespace: &str,
        name: &str,
        action: impl FnOnce(&mut Entry) -> T,
    ) -> T {
        let mut known = self.lock();
        let entry = known
            .get_mut(namespace)
            .and_then(|entries| entries.get_mut(name));
        entry.map(action).unwrap_or_default()
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, BTreeMap<String, Entry>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The Workloads of a namespace that are affected when `name` changes from `old` to `new`.
fn affected(
    name: String,
    old: Option<&Workload>,
    new: Option<&Workload>,
    entries: &BTreeMap<String, Entry>,
) -> Vec<String> {
    let mut affected = vec![name.clone()];
    let old_dependencies = old.map(|workload| &workload.spec.dependencies);
    let new_dependencies = new.map(|workload| &workload.spec.dependencies);
    if old_dependencies == new_dependencies {
        return affected;
    }

    for workload in old.into_iter().chain(new) {
        affected.extend(calls(workload).map(str::to_owned));
    }
    // A Workload with a similar name may have been waiting for an object's name that is free now.
    for other in entries.keys() {
        if other.starts_with(&name) || name.starts_with(other) {
            affected.push(other.clone());
        }
    }
    affected
}

/// `None` if the object does not fit the Rust type. Its reconcile reports why.
fn readable(object: &StoredWorkload) -> Option<Arc<Workload>> {
    let mut object = object.0.clone().ok()?;
    object.metadata.managed_fields = None;
    Some(Arc::new(object.into()))
}
