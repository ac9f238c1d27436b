//! Crossplane's part, played in memory.

mod store;

use std::collections::BTreeMap;

use kindsmith::ObjectMeta;
use kindsmith_builtin::BuiltinValidator;
use kindsmith_validate::{Catalog, Kubernetes, Lookup, Verdict};
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use self::store::{COMPOSITE, Id, KEY, Store, Stored};
use crate::function::{Request, Response};
use crate::{Error, Function, OwnCondition};

/// As many as Crossplane makes for one composite.
const MOST_CALLS: usize = 6;
const MOST_ROUNDS: usize = 32;

/// Runs a [`Function`] round by round, as Crossplane would, on objects in memory.
///
/// The caller plays the providers. No defaults are filled in, and a deletion is immediate.
#[derive(Debug)]
pub struct Simulation<'a> {
    function: &'a Function,
    catalog: Option<&'a Catalog>,
    store: Store,
    reports: BTreeMap<Id, Report>,
}

/// What became of one composite.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// What was last applied, by key. A resource without a name gets one with a hash, but not Crossplane's.
    pub resources: BTreeMap<String, Value>,
    /// The objects that any round has deleted.
    pub deleted: Vec<Value>,
    /// The kind's own condition.
    pub condition: Option<OwnCondition>,
    /// The last round's warnings.
    pub warnings: Vec<String>,
    /// Why the last round changed nothing.
    pub error: Option<Error>,
}

impl<'a> Simulation<'a> {
    /// An empty cluster. Resources of built-in kinds are validated.
    pub fn new(function: &'a Function) -> Self {
        Self {
            function,
            catalog: None,
            store: Store::default(),
            reports: BTreeMap::new(),
        }
    }

    /// Validates all other resources too, with the providers' CRDs in `catalog`. A kind that it
    /// lacks is an error.
    #[must_use]
    pub fn checked_against(mut self, catalog: &'a Catalog) -> Self {
        self.catalog = Some(catalog);
        self
    }

    /// Creates or changes a composite, which each round then reconciles. Its status stays.
    pub fn apply(&mut self, mut composite: Value) {
        let id = Id::of(&composite);
        let old = self.store.get(&id).unwrap_or(&Value::Null);
        let is_changed = old["spec"] != composite["spec"];
        let generation = old["metadata"]["generation"].as_i64().unwrap_or(0);
        if let Some(Value::Object(metadata)) = composite.get_mut("metadata") {
            let generation = generation.saturating_add(is_changed.into());
            metadata.insert("generation".to_owned(), generation.into());
        }
        if let (Some(fields), Some(status)) = (composite.as_object_mut(), old.get("status")) {
            fields.insert("status".to_owned(), status.clone());
        }
        self.observe(composite);
        if !self.store.composites.contains(&id) {
            self.store.composites.push(id);
        }
    }

    /// Adds an object that exists already, such as a composed resource that `kubectl get` printed.
    pub fn observe(&mut self, object: Value) {
        let (id, applied) = (Id::of(&object), None);
        self.store.objects.insert(id, Stored { object, applied });
    }

    /// Takes the object with this kind and name out of the cluster, and nothing with it.
    pub fn remove(&mut self, object: &Value) -> Option<Value> {
        let id = Id::of(object);
        self.store.composites.retain(|composite| *composite != id);
        Some(self.store.objects.remove(&id)?.object)
    }

    /// The object with this kind and name, as the cluster has it now.
    pub fn get(&self, object: &Value) -> Option<&Value> {
        self.store.get(&Id::of(object))
    }

    /// What became of the composite with this kind and name.
    pub fn report(&self, composite: &Value) -> Option<&Report> {
        self.reports.get(&Id::of(composite))
    }

    /// Reconciles each composite once, and says whether anything was written.
    ///
    /// # Errors
    ///
    /// The first composition that failed, or returned an invalid resource. The others have run.
    pub fn round(&mut self) -> Result<bool, Error> {
        match self.reconcile_all() {
            (has_written, None) => Ok(has_written),
            (_, Some(error)) => Err(error),
        }
    }

    /// Runs rounds until nothing changes. After each, `provider` may change each composed resource.
    ///
    /// # Errors
    ///
    /// The first error of any round, or that the rounds do not end.
    pub fn settle(&mut self, mut provider: impl FnMut(&mut Value)) -> Result<(), Error> {
        let mut first_error = None;
        for _ in 0..MOST_ROUNDS {
            let (mut has_changed, error) = self.reconcile_all();
            first_error = first_error.or(error);
            let stored = self.store.objects.values_mut();
            for resource in stored.filter(|stored| stored.applied.is_some()) {
                let before = resource.object.clone();
                provider(&mut resource.object);
                has_changed |= resource.object != before;
            }
            if !has_changed {
                return first_error.map_or(Ok(()), Err);
            }
        }
        Err(Error::new(format_args!(
            "the objects still change after {MOST_ROUNDS} rounds"
        )))
    }

    fn reconcile_all(&mut self) -> (bool, Option<Error>) {
        let mut has_written = false;
        let mut first_error = None;
        for id in self.store.composites.clone() {
            let mut report = self.reports.remove(&id).unwrap_or_default();
            report.error = None;
            match self.reconcile(&id, &mut report) {
                Ok(wrote) => has_written |= wrote,
                Err(error) => {
                    first_error.get_or_insert(Error::new(format_args!("{id}: {error}")));
                    report.error = Some(error);
                }
            }
            self.reports.insert(id, report);
        }
        (has_written, first_error)
    }

