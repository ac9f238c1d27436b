//! What a change to definitions means for those who use them.
//!
//! [`compare`] gives one [`Change`] for each difference. A change is graded [safe](Grade::Safe) only
//! if every object that the old definition accepts is still accepted.

mod acknowledged;
mod change;
mod constraints;
mod fields;
mod kind;
mod log;
mod proof;
mod rules;
mod schema;
mod version;
mod witness;

use crate::by_kind::in_force;
use kindsmith::model::Definition;

pub use self::acknowledged::{ACKNOWLEDGEMENTS_FILE, Acknowledgements};
pub use self::change::{Audience, Change, Grade, Witness, summary};

/// The changes of one kind.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KindChanges {
    /// Its position among the old definitions, unless it is new.
    pub old: Option<usize>,
    /// Its position among the new definitions, unless it is gone.
    pub new: Option<usize>,
    /// Those of the kind, and then those of each version, by field.
    pub changes: Vec<Change>,
}

/// Every kind of either side with its changes, by group and kind.
pub fn compare(old: &[Definition], new: &[Definition]) -> Vec<KindChanges> {
    let mut pairs = pair(old, new);
    let identity = |&(before, after): &(Option<usize>, Option<usize>)| {
        let either = after
            .map(|after| &new[after])
            .or(before.map(|before| &old[before]));
        either.map(|it| (&it.spec.group, &it.spec.names.kind))
    };
    pairs.sort_by_key(identity);
    let changes = |before: Option<usize>, after: Option<usize>| {
        kind::compare(before.map(|it| &old[it]), after.map(|it| &new[it]))
    };
    pairs
        .into_iter()
        .map(|(old, new)| KindChanges {
            old,
            new,
            changes: changes(old, new),
        })
        .collect()
}

/// Pairs definitions by kind, or else by plural, so that renaming either is seen as such.
fn pair(old: &[Definition], new: &[Definition]) -> Vec<(Option<usize>, Option<usize>)> {
    let mut unpaired = in_force(old);
    let mut pairs: Vec<_> = in_force(new)
        .into_iter()
        .map(|after| (None, after))
        .collect();
    let names: [fn(&Definition) -> &str; 2] =
        [|it| &it.spec.names.kind, |it| &it.spec.names.plural];
    for name in names {
        for (before, after) in pairs.iter_mut().filter(|(before, _)| before.is_none()) {
            let after = &new[*after];
            let is_same = |&it: &usize| {
                old[it].spec.group == after.spec.group && name(&old[it]) == name(after)
            };
            *before = unpaired
                .iter()
                .position(is_same)
                .map(|position| unpaired.remove(position));
        }
    }
    let pairs = pairs
        .into_iter()
        .map(|(before, after)| (before, Some(after)));
    pairs
        .chain(unpaired.into_iter().map(|before| (Some(before), None)))
        .collect()
}
