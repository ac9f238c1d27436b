//! Makes up writes that one check refuses.

use kindsmith::diagnostic::Keyword;
use kindsmith::model::{Definition, Node};
use serde_json::Value;

use super::{Check, Demand};
use crate::sample::sample_manifest;
use crate::{Kubernetes, compat};

/// An object, and the stored one that it replaces if only an update shows the fault.
pub struct Counterexample {
    pub old: Option<Value>,
    pub object: Value,
}

/// Writes that `check`, which is on `node` of `definition`, may refuse: each of `bases`, and then
/// a made-up manifest, with a value that breaks it. The caller confirms them.
pub fn counterexamples(
    definition: &Definition,
    (check, node): (&Check, &Node),
    bases: &[&Value],
    kubernetes: Kubernetes,
) -> Vec<Counterexample> {
    let version = &definition.spec.versions[check.version];
    let names = &definition.spec.names;
    let subject = compat::Subject {
        kind: &format!("{}.{}", names.kind, definition.spec.group),
        version: &version.name,
        place: &check.place,
    };
    let looser = without(node, check.demand);
    let witness = compat::witness_between(&looser, node, subject, kubernetes);
    let (Some(witness), Some(root)) = (witness, &version.schema) else {
        return Vec::new();
    };

    let made_up = sample_manifest(definition, version);
    let with_witness = |base: &Value| {
        let filled = |value: &Value| check.place.filled(base, root, value.clone());
        let old = match &witness.old_value {
            Some(old) => Some(filled(old)?),
            None => None,
        };
        let object = filled(&witness.value)?;
        Some(Counterexample { old, object })
    };
    let bases = bases.iter().copied().chain([&made_up]);
    bases.filter_map(with_witness).collect()
}

fn without(node: &Node, demand: Demand) -> Node {
    let mut node = node.clone();
    match demand {
        Demand::Rule(index) => drop(node.rules.remove(index)),
        Demand::Bound(Keyword::Enum) => node.allowed.clear(),
        Demand::Bound(Keyword::Minimum) => (node.minimum, node.exclusive_minimum) = (None, false),
        Demand::Bound(Keyword::Maximum) => (node.maximum, node.exclusive_maximum) = (None, false),
        Demand::Bound(Keyword::MultipleOf) => node.multiple_of = None,
        Demand::Bound(Keyword::MinLength) => node.min_length = None,
        Demand::Bound(Keyword::MaxLength) => node.max_length = None,
        Demand::Bound(Keyword::Pattern) => node.pattern = None,
        Demand::Bound(Keyword::MinItems) => node.min_items = None,
        Demand::Bound(Keyword::MaxItems) => node.max_items = None,
        Demand::Bound(Keyword::MinProperties) => node.min_properties = None,
        Demand::Bound(Keyword::MaxProperties) => node.max_properties = None,
    }
    node
}
