//! Kubernetes' own types as fields, here and in the Go package beside this file, which the real
//! controller-gen reads.

use std::collections::BTreeSet;
use std::process::Command;

use k8s_openapi::api::apps::v1::StatefulSetSpec;
use k8s_openapi::api::autoscaling::v2::HorizontalPodAutoscalerSpec;
use k8s_openapi::api::batch::v1::CronJobSpec;
use k8s_openapi::api::core::v1::{
    Affinity, PersistentVolumeClaimSpec, PodTemplateSpec, Secret, Service,
};
use k8s_openapi::api::networking::v1::{IngressSpec, NetworkPolicySpec};
use k8s_openapi::api::policy::v1::PodDisruptionBudgetSpec;
use k8s_openapi::api::rbac::v1::PolicyRule;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kindsmith::model::{Definition, Node};
use kindsmith::{Resource, Schema, schema_of};
use kindsmith_tests::{workspace, yaml};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Schema)]
#[serde(rename_all = "camelCase")]
#[expect(dead_code, reason = "only its schema is used")]
struct Fleet {
    template: PodTemplateSpec,
    claim: Option<PersistentVolumeClaimSpec>,
    affinity: Option<Affinity>,
    conditions: Option<Vec<Condition>>,
    stateful_set: Option<StatefulSetSpec>,
    cron_job: Option<CronJobSpec>,
    service: Option<Service>,
    secret: Option<Secret>,
    ingress: Option<IngressSpec>,
    network: Option<NetworkPolicySpec>,
    autoscaler: Option<HorizontalPodAutoscalerSpec>,
    budget: Option<PodDisruptionBudgetSpec>,
    rules: Option<Vec<PolicyRule>>,
}

#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(
    group = "example.com",
    version = "v1",
    kind = "Fleet",
    plural = "fleets"
)]
#[resource(like_controller_gen)]
#[schema(with = Fleet)]
struct LikeControllerGen(Value);

#[test]
#[ignore = "needs Go and controller-gen: cargo xtask e2e"]
fn the_schemas_differ_only_where_the_manual_says() {
    let theirs = spec_of(&controller_gen());
    assert!(theirs.places().len() > 3000);

    // These are listed in docs/kubernetes-types.md.
    let listed = [
        "IntOrString: adds maximum",
        "IntOrString: adds minimum",
        "Time: adds pattern",
        "apiVersion: adds enum",
        "byte: adds pattern",
        "int32: adds maximum",
        "int32: adds minimum",
        "kind: adds enum",
        "service.status.loadBalancer.ingress[].ports[]: required is [\"port\",\"protocol\"], \
         not [\"error\",\"port\",\"protocol\"]",
    ];
    let ours = schema_of::<Fleet>().unwrap();
    assert_eq!(Vec::from_iter(differences(&ours, &theirs)), listed);

    let alike = spec_of(&LikeControllerGen::definition().unwrap());
    assert_eq!(differences(&alike, &theirs), BTreeSet::new());
}

fn controller_gen() -> Definition {
    let output = Command::new("controller-gen")
        .args(["crd:generateEmbeddedObjectMeta=true", "paths=."])
        .arg("output:stdout")
        .current_dir(workspace().join("tests/live/controller_gen"))
        .output()
        .expect("controller-gen is on PATH");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
    serde_json::from_value(yaml(&String::from_utf8(output.stdout).unwrap())).unwrap()
}

fn spec_of(definition: &Definition) -> Node {
    let root = definition.spec.versions[0].schema.as_ref().unwrap();
    root.properties["spec"].clone()
}

/// Each keyword that only `ours` has, by the sort of value, and every other difference by its path.
fn differences(ours: &Node, theirs: &Node) -> BTreeSet<String> {
    let (mut ours, mut theirs) = (ours.places(), theirs.places());
    ours.sort_by(|(a, _), (b, _)| a.cmp(b));
    theirs.sort_by(|(a, _), (b, _)| a.cmp(b));

    let mut found = BTreeSet::new();
    assert_eq!(ours.len(), theirs.len());
    for ((path, ours), (their_path, theirs)) in ours.iter().zip(&theirs) {
        assert_eq!(path, their_path);
        let (our_keywords, their_keywords) = (own_keywords(ours), own_keywords(theirs));
        for keyword in our_keywords.keys().chain(their_keywords.keys()) {
            match (our_keywords.get(keyword), their_keywords.get(keyword)) {
                (Some(_), None) => {
                    found.insert(format!("{}: adds {keyword}", sort_of_value(path, ours)));
                }
                (ours, theirs) if ours != theirs => {
                    let [ours, theirs] = [ours, theirs].map(|value| value.unwrap_or(&Value::Null));
                    found.insert(format!("{path}: {keyword} is {ours}, not {theirs}"));
                }
                _ => {}
            }
        }
    }
    found
}

fn own_keywords(node: &Node) -> Map<String, Value> {
    let mut node = node.clone();
    node.description = None;
    node.properties.clear();
    node.items = None;
    node.additional_properties = None;
    node.required.sort();
    serde_json::from_value(serde_json::to_value(node).unwrap()).unwrap()
}

/// The name of a core type, or else the format, or else the name of the field.
fn sort_of_value<'a>(path: &'a str, node: &'a Node) -> &'a str {
    let name = node.notes.core_type.as_deref().or(node.format.as_deref());
    name.unwrap_or(path).rsplit('.').next().unwrap()
}
