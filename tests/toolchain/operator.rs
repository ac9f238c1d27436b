//! Roles, webhook configurations and packages, from an operator's declarations.

use k8s_openapi::api::core::v1::{Endpoints, PodSpec};
use k8s_openapi::api::networking::v1::{Ingress, NetworkPolicy};
use kindsmith::Registry;
use kindsmith::model::ClientConfig;
use kindsmith::operator::{Admission, ApiResource, ControllerRole};
use kindsmith_tests::generated;
use kindsmith_tests::pools::{self, OldPool, Pool};
use serde_json::json;

use crate::{file, thing};

#[test]
fn nothing_is_generated_unless_it_is_declared() {
    let registry = thing!(struct { size: u8 });
    for folder in ["rbac/", "webhooks/", "kustomization", "chart/"] {
        assert_eq!(generated(&registry, folder), []);
    }
}

#[test]
fn the_declarations_become_manifests() {
    let mut text = String::new();
    for folder in ["rbac/", "webhooks/", "kustomization", "kustomizeconfig"] {
        for (path, contents) in generated(&pools::registry(), folder) {
            text += &format!("==> {path}\n{contents}");
        }
    }
    insta::assert_snapshot!(text);
}

#[test]
fn the_chart_has_values_for_the_webhooks() {
    insta::assert_snapshot!(file(&pools::registry(), "chart/templates/webhooks/"));
}

#[test]
fn built_in_kinds_are_named_by_their_types() {
    let role = ControllerRole::new("reader", "declared")
        .reads(ApiResource::builtin::<NetworkPolicy>())
        .reads(ApiResource::builtin::<Endpoints>())
        .reads(ApiResource::builtin::<Ingress>())
        .reads(ApiResource::builtin::<Ingress>());
    let [account, role, binding] = role.objects("other").unwrap().try_into().unwrap();

    let verbs = ["get", "list", "watch"];
    let networking = ["ingresses", "networkpolicies"];
    let rules = json!([
        { "apiGroups": [""], "resources": ["endpoints"], "verbs": verbs },
        { "apiGroups": ["networking.k8s.io"], "resources": networking, "verbs": verbs },
    ]);
    assert_eq!(role["rules"], rules);
    assert_eq!(account["metadata"]["namespace"], "other");
    assert_eq!(binding["subjects"][0]["namespace"], "other");
}

#[test]
fn a_migration_may_change_no_other_crd() {
    let role = ControllerRole::new("migrator", "system").migrates::<Pool>();
    let rules = role.objects("system").unwrap()[1]["rules"].clone();
    for (rule, resource) in ["", "/status"].into_iter().enumerate() {
        let resource = format!("customresourcedefinitions{resource}");
        assert_eq!(rules[rule]["resources"], json!([resource]));
        let names = json!(["pools.packaged.kindsmith.dev"]);
        assert_eq!(rules[rule]["resourceNames"], names);
    }
}

#[test]
fn a_version_that_is_validated_and_held_to_its_hub_has_one_webhook() {
    let mut address = ClientConfig::default();
    address.url = Some("https://127.0.0.1:8443/".to_owned());
    let admission = Admission::new("hooks", "system")
        .validates::<OldPool>()
        .holds_to_hub::<OldPool>();
    let [configuration] = admission.objects(&address).try_into().unwrap();

    let [webhook] = &configuration["webhooks"].as_array().unwrap()[..] else {
        panic!("{configuration}");
    };
    let url = "https://127.0.0.1:8443/validate/packaged.kindsmith.dev/v1/pools";
    assert_eq!(webhook["clientConfig"], json!({ "url": url }));
    assert_eq!(webhook["matchPolicy"], "Equivalent");
}

#[test]
fn mistakes_are_reported_at_their_line() {
    let role = ControllerRole::new("Pools", "system").owns(ApiResource::builtin::<PodSpec>());
    let registry = pools::registry()
        .controller_role(role)
        .controller_role(ControllerRole::new("pool-controller", "system"))
        .admission(Admission::new("pool-webhook", "system").holds_to_hub::<Pool>())
        .helm_chart("pools", "latest");
    let unregistered =
        Registry::new().admission(Admission::new("hooks", "system").defaults::<Pool>());

    let mut diagnostics = registry.build().diagnostics;
    diagnostics.extend(unregistered.build().diagnostics);
    let mut messages = Vec::new();
    for error in diagnostics.into_iter().filter(|found| found.is_error()) {
        assert_eq!(&*error.location.unwrap().file, file!());
        messages.push(error.message);
    }
    let expected = [
        "`Pools` cannot be the name of a ServiceAccount",
        "`io.k8s.api.core.v1.PodSpec` is no built-in kind with a resource of its own",
        "two controller roles are called `pool-controller`",
        "packaged.kindsmith.dev/v2 pools is no spoke, so it has no hub to be held to",
        "the Service `pool-webhook` is declared twice",
        "`latest` cannot be the version of a chart",
        "packaged.kindsmith.dev/v2 pools has a webhook, but is not registered",
    ];
    assert_eq!(messages, expected);
}

#[test]
fn text_that_helm_would_delete_is_an_error() {
    let registry = thing!(struct {
        /// Prints `<no value>`.
        size: u8,
    });
    let generated = kindsmith_generate::generate(&registry.helm_chart("things", "0.1.0"));
    assert!(generated.files().is_none());
    let report = generated.report();
    assert!(report.contains("Helm would delete"), "{report}");
}
