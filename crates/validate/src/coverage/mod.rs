//! The rules and bounds of a definition, which of them a write puts to the test, and writes that
//! would break one.

mod counterexample;

use kindsmith::diagnostic::{Keyword, Path};
use kindsmith::model::{Definition, Node};

pub use self::counterexample::{Counterexample, counterexamples};
use crate::place::Place;

/// One rule or bound.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Check {
    /// The index of its version. Versions with the same schema share the first one's checks.
    pub version: usize,
    pub place: Place,
    pub demand: Demand,
}

/// What a [`Check`] is on its node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Demand {
    /// The CEL rule at this index.
    Rule(usize),
    Bound(Keyword),
}

/// What a [`Check`] did with one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Seen {
    Held,
    Refused,
}

impl Check {
    /// The way to it in the CRD.
    pub fn path(&self) -> Path {
        let node = self.place.in_definition(self.version);
        match self.demand {
            Demand::Rule(index) => node
                .join("x-kubernetes-validations")
                .join(index)
                .join("rule"),
            Demand::Bound(keyword) => node.join(keyword.name()),
        }
    }
}

/// The checks of the served versions of `definition`, each with its node.
///
/// Left out are those that its author did not write: the limits of an integer's type, and what
/// Kubernetes' own types bring.
pub fn checks(definition: &Definition) -> Vec<(Check, &Node)> {
    let mut checks = Vec::new();
    for (index, version) in definition.spec.versions.iter().enumerate() {
        let Some(root) = &version.schema else {
            continue;
        };
        if !version.served || first_with_same_schema(definition, index) != index {
            continue;
        }
        let is_own = |node: &Node| node.notes.core_type.is_none() || node.is_customized();
        for (place, node) in Place::all(root, is_own) {
            if !is_own(node) {
                continue;
            }
            let rules = (0..node.rules.len()).map(Demand::Rule);
            let check = |demand| Check {
                version: index,
                place: place.clone(),
                demand,
            };
            let demands = rules.chain(bounds(node).map(Demand::Bound));
            checks.extend(demands.map(|demand| (check(demand), node)));
        }
    }
    checks
}

/// The first served version whose schema is that of the version at `index`.
pub(crate) fn first_with_same_schema(definition: &Definition, index: usize) -> usize {
    let versions = &definition.spec.versions;
    let mut earlier = versions[..index].iter();
    earlier
        .position(|other| other.served && other.schema == versions[index].schema)
        .unwrap_or(index)
}

/// The bounds that only restate the range of a wide integer.
const LIMITS_OF_TYPES: [f64; 6] = [
    i32::MIN as f64,
    i32::MAX as f64,
    u32::MAX as f64,
    i64::MIN as f64,
    i64::MAX as f64,
    u64::MAX as f64,
];

/// The bounds of `node` that some value of its type can break.
fn bounds(node: &Node) -> impl Iterator<Item = Keyword> {
    let is_narrower_than_type = |limit: f64| !LIMITS_OF_TYPES.contains(&limit);
    let is_positive = |least: i64| least > 0;
    let declared = [
        (Keyword::Enum, !node.allowed.is_empty()),
        (
            Keyword::Minimum,
            node.minimum.is_some_and(is_narrower_than_type),
        ),
        (
            Keyword::Maximum,
            node.maximum.is_some_and(is_narrower_than_type),
        ),
        (Keyword::MultipleOf, node.multiple_of.is_some()),
        (Keyword::MinLength, node.min_length.is_some_and(is_positive)),
        (Keyword::MaxLength, node.max_length.is_some()),
        (Keyword::Pattern, node.pattern.is_some()),
        (Keyword::MinItems, node.min_items.is_some_and(is_positive)),
        (Keyword::MaxItems, node.max_items.is_some()),
        (
            Keyword::MinProperties,
            node.min_properties.is_some_and(is_positive),
        ),
        (Keyword::MaxProperties, node.max_properties.is_some()),
    ];
    let declared = declared.into_iter().filter(|&(_, is_set)| is_set);
    declared.map(|(keyword, _)| keyword)
}
