//! Which kinds have admission webhooks, and the configurations that make the server call them.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{caller, check_name, error};
use crate::Resource;
use crate::diagnostic::{Diagnostic, Location};
use crate::model::{ClientConfig, Definition, ServiceReference};

/// The admission webhooks behind one Service. They become a MutatingWebhookConfiguration and a
/// ValidatingWebhookConfiguration, named after the Service.
///
/// The server calls them on every create and update, at `/mutate/<group>/<version>/<plural>` and
/// `/validate/<group>/<version>/<plural>`, and refuses the write if they do not answer.
#[derive(Clone, Debug)]
#[must_use]
pub struct Admission {
    service: ServiceReference,
    pub(super) site: Location,
    hooks: Vec<Hook>,
}

#[derive(Clone, Debug)]
struct Hook {
    purpose: Purpose,
    group: &'static str,
    version: &'static str,
    plural: &'static str,
    site: Location,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Purpose {
    Default,
    Validate,
    HoldToHub,
}

impl Admission {
    /// No webhooks yet, behind port 443 of the Service `service` in `namespace`.
    #[track_caller]
    pub fn new(service: &str, namespace: &str) -> Self {
        Self {
            service: ServiceReference {
                namespace: namespace.to_owned(),
                name: service.to_owned(),
                path: None,
                port: Some(443),
            },
            site: caller(),
            hooks: Vec::new(),
        }
    }

    /// Uses another port of the Service.
    pub fn port(mut self, port: u16) -> Self {
        self.service.port = Some(port.into());
        self
    }

    /// A validating webhook takes `S`. The server converts writes through other versions to it.
    #[track_caller]
    pub fn validates<S: Resource>(self) -> Self {
        self.with_hook::<S>(Purpose::Validate)
    }

    /// A defaulting webhook takes `S`. The server converts writes through other versions to it.
    #[track_caller]
    pub fn defaults<S: Resource>(self) -> Self {
        self.with_hook::<S>(Purpose::Default)
    }

    /// A validating webhook holds writes through the spoke version `S` to the rules of its hub.
    #[track_caller]
    pub fn holds_to_hub<S: Resource>(self) -> Self {
        self.with_hook::<S>(Purpose::HoldToHub)
    }

    #[track_caller]
    fn with_hook<S: Resource>(mut self, purpose: Purpose) -> Self {
        self.hooks.push(Hook {
            purpose,
            group: S::GROUP,
            version: S::VERSION,
            plural: S::PLURAL,
            site: caller(),
        });
        self
    }

    /// Whether a webhook holds writes through `version` of `kind` to the rules of its hub.
    #[doc(hidden)]
    pub fn holds_version_to_hub(&self, kind: &Definition, version: &str) -> bool {
        let wanted = (&*kind.spec.group, version, &*kind.spec.names.plural);
        self.hooks.iter().any(|hook| {
            hook.purpose == Purpose::HoldToHub && (hook.group, hook.version, hook.plural) == wanted
        })
    }

    /// The name of the Service, and of both configurations.
    pub fn name(&self) -> &str {
        &self.service.name
    }

    /// The Service that it was declared with, and no `caBundle`.
    pub fn client_config(&self) -> ClientConfig {
        ClientConfig {
            service: Some(self.service.clone()),
            ..ClientConfig::default()
        }
    }

    /// The configurations that have any webhooks, for a server at `address`. Each webhook's path
    /// replaces that of the Service, or is appended to the URL.
    pub fn objects(&self, address: &ClientConfig) -> Vec<Value> {
        let mut mutating = BTreeMap::new();
        let mut validating = BTreeMap::new();
        for hook in &self.hooks {
            let webhook = hook.webhook(address);
            match hook.purpose {
                Purpose::Default => {
                    mutating.insert(hook.path(), webhook);
                }
                Purpose::Validate => {
                    validating.insert(hook.path(), webhook);
                }
                // A validating webhook of the same version has the same path, and gets more writes.
                Purpose::HoldToHub => {
                    validating.entry(hook.path()).or_insert(webhook);
                }
            }
        }

        let mut objects = Vec::new();
        for (kind, webhooks) in [
            ("MutatingWebhookConfiguration", mutating),
            ("ValidatingWebhookConfiguration", validating),
        ] {
            if !webhooks.is_empty() {
                objects.push(json!({
                    "apiVersion": "admissionregistration.k8s.io/v1",
                    "kind": kind,
                    "metadata": { "name": self.name() },
                    "webhooks": Vec::from_iter(webhooks.into_values()),
                }));
            }
        }
        objects
    }

    /// What would keep the server from calling these webhooks for `kinds`.
    pub(super) fn check(&self, kinds: &[Definition]) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        errors.extend(check_name("Service", &self.service.name, &self.site));
        errors.extend(check_name("namespace", &self.service.namespace, &self.site));
        errors.extend(self.hooks.iter().filter_map(|hook| hook.check(kinds)));
        errors
    }
}

impl Hook {
    fn action(&self) -> &'static str {
        match self.purpose {
            Purpose::Default => "mutate",
            Purpose::Validate | Purpose::HoldToHub => "validate",
        }
    }

    fn path(&self) -> String {
        let action = self.action();
        format!("/{action}/{}/{}/{}", self.group, self.version, self.plural)
    }

    fn webhook(&self, address: &ClientConfig) -> Value {
        let mut address = address.clone();
        if let Some(service) = &mut address.service {
            service.path = Some(self.path());
        }
        if let Some(url) = &mut address.url {
            *url = format!("{}{}", url.trim_end_matches('/'), self.path());
        }
        // The server itself holds a write through the hub to the hub's rules.
        let match_policy = match self.purpose {
            Purpose::HoldToHub => "Exact",
            Purpose::Default | Purpose::Validate => "Equivalent",
        };
        let name = [self.action(), self.version, self.plural, self.group].join(".");
        json!({
            "name": name,
            "admissionReviewVersions": ["v1"],
            "clientConfig": address,
            "failurePolicy": "Fail",
            "matchPolicy": match_policy,
            "sideEffects": "None",
            "rules": [{
                "apiGroups": [self.group],
                "apiVersions": [self.version],
                "operations": ["CREATE", "UPDATE"],
                "resources": [self.plural],
            }],
        })
    }

    fn check(&self, kinds: &[Definition]) -> Option<Diagnostic> {
        let name = format!("{}/{} {}", self.group, self.version, self.plural);
        let version = kinds
            .iter()
            .find(|kind| kind.spec.group == self.group && kind.spec.names.plural == self.plural)
            .and_then(|kind| kind.version(self.version));
        let Some(version) = version else {
            let message = format!("{name} has a webhook, but is not registered");
            return Some(error(
                &self.site,
                message,
                "add it with `.resource::<...>()`",
            ));
        };
        if !version.served {
            let message = format!("{name} is not served, so its webhook would never be called");
            return Some(error(&self.site, message, "name a version that is served"));
        }
        if self.purpose == Purpose::HoldToHub && version.notes.spoke.is_none() {
            let message = format!("{name} is no spoke, so it has no hub to be held to");
            let hint = "name the old version, whose `#[resource]` says `spoke`";
            return Some(error(&self.site, message, hint));
        }
        None
    }
}
