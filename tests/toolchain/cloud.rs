//! XRDs, environments and the contract.

use kindsmith::{Environment, Registry, Resource, Schema};
use kindsmith_tests::{JsonSchema, documents, generated, yaml};
use kindsmith_validate::{Catalog, Lookup, Validator, compat, definition};
use platform_schema::cloud::databases::{PostgreSqlSpec, RedisSpec};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::file;

fn accepts(environment: &str, kind: &str, spec: &str) -> bool {
    let mut catalog = Catalog::default();
    documents(environment)
        .iter()
        .for_each(|xrd| _ = catalog.insert(definition::parse(xrd).unwrap()));
    let object = json!({ "apiVersion": "cloud.kindsmith.dev/v1alpha1", "kind": kind, "metadata": { "name": "a" }, "spec": yaml(spec) });
    matches!(catalog.find(&object), Lookup::Found(validator) if validator.create(object.clone()).is_valid())
}

fn redis() -> Value {
    yaml(&file(
        &platform_schema::registry(),
        "xrds/cloud.kindsmith.dev_redises.yaml",
    ))
}

#[test]
fn only_prod_reaches_production() {
    let grant = "project: prod-data\nidentityRef: {name: a}\nroles: [roles/logging.viewer]";
    for (path, text) in generated(&platform_schema::registry(), "environments/") {
        let is_prod = path.ends_with("/prod.yaml");
        assert!(accepts(&text, "Bucket", "providerConfig: shared"), "{path}");
        assert_eq!(
            [
                accepts(&text, "Bucket", "providerConfig: prod"),
                accepts(&text, "ProjectGrant", grant)
            ],
            [is_prod; 2],
            "{path}"
        );
        assert_eq!(
            text.contains("The production project"),
            is_prod,
            "{path} describes a value that it lacks"
        );
    }
}

#[test]
fn an_environment_tightens_bounds() {
    let small = Environment::new("small")
        .range("spec.instances", ..2)
        .length("spec.connectionSecretName", ..=8)
        .only("spec.version", [17]);
    let text = file(
        &Registry::new()
            .resource::<PostgreSqlSpec>()
            .resource::<RedisSpec>()
            .environment(small),
        "environments/small.yaml",
    );
    assert!(accepts(
        &text,
        "PostgreSQL",
        "connectionSecretName: abc-conn"
    ));
    for refused in [
        "instances: 2",
        "connectionSecretName: abcd-conn",
        "version: 16",
    ] {
        assert!(!accepts(&text, "PostgreSQL", refused), "{refused}");
    }
}

#[test]
fn the_derived_crd_has_what_crossplane_adds() {
    let crd = definition::parse(&redis()).unwrap().installed();
    let version = &crd.spec.versions[0];
    let columns: Vec<_> = version
        .columns
        .iter()
        .map(|column| column.name.as_str())
        .collect();
    assert_eq!(
        columns,
        [
            "VERIFIED",
            "SYNCED",
            "READY",
            "COMPOSITION",
            "COMPOSITIONREVISION",
            "AGE"
        ]
    );
    assert!(
        version.storage
            && version.has_status_subresource()
            && crd.spec.names.categories == ["composite"]
    );
    let root = &version.schema.as_ref().unwrap().properties;
    assert_eq!(root["metadata"].properties["name"].max_length, Some(63));
    assert_eq!(
        root["status"].properties["conditions"].list_map_keys,
        ["type"]
    );
    assert_eq!(root["spec"].properties["crossplane"].properties.len(), 6);
}

#[test]
fn lint_judges_an_xrd_by_its_crd_and_by_crossplanes_rules() {
    let schema = "/spec/versions/0/schema/openAPIV3Schema";
    let said = |pointer: &str, key: &str, value: Value| {
        let mut xrd = redis();
        xrd.pointer_mut(pointer).unwrap()[key] = value;
        definition::lint(&xrd)
            .iter()
            .map(|it| format!("{:?}: {it}\n", it.severity))
            .collect::<String>()
    };
    assert_eq!(definition::lint(&redis()), []);
    for (pointer, key, value, expected) in [
        (
            "",
            "apiVersion",
            json!("apiextensions.crossplane.io/v3"),
            "Error: apiVersion: only `apiVersion: apiextensions.crossplane.io/v2`",
        ),
        ("/metadata", "name", json!("redis"), "Error: metadata.name"),
        (
            "/spec",
            "connectionSecretKeys",
            json!(["a"]),
            "Error: spec: Invalid value: \"object\": XR connection secrets aren't supported",
        ),
        (
            "/spec",
            "defaultCompositionUpdatePolicy",
            json!("Never"),
            "Unsupported value: \"Never\"",
        ),
        (
            "/spec/versions/0",
            "referenceable",
            json!(false),
            "exactly one version is `referenceable`",
        ),
        (
            "/spec/versions/0",
            "served",
            json!(false),
            "the referenceable version v1alpha1 must be served",
        ),
        (
            "/spec/versions/0",
            "storage",
            json!(true),
            "Error: spec.versions[0].storage",
        ),
        (
            schema,
            "x-kubernetes-validations",
            json!([{ "rule": "self.spec.sise == ''" }]),
            "undefined field 'sise'",
        ),
        (
            schema,
            "required",
            json!(["spec", "status"]),
            "Crossplane drops `required` from the root",
        ),
        (
            &format!("{schema}/properties"),
            "data",
            json!({ "type": "string" }),
            "Crossplane drops the root field `data`",
        ),
    ] {
        let said = said(pointer, key, value);
        assert!(said.contains(expected), "{key}: {said}");
    }
}

