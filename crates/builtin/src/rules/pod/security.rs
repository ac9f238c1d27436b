//! Security contexts, and the namespaces that a pod shares.

use std::collections::HashSet;

use kindsmith_core_schemas::Feature;

use crate::field::Field;
use crate::syntax;

const PROFILE_TYPES: [&str; 3] = ["Localhost", "RuntimeDefault", "Unconfined"];

pub(super) fn check_pod(pod: Field<'_>) {
    let context = pod.get("securityContext");
    check_shared(context);
    check_id(context.get("fsGroup"));
    context.get("supplementalGroups").items().for_each(check_id);
    context
        .get("fsGroupChangePolicy")
        .unset_or_one_of(&["Always", "OnRootMismatch"]);
    if pod.since(Feature::GroupsPolicy) {
        context
            .get("supplementalGroupsPolicy")
            .unset_or_one_of(&["Merge", "Strict"]);
    }

    let mut names = HashSet::new();
    for name in context.get("sysctls").items().map(|it| it.get("name")) {
        name.required();
        name.unique_among(&mut names);
        if name.text().starts_with("net.") && pod.get("hostNetwork").is_true() {
            name.invalid("may not be specified when 'hostNetwork' is true");
        }
    }

    let shares_processes = pod.get("shareProcessNamespace");
    if shares_processes.is_true() && pod.get("hostPID").is_true() {
        shares_processes.invalid("ShareProcessNamespace and HostPID cannot both be enabled");
    }
    if pod.since(Feature::UserNamespaces) && *pod.get("hostUsers").value == false {
        check_own_users(pod);
    }
}

/// A pod with users of its own shares no other namespace with the host.
fn check_own_users(pod: Field<'_>) {
    let namespaces = [
        ("hostNetwork", "hostNetwork"),
        ("hostPID", "HostPID"),
        ("hostIPC", "HostIPC"),
    ];
    for (name, spelling) in namespaces {
        let shared = pod.get(name).spelled_as(pod.get(spelling));
        if shared.is_true() {
            shared.forbidden("when `hostUsers` is false");
        }
    }
}

pub(super) fn check_container(context: Field<'_>, pod: Field<'_>) {
    check_shared(context);
    let escalation = context.get("allowPrivilegeEscalation");
    if *escalation.value == false && context.get("privileged").is_true() {
        let detail = "cannot set `allowPrivilegeEscalation` to false and `privileged` to true";
        escalation.spelled_as(context).invalid_as(context, detail);
    }

    if pod.since(Feature::UserNamespaces) {
        let mount = context.get("procMount");
        mount.unset_or_one_of(&["Default", "Unmasked"]);
        if mount.text() == "Unmasked" && *pod.get("hostUsers").value != false {
            mount.invalid("`hostUsers` must be false to use `Unmasked`");
        }
    }
}

/// The fields that a pod's context and a container's both have.
fn check_shared(context: Field<'_>) {
    check_id(context.get("runAsUser"));
    check_id(context.get("runAsGroup"));
    if let Some(profile) = context.get("seccompProfile").if_set() {
        check_profile(profile, "seccompProfile", "seccomp");
        if profile.get("type").text() == "Localhost" {
            profile.get("localhostProfile").must_be(syntax::inner_path);
        }
    }
    if let Some(profile) = context.get("appArmorProfile").if_set() {
        check_profile(profile, "appArmorProfile", "AppArmor");
    }
}

fn check_id(id: Field<'_>) {
    id.between(0, i32::MAX.into());
}

/// Checks the `profile` in the field `name`, which is one for `module`.
fn check_profile(profile: Field<'_>, name: &str, module: &str) {
    let (type_field, file) = (profile.get("type"), profile.get("localhostProfile"));
    if type_field.is_empty() {
        type_field.missing(format!("type is required when {name} is set"));
    }
    type_field.empty_or_one_of(&PROFILE_TYPES);

    let is_local = type_field.text() == "Localhost";
    if is_local && !file.is_set() {
        file.missing(format!("must be set when {module} type is Localhost"));
    } else if !is_local && file.is_set() {
        file.invalid(format!("can only be set when {module} type is Localhost"));
    }
}
