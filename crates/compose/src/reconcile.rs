//! From what a composition returned to what Crossplane is to do.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use kindsmith::Resource;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::applied::applied;
use crate::composed::remove_nulls;
use crate::contract::Contract;
use crate::desired::Removal;
use crate::function::{Rendered, Request, Response};
use crate::policies::{self, Deletion};
use crate::{Composed, Desired, Error, Inputs, Observed, Outcome, Stop};

/// A connection Secret's key ends with its name, because Crossplane never renames a resource.
const SECRET_KEY_PREFIX: &str = "connection-secret/";

pub(crate) fn reconcile<S: Resource, R: Serialize>(
    contract: &Contract,
    request: &Request,
    inputs: Inputs<S>,
    outcome: Outcome<S, R>,
) -> Result<Response, Error> {
    let composite = serde_json::to_value(inputs.composite()).map_err(Error::new)?;
    let mut round = Round {
        contract,
        observed: &request.observed,
        deletion: contract.deletion(&composite),
        composite,
        response: Response::default(),
    };
    let mut asked = inputs.requirements.keys();
    let is_answered = asked.all(|key| request.required.contains_key(key));

    match outcome {
        // Crossplane calls again with the answers, unless this call fails.
        _ if !is_answered => round.hold(),
        Ok(desired) => round.advance(desired)?,
        Err(Stop::Wait { reason, message }) => round.wait(&reason, message)?,
        Err(Stop::Fail(error)) => return Err(error),
    }
    round.response.requirements = inputs.requirements;
    Ok(round.response)
}

struct Round<'a> {
    contract: &'a Contract,
    /// The composite, with its defaults.
    composite: Value,
    observed: &'a BTreeMap<String, Value>,
    deletion: Result<Deletion, Error>,
    response: Response,
}

impl Round<'_> {
    /// Leaves the resources and the status as they are.
    fn hold(&mut self) {
        for (key, observed) in self.observed {
            self.keep(key, observed);
        }
        let status = self.composite["status"].as_object();
        self.response.status = status.cloned().unwrap_or_default();
        self.response.is_held_back = true;
    }

    fn wait(&mut self, reason: &impl Serialize, message: String) -> Result<(), Error> {
        self.hold();
        self.stamp_generation();
        match self.contract.condition(reason, message.clone())? {
            Some(condition) if condition.holds => {
                let reason = condition.reason;
                return Err(Error::new(format_args!(
                    "{reason} means ready, so it is no reason to wait"
                )));
            }
            Some(condition) => self.response.condition = Some(condition),
            None => self.response.warnings.push(message),
        }
        Ok(())
    }

    fn advance<S: Resource, R: Serialize>(&mut self, desired: Desired<S, R>) -> Result<(), Error> {
        for (key, resource) in desired.resources {
            self.add(key, resource)?;
        }
        if let Some(outputs) = &desired.outputs {
            self.add_secret(outputs, desired.secret_namespace)?;
        }

        for (key, observed) in self.observed {
            if self.response.resources.contains_key(key) {
                continue;
            }
            let is_secret = key.starts_with(SECRET_KEY_PREFIX);
            match desired.removals.get(key) {
                Some(Removal::Retire) => {}
                Some(Removal::Destroy) => self.destroy(key, observed),
                // A Secret of another name has taken its place.
                None if is_secret && desired.outputs.is_some() => {}
                None if is_secret => self.keep(key, observed),
                None => {
                    self.keep(key, observed);
                    self.response.warnings.push(format!(
                        "{key}: the composition no longer returns it; it is kept until retired"
                    ));
                }
            }
        }

        self.response.status = status_fields(desired.status)?;
        self.stamp_generation();
        let condition = self.contract.condition(&desired.reason, desired.message)?;
        self.response.is_held_back = condition.as_ref().is_some_and(|it| !it.holds);
        self.response.condition = condition;
        Ok(())
    }

    fn add(&mut self, key: String, resource: Composed) -> Result<(), Error> {
        let about = |text: &dyn std::fmt::Display| format!("{key}: {text}");
        if key.is_empty() || self.response.resources.contains_key(&key) {
            return Err(Error::new(about(&"each resource needs a key of its own")));
        }
        let observed = self.observed.get(&key);
        let is_ready = observed.is_some_and(|observed| {
            let by_conditions = || Observed::new(observed).is_ready();
            resource.ready.unwrap_or_else(by_conditions)
        });
        let (object, warnings) = resource
            .render(observed, &self.deletion)
            .map_err(|error| Error::new(about(&error)))?;

        let warnings = warnings.iter().map(|warning| about(warning));
        self.response.warnings.extend(warnings);
        let rendered = Rendered { object, is_ready };
        self.response.resources.insert(key, rendered);
        Ok(())
    }

    fn add_secret(
        &mut self,
        outputs: &BTreeMap<String, String>,
        namespace: Option<String>,
    ) -> Result<(), Error> {
        self.contract.check_outputs(outputs)?;
        let own_namespace = self.composite["metadata"]["namespace"].as_str();
        let namespace = own_namespace.or(namespace.as_deref()).ok_or_else(|| {
            Error::new("the outputs of a cluster-scoped composite need a `secret_namespace`")
        })?;
        let name = self.contract.secret_name(&self.composite);
        let data: Map<_, _> = outputs
            .iter()
            .map(|(key, value)| (key.clone(), BASE64_STANDARD.encode(value).into()))
            .collect();
        let secret = json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": { "name": name, "namespace": namespace },
            "data": data,
        });
        self.add(format!("{SECRET_KEY_PREFIX}{name}"), Composed::new(secret))
    }

    fn keep(&mut self, key: &str, observed: &Value) {
        let mut object = applied(observed);
        // Whoever has asked for orphaning may delete the composite next.
        if self.deletion == Ok(Deletion::Orphan) {
            policies::follow(&mut object, Deletion::Orphan);
        }
        let is_ready = Observed::new(observed).is_ready();
        let rendered = Rendered { object, is_ready };
        self.response.resources.insert(key.to_owned(), rendered);
    }

    /// An orphaned resource stays for one more round, in which it gets the policy `Delete`.
    fn destroy(&mut self, key: &str, observed: &Value) {
        let mut object = applied(observed);
        if policies::follow(&mut object, Deletion::Delete) {
            let is_ready = false;
            let rendered = Rendered { object, is_ready };
            self.response.resources.insert(key.to_owned(), rendered);
        }
    }

    /// Crossplane gives a function's conditions no generation, so it goes in the status.
    fn stamp_generation(&mut self) {
        const FIELD: &str = "observedGeneration";
        if let Some(generation) = self.composite["metadata"].get("generation")
            && self.contract.status_has(FIELD)
        {
            let status = &mut self.response.status;
            status.insert(FIELD.to_owned(), generation.clone());
        }
    }
}

fn status_fields(status: Option<impl Serialize>) -> Result<Map<String, Value>, Error> {
    let mut status = serde_json::to_value(status).map_err(Error::new)?;
    remove_nulls(&mut status);
    match status {
        Value::Object(fields) => Ok(fields),
        _ => Ok(Map::new()),
    }
}
