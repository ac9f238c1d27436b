//! The rules of each kind, beyond its types.
//!
//! They read a decoded object without its defaults, so each rule allows for the default itself.

mod autoscaler;
mod budget;
mod claim;
mod config;
mod controllers;
mod cron_job;
mod ingress;
mod job;
mod job_policies;
pub(crate) mod metadata;
mod network_policy;
mod pod;
mod rbac;
mod selector;
mod service;
mod share;
mod stateful_set;

use kindsmith_core_schemas::GroupVersionKind;

use crate::field::Field;

/// What is checked for one kind.
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    /// Checks an object by itself.
    pub(crate) check: fn(Field<'_>),
    /// Checks that an object differs from the old one only where it may.
    pub(crate) check_change: for<'a> fn(Field<'a>, Field<'a>),
}

impl Rules {
    pub(crate) fn of(kind: &GroupVersionKind) -> Self {
        const RBAC: &str = "rbac.authorization.k8s.io";
        let rules = |check, check_change| Self {
            check,
            check_change,
        };
        match (kind.group.as_str(), kind.kind.as_str()) {
            ("", "ConfigMap") => rules(config::check_config_map, config::check_config_map_change),
            ("", "PersistentVolumeClaim") => rules(claim::check, claim::check_change),
            ("", "Pod") => rules(pod::check, pod::check_change),
            ("", "PodTemplate") => rules(pod::check_stored_template, any_change),
            ("", "ReplicationController") => {
                rules(controllers::check_replication_controller, any_change)
            }
            ("", "Secret") => rules(config::check_secret, config::check_secret_change),
            ("", "Service") => rules(service::check, service::check_change),
            ("apps", "DaemonSet") => rules(controllers::check_daemon_set, selector::check_change),
            ("apps", "Deployment") => rules(controllers::check_deployment, selector::check_change),
            ("apps", "ReplicaSet") => rules(controllers::check_replica_set, selector::check_change),
            ("apps", "StatefulSet") => rules(stateful_set::check, stateful_set::check_change),
            ("autoscaling", "HorizontalPodAutoscaler") => rules(autoscaler::check, any_change),
            ("batch", "CronJob") => rules(cron_job::check, any_change),
            ("batch", "Job") => rules(job::check, job::check_change),
            ("networking.k8s.io", "Ingress") => rules(ingress::check, any_change),
            ("networking.k8s.io", "NetworkPolicy") => rules(network_policy::check, any_change),
            ("policy", "PodDisruptionBudget") => rules(budget::check, any_change),
            (RBAC, "ClusterRole" | "Role") => rules(rbac::check_role, any_change),
            (RBAC, "ClusterRoleBinding" | "RoleBinding") => {
                rules(rbac::check_binding, rbac::check_binding_change)
            }
            _ => rules(any_object, any_change),
        }
    }
}

fn any_object(_: Field<'_>) {}

fn any_change<'a>(_: Field<'a>, _: Field<'a>) {}

/// Whether `object` is being created. One with a `uid` comes from a cluster, so it exists.
fn is_new(object: Field<'_>) -> bool {
    object.old_object().is_none() && object.get("metadata.uid").is_empty()
}
