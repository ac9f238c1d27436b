//! Gives gotmpl's immutable maps the identity of Go's, so that `set` is seen by all who hold one.
//!
//! A change makes a new version of a map. Whoever reads an old version is handed the latest.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use gotmpl::Value;

use crate::template::functions::value::{MAX_DEPTH, Map, NODE_SIZE, TOO_DEEP};
use crate::template::functions::within_limit;

/// Tells one version of a map from any other, for as long as it is kept.
pub(super) type Address = usize;

pub(in crate::template) struct Maps {
    /// Those of the context.
    read_only: Arc<HashSet<Address>>,
    /// Each version of each changed map, and that map's index in `latest`.
    versions: HashMap<Address, (Map, usize)>,
    latest: Vec<Map>,
}

fn address(map: &Map) -> Address {
    Arc::as_ptr(map).addr()
}

/// Those of all the maps in `root`.
pub(super) fn addresses(root: &Value) -> HashSet<Address> {
    let (mut found, mut pending) = (HashSet::new(), vec![root]);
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
    pub(in crate::template) fn current(&self, map: &Map) -> Map {
        let version = self.versions.get(&address(map));
        version
            .map_or(map, |&(_, index)| &self.latest[index])
            .clone()
    }

    /// Makes `entries` what `map` holds, and returns it.
    pub(in crate::template) fn change(
        &mut self,
        map: &Map,
        entries: BTreeMap<Arc<str>, Value>,
    ) -> Result<Map, String> {
        if self.read_only.contains(&address(map)) {
            // In Go, the output would depend on the order in which files are rendered.
            return Err(
                "it would change a map of the context in place, which other templates \
                        share; pass `(deepCopy …)` of that map instead"
                    .to_owned(),
            );
        }
        let changed = Arc::new(entries);
        let unknown = (map.clone(), self.latest.len());
        let index = self.versions.entry(address(map)).or_insert(unknown).1;
        match self.latest.get_mut(index) {
            Some(latest) => *latest = changed.clone(),
            None => self.latest.push(changed.clone()),
        }
        self.versions
            .insert(address(&changed), (changed.clone(), index));
        Ok(changed)
    }

    pub(super) fn latest(&self, value: &Value) -> Value {
        match value {
            Value::Map(map) => Value::Map(self.current(map)),
            other => other.clone(),
        }
    }

    /// `value` with the latest version of every map in it, and the work that this took.
    pub(super) fn refreshed(&mut self, value: &Value) -> Result<(Value, usize), String> {
        let mut work = 0;
        let fresh = if self.latest.is_empty() {
            None
        } else {
            self.refresh(value, 0, &mut work)?
        };
        Ok((fresh.unwrap_or_else(|| value.clone()), work))
    }

    /// `None` if `value` is up to date.
    fn refresh(
        &mut self,
        value: &Value,
        depth: usize,
        work: &mut usize,
    ) -> Result<Option<Value>, String> {
        *work = within_limit(*work + NODE_SIZE)?;
        match value {
            _ if depth > MAX_DEPTH => Err(TOO_DEEP.to_owned()),
            Value::List(items) => {
                let fresh = self.refresh_all(items.iter(), depth, work)?;
                Ok(fresh.map(|items| Value::List(items.into())))
            }
            Value::Map(held) if !self.read_only.contains(&address(held)) => {
                let mut map = self.current(held);
                if let Some(values) = self.refresh_all(map.values(), depth, work)? {
                    map = self.change(&map, map.keys().cloned().zip(values).collect())?;
                }
                Ok((!Arc::ptr_eq(&map, held)).then_some(Value::Map(map)))
            }
            _ => Ok(None),
        }
    }

    fn refresh_all<'a>(
        &mut self,
        values: impl Iterator<Item = &'a Value> + Clone,
        depth: usize,
        work: &mut usize,
    ) -> Result<Option<Vec<Value>>, String> {
        let mut all = None;
        for (index, value) in values.clone().enumerate() {
            if let Some(fresh) = self.refresh(value, depth + 1, work)? {
                all.get_or_insert_with(|| values.clone().cloned().collect::<Vec<_>>())[index] =
                    fresh;
            }
        }
        Ok(all)
    }
}