#[test]
fn compat_compares_what_crossplane_would_install() {
    let grades = |edit: fn(&mut Value)| {
        let mut new = redis();
        edit(&mut new);
        let [old, new] = [redis(), new].map(|xrd| [definition::parse(&xrd).unwrap()]);
        compat::compare(&old, &new)
            .remove(0)
            .changes
            .iter()
            .map(|it| format!("{:?} {}", it.grade, it.field))
            .collect::<Vec<_>>()
    };
    fn spec(xrd: &mut Value) -> &mut Value {
        &mut xrd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    }
    assert_eq!(
        grades(|xrd| spec(xrd)["properties"]["size"]["enum"] = json!(["small"])),
        ["Breaking spec.size"]
    );
    assert_eq!(
        grades(|xrd| spec(xrd)["minProperties"] = json!(9)),
        [""; 0],
        "Crossplane drops it"
    );
    assert_eq!(
        grades(|xrd| xrd["spec"]["enforcedCompositionRef"] = json!({ "name": "a" })),
        ["Breaking "]
    );
}

#[test]
fn the_contract_passes_its_own_schema_and_links_to_what_exists() {
    let files = generated(&platform_schema::registry(), "");
    let text = |path: &str| {
        files
            .iter()
            .find(|(name, _)| name == path)
            .unwrap_or_else(|| panic!("{path} is missing"))
            .1
            .as_str()
    };
    let mut contract: Value = serde_json::from_str(text("contract.json")).unwrap();
    let schema =
        JsonSchema::new(serde_json::from_str(text(contract["$schema"].as_str().unwrap())).unwrap());
    assert_eq!(schema.refusal(&contract), None);
    for version in contract["kinds"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|kind| kind["versions"].as_array().unwrap())
    {
        assert!(
            text(version["jsonSchema"].as_str().unwrap())
                .contains(version["apiVersion"].as_str().unwrap())
        );
    }
    for link in text("llms.txt").split("](").skip(1) {
        assert!(!text(link.split(')').next().unwrap()).is_empty());
    }
    contract["format"] = 2.into();
    assert!(schema.refusal(&contract).is_some());
}

/// Bakes.
#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(
    group = "example.com",
    version = "v1",
    kind = "XOven",
    plural = "xovens"
)]
#[resource(xrd(
    claim(kind = "Oven", plural = "ovens", short_names = ["ov"]),
    connection_secret_keys = ["url"],
    delete_policy = Foreground
))]
struct XOvenSpec {}

#[test]
fn a_claim_makes_a_v1_xrd() {
    const { assert!(!XOvenSpec::NAMESPACED) };
    let registry = Registry::new().resource::<XOvenSpec>();
    let xrd = yaml(&file(&registry, "xrds/example.com_xovens.yaml"));
    let written = yaml(include_str!("../cli/import/legacy-xrd.yaml"));
    assert_eq!(xrd["apiVersion"], written["apiVersion"]);
    for key in [
        "scope",
        "claimNames",
        "connectionSecretKeys",
        "defaultCompositeDeletePolicy",
    ] {
        assert_eq!(xrd["spec"][key], written["spec"][key], "{key}");
    }
    let project = file(&registry, "argocd/example.com_appproject.yaml");
    let allowed = &yaml(&project)["spec"];
    assert_eq!(allowed["namespaceResourceWhitelist"][0]["kind"], "Oven");
    assert_eq!(allowed["clusterResourceWhitelist"][0]["kind"], "XOven");
}

/// Washes.
#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(
    group = "example.com",
    version = "v1",
    kind = "XSink",
    plural = "xsinks"
)]
#[resource(xrd(legacy, function = "function-kitchen", enforced_composition = "steel"))]
struct XSinkSpec {}

#[test]
fn a_function_makes_a_composition_and_no_other_is_admitted() {
    let registry = Registry::new().resource::<XSinkSpec>();
    let composition = yaml(&file(&registry, "compositions/example.com_xsinks.yaml"));
    assert_eq!(composition["metadata"]["name"], "steel");
    let step = &composition["spec"]["pipeline"][0];
    assert_eq!(step["functionRef"]["name"], "function-kitchen");

    let validator = Validator::of::<XSinkSpec>().unwrap();
    let admits = |name: &str| {
        let object = json!({
            "apiVersion": "example.com/v1",
            "kind": "XSink",
            "metadata": { "name": "a" },
            "spec": { "compositionRef": { "name": name } },
        });
        validator.create(object).is_valid()
    };
    assert!(admits("steel") && !admits("stone"));

    let without = Registry::new().resource::<XOvenSpec>();
    assert_eq!(generated(&without, "compositions/"), []);
}

#[test]
fn a_function_on_one_version_holds_the_others_to_its_composition() {
    #[derive(Serialize, Deserialize, Schema, Resource)]
    #[resource(
        group = "example.com",
        version = "v2",
        kind = "XSink",
        plural = "xsinks"
    )]
    #[resource(cluster, storage)]
    struct NewSinkSpec {}

    let registry = Registry::new()
        .resource::<NewSinkSpec>()
        .resource::<XSinkSpec>();
    let xrd = file(&registry, "xrds/example.com_xsinks.yaml");
    assert_eq!(xrd.matches("the Composition is always steel").count(), 2);
}
