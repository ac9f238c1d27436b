//! The compositions of many kinds, and one call of them.

use std::collections::BTreeMap;
use std::fmt;

use kindsmith::Resource;
use serde::Serialize;
use serde_json::Value;

use crate::contract::Contract;
use crate::reconcile::reconcile;
use crate::{Error, Inputs, Outcome};

/// A composition for each of some kinds.
#[derive(Default)]
#[must_use]
pub struct Function {
    /// By `apiVersion` and kind.
    compositions: BTreeMap<(String, String), Composition>,
}

type Composition = Box<dyn Fn(&Request) -> Result<Response, Error> + Send + Sync>;

/// What Crossplane knows of one composite.
#[derive(Debug, Default)]
pub(crate) struct Request {
    pub(crate) composite: Value,
    /// Its resources, by their keys.
    pub(crate) observed: BTreeMap<String, Value>,
    /// The answer to each requirement of the last call.
    pub(crate) required: BTreeMap<String, Option<Value>>,
}

/// What Crossplane is to do. It deletes each observed resource that is not among `resources`.
#[derive(Debug, Default)]
pub(crate) struct Response {
    pub(crate) resources: BTreeMap<String, Rendered>,
    pub(crate) status: serde_json::Map<String, Value>,
    pub(crate) condition: Option<OwnCondition>,
    /// Whether the composite is unready, even if all its resources are ready.
    pub(crate) is_held_back: bool,
    pub(crate) warnings: Vec<String>,
    pub(crate) requirements: BTreeMap<String, Requirement>,
}

#[derive(Debug)]
pub(crate) struct Rendered {
    pub(crate) object: Value,
    pub(crate) is_ready: bool,
}

/// An object that Crossplane is to fetch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Requirement {
    pub(crate) api_version: String,
    pub(crate) kind: String,
    pub(crate) name: String,
    pub(crate) namespace: Option<String>,
}

/// The condition that a kind declares, as a composition has set it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OwnCondition {
    /// Its type.
    pub ty: String,
    /// Whether it is True.
    pub holds: bool,
    /// One of the declared reasons.
    pub reason: String,
    /// Why, for people. It may be empty.
    pub message: String,
}

impl Function {
    /// A function without compositions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the composition of the kind `S`, whose version must be the referenceable one.
    pub fn compose<S: Resource, R: Serialize>(
        mut self,
        composition: impl Fn(&mut Inputs<'_, S>) -> Outcome<S, R> + Send + Sync + 'static,
    ) -> Self {
        let contract = Contract::of::<S>();
        let run = move |request: &Request| {
            let contract = contract.as_ref().map_err(Error::clone)?;
            let mut inputs = Inputs::new(request)?;
            let outcome = composition(&mut inputs);
            reconcile(contract, request, inputs, outcome)
        };
        let key = (S::api_version(), S::KIND.to_owned());
        self.compositions.insert(key, Box::new(run));
        self
    }

    pub(crate) fn run(&self, request: &Request) -> Result<Response, Error> {
        let text = |key: &str| request.composite[key].as_str().unwrap_or_default();
        let (api_version, kind) = (text("apiVersion"), text("kind"));
        let key = (api_version.to_owned(), kind.to_owned());
        match self.compositions.get(&key) {
            Some(composition) => composition(request),
            None => Err(Error::new(format_args!(
                "this function has no composition for the kind {kind:?} of {api_version:?}"
            ))),
        }
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.compositions.keys()).finish()
    }
}
