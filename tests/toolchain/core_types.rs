//! Kubernetes' own types as fields.
#![expect(dead_code, reason = "only the types' schemas are used")]

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::{
    ContainerPort, EnvVar, PodTemplateSpec, ResourceRequirements, ServiceAccount, Toleration,
};
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kindsmith::model::{Definition, ListType, Node};
use kindsmith::{Registry, Resource, Schema, schema_of};
use kindsmith_core_schemas::schemas;
use kindsmith_tests::zoo::Label;
use kindsmith_tests::{JsonSchema, yaml};
use kindsmith_validate::{ValueValidator, definition};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{file, thing};

/// Runs pods.
#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(group = "example.com", version = "v1", kind = "Herd", plural = "herds")]
pub(crate) struct Herd {
    /// The pods.
    #[schema(trim_descriptions)]
    #[schema(at("spec.containers", length = ..=16))]
    #[schema(at(
        "spec.containers[].image",
        required,
        length = ..=255,
        rule("!self.endsWith(':latest')", message = "pin the image")
    ))]
    template: PodTemplateSpec,
}

fn accepts(node: &Node, value: &str) -> bool {
    ValueValidator::new(node).validate(yaml(value)).is_valid()
}

#[test]
fn a_pod_template_refuses_what_kubernetes_does() {
    let validator = ValueValidator::new(&schema_of::<Herd>().unwrap());
    let judge = |containers: &str| {
        let spec = format!("template: {{spec: {{containers: [{containers}]}}}}");
        validator.validate(yaml(&spec))
    };
    for invalid in [
        "{name: a, image: a, resources: {limits: {memory: banana}}}",
        "{name: a, image: a}, {name: a, image: b}",
        "{name: a, image: a, livenessProbe: {tcpSocket: {port: 8080808080}}}",
        "{name: a, image: 'a:latest'}",
        "{name: a}",
    ] {
        assert!(!judge(invalid).is_valid(), "{invalid}");
    }

    // A newer cluster may know another pull policy, and a reference needs no name.
    let verdict = judge(
        "{name: a, image: a, imagePullPolicy: Sometimes, ports: [{containerPort: 80}], \
         env: [{name: A, valueFrom: {configMapKeyRef: {key: a}}}]}",
    );
    let container = &verdict.object().unwrap()["template"]["spec"]["containers"][0];
    assert_eq!(container["ports"][0]["protocol"], "TCP");
    assert_eq!(container.get("resources"), None, "a zero value of Go's");
}

#[test]
fn core_types_keep_their_meaning_inside_other_types() {
    #[derive(schemars::JsonSchema)]
    struct Theirs {
        size: Option<Quantity>,
        conditions: Vec<Condition>,
    }
    #[derive(Schema)]
    struct Ours {
        size: Option<Quantity>,
        theirs: Option<Theirs>,
        #[schema(list_map_keys = [containerPort, protocol])]
        ports: Option<Vec<ContainerPort>>,
        #[schema(length = ..=8)]
        tolerations: Option<BTreeMap<Label, Toleration>>,
        metadata: Option<kindsmith::ObjectMeta>,
    }

    let node = schema_of::<Ours>().unwrap();
    let theirs = &node.properties["theirs"];
    assert!(node.required.is_empty());
    assert_eq!(theirs.required, ["conditions"]);
    assert_eq!(theirs.properties["conditions"].list_map_keys, ["type"]);
    assert_eq!(
        Vec::from_iter(node.properties["metadata"].properties.keys()),
        ["name", "namespace", "labels", "annotations", "finalizers"]
    );

    assert!(accepts(&node, "{size: 1Gi, tolerations: {abc: {key: a}}}"));
    for invalid in [
        "size: big",
        "theirs: {size: big, conditions: []}",
        "ports: [{containerPort: 80}, {containerPort: 80, protocol: TCP}]",
        "tolerations: {Not_A_Label: {}}",
        "tolerations: {root: {}}",
    ] {
        assert!(!accepts(&node, invalid), "{invalid}");
    }
}

