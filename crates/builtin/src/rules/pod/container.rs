//! The containers of a pod.

use std::collections::HashSet;

use kindsmith_core_schemas::Feature;

use super::offers::Offers;
use super::{containers, env, handlers, mounts, resources, security};
use crate::demands::PROTOCOLS;
use crate::field::Field;
use crate::syntax;

pub(super) fn check_all<'a>(pod: Field<'a>, offers: &Offers<'a>) {
    pod.get("containers").required();
    let mut names = HashSet::new();
    for container in containers(pod) {
        container.get("name").unique_among(&mut names);
        check(container, pod, offers);
    }

    for container in pod.get("containers").items() {
        handlers::check(container, pod);
        if !pod.since(Feature::OtherContainerRestartPolicies) {
            let policy = container.get("restartPolicy");
            policy.forbidden_if_set("may not be set for non-init containers");
        }
    }
    check_host_ports(pod);
    for container in pod.get("initContainers").items() {
        check_init_container(container, pod);
    }
}

/// What holds for every container.
fn check<'a>(container: Field<'a>, pod: Field<'a>, offers: &Offers<'a>) {
    container.get("name").required_to_be(syntax::dns_label);
    container.get("image").required();
    container
        .get("imagePullPolicy")
        .empty_or_one_of(&["Always", "IfNotPresent", "Never"]);
    container
        .get("terminationMessagePolicy")
        .empty_or_one_of(&["File", "FallbackToLogsOnError"]);
    if pod.since(Feature::ContainerRestartPolicies) {
        container
            .get("restartPolicy")
            .unset_or_one_of(&["Always", "Never", "OnFailure"]);
    }
    if pod.since(Feature::ResizePolicy) {
        check_resize_policy(container.get("resizePolicy"));
    }

    check_ports(container.get("ports"));
    env::check(container);
    mounts::check(container, &offers.volumes);
    resources::check(container.get("resources"), &offers.claims);
    security::check_container(container.get("securityContext"), pod);
}

/// Only a sidecar keeps running, so only a sidecar has probes and hooks.
fn check_init_container<'a>(container: Field<'a>, pod: Field<'a>) {
    let policy = container.get("restartPolicy");
    if !pod.since(Feature::OtherContainerRestartPolicies) {
        policy.unset_or_one_of(&["Always"]);
    }
    if policy.text() == "Always" {
        return handlers::check(container, pod);
    }
    let for_sidecars = &[
        "lifecycle",
        "livenessProbe",
        "readinessProbe",
        "startupProbe",
    ];
    // Any other policy may be a variable, or a misspelt `Always`.
    let is_known = matches!(policy.text(), "" | "Never" | "OnFailure");
    for (_, field) in container.those_set(for_sidecars) {
        let at_fault = if is_known {
            field
        } else {
            policy.spelled_as(field)
        };
        at_fault.forbidden("may not be set for init containers without restartPolicy=Always");
    }
}

fn check_ports(ports: Field<'_>) {
    let mut names = HashSet::new();
    for port in ports.items() {
        let name = port.get("name");
        if name.passes(|name| name.empty_or(syntax::port_name)) {
            name.unique_among(&mut names);
        }
        let number = port.get("containerPort");
        if number.count() == 0 {
            number.missing("");
        }
        number.optional_port();
        port.get("hostPort").optional_port();
        port.get("protocol").empty_or_one_of(&PROTOCOLS);
    }
}

fn check_host_ports(pod: Field<'_>) {
    let on_host_network = pod.get("hostNetwork").is_true();
    let containers = pod.get("containers").items();
    let mut taken = HashSet::new();
    for port in containers.flat_map(|container| container.get("ports").items()) {
        let host_port = port.get("hostPort");
        let number = host_port.count();
        if number == 0 {
            continue;
        }
        let own = port.get("containerPort").integer();
        if on_host_network && own.is_some_and(|own| own != number) {
            host_port.invalid("must match `containerPort` when `hostNetwork` is true");
        }
        let protocol = port.get("protocol").text_or("TCP");
        let address = port.get("hostIP").text();
        if !taken.insert((protocol, address, number)) {
            host_port.duplicate(format!("{protocol}/{address}/{number}"));
        }
    }
}

/// The server names the list, and not the field in it.
fn check_resize_policy(policies: Field<'_>) {
    let mut resources = HashSet::new();
    for policy in policies.items() {
        let resource = policy.get("resourceName");
        resource.spelled_as(policy).unique_among(&mut resources);
        if let Some(resource) = resource.spelled_as(policies).required() {
            resource.one_of(&["cpu", "memory"]);
        }
        policy
            .get("restartPolicy")
            .spelled_as(policies)
            .empty_or_one_of(&["NotRequired", "RestartContainer"]);
    }
}