    fn reconcile(&mut self, id: &Id, report: &mut Report) -> Result<bool, Error> {
        let mut request = Request {
            composite: self.store.get(id).cloned().unwrap_or_default(),
            observed: self.store.resources_of(id),
            required: BTreeMap::new(),
        };
        let response = self.call(&mut request)?;
        let mut intents = BTreeMap::new();
        for (key, rendered) in &response.resources {
            let intent = with_metadata(&rendered.object, id, key, request.observed.get(key))?;
            self.check(id, &intent)?;
            intents.insert(key.clone(), intent);
        }

        let status = status(&request.composite, &response);
        let mut has_written = request.composite["status"] != status;
        if let Some(composite) = self.store.objects.get_mut(id) {
            composite.object["status"] = status;
        }
        for (key, observed) in request.observed {
            if !intents.contains_key(&key) {
                self.store.objects.remove(&Id::of(&observed));
                report.deleted.push(observed);
                has_written = true;
            }
        }
        for intent in intents.values() {
            has_written |= self.store.apply(id, intent.clone());
        }

        report.resources = intents;
        report.condition = response.condition;
        report.warnings = response.warnings;
        Ok(has_written)
    }

    /// Calls the function until it asks for nothing new.
    fn call(&self, request: &mut Request) -> Result<Response, Error> {
        for _ in 0..MOST_CALLS {
            let response = self.function.run(request)?;
            if response.requirements.keys().eq(request.required.keys()) {
                return Ok(response);
            }
            request.required.clear();
            for (key, wanted) in response.requirements {
                let namespace = wanted.namespace.unwrap_or_default();
                let id = Id::named(&wanted.api_version, &wanted.kind, &namespace, &wanted.name);
                request.required.insert(key, self.store.get(&id).cloned());
            }
        }
        Err(Error::new(format_args!(
            "it still asks for other objects after {MOST_CALLS} calls"
        )))
    }

    /// Whether the server would let `owner` apply `intent`.
    fn check(&self, owner: &Id, intent: &Value) -> Result<(), Error> {
        let id = Id::of(intent);
        let refused = |why: &dyn std::fmt::Display| Err(Error::new(format_args!("{id}: {why}")));
        if let Some(other) = self.store.owner(&id).filter(|other| *other != owner) {
            return refused(&format_args!("{other} has a resource of that name already"));
        }
        let stored = self.store.objects.get(&id);
        let old = stored.and_then(|stored| Some(stored.applied.as_ref()?.1.clone()));
        if old.as_ref() == Some(intent) {
            return Ok(());
        }

        let verdict: Verdict = match self.catalog.map(|catalog| catalog.find(intent)) {
            Some(Lookup::Found(validator)) => match old {
                Some(old) => validator.update(intent.clone(), old),
                None => validator.create(intent.clone()),
            },
            _ if BuiltinValidator::covers(intent) => {
                BuiltinValidator::new(Kubernetes::default()).create(intent)
            }
            Some(_) => return refused(&"no CRD is known for it"),
            None => return Ok(()),
        };
        let errors: Vec<_> = verdict.errors().map(ToString::to_string).collect();
        if errors.is_empty() {
            return Ok(());
        }
        refused(&errors.join("; "))
    }
}

/// `object` with the metadata that Crossplane adds, but for the owner, which needs a uid.
fn with_metadata(
    object: &Value,
    composite: &Id,
    key: &str,
    observed: Option<&Value>,
) -> Result<Value, Error> {
    let mut metadata = Option::<ObjectMeta>::deserialize(&object["metadata"])
        .map_err(|error| Error::new(format_args!("{key}: metadata: {error}")))?
        .unwrap_or_default();
    let made_up = || {
        let digest = Sha256::digest(format!("{composite}/{key}"));
        let hash = digest[..6].iter().map(|byte| format!("{byte:02x}"));
        format!("{}-{}", composite.name, String::from_iter(hash))
    };
    metadata.name = match observed {
        Some(observed) => Some(Id::of(observed).name),
        None => metadata.name.or_else(|| Some(made_up())),
    };
    if !composite.namespace.is_empty() {
        metadata.namespace = Some(composite.namespace.clone());
    }
    let name = composite.name.clone();
    metadata.labels.insert(COMPOSITE.to_owned(), name);
    metadata.annotations.insert(KEY.to_owned(), key.to_owned());

    let mut object = object.clone();
    object["metadata"] = json!(metadata);
    Ok(object)
}

/// The composite's status, with Crossplane's conditions but without their times.
fn status(composite: &Value, response: &Response) -> Value {
    let word = |holds| if holds { "True" } else { "False" };
    let is_ready = !response.is_held_back && response.resources.values().all(|it| it.is_ready);
    let generation = &composite["metadata"]["generation"];
    let mut conditions = vec![
        json!({ "type": "Synced", "status": "True", "observedGeneration": generation }),
        json!({ "type": "Ready", "status": word(is_ready), "observedGeneration": generation }),
    ];
    if let Some(own) = &response.condition {
        conditions.push(json!({
            "type": own.ty,
            "status": word(own.holds),
            "reason": own.reason,
            "message": own.message,
        }));
    }
    let mut status = response.status.clone();
    status.insert("conditions".to_owned(), conditions.into());
    status.into()
}