#[test]
fn a_list_whose_key_may_be_absent_is_atomic() {
    #[derive(Schema)]
    struct Account(ServiceAccount);
    let secrets = &schema_of::<Account>().unwrap().properties["secrets"];
    assert_eq!(secrets.list_type, Some(ListType::Atomic));
}

#[test]
fn every_built_in_kind_can_be_part_of_a_crd() {
    let release = *schemas().releases().last().unwrap();
    let mut crd: Definition = Herd::definition().unwrap();
    let mut tried = 0;
    for (name, core_type) in schemas().snapshot(release) {
        // A CustomResourceDefinition contains itself.
        let node = core_type
            .facts
            .kind
            .and_then(|_| kindsmith::__derive::core_type(&name, release));
        let Some(node) = node.filter(|_| !name.ends_with("List")) else {
            continue;
        };
        crd.spec.versions[0].schema.as_mut().unwrap().properties["spec"] = node;
        assert_eq!(definition::check(&crd), [], "{name}");
        tried += 1;
    }
    assert!(tried > 70, "{tried}");
}

#[test]
fn at_makes_rules_on_someone_elses_type_affordable() {
    let registry = thing!(struct {
        #[schema(length = ..=32, at("[].name", length = ..=253))]
        #[rule("self.all(e, !e.name.matches('^PG[A-Z_]+$'))")]
        env: Vec<EnvVar>,
        #[schema(at("requests", length = ..=8), at("requests{}", length = ..=32))]
        #[schema(at("limits{}", length = ..=32))]
        #[rule(
            "!has(self.requests) || !has(self.limits) || self.requests.all(k, !(k in self.limits) \
             || !quantity(string(self.requests[k])).isGreaterThan(quantity(string(self.limits[k]))))"
        )]
        resources: ResourceRequirements,
    });
    let crd: Definition = serde_json::from_value(yaml(&file(&registry, "crds/"))).unwrap();
    let spec = &crd.spec.versions[0].schema.as_ref().unwrap().properties["spec"];
    let within = "{requests: {memory: 512Mi}, limits: {memory: 1Gi}}";
    let above = "{requests: {memory: 2000000000}, limits: {memory: 1Gi}}";
    assert!(accepts(spec, &format!("{{env: [], resources: {within}}}")));
    assert!(!accepts(spec, &format!("{{env: [], resources: {above}}}")));
    assert!(!accepts(spec, "{env: [{name: PGHOST}], resources: {}}"));
}

#[test]
fn the_reference_links_to_core_types_and_lists_only_what_attributes_change() {
    let page = file(
        &Registry::new().resource::<Herd>(),
        "docs/example.com_herds.md",
    );
    let rows = page
        .lines()
        .filter_map(|line| line.strip_prefix("| `spec."));
    let fields: Vec<_> = rows.filter_map(|row| row.split('`').next()).collect();
    let image = "template.spec.containers[].image";
    assert_eq!(
        fields,
        [
            "template",
            "template.spec",
            "template.spec.containers",
            image,
            image
        ]
    );
    assert!(page.contains("| list of [Container](https://kubernetes.io/docs/reference/"));
    assert!(page.len() < 4000, "{page}");
}

#[test]
fn the_editors_schema_defines_each_core_type_once() {
    for path in ["jsonschema/example.com/", "jsonschema/all.json"] {
        let text = file(&Registry::new().resource::<Herd>(), path);
        assert_eq!(text.matches("\"failureThreshold\": {").count(), 1);

        let schema = JsonSchema::new(serde_json::from_str(&text).unwrap());
        let with_probe = |probe: Value| {
            let container = json!({ "name": "a", "image": "a", "livenessProbe": probe });
            let spec = json!({ "template": { "spec": { "containers": [container] } } });
            let metadata = json!({ "name": "a" });
            json!({ "apiVersion": "example.com/v1", "kind": "Herd", "metadata": metadata, "spec": spec })
        };
        assert_eq!(
            schema.refusal(&with_probe(json!({ "grpc": { "port": 1 } }))),
            None
        );
        assert!(schema.refusal(&with_probe(json!({ "grpc": {} }))).is_some());
    }
}
