//! What a kind promises beyond its schema. These go into the contract, and never into a CRD.

use super::{Example, ValueNote};

/// The contract facts of one version of a kind.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Facts {
    /// What the kind is for, in one line, where the first sentence of its description is not that.
    pub summary: Option<String>,
    /// The keys of its connection Secret, each with its meaning.
    pub outputs: Vec<(String, String)>,
    /// The condition that tells whether it works.
    pub condition: Option<ConditionFacts>,
    /// What deleting an object does by default.
    pub deletion: Option<String>,
    /// Tasks that it helps with, each with the manifests that do it.
    pub use_cases: Vec<(String, Example)>,
}

/// A kind's own condition.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ConditionFacts {
    /// The condition's `type`.
    pub ty: String,
    /// Every reason that it can give.
    pub reasons: Vec<ValueNote>,
    /// The only reason that goes with `True`.
    pub ready: String,
}

/// The part that a field plays in the contract.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// It chooses what deleting the object does.
    Deletion,
    /// It names the connection Secret, which is otherwise called as this says.
    SecretName(String),
    /// The object is healthy only while it is true.
    Health,
}
