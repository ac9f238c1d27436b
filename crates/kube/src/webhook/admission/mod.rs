//! Answers an AdmissionReview with the typed functions of its path.

mod findings;
mod hub;
mod patch;
mod request;
mod review;

use std::collections::HashMap;

use kindsmith::Resource;
use kindsmith::convert::Spoke;
use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith::model::Definition;
use serde_json::value::RawValue;

pub use self::findings::Findings;
use self::hub::HubRules;
use self::patch::Change;
pub use self::request::Request;
use self::review::{Decision, Review};
use super::error::Error;
use super::notice::{Notice, Observer};
use crate::object::KubeObject;
use crate::size::check_values;

const VALIDATE: &str = "/validate/";
const MUTATE: &str = "/mutate/";

/// A typed function without its types. It gets the object and the rest of the review.
type Step = Box<dyn Fn(&RawValue, &Review) -> Decision + Send + Sync>;

/// The functions at each path.
#[derive(Default)]
pub(super) struct Admission {
    routes: HashMap<String, Route>,
}

/// The functions for one version of a kind, at one path.
pub(super) struct Route {
    api_version: String,
    kind: &'static str,
    steps: Vec<Step>,
}

/// Whether `path` is of the form that admission uses.
pub(super) fn is_admission_path(path: &str) -> bool {
    path.starts_with(VALIDATE) || path.starts_with(MUTATE)
}

impl Admission {
    pub(super) fn route(&self, path: &str) -> Option<&Route> {
        self.routes.get(path)
    }

    pub(super) fn add_validator<S: Resource>(
        &mut self,
        validate: impl Fn(&KubeObject<S>, &Request<S>) -> Findings + Send + Sync + 'static,
    ) {
        let step = move |object: &RawValue, review: &Review| {
            let mut findings = Findings::new();
            match serde_json::from_str(object.get()) {
                Ok(object) => {
                    let request = typed_request(review, &mut findings);
                    findings.extend(validate(&object, &request).diagnostics);
                }
                // Or a stored object with a finalizer could never be deleted.
                Err(cause) if review.keeps_the_spec() => {
                    findings.warn(
                        "",
                        format_args!("not validated, as it cannot be read: {cause}"),
                    );
                }
                Err(cause) => findings.extend([unreadable(&cause)]),
            }
            Decision::from(findings)
        };
        self.steps::<S>(VALIDATE).push(Box::new(step));
    }

    pub(super) fn set_defaulter<S: Resource>(
        &mut self,
        mutate: impl Fn(&mut KubeObject<S>, &Request<S>) -> Findings + Send + Sync + 'static,
    ) {
        let step = move |object: &RawValue, review: &Review| {
            apply_defaults(object, review, &mutate).unwrap_or_else(|cause| {
                // The schema is checked after this step, and its errors are the better ones.
                let mut findings = Findings::new();
                findings.warn(
                    "",
                    format_args!("not defaulted, as it cannot be read: {cause}"),
                );
                Decision::from(findings)
            })
        };
        *self.steps::<S>(MUTATE) = vec![Box::new(step)];
    }

    pub(super) fn add_hub_rules<S: Spoke>(&mut self, kinds: &[Definition]) -> Result<(), Error> {
        let rules = HubRules::of::<S>(kinds).ok_or(Error::Unregistered {
            kind: S::KIND,
            version: S::VERSION,
        })?;
        let step = move |object: &RawValue, review: &Review| rules.check(object, review).into();
        self.steps::<S>(VALIDATE).push(Box::new(step));
        Ok(())
    }

    fn steps<S: Resource>(&mut self, prefix: &str) -> &mut Vec<Step> {
        let path = format!("{prefix}{}/{}/{}", S::GROUP, S::VERSION, S::PLURAL);
        let route = self.routes.entry(path).or_insert_with(|| Route {
            api_version: S::api_version(),
            kind: S::KIND,
            steps: Vec::new(),
        });
        &mut route.steps
    }
}

impl Route {
    /// The JSON answer to the review in `body`. The error says why `body` is none for this path.
    pub(super) fn answer(
        &self,
        body: &[u8],
        max_values: usize,
        observer: &Observer,
    ) -> Result<String, String> {
        let mut review = Review::parse(body)?;
        if review.kind.api_version() != self.api_version || review.kind.kind != self.kind {
            let Self {
                api_version, kind, ..
            } = self;
            return Err(format!(
                "this path takes reviews of {api_version} {kind} only"
            ));
        }

        let decision = self.decide(&mut review, max_values);
        let answer = review.answer(decision);
        if let Some(message) = answer["response"]["status"]["message"].as_str() {
            observer(Notice::WriteRefused(super::clipped(message.to_owned())));
        }
        Ok(answer.to_string())
    }

    fn decide(&self, review: &mut Review, max_values: usize) -> Decision {
        let mut decision = Decision::default();
        let excess =
            |object: &Option<Box<RawValue>>| check_values(object.as_ref()?, max_values).err();
        if let Some(cause) = excess(&review.object) {
            // One that is stored already can still lose a finalizer.
            if !review.keeps_the_spec() || excess(&review.old_object).is_none() {
                let message = format!("Too long: {cause}");
                let error = Diagnostic::error(Reason::FieldValueTooLong, message);
                decision.findings.extend([error]);
            }
            return decision;
        }
        if let Some(cause) = excess(&review.old_object) {
            decision.findings.warn("", as_a_create(&cause));
            review.old_object = None;
        }

        if let Some(object) = &review.object {
            for step in &self.steps {
                let Decision { findings, patch } = step(object, review);
                decision.findings.extend(findings.diagnostics);
                decision.patch.extend(patch);
            }
        }
        decision
    }
}

fn apply_defaults<S: Resource>(
    object: &RawValue,
    review: &Review,
    mutate: impl Fn(&mut KubeObject<S>, &Request<S>) -> Findings,
) -> serde_json::Result<Decision> {
    let sent = &serde_json::from_str(object.get())?;
    let mut object: KubeObject<S> = serde_json::from_str(object.get())?;
    let before = &serde_json::to_value(&object)?;

    let mut findings = Findings::new();
    let request = typed_request(review, &mut findings);
    findings.extend(mutate(&mut object, &request).diagnostics);

    let after = &serde_json::to_value(&object)?;
    let patch = Change {
        sent,
        before,
        after,
    }
    .operations();
    Ok(Decision { findings, patch })
}

/// Adds a warning to `findings` if the stored object has to be left out.
fn typed_request<S: Resource>(review: &Review, findings: &mut Findings) -> Request<S> {
    let old = review.old_object.as_ref();
    let old = old.map(|old| serde_json::from_str(old.get())).transpose();
    let old = old.unwrap_or_else(|cause| {
        findings.warn("", as_a_create(&cause));
        None
    });
    let written_as = review.request_kind.as_ref().unwrap_or(&review.kind);
    Request {
        old,
        written_as: written_as.api_version(),
        user: review.user_info.clone(),
        dry_run: review.dry_run.unwrap_or_default(),
    }
}

fn as_a_create(cause: &serde_json::Error) -> String {
    format!("checked as a create, as the stored object cannot be read: {cause}")
}

fn unreadable(cause: &serde_json::Error) -> Diagnostic {
    let message = format!("the schema allows this, but the Rust type cannot hold it: {cause}");
    Diagnostic::error(Reason::FieldValueTypeInvalid, message)
}

impl From<Findings> for Decision {
    fn from(findings: Findings) -> Self {
        Self {
            findings,
            patch: Vec::new(),
        }
    }
}
