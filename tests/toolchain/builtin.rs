//! Built-in kinds, offline. `live/builtin` asks a server about the same cases.

use kindsmith::diagnostic::Code;
use kindsmith_builtin::{BuiltinValidator, EXAMPLES};
use kindsmith_tests::{Cause, builtin, documents, yaml};
use kindsmith_validate::{Kubernetes, Unknowns, Verdict};
use serde_json::{Value, json};

fn on(kubernetes: &str) -> BuiltinValidator {
    BuiltinValidator::new(kubernetes.parse().unwrap())
}

fn manifest(kind: &str) -> Value {
    let mut manifests = builtin::manifests().into_iter();
    manifests.find(|it| it["kind"] == kind).unwrap()
}

fn codes(verdict: &Verdict) -> Vec<Code> {
    verdict
        .diagnostics()
        .iter()
        .map(|found| found.code)
        .collect()
}

fn hints(verdict: &Verdict) -> Vec<&str> {
    let findings = verdict.diagnostics().iter();
    findings.filter_map(|found| found.hint.as_deref()).collect()
}

#[test]
fn valid_manifests_pass_on_every_release() {
    let validator = BuiltinValidator::new(Kubernetes::KNOWN);
    for manifest in builtin::manifests().iter().chain(&documents(EXAMPLES)) {
        assert_eq!(validator.create(manifest).diagnostics(), []);
        assert_eq!(validator.update(manifest, manifest).diagnostics(), []);
    }
}

#[test]
fn a_variable_for_any_part_of_a_valid_manifest_causes_no_error() {
    let validator = on("1.34");
    let mut errors = Vec::new();
    for manifest in builtin::manifests() {
        for pointer in pointers(&manifest, "") {
            let mut object = manifest.clone();
            *object.pointer_mut(&pointer).unwrap() = "${A}".into();
            let unknowns = Unknowns::take_from(&mut object);
            let verdict = unknowns.judge(object, None, |object| validator.create(&object));
            let found = verdict.errors().filter(|_| !unknowns.hide_kind());
            errors.extend(found.map(|error| format!("{} {pointer}: {error}", manifest["kind"])));
        }
    }
    assert!(errors.is_empty(), "{}", errors.join("\n"));
}

/// The JSON Pointer of each value inside `value`, which is at `pointer`.
fn pointers(value: &Value, pointer: &str) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Object(entries) => {
            let escaped = entries.keys().map(|key| key.replace('/', "~1"));
            escaped.zip(entries.values()).collect()
        }
        Value::Array(items) => (0..).map(|n: u32| n.to_string()).zip(items).collect(),
        _ => Vec::new(),
    };
    let mut all = Vec::new();
    for (step, child) in children {
        let inner = format!("{pointer}/{step}");
        all.extend(pointers(child, &inner));
        all.push(inner);
    }
    all
}

