//! Which definition of a kind counts: the last one, as when they are applied in order.

use std::collections::BTreeMap;

use kindsmith::model::Definition;

/// The positions of the `definitions` that count, sorted by group and kind. Where a kind is defined
/// more than once, the last definition wins.
pub fn in_force(definitions: &[Definition]) -> Vec<usize> {
    let mut positions = ByKind::default();
    for (position, definition) in definitions.iter().enumerate() {
        let spec = &definition.spec;
        positions.insert(&spec.group, &spec.names.kind, position);
    }
    positions.values().copied().collect()
}

/// One value for each kind.
#[derive(Debug)]
pub(crate) struct ByKind<T> {
    /// By group, then by kind.
    pub(crate) groups: BTreeMap<String, BTreeMap<String, T>>,
}

impl<T> Default for ByKind<T> {
    fn default() -> Self {
        Self {
            groups: BTreeMap::new(),
        }
    }
}

impl<T> ByKind<T> {
    /// Sets a kind's value, and returns the one that it replaces.
    pub(crate) fn insert(&mut self, group: &str, kind: &str, value: T) -> Option<T> {
        let kinds = self.groups.entry(group.to_owned()).or_default();
        kinds.insert(kind.to_owned(), value)
    }

    /// Every value, by group and kind.
    pub(crate) fn values(&self) -> impl Iterator<Item = &T> {
        self.groups.values().flat_map(BTreeMap::values)
    }
}
