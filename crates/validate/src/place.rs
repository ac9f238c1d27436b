//! A place in a schema, and putting a value there in an object.

use std::fmt;

use kindsmith::diagnostic::{Path, Step};
use kindsmith::model::Node;
use serde_json::{Value, json};

use crate::sample::{Sampler, sample};

/// The way from the root of a schema to one node. It prints as `spec.env[].name`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place(Vec<Hop>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Hop {
    Field(String),
    Item,
    MapValue,
}

impl Place {
    /// `root` and the nodes below it, parents first. It enters only those that `should_enter`.
    pub(crate) fn all(root: &Node, should_enter: fn(&Node) -> bool) -> Vec<(Self, &Node)> {
        let mut places = Vec::new();
        let mut waiting = vec![(Self::default(), root)];
        while let Some((place, node)) = waiting.pop() {
            if should_enter(node) {
                let fields = node.properties.iter().rev();
                let fields = fields.map(|(name, field)| (Hop::Field(name.clone()), field));
                let item = node.item().map(|item| (Hop::Item, item));
                let values = node.map_values().map(|values| (Hop::MapValue, values));
                let inner = fields.chain(item).chain(values);
                waiting.extend(inner.map(|(hop, inner)| (place.then(hop), inner)));
            }
            places.push((place, node));
        }
        places
    }

    pub(crate) fn then(&self, hop: Hop) -> Self {
        Self(self.0.iter().cloned().chain([hop]).collect())
    }

    pub(crate) fn depth(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it is the top-level field `name`, or inside that.
    pub fn is_in(&self, name: &str) -> bool {
        matches!(self.0.first(), Some(Hop::Field(first)) if first == name)
    }

    /// The path to its node in the CRD, for the version at `index`.
    pub(crate) fn in_definition(&self, index: usize) -> Path {
        let version = Path::from(["spec", "versions"]).join(index);
        let mut steps = version.steps().to_vec();
        steps.extend(["schema", "openAPIV3Schema"].map(Step::from));
        for hop in &self.0 {
            match hop {
                Hop::Field(name) => steps.extend(["properties", name].map(Step::from)),
                Hop::Item => steps.push("items".into()),
                Hop::MapValue => steps.push("additionalProperties".into()),
            }
        }
        steps.into_iter().collect()
    }

    /// `base`, which fits `root`, with `value` here. What is missing on the way is made up, and a
    /// list or map on the way gets it in its first element.
    pub(crate) fn filled(&self, base: &Value, root: &Node, value: Value) -> Option<Value> {
        let mut whole = base.clone();
        *self.reach(&mut whole, root)? = value;
        Some(whole)
    }

    /// The value here in `whole`, which fits `root`. It is made up if it is missing, as is the way.
    pub(crate) fn reach<'v>(&self, whole: &'v mut Value, root: &Node) -> Option<&'v mut Value> {
        let (mut slot, mut node) = (whole, root);
        for hop in &self.0 {
            (slot, node) = hop.enter(slot, node)?;
        }
        Some(slot)
    }

    /// The place around this one; the root for the root.
    pub(crate) fn parent(&self) -> Self {
        Self(self.0[..self.0.len().saturating_sub(1)].to_vec())
    }
}

impl Hop {
    fn enter<'v, 'n>(
        &self,
        value: &'v mut Value,
        node: &'n Node,
    ) -> Option<(&'v mut Value, &'n Node)> {
        match self {
            Self::Field(name) => {
                let field = node.properties.get(name)?;
                let entry = value.as_object_mut()?.entry(name);
                Some((entry.or_insert_with(|| sample(field)), field))
            }
            Self::Item => {
                if *value == json!([]) {
                    *value = Sampler::default().list(node, 1);
                }
                Some((value.get_mut(0)?, node.item()?))
            }
            Self::MapValue => {
                if *value == json!({}) {
                    *value = Sampler::default().map(node, 1);
                }
                let first = value.as_object_mut()?.values_mut().next()?;
                Some((first, node.map_values()?))
            }
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, hop) in self.0.iter().enumerate() {
            let dot = if position == 0 { "" } else { "." };
            match hop {
                Hop::Field(name) => write!(f, "{dot}{name}")?,
                Hop::Item => f.write_str("[]")?,
                Hop::MapValue => write!(f, "{dot}*")?,
            }
        }
        Ok(())
    }
}