#[test]
fn each_case_gets_its_verdict_on_each_of_its_releases() {
    for builtin::Case {
        kubernetes,
        fixture,
    } in builtin::cases()
    {
        for release in kubernetes.releases() {
            let validator = BuiltinValidator::new(release.into());
            let verdict = match &fixture.old {
                Some(old) => validator.update(&fixture.object, old),
                None => validator.create(&fixture.object),
            };
            fixture.assert_judged(&verdict.errors().map(Cause::from).collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_version_that_is_not_served_gets_its_replacement() {
    for (api_version, kind, hint) in [
        (
            "extensions/v1beta1",
            "Ingress",
            "use `networking.k8s.io/v1`",
        ),
        (
            "autoscaling/v2beta2",
            "HorizontalPodAutoscaler",
            "use `autoscaling/v2`",
        ),
        ("app/v1", "Deployment", "use `apps/v1`"),
        ("v1", "Deployment", "use `apps/v1`"),
        ("v1", "configmap", "did you mean `ConfigMap`?"),
        (
            "policy/v1beta1",
            "PodSecurityPolicy",
            "PodSecurityPolicy was removed; use Pod Security Admission",
        ),
        (
            "admissionregistration.k8s.io/v1",
            "ValidatingAdmissionPolicy",
            "this version of ValidatingAdmissionPolicy needs 1.30; use `admissionregistration.k8s.io/v1beta1`",
        ),
    ] {
        let object = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}});
        assert!(BuiltinValidator::covers(&object));
        let verdict = on("1.29").create(&object);
        assert_eq!(codes(&verdict), [Code::UnknownKind]);
        assert_eq!(hints(&verdict), [hint]);
    }
}

#[test]
fn custom_resources_and_other_programs_settings_are_not_covered() {
    for text in [
        "{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: a}}",
        "{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: a}}",
        "{apiVersion: skaffold/v4beta6, kind: Config, metadata: {name: a}}",
        "{apiVersion: v1, kind: Config, clusters: []}",
        "[]",
    ] {
        assert!(!BuiltinValidator::covers(&yaml(text)), "{text}");
    }
}

#[test]
fn what_depends_on_a_clusters_settings_is_only_a_warning() {
    let beta =
        yaml("{apiVersion: networking.k8s.io/v1beta1, kind: ServiceCIDR, metadata: {name: a}}");
    let mut service = manifest("Service");
    service["spec"]["type"] = "NodePort".into();
    service["spec"]["ports"][0]["nodePort"] = 8080.into();
    for object in [beta, service] {
        let verdict = on("1.33").create(&object);
        assert!(verdict.is_valid());
        assert_eq!(codes(&verdict), [Code::NeedsClusterSetting]);
    }
}

#[test]
fn a_version_that_is_on_its_way_out_is_a_warning() {
    let text =
        "{apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: FlowSchema, metadata: {name: a}}";
    let verdict = on("1.31").create(&yaml(text));
    assert_eq!(codes(&verdict), [Code::DeprecatedVersion]);
    assert_eq!(hints(&verdict), ["use `flowcontrol.apiserver.k8s.io/v1`"]);
}

#[test]
fn a_stateful_set_whose_pods_would_be_refused_is_a_warning_before_it_is_an_error() {
    let mut set = manifest("StatefulSet");
    set["spec"]["template"]["spec"]["containers"][0]["image"].take();
    assert_eq!(codes(&on("1.33").create(&set)), [Code::UnusableTemplate]);
    assert_eq!(codes(&on("1.34").create(&set)), [Code::MissingValue]);
}

#[test]
fn a_fault_that_the_old_object_has_too_is_a_warning() {
    let mut old = manifest("CronJob");
    old["spec"]["schedule"] = "TZ=UTC 0 0 * * *".into();
    let mut new = old.clone();
    new["spec"]["suspend"] = true.into();
    assert_eq!(codes(&on("1.34").update(&new, &old)), [Code::Ratcheted]);
}

#[test]
fn fixing_a_manifest_that_was_never_accepted_may_change_its_selector() {
    let fixed = manifest("ReplicaSet");
    let mut broken = fixed.clone();
    broken["spec"]["selector"]["matchLabels"]["app"] = "other".into();
    assert_eq!(on("1.34").update(&fixed, &broken).diagnostics(), []);
}

#[test]
fn the_image_of_a_job_cannot_change_but_that_of_a_pod_can() {
    for (kind, containers, expected) in [
        (
            "Job",
            "/spec/template/spec/containers",
            &[Code::InvalidValue][..],
        ),
        ("Pod", "/spec/containers", &[]),
    ] {
        let old = manifest(kind);
        let mut new = old.clone();
        new.pointer_mut(containers).unwrap()[0]["image"] = "other:2".into();
        assert_eq!(codes(&on("1.34").update(&new, &old)), expected);
    }
}

#[test]
fn a_misplaced_or_mistyped_field_gets_advice() {
    for (pointer, key, value, hint) in [
        (
            "/spec/template/spec",
            "image",
            json!("a"),
            "`image` belongs under `containers`",
        ),
        (
            "/spec/template/spec/containers/0",
            "tolerations",
            json!([]),
            "`tolerations` belongs one level further out",
        ),
        (
            "/spec/template/spec",
            "hostnameOverride",
            json!("a"),
            "`hostnameOverride` needs 1.34",
        ),
        ("/spec", "replicas", json!("2"), "remove the quotes"),
        (
            "/spec/template/spec/containers/0",
            "resources",
            json!({"limits": {"memory": "512MB"}}),
            "did you mean `512Mi`?",
        ),
    ] {
        let mut object = manifest("ReplicaSet");
        object.pointer_mut(pointer).unwrap()[key] = value;
        assert_eq!(hints(&on("1.33").create(&object)), [hint]);
    }
}

#[test]
fn any_value_at_any_place_gets_a_verdict() {
    fn pointers(value: &Value, pointer: &str, found: &mut Vec<String>) {
        let entries = value.as_object().into_iter().flatten();
        let entries = entries.map(|(key, it)| (key.replace('/', "~1"), it));
        let items = value.as_array().into_iter().flatten().enumerate();
        for (step, inner) in entries.chain(items.map(|(index, it)| (index.to_string(), it))) {
            found.push(format!("{pointer}/{step}"));
            pointers(inner, &format!("{pointer}/{step}"), found);
        }
    }

    let odd = [
        json!(null),
        json!("é"),
        json!(i64::MIN),
        json!(1e300),
        json!([[]]),
    ];
    let mut odd = odd.iter().cycle();
    for manifest in builtin::manifests() {
        let mut places = Vec::new();
        pointers(&manifest, "", &mut places);
        for place in places {
            let mut object = manifest.clone();
            *object.pointer_mut(&place).unwrap() = odd.next().unwrap().clone();
            let verdict = on("1.37").update(&manifest, &object);
            assert!(verdict.errors().all(|error| !error.field.is_empty()));
            let verdict = on("1.37").create(&object);
            assert!(verdict.errors().all(|error| !error.message.is_empty()));
        }
    }
}
