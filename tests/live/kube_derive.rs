//! A controller on `#[derive(CustomResource)]` goes on working at each step of `docs/migrating.md`.
//!
//! The same types are declared three times: with kube-rs alone, with `Schema` in place of
//! `JsonSchema`, and with the generated CRD. The real kube client then writes the same objects.

use std::fmt::Debug;

use k8s_openapi::NamespaceResourceScope;
use kindsmith::Registry;
use kindsmith_tests::Server;
use kube::api::{Patch, PatchParams, PostParams};
use kube::{Api, Client, Config, CustomResourceExt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// Declares the kind `Gateway` in `$group`. `$schema` describes its types.
macro_rules! gateway {
    ($module:ident, $group:tt, $schema:path $(, #[$attribute:meta])*) => {
        mod $module {
            use std::collections::BTreeMap;

            use k8s_openapi::api::core::v1::{ResourceRequirements, Toleration};
            use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
            use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
            use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
            use serde::{Deserialize, Serialize};

            #[derive(Clone, Debug, Serialize, Deserialize, kube::CustomResource, $schema)]
            $(#[$attribute])*
            #[kube(group = $group, version = "v1", kind = "Gateway", namespaced)]
            #[kube(status = "Status")]
            pub(super) struct Spec {
                class: Mode,
                text: Option<String>,
                count: Option<u32>,
                list: Option<Vec<Option<String>>>,
                map: Option<BTreeMap<String, Option<i32>>>,
                port: Option<IntOrString>,
                memory: Option<Quantity>,
                resources: Option<ResourceRequirements>,
                tolerations: Option<Vec<Toleration>>,
                limits: Option<Limits>,
                unadopted: Option<Unadopted>,
                source: Option<Source>,
                #[serde(skip_serializing_if = "Option::is_none")]
                mode: Option<Mode>,
                fallback: Option<Mode>,
            }

            #[derive(Clone, Debug, Serialize, Deserialize, $schema)]
            pub(super) struct Status {
                since: Option<Time>,
                address: Option<String>,
                conditions: Option<Vec<Condition>>,
            }

            #[derive(Clone, Debug, Serialize, Deserialize, $schema)]
            struct Limits {
                burst: Option<i64>,
                surge: Option<IntOrString>,
            }

            /// A type that has not been moved yet.
            #[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
            struct Unadopted {
                note: Option<String>,
                port: Option<IntOrString>,
            }

            #[derive(Clone, Debug, Serialize, Deserialize, $schema)]
            enum Mode {
                Fast,
                Safe,
            }

            #[derive(Clone, Debug, Serialize, Deserialize, $schema)]
            enum Source {
                Git { url: String, branch: Option<String> },
                Image(String),
            }
        }
    };
}

gateway!(plain, "plain.kindsmith.dev", schemars::JsonSchema);
gateway!(with_schema, "schema.kindsmith.dev", kindsmith::Schema);
gateway!(
    with_resource,
    "resource.kindsmith.dev",
    kindsmith::Schema,
    #[derive(kindsmith::Resource)],
    #[resource(group = "resource.kindsmith.dev", version = "v1", kind = "Gateway")],
    #[resource(plural = "gateways", status = Status)]
);

/// Specs and statuses, in the order in which they are written to one object. What they leave out is
/// `None`, which kube-rs sends as `null`.
fn writes() -> Vec<Value> {
    let time = "2026-01-02T03:04:05Z";
    let condition = json!({
        "type": "Ready", "status": "True", "reason": "Up", "message": "", "lastTransitionTime": time,
    });
    let empty = json!({ "spec": { "class": "Fast", "fallback": "Safe" }, "status": {} });
    let full = json!({
        "spec": {
            "class": "Safe", "text": "a", "count": 1, "list": ["a"], "map": { "a": 1 },
            "port": "http", "memory": "1Gi", "resources": { "limits": { "cpu": "500m" } },
            "tolerations": [{ "key": "a", "operator": "Exists" }],
            "limits": { "burst": 2, "surge": 3 }, "unadopted": { "note": "a", "port": 80 },
            "source": { "Image": "a" }, "mode": "Fast", "fallback": "Safe",
        },
        "status": { "since": time, "address": "a", "conditions": [condition] },
    });
    let nested_nones = json!({
        "spec": {
            "class": "Fast", "list": [null], "map": { "a": null }, "limits": {}, "unadopted": {},
            "source": { "Git": { "url": "a" } }, "fallback": "Safe",
        },
        "status": {},
    });
    let enum_none = json!({ "spec": { "class": "Fast" }, "status": {} });
    vec![empty.clone(), full, nested_nones, empty, enum_none]
}

/// For each of [`writes`]: what a create, an apply and an apply of the status gave back.
async fn outcomes<K>(server: &Server, crd: &Value) -> Vec<Result<Value, String>>
where
    K: kube::Resource<DynamicType = (), Scope = NamespaceResourceScope>,
    K: Clone + Debug + Serialize + DeserializeOwned,
{
    server.install(crd);
    kindsmith_kube::install_crypto_provider();
    let client = Client::try_from(Config::new(server.url().parse().unwrap())).unwrap();
    let api = Api::<K>::namespaced(client, "default");
    let apply = PatchParams::apply("test");

    let mut outcomes = Vec::new();
    for (number, mut write) in writes().into_iter().enumerate() {
        write["metadata"] = json!({ "name": format!("created-{number}") });
        let mut object: K = serde_json::from_value(write).unwrap();
        let created = api.create(&PostParams::default(), &object).await;

        object.meta_mut().name = Some("applied".to_owned());
        let patch = Patch::Apply(&object);
        let applied = api.patch("applied", &apply, &patch).await;
        let status = api.patch_status("applied", &apply, &patch).await;
        for (result, part) in [(created, "spec"), (applied, "spec"), (status, "status")] {
            let outcome = result.map(|stored| json!(stored)[part].take());
            outcomes.push(outcome.map_err(|error| error.to_string()));
        }
    }
    outcomes
}

#[tokio::test]
#[ignore = "needs a server: cargo xtask e2e"]
async fn every_write_that_worked_with_kube_rs_alone_gives_the_same_object() {
    let server = Server::connect();
    let registry = Registry::new().resource::<with_resource::Spec>();
    let [generated] = Server::crds(&registry).try_into().unwrap();

    let before = outcomes::<plain::Gateway>(&server, &json!(plain::Gateway::crd())).await;
    let own_crd = json!(with_schema::Gateway::crd());
    let with_schema = outcomes::<with_schema::Gateway>(&server, &own_crd).await;
    let with_resource = outcomes::<with_resource::Gateway>(&server, &generated).await;

    let mut refusals = 0;
    for (number, before) in before.iter().enumerate() {
        match before {
            Ok(_) => {
                assert_eq!(&with_schema[number], before, "request {number}");
                assert_eq!(&with_resource[number], before, "request {number}");
            }
            Err(error) => {
                assert!(
                    error.contains("spec.fallback: Unsupported value: null"),
                    "{error}"
                );
                refusals += 1;
            }
        }
    }
    // With kube-rs alone too, an enum takes no `null`: neither in a create nor in an apply.
    assert_eq!(refusals, 2);
}
