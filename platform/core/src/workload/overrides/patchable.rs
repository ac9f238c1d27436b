//! What an override may patch: only what cannot harm anyone but the Workload's own team.

use kindsmith::diagnostic::{Step, did_you_mean};
use platform_schema::platform_config::PlatformConfig;
use serde_json::Value;

use super::{Errors, MAX_REPORTED, forbidden};
use crate::workload::manifest::Kind;

/// In an object of any kind.
const EVERYWHERE: [&str; 2] = ["metadata.annotations", "metadata.labels"];

/// Spelt as in the config's `patchable`.
const FIELDS: [&str; 24] = [
    "Deployment.spec.minReadySeconds",
    "Deployment.spec.paused",
    "Deployment.spec.progressDeadlineSeconds",
    "Deployment.spec.revisionHistoryLimit",
    "Deployment.spec.strategy",
    "Deployment.spec.template.metadata.annotations",
    "Deployment.spec.template.metadata.labels",
    "Deployment.spec.template.spec.dnsConfig",
    "Deployment.spec.template.spec.enableServiceLinks",
    "Deployment.spec.template.spec.hostAliases",
    "Deployment.spec.template.spec.imagePullSecrets",
    "Deployment.spec.template.spec.nodeSelector",
    "Deployment.spec.template.spec.topologySpreadConstraints",
    "HorizontalPodAutoscaler.spec.behavior",
    "HorizontalPodAutoscaler.spec.metrics",
    "PodDisruptionBudget.spec.unhealthyPodEvictionPolicy",
    "Service.spec.clusterIP",
    "Service.spec.internalTrafficPolicy",
    "Service.spec.ports",
    "Service.spec.publishNotReadyAddresses",
    "Service.spec.sessionAffinity",
    "Service.spec.sessionAffinityConfig",
    "Service.spec.trafficDistribution",
    "ServiceAccount.imagePullSecrets",
];

/// The fields of one kind that may be patched.
pub(super) struct Patchable<'a> {
    kind: Kind,
    fields: Vec<Vec<&'a str>>,
}

impl<'a> Patchable<'a> {
    pub(super) fn of(kind: Kind, config: &'a PlatformConfig) -> Self {
        let prefix = format!("{kind}.");
        let added = config.patchable.iter().map(|field| field.0.as_str());
        let all = FIELDS.into_iter().chain(added);
        let own = all.filter_map(|field| field.strip_prefix(&prefix));
        let fields = own.chain(EVERYWHERE).map(|it| it.split('.').collect());
        Self {
            kind,
            fields: fields.collect(),
        }
    }

    /// An error for each outermost field of `patch` that may not be patched.
    pub(super) fn check(&self, patch: &Value) -> Errors {
        let mut errors = Errors::new();
        self.visit(patch, &mut Vec::new(), &mut errors);
        errors
    }

    fn visit<'p>(&self, value: &'p Value, keys: &mut Vec<&'p str>, errors: &mut Errors) {
        if errors.len() == MAX_REPORTED || self.fields.iter().any(|field| field == keys) {
            return;
        }
        let leads_on = *keys == ["spec"] || self.next_keys(keys).next().is_some();
        match value {
            Value::Object(entries) if leads_on => {
                for (key, entry) in entries {
                    keys.push(key);
                    self.visit(entry, keys, errors);
                    keys.pop();
                }
            }
            _ => {
                let steps = keys.iter().map(|&key| Step::from(key));
                let error = forbidden("the platform does not let an override patch this");
                errors.insert(steps.collect(), error.hint(self.hint(keys)));
            }
        }
    }

    /// The keys that follow `keys` in the fields that may be patched.
    fn next_keys(&self, keys: &[&str]) -> impl Iterator<Item = &str> {
        let below = self.fields.iter().filter(move |it| it.starts_with(keys));
        below.filter_map(move |field| field.get(keys.len()).copied())
    }

    fn hint(&self, keys: &[&str]) -> String {
        let suggestion = keys
            .split_last()
            .and_then(|(key, parent)| did_you_mean(key, self.next_keys(parent)));
        suggestion.unwrap_or_else(|| {
            let field = format!("{}.{}", self.kind, keys.join("."));
            format!("the platform team can list `{field}` under `patchable` in its config")
        })
    }
}
