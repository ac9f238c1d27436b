//! The controller's identity and rights. The webhook needs neither.

use std::collections::BTreeMap;

use kindsmith::Resource;
use platform::workload::Kind;
use platform_schema::workload::v1beta1::WorkloadSpec;
use serde_json::{Value, json};

use super::site::{CONTROLLER, Site, global_object};
use crate::cluster::controller::resource;

const GROUP: &str = "rbac.authorization.k8s.io";

pub(super) fn objects(site: &Site) -> [Value; 3] {
    let version = format!("{GROUP}/v1");
    let binding = json!({
        "roleRef": { "apiGroup": GROUP, "kind": "ClusterRole", "name": CONTROLLER },
        "subjects": [{
            "kind": "ServiceAccount",
            "name": CONTROLLER,
            "namespace": site.service.namespace,
        }],
    });
    [
        site.object("v1", "ServiceAccount", CONTROLLER, json!({})),
        global_object(
            &version,
            "ClusterRole",
            CONTROLLER,
            json!({ "rules": rules() }),
        ),
        global_object(&version, "ClusterRoleBinding", CONTROLLER, binding),
    ]
}

fn rule(group: &str, resources: &[String], verbs: &[&str]) -> Value {
    json!({ "apiGroups": [group], "resources": resources, "verbs": verbs })
}

fn rules() -> Vec<Value> {
    let workloads = WorkloadSpec::PLURAL;
    let mut rules = vec![
        rule(
            WorkloadSpec::GROUP,
            &[workloads.to_owned()],
            &["get", "list", "watch"],
        ),
        rule(
            WorkloadSpec::GROUP,
            &[format!("{workloads}/status")],
            &["patch"],
        ),
    ];
    let mut rendered = BTreeMap::<_, Vec<_>>::new();
    for resource in Kind::ALL.map(resource) {
        rendered
            .entry(resource.group)
            .or_default()
            .push(resource.plural);
    }
    // An apply that creates needs `create` as well as `patch`.
    let verbs = ["get", "list", "watch", "create", "patch", "delete"];
    rules.extend(
        rendered
            .iter()
            .map(|(group, resources)| rule(group, resources, &verbs)),
    );
    rules
}
