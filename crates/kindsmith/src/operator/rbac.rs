//! RBAC's rules and roles, and the viewer and editor roles of a kind.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};

use crate::model::{Definition, Version};

pub(super) const GROUP: &str = "rbac.authorization.k8s.io";
pub(super) const API_VERSION: &str = "rbac.authorization.k8s.io/v1";

pub(super) const READ: &[&str] = &["get", "list", "watch"];
/// Either verb can make any change that the other can, so both are granted together.
pub(super) const CHANGE: &[&str] = &["patch", "update"];

/// One entry of a role's `rules`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Rule {
    api_groups: [String; 1],
    resources: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    resource_names: Vec<String>,
    verbs: BTreeSet<&'static str>,
}

/// What a verb is allowed on: all objects of a resource, or the one that has `name`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Target {
    group: String,
    resource: String,
    name: Option<String>,
}

/// The verbs that a role allows. Their order and repetitions make no difference to its rules.
#[derive(Default)]
pub(super) struct Permissions(BTreeMap<Target, BTreeSet<&'static str>>);

impl Permissions {
    pub(super) fn allow(&mut self, group: &str, resource: &str, verbs: &[&'static str]) {
        self.allow_named(group, resource, None, verbs);
    }

    /// With a `name`, the verbs are allowed on that object alone.
    pub(super) fn allow_named(
        &mut self,
        group: &str,
        resource: &str,
        name: Option<&str>,
        verbs: &[&'static str],
    ) {
        let target = Target {
            group: group.to_owned(),
            resource: resource.to_owned(),
            name: name.map(str::to_owned),
        };
        self.0.entry(target).or_default().extend(verbs);
    }

    /// The rules, in which resources of one group with the same verbs stand together.
    pub(super) fn into_rules(self) -> Vec<Rule> {
        let mut rules = Vec::<Rule>::new();
        for (target, verbs) in self.0 {
            let api_groups = [target.group];
            let resource_names = Vec::from_iter(target.name);
            let alike = rules.iter_mut().find(|rule| {
                rule.api_groups == api_groups
                    && rule.resource_names == resource_names
                    && rule.verbs == verbs
            });
            match alike {
                Some(rule) => rule.resources.push(target.resource),
                None => rules.push(Rule {
                    api_groups,
                    resources: vec![target.resource],
                    resource_names,
                    verbs,
                }),
            }
        }
        rules
    }
}

/// The ClusterRoles `<plural>.<group>-viewer` and `<plural>.<group>-editor` of a kind.
///
/// Their labels add them to Kubernetes' roles `view`, `edit` and `admin`. An editor can scale an
/// object, but cannot write its status.
pub fn user_roles(kind: &Definition) -> Vec<Value> {
    let group = &kind.spec.group;
    let plural = &kind.spec.names.plural;
    let versions = &kind.spec.versions;

    let mut viewer = Permissions::default();
    let mut editor = Permissions::default();
    for permissions in [&mut viewer, &mut editor] {
        permissions.allow(group, plural, READ);
        if versions.iter().any(Version::has_status_subresource) {
            permissions.allow(group, &format!("{plural}/status"), &["get"]);
        }
    }
    editor.allow(group, plural, CHANGE);
    editor.allow(group, plural, &["create", "delete", "deletecollection"]);
    if versions.iter().any(|version| version.scale().is_some()) {
        let scale = format!("{plural}/scale");
        viewer.allow(group, &scale, &["get"]);
        editor.allow(group, &scale, &["get", "patch", "update"]);
    }

    let name = &kind.metadata.name;
    vec![
        aggregated_role(&format!("{name}-viewer"), &["view"], viewer),
        aggregated_role(&format!("{name}-editor"), &["edit", "admin"], editor),
    ]
}

fn aggregated_role(name: &str, aggregates_to: &[&str], permissions: Permissions) -> Value {
    let labels: BTreeMap<_, _> = aggregates_to
        .iter()
        .map(|role| (format!("{GROUP}/aggregate-to-{role}"), "true"))
        .collect();
    json!({
        "apiVersion": API_VERSION,
        "kind": "ClusterRole",
        "metadata": { "name": name, "labels": labels },
        "rules": permissions.into_rules(),
    })
}
