//! What a kind promises beyond its schema. These go into the contract, and never into a CRD.
#![expect(deprecated, reason = "the methods that replace two fields read them")]

use super::{Example, ValueNote};

/// The contract facts of one version of a kind.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Facts {
    /// What the kind is for, in one line, where the first sentence of its description is not that.
    pub summary: Option<String>,
    /// The keys of its connection Secret, each with its meaning.
    #[deprecated(note = "use the method `outputs`")]
    pub outputs: Vec<(String, String)>,
    /// The condition that tells whether it works.
    pub condition: Option<ConditionFacts>,
    /// What deleting an object does by default.
    pub deletion: Option<String>,
    /// Tasks that it helps with, each with the manifests that do it.
    #[deprecated(note = "use the method `use_cases`")]
    pub use_cases: Vec<(String, Example)>,
}

impl Facts {
    /// The keys of the kind's connection Secret.
    pub fn outputs(&self) -> impl Iterator<Item = Output<'_>> {
        let outputs = self.outputs.iter();
        outputs.map(|(key, meaning)| Output { key, meaning })
    }

    /// The tasks that the kind helps with.
    pub fn use_cases(&self) -> impl Iterator<Item = UseCase<'_>> {
        let use_cases = self.use_cases.iter();
        use_cases.map(|(task, manifests)| UseCase { task, manifests })
    }

    pub(crate) fn add_output(&mut self, key: &str, meaning: &str) {
        self.outputs.push((key.to_owned(), meaning.to_owned()));
    }

    pub(crate) fn add_use_case(&mut self, task: String, manifests: Example) {
        self.use_cases.push((task, manifests));
    }
}

/// One key of a connection Secret.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Output<'a> {
    /// The key.
    pub key: &'a str,
    /// What its value is.
    pub meaning: &'a str,
}

/// A task that a kind helps with.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct UseCase<'a> {
    /// The task.
    pub task: &'a str,
    /// The manifests that do it.
    pub manifests: &'a Example,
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
