//! What a change to definitions means for those who use them.
//!
//! [`compare`] gives one [`Change`] for each difference. A change is graded [safe](Grade::Safe)
//! only if every object that the old definition accepts is still accepted.

mod acknowledged;
mod bounds;
mod change;
mod composite;
mod constraints;
mod entry;
mod fields;
mod group;
mod implied;
mod kind;
mod legacy;
mod log;
mod pair;
mod rules;
mod schema;
mod single;
mod storage;
mod version;
mod witness;

use crate::Kubernetes;
use crate::by_kind::in_force;
use kindsmith::model::{Definition, Names};

pub use self::acknowledged::Acknowledgements;
pub use self::change::{Audience, Change, Grade, Witness};
pub use self::entry::ACKNOWLEDGEMENTS_FILE;
pub use self::group::{Group, Places, group, summary};
pub(crate) use self::single::{Subject, witness_between};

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
    compare_on(old, new, Kubernetes::default())
}

/// [`compare`], for clusters of these releases. A change gets the worst grade that any gives it.
pub fn compare_on(
    old: &[Definition],
    new: &[Definition],
    kubernetes: Kubernetes,
) -> Vec<KindChanges> {
    let mut kinds = pair_up(old, new);
    let before = |kind: &KindChanges| kind.old.map(|position| &old[position]);
    let after = |kind: &KindChanges| kind.new.map(|position| &new[position]);
    kinds.sort_by_key(|kind| {
        let spec = &after(kind).or(before(kind))?.spec;
        Some((&spec.group, &spec.names.kind))
    });

    for kind in &mut kinds {
        kind.changes = kind::compare(before(kind), after(kind), kubernetes);
    }
    kinds
}

/// Pairs definitions by kind, or else by plural, so that renaming either is seen as such.
fn pair_up(old: &[Definition], new: &[Definition]) -> Vec<KindChanges> {
    let unpaired = |old, new| KindChanges {
        old,
        new,
        changes: Vec::new(),
    };
    let mut remaining_old = in_force(old);
    let mut kinds: Vec<_> = in_force(new)
        .into_iter()
        .map(|position| unpaired(None, Some(position)))
        .collect();

    let names: [fn(&Names) -> &str; 2] = [|names| &names.kind, |names| &names.plural];
    for name in names {
        for kind in &mut kinds {
            let (None, Some(position)) = (kind.old, kind.new) else {
                continue;
            };
            let after = &new[position].spec;
            let is_same = |&position: &usize| {
                let before = &old[position].spec;
                before.group == after.group && name(&before.names) == name(&after.names)
            };
            if let Some(found) = remaining_old.iter().position(is_same) {
                kind.old = Some(remaining_old.remove(found));
            }
        }
    }

    for position in remaining_old {
        kinds.push(unpaired(Some(position), None));
    }
    kinds
}
