//! The names of imported types: Kubernetes' own for its types, and otherwise true of every use.

use kindsmith::__derive::core_type;
use kindsmith_import::{Options, Release, import};
use kindsmith_tests::yaml;
use kindsmith_validate::definition;
use serde_json::{Value, json};

/// A CRD of `kind`, with a `spec` of these fields in each of its versions.
pub(super) fn definition_of(kind: &str, versions: &[(&str, Value)]) -> Value {
    let plural = kind.to_lowercase() + "s";
    let mut crd = yaml(&format!(
        "{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
          metadata: {{name: {plural}.example.com}},
          spec: {{group: example.com, scope: Cluster, names: {{kind: {kind}, plural: {plural}}}}}}}"
    ));
    let versions = versions
        .iter()
        .enumerate()
        .map(|(position, (name, fields))| {
            let root = object(json!({"spec": object(fields.clone())}));
            let schema = json!({"openAPIV3Schema": root});
            json!({"name": name, "served": true, "storage": position == 0, "schema": schema})
        });
    crd["spec"]["versions"] = versions.collect();
    crd
}

/// The schema of Kubernetes' core type `name`, as controller-gen writes it for release 1.`minor`.
pub(super) fn core_schema(name: &str, minor: u16) -> Value {
    let name = format!("io.k8s.api.core.v1.{name}");
    json!(core_type(&name, Release::new(minor)).expect("a recorded type"))
}

fn object(fields: Value) -> Value {
    json!({"type": "object", "properties": fields})
}

fn strings(names: &[&str]) -> Value {
    object(Value::from_iter(
        names.iter().map(|name| (*name, json!({"type": "string"}))),
    ))
}

/// All Rust that `crds` become.
fn rust_of(crds: &[Value]) -> String {
    let read = |crd| definition::parse(crd).expect("a definition");
    let definitions: Vec<_> = crds.iter().map(read).collect();
    let import = import(&definitions, &Options::default()).expect("valid definitions");
    import.files.into_iter().map(|file| file.text).collect()
}

fn rust_of_spec(fields: Value) -> String {
    rust_of(&[definition_of("Kiln", &[("v1", fields)])])
}

#[track_caller]
fn assert_has_fields(rust: &str, fields: &[&str]) {
    for field in fields {
        assert!(rust.contains(&format!("pub {field},")), "{field}\n{rust}");
    }
}

#[test]
fn a_pod_template_of_any_release_gets_kubernetes_names() {
    let mut newer = core_schema("PodTemplateSpec", 34);
    let pod = &mut newer["properties"]["spec"]["properties"];
    pod["weather"] = json!({"type": "string"});
    pod["containers"]["items"]["properties"]["mood"] = json!({"type": "string"});

    let mut older = core_schema("PodTemplateSpec", 29);
    let pod = older["properties"]["spec"]["properties"].as_object_mut();
    let removed = ["os", "hostUsers", "schedulingGates"];
    pod.expect("fields")
        .retain(|name, _| !removed.contains(&name.as_str()));

    for template in [newer, older] {
        assert_has_fields(
            &rust_of_spec(json!({"worker": template})),
            &[
                "worker: Option<PodTemplateSpec>",
                "image_pull_secrets: Option<Vec<LocalObjectReference>>",
                "pre_stop: Option<LifecycleHandler>",
                "http_get: Option<HTTPGetAction>",
                "pod_anti_affinity: Option<PodAntiAffinity>",
                "config_map_key_ref: Option<ConfigMapKeySelector>",
                "secret_key_ref: Option<SecretKeySelector>",
                "limits: Option<BTreeMap<String, Quantity>>",
            ],
        );
    }
}

#[test]
fn a_few_fields_are_no_core_type_without_evidence() {
    let mut atomic_pair = strings(&["name", "namespace"]);
    atomic_pair["x-kubernetes-map-type"] = json!("atomic");
    let pod = core_schema("PodSpec", 34);
    let overrides = object(json!({"tolerations": pod["properties"]["tolerations"]}));

    let mut catalog = core_schema("TypedLocalObjectReference", 34);
    catalog["properties"]["major"] = json!({"type": "integer"});
    catalog["required"] = json!(["kind", "name", "major"]);

    let rust = rust_of_spec(json!({
        "catalog": catalog,
        "pullSecret": strings(&["name"]),
        "registry": core_schema("LocalObjectReference", 34),
        "peer": atomic_pair,
        "loginSecret": atomic_pair,
        "solver": object(json!({"metadata": {"type": "object"}, "spec": overrides})),
    }));
    assert_has_fields(
        &rust,
        &[
            "catalog: Option<Catalog>",
            "pull_secret: Option<PullSecret>",
            "registry: Option<LocalObjectReference>",
            "peer: Option<Peer>",
            "login_secret: Option<SecretReference>",
            "solver: Option<Solver>",
            "tolerations: Option<Vec<Toleration>>",
        ],
    );
}

#[test]
fn equal_shapes_share_a_type_only_under_a_name_that_fits_all() {
    let shape = strings(&["path"]);
    let names = ["preStop", "postStop", "frontDoor", "backDoor", "flue"];
    let rust = rust_of_spec(Value::from_iter(names.map(|name| (name, shape.clone()))));
    assert_has_fields(
        &rust,
        &[
            "pre_stop: Option<PreStop>",
            "post_stop: Option<PostStop>",
            "front_door: Option<Door>",
            "back_door: Option<Door>",
            "flue: Option<Flue>",
        ],
    );
}

#[test]
fn shapes_of_one_name_are_told_apart_by_version() {
    let versions = [
        ("v1", json!({"shelf": strings(&["width"])})),
        ("v2", json!({"shelf": strings(&["depth"])})),
    ];
    let rust = rust_of(&["Kiln", "Oven"].map(|kind| definition_of(kind, &versions)));
    assert_has_fields(&rust, &["shelf: Option<ShelfV1>", "shelf: Option<ShelfV2>"]);
}

#[test]
fn a_shape_is_split_rather_than_named_after_one_user() {
    let with_tls = |tls: Value| object(json!({"tls": tls}));
    let mut short = strings(&["key"]);
    short["properties"]["key"]["maxLength"] = json!(9);

    let rust = rust_of_spec(json!({
        "alpha": with_tls(strings(&["key"])),
        "beta": with_tls(strings(&["key"])),
        "gamma": with_tls(strings(&["key"])),
        "mail": with_tls(short.clone()),
        "proxy": with_tls(short),
    }));
    assert_eq!(rust.matches("pub tls: Option<Tls>,").count(), 3, "{rust}");
    assert_has_fields(&rust, &["tls: Option<MailTls>", "tls: Option<ProxyTls>"]);
}

#[test]
fn a_pattern_of_unrelated_fields_is_named_by_what_it_matches() {
    let duration = json!({"type": "string", "pattern": "^([0-9]+(ms|s|m|h))+$"});
    let names = ["interval", "timeout", "retention", "delay"];
    let rust = rust_of_spec(Value::from_iter(names.map(|name| (name, duration.clone()))));
    assert_eq!(rust.matches("= DURATION_PATTERN").count(), 4, "{rust}");
}
