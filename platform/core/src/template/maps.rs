//! Makes gotmpl's immutable maps behave like Go's, where every holder of a map sees a `set`.
//!
//! A change makes a new version of a map. Whoever reads an old version gets the latest.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use gotmpl::Value;

use super::limits::{NODE_SIZE, check_depth, within_limit};

/// A map of gotmpl's.
pub(super) type Map = Arc<BTreeMap<Arc<str>, Value>>;

/// Identifies one version of a map, for as long as that version is alive.
pub(super) type Address = usize;

/// The maps that a running template has changed.
pub(super) struct Maps {
    /// The maps of the context.
    read_only: Arc<HashSet<Address>>,
    /// Each version of each changed map.
    versions: HashMap<Address, Version>,
    /// The latest version of each changed map.
    latest: Vec<Map>,
}

struct Version {
    /// Kept alive, so that no other map gets its address.
    _map: Map,
    /// The index in [`Maps::latest`] of the map that this is a version of.
    index: usize,
}

fn address(map: &Map) -> Address {
    Arc::as_ptr(map).addr()
}

/// The addresses of all the maps in `root`.
pub(super) fn addresses(root: &Value) -> HashSet<Address> {
    let mut found = HashSet::new();
    let mut pending = vec![root];
    while let Some(value) = pending.pop() {
        match value {
            Value::List(items) => pending.extend(items.iter()),
            Value::Map(map) => {
                found.insert(address(map));
                pending.extend(map.values());
            }
            _ => {}
        }
    }
    found
}

impl Maps {
    pub(super) fn new(read_only: Arc<HashSet<Address>>) -> Self {
        Self {
            read_only,
            versions: HashMap::new(),
            latest: Vec::new(),
        }
    }

    /// What `map` holds now. The maps inside it may be old versions.
    pub(super) fn current(&self, map: &Map) -> Map {
        match self.versions.get(&address(map)) {
            Some(version) => self.latest[version.index].clone(),
            None => map.clone(),
        }
    }

    /// Like [`Self::current`], for a value that may be a map.
    pub(super) fn current_value(&self, value: &Value) -> Value {
        match value {
            Value::Map(map) => Value::Map(self.current(map)),
            other => other.clone(),
        }
    }

    /// Replaces the entries of `map`, and returns the new version.
    pub(super) fn change(
        &mut self,
        map: &Map,
        entries: BTreeMap<Arc<str>, Value>,
    ) -> Result<Map, String> {
        if self.read_only.contains(&address(map)) {
            // In Go, the output would depend on the order in which files are rendered.
            let message = "it would change a map of the context in place, which other templates \
                           share; pass `(deepCopy …)` of that map instead";
            return Err(message.to_owned());
        }

        let index = match self.versions.get(&address(map)) {
            Some(version) => version.index,
            None => {
                let index = self.latest.len();
                self.latest.push(map.clone());
                self.add_version(map, index);
                index
            }
        };
        let changed = Arc::new(entries);
        self.latest[index] = changed.clone();
        self.add_version(&changed, index);
        Ok(changed)
    }

    fn add_version(&mut self, map: &Map, index: usize) {
        let version = Version {
            _map: map.clone(),
            index,
        };
        self.versions.insert(address(map), version);
    }

    /// `value` with the latest version of every map in it. Adds the bytes it visits to `work`.
    pub(super) fn refreshed(&mut self, value: &Value, work: &mut usize) -> Result<Value, String> {
        if self.latest.is_empty() {
            return Ok(value.clone());
        }
        let fresh = self.refresh(value, 0, work)?;
        Ok(fresh.unwrap_or_else(|| value.clone()))
    }

    /// The refreshed `value`, or `None` if it is up to date.
    fn refresh(
        &mut self,
        value: &Value,
        depth: usize,
        work: &mut usize,
    ) -> Result<Option<Value>, String> {
        *work = within_limit(*work + NODE_SIZE)?;
        check_depth(depth)?;
        match value {
            Value::List(items) => {
                let fresh = self.refresh_all(items.iter(), depth, work)?;
                Ok(fresh.map(|items| Value::List(items.into())))
            }
            Value::Map(held) if !self.read_only.contains(&address(held)) => {
                let mut map = self.current(held);
                if let Some(values) = self.refresh_all(map.values(), depth, work)? {
                    map = self.change(&map, map.keys().cloned().zip(values).collect())?;
                }
                let is_stale = !Arc::ptr_eq(&map, held);
                Ok(is_stale.then_some(Value::Map(map)))
            }
            _ => Ok(None),
        }
    }

    /// A refreshed copy of `values`, or `None` if all are up to date.
    fn refresh_all<'a>(
        &mut self,
        values: impl Iterator<Item = &'a Value> + Clone,
        depth: usize,
        work: &mut usize,
    ) -> Result<Option<Vec<Value>>, String> {
        let mut copy: Option<Vec<Value>> = None;
        for (index, value) in values.clone().enumerate() {
            if let Some(fresh) = self.refresh(value, depth + 1, work)? {
                let copy = copy.get_or_insert_with(|| values.clone().cloned().collect());
                copy[index] = fresh;
            }
        }
        Ok(copy)
    }
}
