//! The objects of a simulated cluster, and who owns them.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::{Value, json};

use crate::Observed;

/// The annotation in which Crossplane keeps a resource's key.
pub(super) const KEY: &str = "crossplane.io/composition-resource-name";
/// The label in which Crossplane keeps the name of a resource's composite.
pub(super) const COMPOSITE: &str = "crossplane.io/composite";

/// What tells an object from all others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Id {
    group: String,
    kind: String,
    pub(super) namespace: String,
    pub(super) name: String,
}

impl Id {
    pub(super) fn of(object: &Value) -> Self {
        let object = Observed::new(object);
        let text = |pointer| object.text(pointer).unwrap_or_default().to_owned();
        Self {
            group: object.group().to_owned(),
            kind: text("/kind"),
            namespace: text("/metadata/namespace"),
            name: text("/metadata/name"),
        }
    }

    pub(super) fn named(api_version: &str, kind: &str, namespace: &str, name: &str) -> Self {
        Self::of(&json!({
            "apiVersion": api_version,
            "kind": kind,
            "metadata": { "namespace": namespace, "name": name },
        }))
    }

    /// Whether `owner`, an entry of `ownerReferences`, names this object as the controller.
    fn is_controller(&self, owner: &Value) -> bool {
        let text = |key: &str| owner[key].as_str().unwrap_or_default();
        let named = Self::named(
            text("apiVersion"),
            text("kind"),
            &self.namespace,
            text("name"),
        );
        owner["controller"] == true && named == *self
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.kind, self.name)
    }
}

#[derive(Debug)]
pub(super) struct Stored {
    pub(super) object: Value,
    /// The composite that last applied it, and what it applied.
    pub(super) applied: Option<(Id, Value)>,
}

#[derive(Debug, Default)]
pub(super) struct Store {
    pub(super) objects: BTreeMap<Id, Stored>,
    /// The objects to reconcile, in the order in which they came.
    pub(super) composites: Vec<Id>,
}

impl Store {
    pub(super) fn get(&self, id: &Id) -> Option<&Value> {
        self.objects.get(id).map(|stored| &stored.object)
    }

    /// The resources of `composite`, by their keys.
    pub(super) fn resources_of(&self, composite: &Id) -> BTreeMap<String, Value> {
        let objects = self.objects.iter();
        objects
            .filter(|(id, _)| self.owner(id) == Some(composite))
            .filter_map(|(_, stored)| {
                let key = stored.object["metadata"]["annotations"][KEY].as_str()?;
                Some((key.to_owned(), stored.object.clone()))
            })
            .collect()
    }

    /// The composite of an object: the one that applied it, its controller, or else the only one
    /// with the name in its label.
    pub(super) fn owner(&self, id: &Id) -> Option<&Id> {
        let stored = self.objects.get(id)?;
        if let Some((owner, _)) = &stored.applied {
            return Some(owner);
        }
        let metadata = &stored.object["metadata"];
        let mut candidates = self.composites.iter().filter(|composite| {
            let is_named = match metadata["ownerReferences"].as_array() {
                Some(owners) => owners.iter().any(|owner| composite.is_controller(owner)),
                None => metadata["labels"][COMPOSITE] == composite.name,
            };
            is_named && ["", &id.namespace].contains(&composite.namespace.as_str())
        });
        candidates.next().filter(|_| candidates.next().is_none())
    }

    /// Applies `intent` for `owner`, and says whether that is a write. The status stays, and so do
    /// the annotations that others have set.
    pub(super) fn apply(&mut self, owner: &Id, intent: Value) -> bool {
        let id = Id::of(&intent);
        let mut object = intent.clone();
        if let Some(old) = self.objects.get(&id) {
            let old_intent = old.applied.as_ref().map(|(_, intent)| intent);
            if old_intent == Some(&intent) {
                return false;
            }
            if let Some(status) = old.object.get("status") {
                object["status"] = status.clone();
            }
            let annotations = old.object["metadata"]["annotations"].as_object();
            for (key, value) in annotations.into_iter().flatten() {
                let has_it = |object: &Value| !object["metadata"]["annotations"][key].is_null();
                if !has_it(&intent) && !old_intent.is_some_and(has_it) {
                    object["metadata"]["annotations"][key] = value.clone();
                }
            }
        }
        let applied = Some((owner.clone(), intent));
        self.objects.insert(id, Stored { object, applied });
        true
    }
}
