//! Roles and their bindings, in a namespace or for the whole cluster.

use kindsmith_core_schemas::Feature;
use kindsmith_validate::internal::cause::Printed;

use super::selector;
use crate::field::Field;
use crate::{shown, syntax};

const GROUP: &str = "rbac.authorization.k8s.io";

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Cluster,
    Namespace,
}

impl Scope {
    fn of(object: Field<'_>) -> Self {
        if object.get("kind").text().starts_with("Cluster") {
            Self::Cluster
        } else {
            Self::Namespace
        }
    }
}

pub(super) fn check_role(object: Field<'_>) {
    for rule in object.get("rules").items() {
        check_rule(rule, Scope::of(object));
    }
    if let Some(aggregation) = object.get("aggregationRule").if_set() {
        let selectors = aggregation.get("clusterRoleSelectors");
        selectors.required_because(
            "at least one clusterRoleSelector required if aggregationRule is non-nil",
        );
        selectors.items().for_each(selector::check);
    }
}

fn check_rule(rule: Field<'_>, scope: Scope) {
    let verbs = rule.get("verbs");
    if rule.since(Feature::DeclaredMessages) {
        verbs.required();
    } else {
        verbs.required_because("verbs must contain at least one value");
    }
    let urls = rule.get("nonResourceURLs");
    if urls.is_empty() {
        rule.get("apiGroups")
            .required_because("resource rules must supply at least one api group");
        rule.get("resources")
            .required_because("resource rules must supply at least one resource");
        return;
    }

    if scope == Scope::Namespace {
        urls.invalid("namespaced rules cannot apply to non-resource URLs");
    }
    let mut about_resources = rule.those_set(&["apiGroups", "resources", "resourceNames"]);
    if about_resources.any(|(_, list)| !list.is_empty()) {
        urls.invalid("rules cannot apply to both regular resources and non-resource URLs");
    }
}

pub(super) fn check_binding(object: Field<'_>) {
    let scope = Scope::of(object);
    let role = object.get("roleRef");
    role.get("apiGroup").empty_or_one_of(&[GROUP]);
    role.get("name").required_to_be(syntax::path_segment);
    role.get("kind").one_of(match scope {
        Scope::Cluster => &["ClusterRole"],
        Scope::Namespace => &["Role", "ClusterRole"],
    });
    for subject in object.get("subjects").items() {
        check_subject(subject, scope);
    }
}

fn check_subject(subject: Field<'_>, scope: Scope) {
    let (name, group) = (subject.get("name"), subject.get("apiGroup"));
    name.required();
    match subject.get("kind").text() {
        "ServiceAccount" => {
            name.empty_or(syntax::subdomain);
            group.one_of(&[""]);
            if scope == Scope::Cluster {
                subject.get("namespace").required();
            }
        }
        "User" | "Group" => group.empty_or_one_of(&[GROUP]),
        _ => subject
            .get("kind")
            .unsupported(&["ServiceAccount", "User", "Group"]),
    }
}

pub(super) fn check_binding_change<'a>(object: Field<'a>, old: Field<'a>) {
    let (role, old_role) = (object.get("roleRef"), old.get("roleRef"));
    let differs = |name| role.get(name).text() != old_role.get(name).text();
    if differs("kind") || differs("name") {
        let fields = [
            ("APIGroup", GROUP.printed()),
            ("Kind", role.get("kind").printed()),
            ("Name", role.get("name").printed()),
        ];
        let shown = shown::go_struct("rbac.RoleRef", &fields, role.release());
        if role.since(Feature::DeclaredMessages) {
            role.changed(shown);
        } else {
            role.invalid_as(shown, "cannot change roleRef");
        }
    }
}
