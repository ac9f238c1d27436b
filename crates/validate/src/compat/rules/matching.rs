//! Which old rule each new rule continues.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use super::constants::constants_in;
use super::parsed::ParsedRule;

/// Rules that read different fields are compared each with each, so only if few are left.
const MAX_LOOSELY_MATCHED: usize = 32;

pub(super) struct Matching<'a> {
    /// For each new rule, the old rule that it is or was edited from.
    pub(super) earlier: Vec<Option<&'a ParsedRule<'a>>>,
    /// The old rules that none continues.
    pub(super) removed: Vec<&'a ParsedRule<'a>>,
}

impl<'a> Matching<'a> {
    /// Pairs the surest first. Signatures name both rules of a pair, so a way of pairing may only
    /// be added at the end.
    pub(super) fn of(old: &'a [ParsedRule<'a>], new: &'a [ParsedRule<'a>]) -> Self {
        let mut matching = Self {
            earlier: vec![None; new.len()],
            removed: old.iter().collect(),
        };
        let outline = |rule: &'a ParsedRule| {
            let constants = rule.tree.as_ref().map(constants_in);
            Some((&rule.fields, constants))
        };
        matching.pair_by(new, outline, ParsedRule::is_same_check);
        if old.len() == new.len() && matching.removed.len() == 1 {
            matching.pair_by(new, |_| Some(()), |_, _| true);
        }
        matching.pair_by(new, |rule| rule.rule.message.as_ref(), |_, _| true);

        let reads = |rule: &'a ParsedRule| Some((&rule.fields, rule.is_transition));
        matching.pair_by(new, reads, |_, _| true);
        if matching.removed.len() <= MAX_LOOSELY_MATCHED {
            matching.pair_by(new, |rule| Some(rule.is_transition), share_most_fields);
        }
        matching
    }

    /// Gives each `new` rule that has none the first old rule with its `key` that `fits` it.
    fn pair_by<K: Eq + Hash>(
        &mut self,
        new: &'a [ParsedRule<'a>],
        key: impl Fn(&'a ParsedRule<'a>) -> Option<K>,
        fits: impl Fn(&ParsedRule<'a>, &ParsedRule<'a>) -> bool,
    ) {
        let mut remaining: Vec<_> = self.removed.iter().copied().map(Some).collect();
        let mut by_key = HashMap::<K, VecDeque<usize>>::new();
        for (position, &old) in self.removed.iter().enumerate() {
            if let Some(key) = key(old) {
                by_key.entry(key).or_default().push_back(position);
            }
        }

        for (earlier, rule) in self.earlier.iter_mut().zip(new) {
            if earlier.is_none()
                && let Some(candidates) = key(rule).and_then(|key| by_key.get_mut(&key))
                && let Some(found) = candidates
                    .iter()
                    .position(|&at| fits(self.removed[at], rule))
                && let Some(position) = candidates.remove(found)
            {
                *earlier = remaining[position].take();
            }
        }
        self.removed = remaining.into_iter().flatten().collect();
    }
}

fn share_most_fields(old: &ParsedRule, new: &ParsedRule) -> bool {
    let shared = old.fields.intersection(&new.fields).count();
    shared > 0 && 2 * shared >= old.fields.len().max(new.fields.len())
}
