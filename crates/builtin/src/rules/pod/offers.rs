//! What a pod declares for its containers to refer to.

use std::collections::BTreeSet;

use crate::field::Field;
use crate::syntax;

/// How many names are compared with one that is not found, for a hint.
const MOST_SUGGESTED: usize = 64;

pub(super) struct Offers<'a> {
    pub(super) volumes: Names<'a>,
    pub(super) claims: Names<'a>,
}

/// `None` if one of the names is invalid or unreadable. That has its own error, and may be the one
/// that is meant.
pub(crate) struct Names<'a>(Option<BTreeSet<&'a str>>);

impl<'a> Names<'a> {
    pub(super) const UNKNOWN: Self = Self(None);

    /// The `names` of the items of `lists`.
    pub(super) fn new(names: BTreeSet<&'a str>, lists: &[Field<'a>]) -> Self {
        let are_valid = names.iter().all(|name| syntax::dns_label(name).is_empty());
        let are_readable = lists.iter().all(|list| list.has_readable_items());
        Self((are_valid && are_readable).then_some(names))
    }

    pub(crate) fn lacks(&self, name: &str) -> bool {
        self.0.as_ref().is_some_and(|names| !names.contains(name))
    }

    /// Checks that `reference` is one of the names.
    pub(super) fn check(&self, reference: Field<'_>) {
        if reference.required().is_some()
            && let Some(names) = &self.0
            && !names.contains(reference.text())
        {
            reference.not_found(names.iter().copied().take(MOST_SUGGESTED));
        }
    }
}
