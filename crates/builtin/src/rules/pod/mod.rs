//! Pods, and the templates that they are made from.

mod container;
mod dns;
mod env;
mod handlers;
mod mounts;
mod offers;
mod references;
mod resources;
mod scheduling;
mod security;
mod volumes;

use std::collections::HashSet;

use kindsmith_core_schemas::Feature;
use kindsmith_validate::internal::cause::{self, Printed};

pub(super) use self::offers::Names;
use self::offers::Offers;
pub(super) use self::resources::resource_name;
use super::is_new;
use crate::field::Field;
use crate::syntax;

const APP_ARMOR_ANNOTATION: &str = "container.apparmor.security.beta.kubernetes.io/";
const FIXED_SPEC: &str = "pod updates may not change fields other than `spec.containers[*].image`,\
    `spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,`spec.tolerations` (only additions \
    to existing tolerations),`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it \
    was previously negative)";

/// What a pod's spec is part of.
#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    Other,
    /// A StatefulSet with these claim templates. It sets the host name, and adds their volumes.
    StatefulSet(Field<'a>),
}

pub(super) fn check(object: Field<'_>) {
    let spec = object.get("spec");
    check_spec(spec, Origin::Other);
    check_app_armor_annotations(object.get("metadata.annotations"), spec);
    for container in containers(spec) {
        let image = container.get("image");
        if image.text().trim() != image.text() {
            image.invalid("must not have leading or trailing whitespace");
        }
    }

    if is_new(object) {
        if let Some(ephemeral) = spec.get("ephemeralContainers").if_filled() {
            ephemeral.forbidden("cannot be set on create");
        }
        if let Some(node) = spec.get("nodeName").if_filled()
            && !spec.get("schedulingGates").is_empty()
        {
            node.forbidden("cannot be set until all schedulingGates have been cleared");
        }
    }
}

pub(super) fn check_change<'a>(object: Field<'a>, old: Field<'a>) {
    // Admission may have added containers to a pod that comes from a cluster.
    let is_manifest = old.get("metadata.uid").is_empty();
    let spec = object.get("spec");
    if is_manifest && containers_differ(spec, old.get("spec"), &["name", "command", "args"]) {
        let error = cause::forbidden(FIXED_SPEC);
        spec.report(error.hint("delete the pod and create it again".to_owned()));
    }
}

/// Whether two pods' containers differ in `fields`, which must be ones without defaults.
pub(super) fn containers_differ<'a>(pod: Field<'a>, old: Field<'a>, fields: &[&'a str]) -> bool {
    let values = |pod: Field<'a>| {
        let fields = containers(pod).flat_map(|it| fields.iter().map(move |name| it.get(name)));
        fields.map(|field| field.if_filled().map(|field| field.value))
    };
    !values(pod).eq(values(old))
}

/// The kind PodTemplate.
pub(super) fn check_stored_template(object: Field<'_>) {
    check_template(object.get("template"));
}

pub(super) fn check_template(template: Field<'_>) {
    check_template_metadata(template);
    check_template_spec(template.get("spec"), Origin::Other);
}

/// The server leaves `metadata` out of these fields' names.
pub(super) fn check_template_metadata(template: Field<'_>) {
    let metadata = template.get("metadata").spelled_as(template);
    metadata.get("labels").labels();
    metadata.get("annotations").annotations();
    check_app_armor_annotations(metadata.get("annotations"), template.get("spec"));
}

pub(super) fn check_template_spec<'a>(spec: Field<'a>, origin: Origin<'a>) {
    check_spec(spec, origin);
    if let Some(ephemeral) = spec.get("ephemeralContainers").if_filled() {
        ephemeral.forbidden("ephemeral containers not allowed in pod template");
    }
}

fn check_spec<'a>(spec: Field<'a>, origin: Origin<'a>) {
    let claims = spec.get("resourceClaims");
    let claim_names = claims.items().map(|claim| claim.get("name").text());
    let offers = Offers {
        volumes: volumes::check(spec.get("volumes"), origin),
        claims: Names::new(claim_names.collect(), &[claims]),
    };
    container::check_all(spec, &offers);
    scheduling::check(spec);
    security::check_pod(spec);
    dns::check(spec);
    if matches!(origin, Origin::Other) {
        spec.get("hostname").empty_or(syntax::dns_label);
        spec.get("subdomain").empty_or(syntax::dns_label);
    }

    spec.get("restartPolicy")
        .empty_or_one_of(&["Always", "OnFailure", "Never"]);
    spec.get("activeDeadlineSeconds")
        .between(1, i32::MAX.into());
    let account = spec.get("serviceAccountName");
    let old_spelling = spec.get("serviceAccount").spelled_as(account);
    account
        .if_filled()
        .unwrap_or(old_spelling)
        .empty_or(syntax::subdomain);
    spec.get("runtimeClassName").unset_or(syntax::subdomain);
    for gate in spec.get("readinessGates").items() {
        gate.get("conditionType").must_be(syntax::LABEL_KEY);
    }

    if let Some(os) = spec.get("os").if_set()
        && let Some(name) = os.get("name").required()
    {
        name.spelled_as(os).one_of(&["linux", "windows"]);
    }
    if spec.since(Feature::ResourceClaims) {
        check_resource_claims(spec.get("resourceClaims"));
    }
}

fn check_resource_claims(claims: Field<'_>) {
    let mut names = HashSet::new();
    for claim in claims.items() {
        claim.get("name").required_to_be(syntax::dns_label);
        claim.get("name").unique_among(&mut names);
        let sources = claim.those_set(&["resourceClaimName", "resourceClaimTemplateName"]);
        match Vec::from_iter(sources)[..] {
            [] => claim
                .invalid("must specify one of: `resourceClaimName`, `resourceClaimTemplateName`"),
            [(_, source)] => source.must_be(syntax::subdomain),
            _ => claim.invalid(
                "at most one of `resourceClaimName` or `resourceClaimTemplateName` may be specified",
            ),
        }
    }
}

fn check_app_armor_annotations(annotations: Field<'_>, spec: Field<'_>) {
    let names = container_names(spec);
    for (key, annotation) in annotations.entries() {
        let Some(container) = key.strip_prefix(APP_ARMOR_ANNOTATION) else {
            continue;
        };
        if names.lacks(container) && spec.get("ephemeralContainers").is_empty() {
            annotation.invalid_as(container, "container not found");
        }
        let profile = annotation.text();
        if !matches!(profile, "" | "runtime/default" | "unconfined")
            && !profile.starts_with("localhost/")
        {
            annotation.invalid(format!(
                "invalid AppArmor profile name: {}",
                profile.printed()
            ));
        }
    }
}

/// The containers, and then the init containers.
fn containers(spec: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    let init_containers = spec.get("initContainers").items();
    spec.get("containers").items().chain(init_containers)
}

pub(super) fn container_names(spec: Field<'_>) -> Names<'_> {
    let names = containers(spec).map(|container| container.get("name").text());
    let lists = ["containers", "initContainers"].map(|name| spec.get(name));
    if lists[0].is_empty() {
        return Names::UNKNOWN;
    }
    Names::new(names.collect(), &lists)
}
