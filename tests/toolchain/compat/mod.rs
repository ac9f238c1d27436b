//! Comparing definitions.

mod grades;
mod property;
mod random_rules;
mod releases;
mod rules;

use kindsmith::model::Definition;
use kindsmith::{Registry, Resource, Schema};
use kindsmith_tests::yaml;
use kindsmith_validate::compat::{Change, Grade, compare};
use kindsmith_validate::definition;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::thing;

/// A CRD whose `spec` has the schema `spec`.
fn crd(spec: &Value) -> Value {
    let schema = json!({ "openAPIV3Schema": { "type": "object", "properties": { "spec": spec } } });
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": { "name": "things.example.com" },
        "spec": {
            "group": "example.com",
            "names": { "kind": "Thing", "plural": "things", "shortNames": ["th"] },
            "scope": "Namespaced",
            "versions": [{ "name": "v1", "served": true, "storage": true, "schema": schema }],
        },
    })
}

fn changes(old: &[Definition], new: &[Definition]) -> Vec<Change> {
    compare(old, new)
        .into_iter()
        .flat_map(|kind| kind.changes)
        .collect()
}

fn between(old: &Value, new: &Value) -> Vec<Change> {
    changes(
        &[definition::parse(old).unwrap()],
        &[definition::parse(new).unwrap()],
    )
}

fn of_types(old: &Registry, new: &Registry) -> Vec<Change> {
    changes(&old.build().kinds, &new.build().kinds)
}

/// Such as `Breaking v1 spec.size maximum: 5 -> 3`.
fn lines(changes: &[Change]) -> Vec<String> {
    let line = |it: &Change| {
        format!(
            "{:?} {} {} {}",
            it.grade, it.version, it.field, it.signature
        )
    };
    changes
        .iter()
        .map(|it| line(it).split_whitespace().collect::<Vec<_>>().join(" "))
        .collect()
}

#[test]
fn a_new_optional_struct_is_safe_whatever_it_requires() {
    #[derive(Serialize, Deserialize, Schema)]
    struct Tls {
        secret: String,
    }
    let new = thing!(struct {
        #[schema(immutable)]
        tls: Option<Tls>,
    });
    let expected = [
        "Safe v1 spec rule added: has(self.tls) == has(oldSelf.tls)",
        "Safe v1 spec.tls added",
    ];
    assert_eq!(lines(&of_types(&thing!(struct {}), &new)), expected);
}

#[test]
fn a_rule_added_on_spec_is_breaking() {
    let new = thing!(#[rule("self.size < 5")] struct { size: u8 });
    let [change] = of_types(&thing!(struct { size: u8 }), &new)
        .try_into()
        .unwrap();
    assert_eq!(
        (change.grade, change.field.as_str()),
        (Grade::Breaking, "spec")
    );
    assert!(change.message.contains("`self.size < 5`"));
    assert_eq!(change.witness.unwrap().value, json!({ "size": 5 }));
}

#[test]
fn several_edits_each_get_one_finding_in_a_stable_order() {
    let old = thing!(struct {
        /// The name.
        name: String,
        offset: i8,
        gone: Option<bool>,
    });
    let new = thing!(struct {
        offset: u8,
        /// Its name.
        name: String,
    });
    let changes = of_types(&old, &new);
    let expected = [
        "Breaking v1 spec.gone removed",
        "Safe v1 spec.name description changed",
        "Breaking v1 spec.offset minimum: -128 -> 0",
        "Safe v1 spec.offset maximum: 127 -> 255",
    ];
    assert_eq!(lines(&changes), expected);
    assert_eq!(changes[2].witness.as_ref().unwrap().value, -1);
}

#[test]
fn a_field_that_storage_would_lose_is_reported_once_when_it_comes() {
    #[derive(Serialize, Deserialize, Schema, Resource)]
    #[resource(
        group = "example.com",
        version = "v2",
        kind = "Thing",
        plural = "things",
        no_conversion
    )]
    struct Second {
        extra: Option<u8>,
    }
    let first = thing!(#[resource(storage)] struct {});
    let both = first.clone().resource::<Second>();
    assert_eq!(
        lines(&of_types(&first, &both)),
        [
            "Safe v2 version added",
            "Breaking v2 spec.extra lost on storage"
        ]
    );
    assert!(of_types(&both, &both).is_empty());
}

