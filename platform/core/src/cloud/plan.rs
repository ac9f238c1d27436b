//! Collects a composite's resources, and tells its status and reason from what is observed of them.

use kindsmith::Resource;
use kindsmith_compose::{Composed, Desired, Inputs, Observed};
use platform_schema::cloud::{self, CloudStatus, Reason};

/// A resource, and how to tell that the real one is as intended.
#[must_use]
pub(super) struct Part {
    resource: Composed,
    /// Its entry in `status.resources`. An object of the cluster itself has none.
    entry: Option<cloud::Observed>,
    /// What fields of `status.atProvider` must say.
    expected: Vec<(&'static str, String)>,
    /// What the resource's own status says, where its conditions do not tell.
    state: Option<State>,
}

/// How far a resource is. The worst is the greatest.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum State {
    Ready,
    Provisioning(String),
    Failed(String),
}

impl Part {
    pub(super) fn in_cluster(resource: Composed) -> Self {
        Self {
            resource,
            entry: None,
            expected: Vec::new(),
            state: None,
        }
    }

    /// A resource that the status lists by this `kind` and `name`.
    pub(super) fn in_cloud(resource: Composed, kind: &str, name: &str) -> Self {
        let entry = cloud::Observed {
            kind: kind.to_owned(),
            name: name.to_owned(),
            project: None,
            verified: false,
        };
        Self {
            entry: Some(entry),
            ..Self::in_cluster(resource)
        }
    }

    pub(super) fn in_project(mut self, project: &str) -> Self {
        if let Some(entry) = &mut self.entry {
            entry.project = Some(project.to_owned());
        }
        self
    }

    /// It is verified only once its provider reports `value` as `field`, or as the end of its path.
    pub(super) fn expecting(mut self, field: &'static str, value: &str) -> Self {
        self.expected.push((field, value.to_owned()));
        self
    }

    pub(super) fn in_state(mut self, state: State) -> Self {
        self.state = Some(state);
        self
    }

    pub(super) fn with(mut self, change: impl FnOnce(Composed) -> Composed) -> Self {
        self.resource = change(self.resource);
        self
    }

    /// Whether the provider has found the intended resource.
    fn identity(&self, observed: Observed) -> State {
        let states = self.expected.iter().map(|(field, expected)| {
            let Some(found) = observed.text(&format!("/status/atProvider/{field}")) else {
                return State::Provisioning("its provider has not seen it yet".to_owned());
            };
            if found == expected || found.ends_with(&format!("/{expected}")) {
                State::Ready
            } else {
                State::Failed(format!("its {field} is {found}, and should be {expected}"))
            }
        });
        states.max().unwrap_or(State::Ready)
    }
}

/// The state of a resource by its conditions.
fn condition(observed: Observed) -> State {
    let unmet = |ty| observed.condition(ty).filter(|it| it.status == Some(false));
    if let Some(synced) = unmet("Synced").filter(|it| it.reason == "ReconcileError") {
        return State::Failed(synced.message.to_owned());
    }
    match unmet("Ready") {
        Some(ready) if ready.reason == "Unavailable" => {
            State::Failed(format!("it is unavailable. {}", ready.message))
        }
        _ if observed.is_ready() => State::Ready,
        _ => State::Provisioning("it is not ready yet".to_owned()),
    }
}

/// The resources of one composite.
pub(super) struct Plan<'a, S: Resource> {
    inputs: &'a Inputs<'a, S>,
    resources: Vec<(String, Composed)>,
    entries: Vec<cloud::Observed>,
    /// The worst state so far, with the key of its resource.
    worst: (State, String),
}

impl<'a, S: Resource<Status = CloudStatus>> Plan<'a, S> {
    pub(super) fn new(inputs: &'a Inputs<'a, S>) -> Self {
        Self {
            inputs,
            resources: Vec::new(),
            entries: Vec::new(),
            worst: (State::Ready, String::new()),
        }
    }

    pub(super) fn add(&mut self, key: impl Into<String>, mut part: Part) {
        let key = key.into();
        let (state, is_verified) = match self.inputs.observed(&key) {
            Some(observed) => {
                let identity = part.identity(observed);
                let own = part.state.take().unwrap_or(State::Ready);
                // Of a resource without facts to compare, only being ready shows that it is there.
                let is_seen = !part.expected.is_empty() || observed.is_ready();
                let is_verified = is_seen && identity == State::Ready;
                (condition(observed).max(identity).max(own), is_verified)
            }
            None => (State::Provisioning("it is being created".to_owned()), false),
        };
        if let Some(mut entry) = part.entry {
            entry.verified = is_verified;
            self.entries.push(entry);
        }
        if state > self.worst.0 {
            self.worst = (state, key.clone());
        }
        self.resources.push((key, part.resource));
    }

    /// Whether all that was added is usable.
    pub(super) fn is_ready(&self) -> bool {
        self.worst.0 == State::Ready
    }

    pub(super) fn finish<R: Reason>(self) -> Desired<S, R> {
        let (state, key) = self.worst;
        let (reason, cause) = match state {
            State::Ready => (R::READY, None),
            State::Provisioning(cause) => (R::PROVISIONING, Some(cause)),
            State::Failed(cause) => (R::FAILED, Some(cause)),
        };
        let mut desired = Desired::new(reason);
        if let Some(cause) = cause {
            desired.message(format!("{key}: {}", cause.trim_end()));
        }
        for (key, resource) in self.resources {
            desired.add(key, resource);
        }

        let entries = self.entries;
        desired.status(CloudStatus {
            all_verified: Some(!entries.is_empty() && entries.iter().all(|it| it.verified)),
            resources: entries,
            observed_generation: None,
        });
        desired
    }

    /// Writes the Secret only once all is usable, so that no pod starts with a wrong name.
    pub(super) fn finish_with<R: Reason>(self, outputs: &[(&str, &str)]) -> Desired<S, R> {
        let is_ready = self.is_ready();
        let mut desired = self.finish();
        if is_ready {
            desired.outputs(outputs.iter().copied());
        }
        desired
    }
}

/// The keys of the observed resources that start with `prefix`.
pub(super) fn keys_with<S: Resource>(inputs: &Inputs<S>, prefix: &str) -> Vec<String> {
    let keys = inputs.observed_keys().filter(|key| key.starts_with(prefix));
    keys.map(str::to_owned).collect()
}