#[test]
fn a_new_variant_is_safe() {
    let old = thing!(#[serde(tag = "type")] enum { Disk { path: String }, Memory });
    let new = thing!(#[serde(tag = "type")] enum { Disk { path: String }, Memory, Bucket { url: String, path: Option<String> } });
    let changes = of_types(&old, &new);
    assert!(
        changes.len() > 3 && changes.iter().all(|it| it.grade == Grade::Safe),
        "{:#?}",
        lines(&changes)
    );

    let old = thing!(#[schema(exactly_one_of = [a, b])] struct { a: Option<u8>, b: Option<u8> });
    let new = thing!(#[schema(exactly_one_of = [a, b, c])] struct { a: Option<u8>, b: Option<u8>, c: Option<u8> });
    assert!(
        of_types(&old, &new)
            .iter()
            .all(|it| it.grade == Grade::Safe)
    );
    assert!(
        of_types(&new, &old)
            .iter()
            .any(|it| it.grade == Grade::Breaking)
    );
}

#[test]
fn a_generated_definition_equals_its_types() {
    let registry = platform_schema::registry();
    let texts = ["crds/", "xrds/"]
        .into_iter()
        .flat_map(|folder| kindsmith_tests::generated(&registry, folder));
    let files: Vec<_> = texts
        .map(|(_, text)| definition::parse(&yaml(&text)).unwrap())
        .collect();
    assert_eq!(lines(&changes(&files, &registry.build().kinds)), [""; 0]);
}

#[test]
fn changes_to_the_kind_and_its_versions() {
    let old = crd(&json!({ "type": "object" }));
    let edit = |pointer: &str, value: &str| {
        let (mut new, (parent, key)) = (old.clone(), pointer.rsplit_once('/').unwrap());
        new.pointer_mut(parent).unwrap()[key] = yaml(&format!("value: {value}"))["value"].take();
        [between(&old, &new), between(&new, &old)].map(|changes| {
            changes
                .iter()
                .map(|it| format!("{:?}", it.grade))
                .collect::<String>()
        })
    };
    for (pointer, value, forth, back) in [
        ("/spec/scope", "Cluster", "Breaking", "Breaking"),
        ("/spec/names/kind", "Item", "Breaking", "Breaking"),
        ("/spec/names/plural", "items", "Breaking", "Breaking"),
        ("/spec/names/listKind", "Things", "Breaking", "Breaking"),
        ("/spec/names/singular", "thing", "", ""),
        ("/spec/names/shortNames", "[th, t]", "Safe", "NeedsReview"),
        ("/spec/names/categories", "[all]", "Safe", "NeedsReview"),
        ("/spec/conversion", "{strategy: None}", "", ""),
        (
            "/spec/conversion",
            "{strategy: Webhook}",
            "NeedsReview",
            "NeedsReview",
        ),
        ("/metadata/labels", "{a: b}", "Safe", "Safe"),
        ("/spec/versions/0/served", "false", "Breaking", "Safe"),
        ("/spec/versions/0/storage", "false", "", "NeedsReview"),
        (
            "/spec/versions/0/name",
            "v2",
            "BreakingNeedsReview",
            "NeedsReviewBreaking",
        ),
        ("/spec/versions/0/deprecated", "true", "Safe", "Safe"),
        (
            "/spec/versions/0/subresources",
            "{status: {}}",
            "Breaking",
            "Breaking",
        ),
        (
            "/spec/versions/0/subresources",
            "{scale: {specReplicasPath: .spec.a}}",
            "NeedsReview",
            "Breaking",
        ),
        (
            "/spec/versions/0/selectableFields",
            "[{jsonPath: .spec.a}]",
            "Safe",
            "Breaking",
        ),
        (
            "/spec/versions/0/additionalPrinterColumns",
            "[{name: A}]",
            "Safe",
            "Safe",
        ),
        (
            "/spec/versions/0/schema/openAPIV3Schema/properties/metadata",
            "{type: object}",
            "",
            "",
        ),
        (
            "/spec/versions/0/schema/openAPIV3Schema/required",
            "[spec]",
            "Breaking",
            "Safe",
        ),
    ] {
        assert_eq!(edit(pointer, value), [forth, back], "{pointer}: {value}");
    }
    let kinds = [definition::parse(&old).unwrap()];
    assert_eq!(
        lines(&[changes(&[], &kinds), changes(&kinds, &[])].concat()),
        ["Safe kind added", "Breaking kind removed"]
    );
}

#[test]
fn a_removed_version_that_is_still_stored_is_breaking() {
    let new = crd(&json!({ "type": "object" }));
    let mut old = new.clone();
    let unserved = json!({ "name": "v0", "served": false, "storage": false });
    old["spec"]["versions"]
        .as_array_mut()
        .unwrap()
        .push(unserved);
    old["status"] = json!({ "storedVersions": ["v1"] });
    assert_eq!(
        lines(&between(&old, &new)),
        ["NeedsReview v0 version removed"]
    );

    old["status"] = json!({ "storedVersions": ["v0", "v1"] });
    let changes = between(&old, &new);
    assert_eq!(lines(&changes), ["Breaking v0 version removed"]);
    let hint = changes[0].diagnostic().hint.unwrap();
    assert!(hint.contains("write every object once"), "{hint}");
}

#[test]
fn versions_that_nothing_converts_must_agree_on_types() {
    let old = crd(&json!({ "type": "string" }));
    let mut second = crd(&json!({ "type": "integer" }))["spec"]["versions"][0].take();
    second["name"] = json!("v2");
    second["storage"] = json!(false);
    let mut new = old.clone();
    new["spec"]["versions"].as_array_mut().unwrap().push(second);
    let expected = [
        "Safe v2 version added",
        "NeedsReview v2 spec another type in storage",
    ];
    assert_eq!(lines(&between(&old, &new)), expected);
}

#[test]
fn a_version_that_was_not_served_may_gain_a_subresource() {
    let mut old = crd(&json!({ "type": "object" }));
    old["spec"]["versions"][0]["served"] = json!(false);
    let mut new = old.clone();
    new["spec"]["versions"][0]["subresources"] = json!({ "status": {} });
    assert_eq!(
        lines(&between(&old, &new)),
        ["Safe v1 status: false -> true"]
    );
}

#[test]
fn the_names_of_an_xrd_cannot_change() {
    let xrd = |names: &str, rest: &str| {
        yaml(&format!(
            "apiVersion: apiextensions.crossplane.io/v1\nkind: CompositeResourceDefinition\n\
             spec: {{group: example.com, names: {{kind: XJar, plural: xjars, {names}}}, {rest}}}"
        ))
    };
    let old = xrd("shortNames: [a, b]", "");
    for (names, expected) in [
        ("shortNames: [a, b, c]", "Breaking shortNames: +\"c\""),
        ("shortNames: [a]", "Breaking shortNames: -\"b\""),
        (
            "shortNames: [a, b], categories: [c]",
            "Breaking categories: +\"c\"",
        ),
        ("shortNames: [b, a]", "Breaking names: "),
        ("shortNames: [a, b], singular: xjar", "Breaking names: "),
    ] {
        let [line] = lines(&between(&old, &xrd(names, ""))).try_into().unwrap();
        assert!(line.starts_with(expected), "{line}");
    }

    let claimed = |more| {
        xrd(
            "",
            &format!("claimNames: {{kind: Jar, plural: jars, {more}}}"),
        )
    };
    let grade = |old: &Value, new: &Value| between(old, new)[0].grade;
    assert_eq!(grade(&xrd("", ""), &claimed("")), Grade::Safe);
    assert_eq!(grade(&claimed(""), &xrd("", "")), Grade::Breaking);
    assert_eq!(
        grade(&claimed(""), &claimed("shortNames: [j]")),
        Grade::Breaking
    );
}

#[test]
#[ignore = "needs the reference data: cargo xtask e2e"]
fn reference_http_route_edits_read_well() {
    let file = kindsmith_tests::reference(
        "parity/crds/gateway-api/gateway.networking.k8s.io_httproutes.yaml",
    );
    let old = std::fs::read_to_string(file).unwrap();
    let new = old
        .replacen("maxItems: 16", "maxItems: 8", 1)
        .replacen("<= 128", "<= 64", 1);
    let messages: Vec<_> = between(&yaml(&old), &yaml(&new))
        .iter()
        .map(|it| it.diagnostic().message)
        .collect();
    let expected = [
        "`maxItems` is now 8, and was 16",
        "the rule `…self[15].matches.size() : 0) <= 64` was `…self[15].matches.size() : 0) <= 128`, and is stricter",
    ];
    assert_eq!(
        messages,
        expected.map(|it| format!("{it} [breaking; affects stored objects, new manifests]"))
    );
}
